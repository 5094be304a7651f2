// Loaded before promptfoo, which posts an event to its makers even when its telemetry is turned off.
// Every connection is refused before a name is looked up, but for the benchmark's own provider on loopback.
const net = require("node:net");

const allowed = process.env.BENCHMARK_PROVIDER;
const refusal = () => new Error("the network is turned off for this run");
const { fetch } = globalThis;
const { connect } = net.Socket.prototype;

globalThis.fetch = (resource, ...rest) =>
  URL.parse(resource.url ?? resource)?.host === allowed && allowed
    ? fetch(resource, ...rest)
    : Promise.reject(refusal());
net.Socket.prototype.connect = function (...given) {
  const [options] = given.flat();
  if (`${options?.host}:${options?.port}` === allowed) return connect.apply(this, given);
  process.nextTick(() => this.destroy(refusal()));
  return this;
};

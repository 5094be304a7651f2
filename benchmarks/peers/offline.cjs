// Loaded before promptfoo, which posts an event to its makers even when its telemetry is turned off.
// No workload needs the network, so every connection is refused before a name is looked up.
const refusal = () => new Error("the network is turned off for this run");

globalThis.fetch = () => Promise.reject(refusal());
require("node:net").Socket.prototype.connect = function () {
  process.nextTick(() => this.destroy(refusal()));
  return this;
};

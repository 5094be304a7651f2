"""A target whose spans are read: they give its answers their steps, tool calls, passages and cost."""

from contextlib import AsyncExitStack
from importlib.util import find_spec
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from goldgate.config import Config, Settings, read_table
from goldgate.errors import InputError
from goldgate.records.responses import Request, Response, Step, Trace
from goldgate.targets.answers import to_response
from goldgate.targets.base import Target, TargetError, trace_context
from goldgate.targets.function.crashes import Crash, target_error
from goldgate.targets.reported_prices import ReportedPrices
from goldgate.tracing.responses import with_trace

if TYPE_CHECKING:
    from goldgate.tracing.receiver import IncomingTrace, Receiver

_FUNCTION_WAIT_S = 2.0
_APP_WAIT_S = 7.0  # SDKs send a batch every 5 s.
_EXPORTER_SETTINGS = {
    "OTEL_TRACES_EXPORTER": "otlp",
    "OTEL_TRACES_SAMPLER": "always_on",
    "OTEL_EXPORTER_OTLP_PROTOCOL": "http/protobuf",
    "OTEL_EXPORTER_OTLP_TRACES_PROTOCOL": "http/protobuf",
    "OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT": "100000",
}

_Outcome = tuple[Response | TargetError, float | None, Trace | None]
"""The answer or why there is none, the latency, and the trace."""


class TraceSettings(Settings, frozen=True):
    listen: str | None = None
    """HOST:PORT, on which a command's or an HTTP app's spans are received."""
    wait: Annotated[float, Meta(ge=0, le=600)] | None = None
    """The most seconds to wait for late spans."""


def traced(target: Target, setting: Any, config: Config, place: str) -> Target:
    """`setting` is the target's own `trace`. A model or a file of answers stays as it is."""
    if not isinstance(setting, bool | dict):
        raise InputError(
            f'{place}: trace must be true, false or a table such as {{ listen = "127.0.0.1:4318" }}.'
        )
    kind = {"python": _TracedFunction, "command": _TracedCommand, "http": _TracedApp}.get(target.info.kind)
    if kind is None and setting is not False:
        raise InputError(f"{place}: only a function, a command or an HTTP app has spans. Remove trace.")
    if kind is None or isinstance(target, TracedTarget):
        return target
    if not (
        find_spec("opentelemetry") and find_spec("opentelemetry.sdk") and find_spec("opentelemetry.proto")
    ):
        raise InputError(
            "Reading spans needs goldgate[otel]: pip install opentelemetry-sdk opentelemetry-proto"
        )
    settings = read_table(setting if isinstance(setting, dict) else {}, TraceSettings, f"{place} trace")
    return kind(target, settings, config, place)


class TracedTarget(Target):
    def __init__(self, inner: Target, settings: TraceSettings, config: Config, place: str) -> None:
        self.info, self.queue_depth, self.account = inner.info, inner.queue_depth, inner.account
        self.inner = inner
        self._settings = settings
        self._place = place
        self._opened = AsyncExitStack()
        self._prices = ReportedPrices(config)
        self._failed: dict[tuple[str, int, int], tuple[Step, ...]] = {}
        """The steps of attempts that will be made again."""

    async def close(self) -> None:
        await self._opened.aclose()

    def cache_key(self, request: Request) -> Any:
        key = self.inner.cache_key(request)
        return key and {"traced": key}

    async def timed_answer(self, request: Request, timeout_s: float) -> tuple[Response, float | None]:
        outcome, latency_ms, trace = await self._call(request, timeout_s)
        if trace is not None:
            key = (request.case.id, request.repeat, len(request.messages))
            trace = replace(trace, steps=tuple([await self._priced(step) for step in trace.steps]))
            earlier, has_stubs = self._failed.pop(key, ()), request.case.tool_results is not None
            if isinstance(outcome, Response):
                return with_trace(outcome, trace, earlier, has_stubs), latency_ms
            said = outcome.response or Response(None)
            outcome.response = with_trace(said, trace, earlier, has_stubs, outcome.error.message)
            if (outcome.retryable or outcome.error.category == "timeout") and outcome.response.trace:
                self._failed[key] = outcome.response.trace.steps
        assert isinstance(outcome, TargetError)
        outcome.latency_ms = latency_ms
        raise outcome

    async def _call(self, request: Request, timeout_s: float) -> _Outcome:
        raise NotImplementedError

    async def _priced(self, step: Step) -> Step:
        if not (step.usage and step.name):
            return step
        return replace(step, cost_usd=await self._prices.cost_usd(step.name, step.usage))


class _TracedFunction(TracedTarget):
    async def open(self, concurrency: int, timeout_s: float) -> None:
        wait_s = self._settings.wait
        self.inner.trace_wait_s = _FUNCTION_WAIT_S if wait_s is None else wait_s
        try:
            await self.inner.open(concurrency, timeout_s)
            self._opened.push_async_callback(self.inner.close)
        finally:
            self.inner.trace_wait_s = None

    async def _call(self, request: Request, timeout_s: float) -> _Outcome:
        try:
            response, latency_ms = await self.inner.timed_answer(request, timeout_s)
        except TargetError as failure:
            failure.response = failure.response and replace(failure.response, trace=None, extras=None)
            return failure, failure.latency_ms, None
        if response.trace is None or (notes := response.extras) is None:
            return response, latency_ms, Trace(gap="this kind of target records no spans", partial=True)
        if notes["crash"]:
            return target_error(msgspec.convert(notes["crash"], Crash)), notes["latency_ms"], response.trace
        return replace(response, extras=notes["own"]), notes["latency_ms"], response.trace


class _Receiving(TracedTarget):
    """A target in another process, which sends its spans over OTLP."""

    _default_address: str
    _receiver: "Receiver"

    async def open(self, concurrency: int, timeout_s: float) -> None:
        from goldgate.tracing.receiver import Receiver

        host, _, port = (self._settings.listen or self._default_address).rpartition(":")
        if not (host and "/" not in host and port.isdecimal() and int(port) < 2**16):
            raise InputError(f'{self._place}: trace.listen must be HOST:PORT, such as "127.0.0.1:4318".')
        self._receiver = await Receiver.at(host.strip("[]"), int(port))
        async with AsyncExitStack() as stack:
            stack.push_async_callback(self._receiver.close)
            await self.inner.open(concurrency, timeout_s)
            stack.push_async_callback(self.inner.close)
            self._opened = stack.pop_all()

    async def _call(self, request: Request, timeout_s: float) -> _Outcome:
        outcome: Response | TargetError
        with self._receiver.expecting() as incoming:
            token = trace_context.set(self._context(incoming))
            try:
                outcome, latency_ms = await self.inner.timed_answer(request, timeout_s)
            except TargetError as failure:
                outcome, latency_ms = failure, failure.latency_ms
                if failure.error.category == "timeout":
                    incoming.gap = "the call ran out of time"
            finally:
                trace_context.reset(token)
            trace = await self._collect(incoming)
        try:
            return outcome, latency_ms, to_response(Response(trace=trace)).trace
        except ValueError as error:
            return TargetError("target", f"its trace cannot be stored: {error}"), latency_ms, None

    @property
    def _wait_s(self) -> float:
        return _APP_WAIT_S if self._settings.wait is None else self._settings.wait

    def _context(self, incoming: "IncomingTrace") -> dict[str, str]:
        raise NotImplementedError

    async def _collect(self, incoming: "IncomingTrace") -> Trace:
        raise NotImplementedError


class _TracedCommand(_Receiving):
    _default_address = "127.0.0.1:0"

    def _context(self, incoming: "IncomingTrace") -> dict[str, str]:
        address = f"{self._receiver.url}/{incoming.trace_id}"
        return _EXPORTER_SETTINGS | {
            "TRACEPARENT": incoming.traceparent,
            "OTEL_EXPORTER_OTLP_ENDPOINT": address,
            "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": f"{address}/v1/traces",
        }

    async def _collect(self, incoming: "IncomingTrace") -> Trace:
        # It has ended, so only a service that it called can still send any, and only to a fixed address.
        if self._settings.listen:
            await incoming.wait(self._wait_s, self._receiver.saw_late_spans)
        flush = "shut its tracer provider down before it exits"
        return incoming.read(
            "the command sent no spans. Switch on its instrumentation and an OTLP/HTTP exporter that reads "
            f"OTEL_EXPORTER_OTLP_ENDPOINT, and have it {flush}",
            f"the trace is unfinished: a span's parent never came. End every span, and have it {flush}",
        )


class _TracedApp(_Receiving):
    _default_address = "127.0.0.1:4318"

    def _context(self, incoming: "IncomingTrace") -> dict[str, str]:
        return {"traceparent": incoming.traceparent}

    async def _collect(self, incoming: "IncomingTrace") -> Trace:
        wait_s = self._wait_s
        await incoming.wait(wait_s, self._receiver.saw_late_spans)
        return incoming.read(
            f"no span of this request came within {wait_s:g} s. Switch on the app's instrumentation, have it "
            f"continue the traceparent header, and set OTEL_EXPORTER_OTLP_ENDPOINT={self._receiver.url}",
            f"the trace was unfinished after {wait_s:g} s: a span's parent never came. Raise trace.wait, or "
            "lower the app's OTEL_BSP_SCHEDULE_DELAY",
        )

"""Runs a function under a root span, in the process where it lives. `targets.traced` reads the outcome."""

import asyncio
from time import perf_counter, sleep
from typing import Any

from msgspec.structs import replace

from goldgate.records.responses import Response
from goldgate.targets.function.binding import BoundFunction
from goldgate.targets.function.calling import call_async, call_sync
from goldgate.targets.function.crashes import Crash, crash_of
from goldgate.tracing.recorder import Recording, follow_tasks, recorder

_POLL_S = 0.005
_SHARE_OF_TIME_LEFT = 0.8


def under_root_span(function: BoundFunction, name: str, wait_s: float, timeout_s: float) -> BoundFunction:
    """A crash is returned in `extras` instead of raised, so that the spans before it are kept."""
    listener = recorder()

    def patience_s(began: float) -> float:
        return min(wait_s, (timeout_s - (perf_counter() - began)) * _SHARE_OF_TIME_LEFT)

    def traced(argument: Any) -> Response:
        began = perf_counter()
        outcome: Response | Crash
        with listener.recording() as call:
            try:
                with listener.root_span(call, name):
                    outcome = call_sync(function.call, argument)
            except (Exception, SystemExit) as error:
                outcome = crash_of(error)
            took_s, limit_s = perf_counter() - began, patience_s(began)
            while call.is_busy(limit_s):
                sleep(_POLL_S)
        return _with_trace(outcome, call, took_s)

    async def traced_async(argument: Any) -> Response:
        follow_tasks()
        began = perf_counter()
        outcome: Response | Crash
        with listener.recording() as call:
            try:
                with listener.root_span(call, name):
                    outcome = await call_async(function.call, argument)
            except (Exception, SystemExit) as error:
                outcome = crash_of(error)
            took_s, limit_s = perf_counter() - began, patience_s(began)
            while call.is_busy(limit_s):
                await asyncio.sleep(_POLL_S)
        return _with_trace(outcome, call, took_s)

    return function._replace(call=traced_async if function.is_async else traced)


def _with_trace(outcome: Response | Crash, call: Recording, took_s: float) -> Response:
    response, crash = (Response(None), outcome) if isinstance(outcome, Crash) else (outcome, None)
    notes = {"own": response.extras, "crash": crash, "latency_ms": round(took_s * 1000, 3)}
    return replace(response, trace=call.read(), extras=notes)

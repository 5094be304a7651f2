"""The JSON lines between goldgate and a worker: its set-up, calls as `[number, argument]`, then `null`."""

from typing import Any, Literal

from msgspec import Struct

from goldgate.records.responses import Response
from goldgate.targets.function.crashes import Crash

Event = Literal["ready", "unloadable", "alive", "answered", "raised", "timeout", "stalled", "retired"]
"""
alive: a heartbeat. Its absence means that the worker is stuck.
stalled: a call ran out of time while the whole process stood still, perhaps through another call's fault.
retired: a call timed out and the others have ended. Calls not yet answered were never started.
"""


class WorkerSetup(Struct, frozen=True):
    reference: str
    folder: bytes
    concurrency: int
    timeout_s: float
    args: dict[str, Any] = {}
    trace_wait_s: float | None = None


class WorkerReply(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    event: Event
    number: int = -1
    latency_ms: float | None = None
    response: Response | None = None
    crash: Crash | None = None
    """Of a call that raised, or an import that failed."""
    takes_request: bool = False

"""The JSON lines between goldgate and a worker: its set-up, then calls as `[number, input]`."""

from typing import Literal

from msgspec import Struct

from goldgate.records.responses import Response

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


class WorkerReply(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    event: Event
    number: int = -1
    latency_ms: float | None = None
    response: Response | None = None
    message: str = ""

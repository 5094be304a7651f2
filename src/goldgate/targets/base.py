"""What every target is."""

import asyncio
from contextvars import ContextVar
from time import perf_counter
from typing import Any, Self, get_args

import msgspec

from goldgate.config import Config
from goldgate.records.responses import Request, Response, Usage
from goldgate.records.results import Error, ErrorCategory
from goldgate.records.runs import TargetInfo

_CATEGORIES = get_args(ErrorCategory)

trace_context: ContextVar[dict[str, str] | None] = ContextVar("trace_context", default=None)
"""Under --trace, the variables or headers that tie the spans of the call being made to that call."""


class TargetError(Exception):
    """A call gave no answer."""

    def __init__(
        self,
        category: ErrorCategory,
        message: str,
        *,
        retryable: bool = False,
        retry_after_s: float | None = None,
        stops_run: bool = False,
        interrupted: bool = False,
        response: Response | None = None,
    ) -> None:
        """`stops_run` marks a set-up fault that every other case would meet too; billing and
        authentication always are. An `interrupted` call may have been ended through another call's fault,
        and is made again without using up a retry. `response` is whatever did arrive: its usage and
        cost still count.
        """
        if category not in _CATEGORIES:
            raise ValueError(f"a TargetError's category is one of {', '.join(_CATEGORIES)}, not {category!r}")
        super().__init__(message)
        self.error = Error(category, str(message))
        self.retryable = retryable
        self.retry_after_s = retry_after_s
        self.stops_run = stops_run or category in ("billing", "authentication")
        self.interrupted = interrupted
        self.response = response
        self.latency_ms: float | None = None


class Target:
    """A subclass sets `info` and implements `answer`. The runner owns retries and concurrency."""

    info: TargetInfo
    queue_depth = 0
    """Calls that may wait inside a target which itself keeps to the concurrency given to `open`."""
    account: str | None = None
    """Names a provider's account, whose pace is then found and shared. None keeps the concurrency fixed."""
    trace_wait_s: float | None = None
    """Set while a function is opened under --trace: how long it waits for late spans."""

    @classmethod
    def from_table(cls, table: dict[str, Any], config: Config, place: str) -> Self:
        """Builds the target from its table in goldgate.toml. Raises InputError naming `place`."""
        raise NotImplementedError

    async def open(self, concurrency: int, timeout_s: float) -> None:
        """Starts processes or sessions. Raises InputError if no case could be answered."""

    async def close(self) -> None:
        """Ends everything that `open` and `answer` started. The target may be opened again."""

    async def answer(self, request: Request) -> Response:
        """Raises TargetError when there is no answer."""
        raise NotImplementedError

    async def timed_answer(self, request: Request, timeout_s: float) -> tuple[Response, float | None]:
        """The answer and its latency in ms. Override it only where the target can time a call better."""
        started = perf_counter()
        try:
            async with asyncio.timeout(timeout_s) as limit:
                response = _well_formed(await self.answer(request))
        except Exception as error:
            failure = timed_out(timeout_s, _spent(error)) if limit.expired() else _as_target_error(error)
            failure.latency_ms = elapsed_ms(started)
            raise failure from None
        latency_ms = elapsed_ms(started)
        # A target that blocks the loop, or swallows its cancellation, outlasts the limit and still returns.
        if latency_ms > timeout_s * 1000:
            late = timed_out(timeout_s, response)
            late.latency_ms = latency_ms
            raise late
        return response, latency_ms

    def cache_key(self, request: Request) -> Any:
        """Everything, as JSON, that could change the answer. None when answers may not be cached."""
        return None


def timed_out(timeout_s: float, response: Response | None = None) -> TargetError:
    message = f"no answer within {timeout_s:g} s; raise --timeout if that is too short"
    return TargetError("timeout", message, response=response)


def note_usage(cancelled: asyncio.CancelledError, usage: Usage | None) -> None:
    """Lets a call that ran out of time keep the tokens that it had reported. Raise `cancelled` again."""
    if usage:
        cancelled.args += (usage,)


def _spent(expiry: Exception) -> Response | None:
    """With no cost, since the server may go on generating, and billing, after the call has ended."""
    notes = expiry.__context__.args if expiry.__context__ else ()
    return next((Response(usage=note) for note in notes if isinstance(note, Usage)), None)


def elapsed_ms(started: float) -> float:
    return round((perf_counter() - started) * 1000, 3)


def _well_formed(response: Response) -> Response:
    """A record checks its types only when it is read, and by then the run file would be damaged."""
    try:
        return msgspec.convert(msgspec.to_builtins(response), Response)
    except (TypeError, msgspec.ValidationError) as error:
        raise TargetError("target", f"its answer is not a valid goldgate.Response: {error}") from None


def _as_target_error(error: Exception) -> TargetError:
    if not isinstance(error, TargetError):
        return TargetError("target", f"{type(error).__name__}: {error}")
    try:
        error.response = error.response and _well_formed(error.response)
    except TargetError as malformed:
        return malformed
    return error

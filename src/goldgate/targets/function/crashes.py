"""What an exception from a user's function means: a fault of its own, or a provider's refusal in an SDK.

`crash_of` reads the exception where it was raised. `target_error` judges it in goldgate's process.
"""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from goldgate.phrasing import shorten
from goldgate.records.responses import Response
from goldgate.redaction import redact
from goldgate.targets.answers import to_json, to_response
from goldgate.user_code import describe

if TYPE_CHECKING:
    from goldgate.targets.base import TargetError

_MESSAGE_CHARACTERS = 2000
_TRACEBACK_CHARACTERS = 8000
_PROVIDERS_FAULTS = ("rate_limit", "billing", "authentication", "transport", "timeout")
# Their 401 may come from one of the agent's tools, or be the product's own answer to one case.
_GENERAL_PURPOSE = ("aiohttp", "fastapi", "httpx", "httpx2", "requests", "starlette", "urllib", "werkzeug")
_OWN_FOLDER = str(Path(__file__).parents[2]) + os.sep


class HttpFailure(Struct, frozen=True):
    status: int
    headers: dict[str, str]
    body: Any
    from_sdk: bool


class Crash(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The fields after `http` are those of a TargetError."""

    message: str
    traceback: str | None = None
    http: HttpFailure | None = None
    category: Any = "target"
    retryable: bool = False
    retry_after_s: float | None = None
    stops_run: bool = False
    response: Response | None = None


def crash_of(error: BaseException) -> Crash:
    crash = Crash(message=describe(error).encode(errors="replace").decode())
    with suppress(Exception):  # An exception's attributes can hold, or raise, anything.
        crash = replace(crash, traceback=_traceback(error))
        crash = _with_cause(crash, list(_causes(error)))
    return crash


def target_error(crash: Crash) -> "TargetError":
    from goldgate.targets.base import TargetError

    failure = TargetError(
        crash.category,
        "",
        retryable=crash.retryable,
        retry_after_s=crash.retry_after_s,
        stops_run=crash.stops_run,
        response=crash.response,
    )
    if http := crash.http:
        from multidict import CIMultiDict

        from goldgate.targets.http_errors import body_error

        refusal = body_error(http.body, http.status, CIMultiDict(http.headers), otherwise="target")
        if refusal.error.category in _PROVIDERS_FAULTS:
            failure = refusal
            failure.stops_run &= http.from_sdk
    # Secrets go first, since one that was cut in two would no longer be recognised.
    message, trace = shorten(redact(crash.message), _MESSAGE_CHARACTERS), redact(crash.traceback or "")
    if len(trace) > _TRACEBACK_CHARACTERS:
        half = _TRACEBACK_CHARACTERS // 2
        trace = f"{trace[:half]}\n… {len(trace) - 2 * half:,} characters left out …\n{trace[-half:]}"
    failure.args, failure.error = (message,), replace(failure.error, message=message, traceback=trace or None)
    return failure


def _causes(error: BaseException, depth: int = 10) -> Iterator[BaseException]:
    """Frameworks wrap an SDK's exception. One that was merely being handled at the time is no cause."""
    yield error
    inner = [error.__cause__, *(error.exceptions if isinstance(error, BaseExceptionGroup) else ())]
    for cause in filter(None, inner if depth else ()):
        yield from _causes(cause, depth - 1)


def _with_cause(crash: Crash, causes: list[BaseException]) -> Crash:
    own = getattr(sys.modules.get("goldgate.targets.base"), "TargetError", ())
    declared: Any = next((error for error in causes if isinstance(error, own)), None)
    if declared:
        return replace(
            crash,
            message=to_json(declared.error.message),
            category=declared.error.category,
            retryable=bool(declared.retryable),
            retry_after_s=None if declared.retry_after_s is None else float(declared.retry_after_s),
            stops_run=bool(declared.stops_run),
            response=declared.response and to_response(declared.response),
        )
    if failures := list(filter(None, map(_http_failure, causes))):
        fullest = next((failure for failure in failures if failure.headers), failures[0])
        return replace(crash, http=replace(fullest, from_sdk=any(one.from_sdk for one in failures)))
    if any(kind.__name__ == "APIConnectionError" for error in causes for kind in type(error).__mro__):
        return replace(crash, category="transport", retryable=True)
    return crash


def _http_failure(error: BaseException) -> HttpFailure | None:
    """SDKs share no base class, but each keeps the status, on the exception or on its response."""
    reply = getattr(error, "response", None)
    from_sdk = type(error).__module__.partition(".")[0] not in _GENERAL_PURPOSE
    if isinstance(reply, dict) and (aws := reply.get("ResponseMetadata")):
        return HttpFailure(int(aws["HTTPStatusCode"]), _headers(aws.get("HTTPHeaders")), str(error), True)
    found = (
        getattr(holder, name, None)
        for holder in (error, reply)
        for name in ("status_code", "http_status", "status", "code")
    )
    status = next((int(one) for one in found if isinstance(one, int) and 400 <= one < 600), None)
    bodies = (getattr(error, name, None) for name in ("body", "details"))
    body = next((one for one in bodies if one and isinstance(one, dict)), None)
    # With no status, a body is that of an error event in a stream.
    if isinstance(error, SystemExit) or not (status or (body and hasattr(error, "request"))):
        return None
    if body is None:
        with suppress(Exception):
            body = getattr(reply, "_content", None) and reply.json()  # type: ignore[union-attr]
    headers = getattr(reply, "headers", None) or getattr(error, "headers", None)
    return HttpFailure(status or 200, _headers(headers), to_json(body or str(error)), from_sdk)


def _headers(headers: Any) -> dict[str, str]:
    pairs = headers.items() if hasattr(headers, "items") else ()
    return {to_json(str(name)): to_json(str(value)) for name, value in pairs}


def _traceback(error: BaseException) -> str | None:
    """Without goldgate's own frames, and with no path that differs between machines."""
    from traceback import TracebackException

    whole = TracebackException.from_exception(error)
    whole.stack[:] = [frame for frame in whole.stack if not frame.filename.startswith(_OWN_FOLDER)]
    if not whole.stack:
        return None
    folders = sorted({os.getcwd(), *filter(os.path.isabs, sys.path)}, key=len, reverse=True)
    prefixes = "|".join(re.escape(os.path.join(folder, "")) for folder in folders)
    text: str = to_json(re.sub(f'File "({prefixes})', 'File "', "".join(whole.format())))
    return text.rstrip()

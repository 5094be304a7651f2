"""What every request and response goes through: strict bodies, one form of error, headers and metrics."""

import logging
import time
from typing import Any

import msgspec
from litestar import Request, Response
from litestar.datastructures import MutableScopeHeaders
from litestar.exceptions import HTTPException
from litestar.types import ASGIApp, Message, Receive, Scope, Send
from sqlalchemy import exc

from goldgate.hub.metrics import Metrics
from goldgate.hub.refusals import RefusedError, TooFastError
from goldgate.phrasing import printable, shorten
from goldgate.records.hub import Refusal

log = logging.getLogger("goldgate.hub")

SECURITY_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self' data:; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "x-frame-options": "DENY",
    "referrer-policy": "no-referrer",
    "cross-origin-opener-policy": "same-origin",
    "cache-control": "no-store",
}
"""Added to every response that does not set its own."""


class StrictRequest(Request[Any, Any, Any]):
    async def json(self) -> Any:
        """Decodes straight into the handler's `data` type. Litestar would take "false" and 0 for false."""
        data = self.route_handler.parsed_fn_signature.parameters.get("data")
        try:
            return msgspec.json.decode(await self.body(), type=data.annotation if data else Any)
        except (ValueError, RecursionError) as error:
            raise RefusedError(f"The body is not valid: {shorten(str(error), 300)}.") from error


def refusal_of(error: Exception) -> Refusal:
    """The status and the sentence for any error, whether it goes out as JSON or as a page."""
    if isinstance(error, RefusedError):
        return Refusal(error.status, printable(str(error)))
    if isinstance(error, HTTPException) and error.status_code < 500:
        faults = error.extra if isinstance(error.extra, list) else []
        detail = "; ".join(f"{fault.get('key')}: {fault.get('message')}" for fault in faults) or error.detail
        if detail == "data: 'data'":
            detail = "This request needs a body."
        elif error.status_code == 413:
            detail = "The body is over the hub's size limit (GOLDGATE_MAX_BODY_MIB). Send smaller batches."
        return Refusal(error.status_code, printable(detail))
    if isinstance(error, exc.OperationalError | exc.TimeoutError):
        log.error("The database did not answer: %s", getattr(error, "orig", error))
        return Refusal(503, "The hub's database did not answer. Try again.")
    log.error("A request failed.", exc_info=error)
    return Refusal(500, "This is a bug in the hub. Its log has the details.")


def json_error(request: Request[Any, Any, Any], error: Exception) -> Response[Refusal]:
    refusal = refusal_of(error)
    headers = dict(error.headers or {}) if isinstance(error, HTTPException) else {}
    if isinstance(error, TooFastError):
        headers["retry-after"] = str(error.wait_seconds)
    if refusal.status_code == 401:
        headers["www-authenticate"] = "Bearer"
    return Response(refusal, status_code=refusal.status_code, headers=headers)


def observed(handle: ASGIApp, metrics: Metrics) -> ASGIApp:
    """Wraps the whole app, so that refusals and unknown addresses are covered too."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableScopeHeaders.from_message(message)
                for name, value in SECURITY_HEADERS.items():
                    headers.setdefault(name, value)
                # Labels come from the routes, never from the request, so their number is bounded.
                route = scope.get("path_template")
                method = str(scope.get("method")) if route else "other"
                metrics.observe(method, route or "other", message["status"], time.perf_counter() - started)
            await send(message)

        await handle(scope, receive, send_with_headers)

    return serve

"""Turns what a handler returned, or any error, into a response."""

import logging
from collections.abc import Mapping
from typing import Any

import msgspec
from sqlalchemy import exc
from starlette.responses import PlainTextResponse, Response

from goldgate.hub.refusals import RefusedError
from goldgate.phrasing import printable
from goldgate.records.hub import Refusal

log = logging.getLogger("goldgate.hub")


def response_of(reply: Any, status: int, headers: Mapping[str, str] | None = None) -> Response:
    if isinstance(reply, Response):
        return reply
    if reply is None:
        return Response(None, status, headers)
    if isinstance(reply, str):
        return PlainTextResponse(reply, status, headers)
    return Response(msgspec.json.encode(reply), status, headers, "application/json")


def refusal_of(error: Exception) -> tuple[Refusal, Mapping[str, str]]:
    """The status, sentence and headers for any error, whether it goes out as JSON or as a page."""
    if isinstance(error, RefusedError):
        return Refusal(error.status, printable(str(error))), error.headers
    if isinstance(error, exc.OperationalError | exc.TimeoutError):
        log.error("The database did not answer: %s", getattr(error, "orig", error))
        return Refusal(503, "The hub's database did not answer. Try again."), {}
    log.error("A request failed.", exc_info=error)
    return Refusal(500, "This is a bug in the hub. Its log has the details."), {}

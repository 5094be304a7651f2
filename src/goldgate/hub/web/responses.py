"""What a handler returns, or any error, as a response: JSON, a page, a redirect or a download."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from http import HTTPStatus
from itertools import chain, islice
from typing import Any
from urllib.parse import quote

import msgspec
from sqlalchemy import exc
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response, StreamingResponse

from goldgate.errors import InputError
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.errors import RefusedError, UnknownAddressError
from goldgate.hub.web.request import HubRequest
from goldgate.hub.web.templating import fill
from goldgate.phrasing import printable
from goldgate.records.hub import ErrorBody
from goldgate.reports.spreadsheet import BYTE_ORDER_MARK

log = logging.getLogger("goldgate.hub")

Page = HTMLResponse
Download = StreamingResponse

WANTED_COOKIE = "goldgate_wanted"
_WANTED_SECONDS = 15 * 60
_LINES_AT_ONCE = 500


def response_of(reply: Any, status: int, headers: Mapping[str, str] | None = None) -> Response:
    if isinstance(reply, Response):
        return reply
    if reply is None:
        return Response(None, status, headers)
    if isinstance(reply, str):
        return PlainTextResponse(reply, status, headers)
    return Response(msgspec.json.encode(reply), status, headers, "application/json")


def refusal_of(error: Exception) -> tuple[ErrorBody, Mapping[str, str]]:
    """The status, sentence and headers for any error, whether it goes out as JSON or as a page."""
    if isinstance(error, RefusedError):
        return ErrorBody(error.status, printable(str(error))), error.headers
    if isinstance(error, InputError):
        return ErrorBody(400, printable(str(error))), {}
    if isinstance(error, exc.OperationalError | exc.TimeoutError):
        log.error("The database did not answer: %s", getattr(error, "orig", error))
        return ErrorBody(503, "The hub's database did not answer. Try again."), {}
    log.error("A request failed.", exc_info=error)
    return ErrorBody(500, "This is a bug in the hub. Its log has the details."), {}


def page(template: str, visitor: Visitor, status_code: int = 200, **context: Any) -> Page:
    return Page(fill(template, visitor=visitor, **context), status_code)


def see_other(address: str) -> Response:
    return RedirectResponse(address, 303)


def download(name: str, media_type: str, lines: Iterable[str]) -> Download:
    safe_name = re.sub(r"[^A-Za-z0-9._-]+", "-", name)
    headers = {"content-disposition": f'attachment; filename="{safe_name}"'}
    return Download(_chunks(iter(lines)), media_type=media_type, headers=headers)


def csv_download(name: str, lines: Iterable[str]) -> Download:
    return download(name, "text/csv", chain([BYTE_ORDER_MARK], lines))


def error_response(request: HubRequest, error: Exception) -> Response:
    """A page for a browser, and the API's JSON for everyone else."""
    refusal, headers = refusal_of(error)
    status = refusal.status_code
    if request.scope["path"].startswith("/api/") or "text/html" not in request.headers.get("accept", ""):
        return response_of(refusal, status, headers)
    if status == 401 and "authorization" not in request.headers:
        return _to_sign_in(request)
    heading = HTTPStatus(status).phrase.capitalize()
    detail = (
        "The hub has no page at this address." if isinstance(error, UnknownAddressError) else refusal.detail
    )
    shown = page("error.html", request.visitor, status, heading=heading, detail=detail)
    shown.headers.update(headers)
    return shown


def set_cookie(
    request: HubRequest, response: Response, name: str, value: str, seconds: int | None = None
) -> None:
    secure = request.scope["scheme"] == "https"
    response.set_cookie(name, value, max_age=seconds, httponly=True, samesite="lax", secure=secure)


def _to_sign_in(request: HubRequest) -> Response:
    """The page that was asked for goes in a cookie, so that a sign-in link leads back to it too."""
    response = see_other("/sign-in")
    if request.method == "GET":
        query = request.scope["query_string"].decode(errors="replace")
        address = quote(request.scope["path"]) + (f"?{query}" if query else "")
        set_cookie(request, response, WANTED_COOKIE, quote(address, safe=""), _WANTED_SECONDS)
    return response


def _chunks(lines: Iterator[str]) -> Iterator[bytes]:
    while batch := list(islice(lines, _LINES_AT_ONCE)):
        yield "".join(batch).encode(errors="backslashreplace")

"""What a page's handler returns: a page, a redirect, a download, or an error that a person can read."""

import re
from collections.abc import Iterable, Iterator
from http import HTTPStatus
from itertools import chain, islice
from typing import Any

from starlette.responses import HTMLResponse, RedirectResponse, Response, StreamingResponse

from goldgate.hub.access.visitor import Visitor
from goldgate.hub.pages.templating import fill
from goldgate.hub.refusals import UnknownAddressError
from goldgate.hub.web.replies import refusal_of, response_of
from goldgate.hub.web.request import HubRequest
from goldgate.reports.spreadsheet import BYTE_ORDER_MARK

Page = HTMLResponse
Download = StreamingResponse

_LINES_AT_ONCE = 500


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
        return see_other("/sign-in")
    heading = HTTPStatus(status).phrase.capitalize()
    detail = (
        "The hub has no page at this address." if isinstance(error, UnknownAddressError) else refusal.detail
    )
    shown = page("error.html", request.visitor, status, heading=heading, detail=detail)
    shown.headers.update(headers)
    return shown


def _chunks(lines: Iterator[str]) -> Iterator[bytes]:
    while batch := list(islice(lines, _LINES_AT_ONCE)):
        yield "".join(batch).encode(errors="backslashreplace")

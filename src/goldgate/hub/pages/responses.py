"""What a page's handler returns: a page, a download, or an error that a person can read."""

import re
from collections.abc import Iterable, Iterator
from http import HTTPStatus
from itertools import chain, islice
from typing import Any

from litestar import MediaType, Response
from litestar.response import Redirect, Stream

from goldgate.hub.access.guard import AnyRequest, visitor_of
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.pages.templating import fill
from goldgate.hub.web import json_error
from goldgate.reports.spreadsheet import BYTE_ORDER_MARK

Page = Response[str]

_LINES_AT_ONCE = 500


def page(template: str, visitor: Visitor, status_code: int = 200, **context: Any) -> Page:
    html = fill(template, visitor=visitor, **context)
    return Response(html, status_code=status_code, media_type=MediaType.HTML)


def download(name: str, media_type: str, lines: Iterable[str]) -> Stream:
    safe_name = re.sub(r"[^A-Za-z0-9._-]+", "-", name)
    headers = {"content-disposition": f'attachment; filename="{safe_name}"'}
    return Stream(_chunks(iter(lines)), media_type=media_type, headers=headers)


def csv_download(name: str, lines: Iterable[str]) -> Stream:
    return download(name, "text/csv", chain([BYTE_ORDER_MARK], lines))


def error_response(request: AnyRequest, error: Exception) -> Response[Any]:
    """A page for a browser, and the API's JSON for everyone else."""
    answer = json_error(request, error)
    if request.scope["path"].startswith("/api/") or "text/html" not in request.headers.get("accept", ""):
        return answer
    status, detail = answer.content.status_code, answer.content.detail
    if status == 401 and "authorization" not in request.headers:
        return Redirect("/sign-in", status_code=303)
    heading = HTTPStatus(status).phrase
    detail = "The hub has no page at this address." if status == 404 and detail == heading else detail
    shown = page("error.html", visitor_of(request), status, heading=heading.capitalize(), detail=detail)
    shown.headers.update(answer.headers)
    return shown


def sign_in_form(csrf_token: str, problem: str | None) -> str:
    return fill("sign_in.html", visitor=Visitor(), csrf_token=csrf_token, problem=problem)


def _chunks(lines: Iterator[str]) -> Iterator[bytes]:
    while batch := list(islice(lines, _LINES_AT_ONCE)):
        yield "".join(batch).encode(errors="backslashreplace")

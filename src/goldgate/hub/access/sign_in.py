"""Signs a browser in, by link or by token, and out again."""

import re
import secrets
from urllib.parse import unquote

from msgspec import Struct
from starlette.responses import Response

from goldgate.hub.access import credentials
from goldgate.hub.access.guard import check_csrf
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.state import Hub
from goldgate.hub.web.request import HubRequest
from goldgate.hub.web.responses import WANTED_COOKIE, Page, page, see_other, set_cookie
from goldgate.hub.web.routing import RouteGroup

pages = RouteGroup()

_FORM_COOKIE = "goldgate_form"
# A browser reads a second slash, either way round, as the start of another host's name.
_OWN_PAGE = re.compile(r"/(?![/\\])\S*")


class Link(Struct, frozen=True):
    code: str = ""


class Credentials(Struct, frozen=True):
    csrf: str = ""
    token: str = ""


@pages.get("/sign-in", needs="anyone")
def show_sign_in(hub: Hub, request: HubRequest, query: Link) -> Response:
    # Link checkers ask with HEAD, which must not use the link up.
    if not query.code or request.method == "HEAD":
        return _form(request, None)
    if secret := credentials.sign_in_with_link(hub.database, query.code):
        return _enter(request, secret)
    return _form(request, "That link has been used or has expired. `goldgate hub sign-in` makes a new one.")


@pages.post("/sign-in", needs="anyone")
def sign_in(hub: Hub, request: HubRequest, form: Credentials) -> Response:
    check_csrf(request.headers.get("x-csrf-token", form.csrf), request.cookies.get(_FORM_COOKIE))
    if secret := credentials.sign_in_with_token(hub.database, form.token):
        return _enter(request, secret)
    return _form(request, "That token is unknown to this hub, or has been revoked.")


@pages.post("/sign-out", needs="read")
def sign_out(hub: Hub, request: HubRequest) -> Response:
    credentials.sign_out(hub.database, request.cookies.get(credentials.SESSION_COOKIE, ""))
    response = see_other("/")
    set_cookie(request, response, credentials.SESSION_COOKIE, "", 0)
    return response


def _form(request: HubRequest, problem: str | None) -> Page:
    # There is no session yet, so the form is tied to this browser by a cookie of its own.
    csrf_token = request.cookies.get(_FORM_COOKIE) or secrets.token_urlsafe(32)
    shown = page("sign_in.html", Visitor(), 401 if problem else 200, csrf_token=csrf_token, problem=problem)
    set_cookie(request, shown, _FORM_COOKIE, csrf_token)
    return shown


def _enter(request: HubRequest, secret: str) -> Response:
    wanted = unquote(request.cookies.get(WANTED_COOKIE, ""))
    response = see_other(wanted if _OWN_PAGE.fullmatch(wanted) else "/")
    seconds = int(credentials.SESSION_LIFE.total_seconds())
    set_cookie(request, response, credentials.SESSION_COOKIE, secret, seconds)
    if wanted:
        set_cookie(request, response, WANTED_COOKIE, "", 0)
    return response

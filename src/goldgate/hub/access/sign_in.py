"""Signs a browser in, by link or by token, and out again."""

import secrets

from msgspec import Struct
from starlette.responses import Response

from goldgate.hub.access import credentials
from goldgate.hub.access.guard import check_csrf
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.settings import Hub
from goldgate.hub.web.request import HubRequest
from goldgate.hub.web.responses import Page, page, see_other
from goldgate.hub.web.routing import RouteGroup

pages = RouteGroup()

_FORM_COOKIE = "goldgate_form"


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
        return _home(request, secret)
    return _form(request, "That link has been used or has expired. `goldgate hub sign-in` makes a new one.")


@pages.post("/sign-in", needs="anyone")
def sign_in(hub: Hub, request: HubRequest, form: Credentials) -> Response:
    check_csrf(request.headers.get("x-csrf-token", form.csrf), request.cookies.get(_FORM_COOKIE))
    if secret := credentials.sign_in_with_token(hub.database, form.token):
        return _home(request, secret)
    return _form(request, "That token is unknown to this hub, or has been revoked.")


@pages.post("/sign-out", needs="read")
def sign_out(hub: Hub, request: HubRequest) -> Response:
    credentials.sign_out(hub.database, request.cookies.get(credentials.SESSION_COOKIE, ""))
    return _home(request, "")


def _form(request: HubRequest, problem: str | None) -> Page:
    # There is no session yet, so the form is tied to this browser by a cookie of its own.
    csrf_token = request.cookies.get(_FORM_COOKIE) or secrets.token_urlsafe(32)
    shown = page("sign_in.html", Visitor(), 401 if problem else 200, csrf_token=csrf_token, problem=problem)
    _set_cookie(request, shown, _FORM_COOKIE, csrf_token)
    return shown


def _home(request: HubRequest, secret: str) -> Response:
    response, seconds = see_other("/"), int(credentials.SESSION_LIFE.total_seconds()) if secret else 0
    _set_cookie(request, response, credentials.SESSION_COOKIE, secret, seconds)
    return response


def _set_cookie(
    request: HubRequest, response: Response, name: str, value: str, seconds: int | None = None
) -> None:
    secure = request.scope["scheme"] == "https"
    response.set_cookie(name, value, max_age=seconds, httponly=True, samesite="lax", secure=secure)

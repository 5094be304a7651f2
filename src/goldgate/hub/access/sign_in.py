"""Signs a browser in, by link or by token, and out again."""

import secrets
from collections.abc import Callable
from typing import Any

from litestar import MediaType, Response, Router, get, post
from litestar.concurrency import sync_to_thread
from litestar.datastructures import Cookie
from litestar.params import FromQuery
from litestar.response import Redirect

from goldgate.hub.access import sessions
from goldgate.hub.access.guard import AnyRequest, check_csrf
from goldgate.hub.api.parameters import TheHub

FormPage = Callable[[str, str | None], str]
"""From a CSRF token and any problem to report, the HTML of a form that posts `csrf` and `token`."""

_FORM_COOKIE = "goldgate_form"


def sign_in_router(page: FormPage) -> Router:
    def form(request: AnyRequest, problem: str | None) -> Response[Any]:
        # There is no session yet, so the form is tied to this browser by a cookie of its own.
        csrf_token = request.cookies.get(_FORM_COOKIE) or secrets.token_urlsafe(32)
        cookies = [_cookie(request, _FORM_COOKIE, csrf_token)]
        status = 401 if problem else 200
        return Response(
            page(csrf_token, problem), status_code=status, media_type=MediaType.HTML, cookies=cookies
        )

    @get("/sign-in", needs="anyone", sync_to_thread=True)
    def show(request: AnyRequest, hub: TheHub, code: FromQuery[str] = "") -> Response[Any]:
        if not code:
            return form(request, None)
        if secret := sessions.sign_in_with_link(hub.database, code):
            return _home(request, secret)
        return form(
            request, "That link has been used or has expired. `goldgate hub sign-in` makes a new one."
        )

    @post("/sign-in", needs="anyone")
    async def submit(request: AnyRequest, hub: TheHub) -> Response[Any]:
        await check_csrf(request, request.cookies.get(_FORM_COOKIE))
        token = str((await request.form()).get("token", ""))
        if secret := await sync_to_thread(sessions.sign_in_with_token, hub.database, token):
            return _home(request, secret)
        return form(request, "That token is unknown to this hub, or has been revoked.")

    @post("/sign-out", needs="read", sync_to_thread=True)
    def sign_out(request: AnyRequest, hub: TheHub) -> Response[Any]:
        sessions.sign_out(hub.database, request.cookies.get(sessions.SESSION_COOKIE, ""))
        return _home(request, "")

    return Router("/", route_handlers=[show, submit, sign_out], include_in_schema=False)


def _home(request: AnyRequest, secret: str) -> Redirect:
    seconds = int(sessions.SESSION_LIFE.total_seconds()) if secret else 0
    return Redirect(
        "/", status_code=303, cookies=[_cookie(request, sessions.SESSION_COOKIE, secret, seconds)]
    )


def _cookie(request: AnyRequest, name: str, value: str, seconds: int | None = None) -> Cookie:
    secure = request.scope["scheme"] == "https"
    return Cookie(key=name, value=value, max_age=seconds, httponly=True, samesite="lax", secure=secure)

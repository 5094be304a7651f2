"""The check before every handler. It refuses by default, so a new route is closed until it says otherwise.

A route needs `read` to GET and `push` for anything else, in the project named by its `{project}`.
A handler changes that with `needs="read" | "push" | "admin" | "anyone"` in its decorator.
"""

import math
from hmac import compare_digest
from typing import Any

from litestar import Request
from litestar.concurrency import sync_to_thread
from litestar.connection import ASGIConnection
from litestar.handlers import BaseRouteHandler

from goldgate.hub.access.rate import RateLimit
from goldgate.hub.access.sessions import SESSION_COOKIE, session_visitor
from goldgate.hub.access.tokens import find_token, holder_of
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.refusals import ForbiddenError, TooFastError, UnauthenticatedError
from goldgate.hub.settings import Hub
from goldgate.records.hub import Role

AnyRequest = Request[Any, Any, Any]

SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
_BAD_TOKENS_PER_MINUTE = 60


class Guard:
    def __init__(self, hub: Hub) -> None:
        self._database = hub.database
        self._known = RateLimit(hub.settings.requests_per_minute)
        self._anonymous = RateLimit(hub.settings.anonymous_requests_per_minute)
        self._bad_tokens = RateLimit(_BAD_TOKENS_PER_MINUTE)

    async def check(self, connection: ASGIConnection[Any, Any, Any, Any], handler: BaseRouteHandler) -> None:
        if handler.opt.get("unguarded"):
            return
        request: AnyRequest = handler.resolve_request_class()(connection.scope, connection.receive)  # type: ignore[attr-defined]
        visitor = request.scope["user"] = await self._identify(request)
        needed = needed_for(handler, request.method)
        if needed == "anyone":
            return
        require(visitor, needed, request.path_params.get("project", visitor.project))
        if visitor.csrf_token and request.method not in SAFE_METHODS:
            await check_csrf(request, visitor.csrf_token)

    async def _identify(self, request: AnyRequest) -> Visitor:
        address = request.client.host if request.client else ""
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        visitor = None
        if scheme.lower() == "bearer":
            found = await sync_to_thread(find_token, self._database, token.strip())
            if found is None:
                _pace(self._bad_tokens, address)
                raise UnauthenticatedError("The token is unknown to this hub, or has been revoked.")
            visitor = holder_of(found)
        elif secret := request.cookies.get(SESSION_COOKIE):
            visitor = await sync_to_thread(session_visitor, self._database, secret)
        if visitor is None:
            _pace(self._anonymous, address)
            return Visitor()
        _pace(self._known, visitor.name)
        return visitor


def needed_for(handler: BaseRouteHandler, method: str) -> Any:
    return handler.opt.get("needs", "read" if method in SAFE_METHODS else "push")


def visitor_of(request: AnyRequest) -> Visitor:
    """Anonymous where the guard has not run, as for an unknown address."""
    visitor: Visitor = request.scope.get("user") or Visitor()
    return visitor


def require(visitor: Visitor, role: Role, project: str | None) -> None:
    """Never looks the project up, so an unknown and a private one are refused alike."""
    if not visitor.signed_in:
        raise UnauthenticatedError("This needs a token: send the header `Authorization: Bearer TOKEN`.")
    if not visitor.may("read", project):
        raise ForbiddenError(f'This token is only for the project "{visitor.project}".')
    if not visitor.may(role, project):
        raise ForbiddenError(f"This needs the role {role}, and the token has {visitor.role}.")


async def check_csrf(request: AnyRequest, expected: str | None) -> None:
    """The guard calls this for every change made with a session, except on routes open to anyone."""
    sent = request.headers.get("x-csrf-token")
    if sent is None and request.content_type[0] in (
        "application/x-www-form-urlencoded",
        "multipart/form-data",
    ):
        sent = (await request.form()).get("csrf")
    if not (expected and isinstance(sent, str) and compare_digest(sent.encode(), expected.encode())):
        raise ForbiddenError("The form has expired or came from another site. Reload the page and try again.")


def _pace(limit: RateLimit, caller: str) -> None:
    if seconds := math.ceil(limit.wait_for(caller)):
        raise TooFastError(seconds)

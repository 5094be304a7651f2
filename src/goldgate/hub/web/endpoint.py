"""What every request goes through: the guard, its handler, one form of error, headers and metrics."""

import asyncio
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from starlette import routing
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from goldgate.hub.access.guard import Guard
from goldgate.hub.errors import RefusedError, UnknownAddressError, WrongMethodError
from goldgate.hub.state import Hub
from goldgate.hub.web.arguments import arguments_for
from goldgate.hub.web.metrics import Metrics
from goldgate.hub.web.request import HubRequest
from goldgate.hub.web.responses import response_of
from goldgate.hub.web.routing import Route

ErrorResponse = Callable[[HubRequest, Exception], Response]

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

_HOST = re.compile(r"[\w.~%@!$&'()*+,;=:\[\]-]*", re.ASCII)


def serving(routes: Iterable[Route], hub: Hub, metrics: Metrics, error_response: ErrorResponse) -> ASGIApp:
    by_path: defaultdict[str, dict[str, Route]] = defaultdict(dict)
    for route in routes:
        if by_path[route.path].setdefault(route.method, route) is not route:
            raise ValueError(f"{route.method} {route.path} has two handlers")
    endpoint = partial(_Endpoint, hub, Guard(hub), metrics, error_response)
    router = routing.Router(
        [routing.Route(path, endpoint(path, by_method)) for path, by_method in by_path.items()],
        redirect_slashes=False,
        default=endpoint(None, {}),
    )

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            # A doubled or trailing slash is forgiven without a redirect, which API clients may not follow.
            scope["path"] = "/" + "/".join(filter(None, scope["path"].split("/")))
        await router(scope, receive, send)

    return app


@dataclass(frozen=True)
class _Endpoint:
    """The routes that share a path."""

    hub: Hub
    guard: Guard
    metrics: Metrics
    error_response: ErrorResponse
    path: str | None
    """None for every path that has no route."""
    routes: dict[str, Route]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started, request = time.perf_counter(), HubRequest(scope, receive, self.hub.settings.max_body_bytes)
        try:
            response = await self._respond(request)
        except Exception as error:
            response = self.error_response(request, error)
        for name, value in SECURITY_HEADERS.items():
            response.headers.setdefault(name, value)
        # Labels come from the routes, never from the request, so their number is bounded.
        method, path = request.method, self.path
        if path is None or method not in self._methods:
            method = path = "other"
        self.metrics.observe(method, path, response.status_code, time.perf_counter() - started)
        await response(scope, receive, send)

    @property
    def _methods(self) -> list[str]:
        return sorted([*self.routes, *(["HEAD"] if "GET" in self.routes else []), "OPTIONS"])

    async def _respond(self, request: HubRequest) -> Response:
        if not _HOST.fullmatch(request.headers.get("host", "")):
            raise RefusedError("Invalid host header")
        if self.path is None:
            raise UnknownAddressError
        if request.method == "OPTIONS":
            await self.guard.admit(request, "read")
            return response_of(None, 204, {"allow": ", ".join(self._methods)})
        route = self.routes.get("GET" if request.method == "HEAD" else request.method)
        if route is None:
            raise WrongMethodError(", ".join(self._methods))
        if route.guarded:
            await self.guard.admit(request, route.needs)
        arguments = await arguments_for(route, request, self.hub)
        return await asyncio.to_thread(lambda: response_of(route.handler(**arguments), route.status))

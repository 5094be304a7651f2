"""The check before every handler: who is asking, how often, and whether they may."""

import asyncio
import math
import time
from collections.abc import Callable
from hmac import compare_digest

from goldgate.hub.access.credentials import SESSION_COOKIE, find_token, holder_of, session_visitor
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.errors import ForbiddenError, TooFastError, UnauthenticatedError
from goldgate.hub.state import Hub
from goldgate.hub.web.request import HubRequest
from goldgate.hub.web.routing import Need

_SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
_BAD_TOKENS_PER_MINUTE = 60

_MOST_CALLERS = 50_000


class RateLimit:
    """A token bucket for each caller, which holds a minute's worth. The count is one replica's own."""

    def __init__(self, per_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_minute, self._clock = per_minute, clock
        self._buckets: dict[str, tuple[float, float]] = {}

    def wait_for(self, caller: str) -> float:
        """0 if the request may go ahead, and otherwise the seconds until one may."""
        now = self._clock()
        left, then = self._buckets.pop(caller, (self._per_minute, now))
        left = min(self._per_minute, left + (now - then) * self._per_minute / 60)
        self._buckets[caller] = (left - 1 if left >= 1 else left), now
        if len(self._buckets) > _MOST_CALLERS:
            del self._buckets[next(iter(self._buckets))]  # The one that has been quiet longest.
        return max(0.0, (1 - left) * 60 / self._per_minute)


class Guard:
    def __init__(self, hub: Hub) -> None:
        self._database = hub.database
        self._known = RateLimit(hub.settings.requests_per_minute)
        self._anonymous = RateLimit(hub.settings.anonymous_requests_per_minute)
        self._bad_tokens = RateLimit(_BAD_TOKENS_PER_MINUTE)

    async def admit(self, request: HubRequest, needs: Need) -> None:
        """Sets `request.visitor`. Reads no body but that of a signed-in browser's form."""
        visitor = request.visitor = await self._identify(request)
        if needs == "anyone":
            return
        visitor.require(needs, request.path_params.get("project", visitor.project))
        if visitor.csrf_token and request.method not in _SAFE_METHODS:
            header = request.headers.get("x-csrf-token")
            sent = (await request.form_fields()).get("csrf") if header is None else header
            check_csrf(sent, visitor.csrf_token)

    async def _identify(self, request: HubRequest) -> Visitor:
        address = request.client.host if request.client else ""
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        visitor = None
        if scheme.lower() == "bearer":
            found = await asyncio.to_thread(find_token, self._database, token.strip())
            if found is None:
                _pace(self._bad_tokens, address)
                raise UnauthenticatedError("The token is unknown to this hub, or has been revoked.")
            visitor = holder_of(found)
        elif secret := request.cookies.get(SESSION_COOKIE):
            visitor = await asyncio.to_thread(session_visitor, self._database, secret)
        if visitor is None:
            _pace(self._anonymous, address)
            return Visitor()
        _pace(self._known, visitor.name)
        return visitor


def check_csrf(sent: object, expected: str | None) -> None:
    """The guard calls this for every change made with a session, except on routes open to anyone."""
    if not (expected and isinstance(sent, str) and compare_digest(sent.encode(), expected.encode())):
        raise ForbiddenError("The form has expired or came from another site. Reload the page and try again.")


def _pace(limit: RateLimit, caller: str) -> None:
    if seconds := math.ceil(limit.wait_for(caller)):
        raise TooFastError(seconds)

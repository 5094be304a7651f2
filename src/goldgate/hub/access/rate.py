"""Limits how often each caller may ask. The count is one replica's own."""

import time
from collections.abc import Callable

_MOST_CALLERS = 50_000


class RateLimit:
    """A token bucket for each caller, which holds a minute's worth."""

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

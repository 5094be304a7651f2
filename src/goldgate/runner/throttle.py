"""Holds calls to a request rate and a budget."""

import asyncio
from time import monotonic

from goldgate.analysis.spending import may_have_cost
from goldgate.config import RunSettings
from goldgate.records.results import Attempt
from goldgate.targets.base import TargetError


class RateAndBudget:
    """The budget is kept by starting a call only if it fits when priced like the dearest call so far.

    So the first call goes alone, and the total overshoots only when a call is dearer than any before it.
    """

    def __init__(self, calls_per_s: float | None, max_cost_usd: float | None) -> None:
        self._interval_s = 1 / calls_per_s if calls_per_s else 0.0
        self._next_start = 0.0
        self._max_cost_usd = max_cost_usd
        self._spent_usd = 0.0
        self._dearest_usd: float | None = None
        self._unpriced = False
        self._in_flight = 0
        self._settled = asyncio.Event()

    async def admit(self) -> None:
        while self._max_cost_usd is not None and not self._fits(self._max_cost_usd):
            self._settled.clear()
            await self._settled.wait()
        self._in_flight += 1
        now = monotonic()
        start = max(now, self._next_start)
        self._next_start = start + self._interval_s
        if start > now:
            await asyncio.sleep(start - now)

    def settle(self, attempt: Attempt) -> None:
        self._in_flight -= 1
        if attempt.cost_usd is not None:
            self._dearest_usd = max(self._dearest_usd or 0.0, attempt.cost_usd)
        self.charge(attempt)
        self._settled.set()

    def charge(self, attempt: Attempt) -> None:
        if attempt.cost_usd is not None:
            self._spent_usd += attempt.cost_usd
        elif attempt.error is None:
            self._unpriced = True
        elif may_have_cost(attempt):
            self._spent_usd += self._dearest_usd or 0.0

    def _fits(self, budget_usd: float) -> bool:
        """False means wait for a call in flight. Raises when waiting would not help."""
        if self._unpriced:
            raise _stop("--max-cost cannot be kept, because a call had no price; add one under [prices]")
        if self._dearest_usd is None:
            return not self._in_flight
        if round(self._spent_usd + (self._in_flight + 1) * self._dearest_usd, 12) <= budget_usd:
            return True
        if not self._in_flight:
            raise _stop(f"one more call could pass --max-cost {budget_usd:g}")
        return False


def throttle_for(settings: RunSettings) -> RateAndBudget | None:
    return RateAndBudget(settings.rate, settings.max_cost) if settings.rate or settings.max_cost else None


def _stop(why: str) -> TargetError:
    return TargetError("not_run", why, stops_run=True)

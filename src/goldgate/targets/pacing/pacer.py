"""One controller for each provider account: when a call may start, and when a refused one gives up."""

import asyncio
import heapq
from collections.abc import Callable
from contextlib import suppress
from math import inf

from goldgate.config import MOST_CONCURRENCY, RunSettings
from goldgate.records.results import Error
from goldgate.targets.base import TargetError
from goldgate.targets.pacing.admission import LONGEST_WAIT_S, Account, Ending, PacedCall
from goldgate.targets.pacing.limits import ConcurrencyLimit, ProviderLimit
from goldgate.targets.pacing.quota import Quota

_WORTH_TELLING_S = 10.0
_PATIENCE_S = 130.0
_SHORT_PATIENCE_S = 15.0
_FEW_CALLS = 8
"""So few may be refused for what they are. When more are, and none is taken, it is the account."""
_MOST_PASSED_OVER = 12
_SHORTEST_PAUSE_S = 0.1
_LONGEST_PAUSE_S = 5.0
_SHUFFLE = 64
_GOLDEN_RATIO = 1.618034
"""The fractions of its multiples keep neighbours apart."""
_TICK_S = 0.001
"""A timer keeps no shorter time."""


class _Closure:
    """A stretch in which every call is refused. One call at a time tries whether it is over."""

    def __init__(self, first: PacedCall) -> None:
        self.began = first.started
        self.newest = first.number
        self.probe: PacedCall | None = None
        self.refusals = 0
        self.calls: set[PacedCall] = set()
        """Leaves out those that seem to be refused for what they are."""
        self.hinted = self.asked_to_wait = self.was_probed = self.was_told = False
        self.is_of_rate = False
        self.is_of_concurrency = False


class Pacer:
    def __init__(
        self, account: Account, ceiling: int, has_refused: asyncio.Event, tell: Callable[[str], None]
    ) -> None:
        """A provider's starts low. Any other starts at its `ceiling`."""
        self.engaged = not account.queues
        self.answers = 0
        self.refusals = 0
        self._name = account.name
        self._has_refused = has_refused
        self._tell = tell
        self._concurrency = ConcurrencyLimit(ceiling, account.is_provider)
        self._rate = ProviderLimit()
        # Out of order, so that a run of cases that are always refused does not look like a spent quota.
        self._shuffles = account.is_provider and ceiling == MOST_CONCURRENCY
        self._waiting: list[tuple[float, int, PacedCall, asyncio.Future[None]]] = []
        self._flying: set[PacedCall] = set()
        self._news = asyncio.Event()
        self._timer: asyncio.TimerHandle | None = None
        self._arrivals = self._starts = self._newest_answered = 0
        self._last_start = self._paused_until = -inf
        self._refill_gap_s = 0.0
        self._tokens = (0, 0)
        self._closure: _Closure | None = None
        self._reopened_by = 0
        self._refusals_pass = False
        """A call that was once refused has been answered."""
        self._refusal_s = 0.0
        self._longest_wait_s: float | None = None
        self._given_up: tuple[float, str] | None = None

    @property
    def pause_s(self) -> float:
        """How much longer every call is held back."""
        return max(0.0, self._paused_until - _now())

    async def admit(self, call: PacedCall) -> bool:
        if call.ending and not await self._tries_again(call, call.ending):
            return False
        self._raise_if_given_up()
        if not self._waiting and self._has_room() and _now() >= self._next_start():
            self._start(call)
            return True
        self._arrivals += 1
        place = self._arrivals + _SHUFFLE * (
            call.refusals + self._shuffles * (self._arrivals * _GOLDEN_RATIO % 1)
        )
        # Untried calls go first only while they may fare better than a second try does.
        if call.refusals == 1 and (self._refusals_pass or (self._closure and self._closure.refusals > 3)):
            place = 0
        turn = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, (place, self._arrivals, call, turn))
        self._dispatch()
        try:
            await turn
        except asyncio.CancelledError:
            if call in self._flying:
                self.settle(call, Ending("not made"))
            raise
        return True

    def settle(self, call: PacedCall, ending: Ending) -> None:
        if call not in self._flying:
            self.engaged = True
            self._start(call)
        self._flying.remove(call)
        call.ending = ending
        if self._closure and self._closure.probe is call:
            self._closure.probe = None
        if ending.kind == "answered":
            self._answered(call, ending)
        elif ending.kind == "refused":
            self._refused(call, ending)
        elif ending.kind == "timed out":
            call.may_have_queued = self._concurrency.timed_out(
                call.crowd, self._newest_answered > call.number
            )
        elif ending.kind == "not made":
            self._last_start = -inf
        self._news.set()
        self._dispatch()

    def _has_room(self) -> bool:
        return len(self._flying) < self._concurrency.allowed

    def _next_start(self) -> float:
        closure, limit = self._closure, self._concurrency
        if closure and closure.probe:
            # It has been taken once it has lasted longer than refusals do.
            taken_at = closure.probe.started + 1.5 * self._refusal_s + 0.01
            if _now() + _TICK_S < taken_at:
                return taken_at
            self._end_closure(closure, closure.probe)
        elif closure:
            return self._paused_until
        # Spread out a little, so that the first refusal is back before many more calls have left.
        spread_s = min(limit.quickest_s, 2.0) / limit.allowed / 4 if limit.quickest_s < inf else 0.0
        if self._reopened_by and (self._rate.burst_wait_s or self._starts < self._reopened_by + _SHUFFLE):
            spread_s = max(min(spread_s, 0.05), self._refusal_s / 2, 0.01)
        return max(self._paused_until, self._last_start + max(self._rate.gap_s, self._refill_gap_s, spread_s))

    def _start(self, call: PacedCall) -> None:
        if not self._starts:
            self._rate.began(_now())
        if self._closure:
            self._closure.probe, self._closure.was_probed = call, True
        self._flying.add(call)
        call.passed_over += call.refusals > 0 and self._newest_answered > call.number
        self._starts += 1
        call.number, call.answers, call.crowd = self._starts, self.answers, len(self._flying)
        call.started = self._last_start = _now()

    def _dispatch(self) -> None:
        if self._timer:
            self._timer.cancel()
        while self._waiting and self._has_room():
            if (due := self._next_start()) > _now() + _TICK_S:
                self._timer = asyncio.get_running_loop().call_at(due, self._dispatch)
                return
            _, _, call, turn = heapq.heappop(self._waiting)
            if not turn.done():
                self._start(call)
                turn.set_result(None)

    def _answered(self, call: PacedCall, ending: Ending) -> None:
        self.answers += 1
        overtaken = sum(other.number < call.number for other in self._flying)
        latency_s = max(ending.latency_s or _now() - call.started, 1e-6)
        self._concurrency.answered(latency_s, call.crowd, overtaken, call.timeout_s)
        self._tokens = ending.tokens
        self._refusals_pass |= call.refusals > 0
        if self._closure and call.number > self._closure.newest:
            self._end_closure(self._closure, call)
        if not self._closure and call.number >= self._reopened_by:
            self._rate.answered(call.refusals > 0)
        if call.number > self._newest_answered:
            self._newest_answered = call.number
            later = self._starts - call.number
            self._refill_gap_s = max((self._refill_s(quota, later) for quota in ending.quotas), default=0.0)

    def _cost(self, quota: Quota) -> int:
        """Of a call like the last one."""
        sent, written = self._tokens
        if "token" not in quota.unit:
            return 1
        return max(
            1, sent if "input" in quota.unit else written if "output" in quota.unit else sent + written
        )

    def _refill_s(self, quota: Quota, later_calls: int) -> float:
        """The time in which a quota that is about to run out makes room for one call."""
        cost, remaining = self._cost(quota), quota.remaining
        if remaining is None or not (quota.limit and quota.reset_s) or remaining >= cost * (later_calls + 1):
            return 0.0
        if quota.limit < 2 * cost or quota.reset_s > LONGEST_WAIT_S:
            return 0.0
        return quota.reset_s * cost / quota.limit

    def _end_closure(self, closure: _Closure, taken: PacedCall) -> None:
        waited_s = taken.started - closure.began
        self._longest_wait_s = max(self._longest_wait_s or 0.0, waited_s)
        self._closure, self._reopened_by = None, taken.number
        if closure.is_of_rate:
            self._rate.reopened(taken.started, taken.number - 1 - self.refusals, waited_s, closure.hinted)

    def _refused(self, call: PacedCall, ending: Ending) -> None:
        now = _now()
        self._refusal_s = max(now - call.started, self._refusal_s / 2)
        self.refusals += 1
        call.refusals += 1
        self._has_refused.set()
        for other in self._flying:
            other.crowd -= other.number > call.number
        closure = self._closure
        if closure is None:
            closure = self._closure = _Closure(call)
            earlier = sum(other.number < call.number for other in self._flying)
            closure.is_of_concurrency = self._concurrency.refused(earlier)
        closure.newest = max(closure.newest, call.number)
        if call.passed_over < 2:
            closure.calls.add(call)
        if (ending.retry_after_s or 0) > LONGEST_WAIT_S:
            self._give_up(f"the provider asks for a wait of {ending.retry_after_s:,.0f} s")
        elif len(closure.calls) > _FEW_CALLS and now - closure.began > _PATIENCE_S:
            self._give_up(f"the provider has refused every call for {now - closure.began:.0f} s")
        else:
            self._slow_down(closure, call, ending)

    def _slow_down(self, closure: _Closure, call: PacedCall, ending: Ending) -> None:
        now, asked_s = _now(), ending.retry_after_s or 0.0
        hint_s = asked_s or self._reset_s(ending, closure)
        closure.hinted |= bool(hint_s)
        closure.asked_to_wait |= ending.retry_after_s is not None
        is_repeat = call.refusals > 1 and 1 <= asked_s <= _LONGEST_PAUSE_S if hint_s else call.passed_over > 1
        if is_repeat and len(closure.calls) <= _FEW_CALLS and (asked_s or not self._refusals_pass):
            return  # It may be this call that is unwelcome, so it waits alone.
        closure.refusals += 1
        # So may a first refusal with no hint. The next call goes at once, and tells.
        if hint_s or closure.refusals > 1:
            # A wait that was asked for, and then did not help, says nothing about the rate.
            misled = asked_s >= 1 and closure.was_probed
            closure.is_of_rate = not misled and (not closure.is_of_concurrency or closure.refusals > 2)
            pause_s = hint_s or self._blind_pause_s(now - closure.began)
            self._paused_until = max(self._paused_until, now + pause_s)
            if self._paused_until - closure.began > _WORTH_TELLING_S and not closure.was_told:
                closure.was_told = True
                wait = f"{pause_s:.0f} s" if hint_s > _LONGEST_PAUSE_S else f"up to {_PATIENCE_S:.0f} s"
                self._tell(f"Rate limited by {self._name}: waiting {wait}.")
        elif self._refusals_pass or 0 < self._rate.gap_s < 8 * self._refusal_s:
            # The next call may be smaller, or late enough for the quota to have room again.
            closure.is_of_rate = not closure.is_of_concurrency

    def _reset_s(self, ending: Ending, closure: _Closure) -> float:
        """The wait that a spent quota's headers imply, or 0."""
        spent = [q for q in ending.quotas if q.remaining is None or q.remaining < self._cost(q)]
        quota = max(spent, key=lambda quota: quota.reset_s or 0.0, default=None)
        if quota is None or not quota.reset_s or quota.reset_s > LONGEST_WAIT_S:
            return 0.0
        if quota.reset_s <= 1 or closure.was_probed or self._rate.burst_wait_s:
            return quota.reset_s
        # A bucket has room again long before its reset, and a window does not. One early call tells which.
        return quota.reset_s * min(1, 2 * self._cost(quota) / quota.limit if quota.limit else 1 / 8)

    def _blind_pause_s(self, closed_s: float) -> float:
        """A share of the wait so far, so that little is lost however long it turns out to be."""
        if self.answers and self._is_hopeless():
            return _SHORTEST_PAUSE_S
        if (usual_s := self._rate.burst_wait_s) and closed_s > usual_s / 20:
            return max(0.8 * usual_s - closed_s, 0.1 * usual_s)
        if usual_s:
            return max(_SHORTEST_PAUSE_S, usual_s / 20)
        return max(_SHORTEST_PAUSE_S, self._rate.gap_s / 2, min(0.3 * closed_s, _LONGEST_PAUSE_S))

    async def _tries_again(self, call: PacedCall, ending: Ending) -> bool:
        if ending.kind != "refused":
            return ending.kind != "timed out" or call.may_have_queued
        self._raise_if_given_up()
        if call.refusals > call.retries:
            # Whether calls are still getting through is known only when those in flight have ended.
            while self._flying and self.answers == call.answers:
                self._news.clear()
                await self._news.wait()
            if call.passed_over >= max(_MOST_PASSED_OVER, call.retries):
                return False
            if self.answers == call.answers and self._is_hopeless():
                return False
        backoff_s = (
            min(0.25 * 2.0**call.passed_over, _LONGEST_PAUSE_S) if self.answers else 0.5 * call.refusals
        )
        await asyncio.sleep(backoff_s if ending.retry_after_s is None else ending.retry_after_s)
        return True

    def _is_hopeless(self) -> bool:
        """Whether the few calls left have been refused for longer than this provider makes calls wait."""
        closure = self._closure
        if closure is None or len(closure.calls) > _FEW_CALLS or (self.answers and not closure.was_probed):
            return False
        if self._longest_wait_s is not None:
            patience_s = 1.5 * self._longest_wait_s + 3 * self._rate.gap_s + 1
        elif closure.asked_to_wait or not self.answers:
            patience_s = 0.0
        else:
            patience_s = _PATIENCE_S if self._shuffles else _SHORT_PATIENCE_S
        return _now() - closure.began >= min(patience_s, _PATIENCE_S)

    def _give_up(self, why: str) -> None:
        self._given_up = (_now(), f"{why}; add --resume when it takes calls again")
        self._closure = None
        while self._waiting:
            with suppress(asyncio.InvalidStateError):
                self._waiting.pop()[3].set_exception(
                    TargetError("not_run", self._given_up[1], stops_run=True)
                )

    def _raise_if_given_up(self) -> None:
        if self._given_up and _now() < self._given_up[0] + LONGEST_WAIT_S:
            raise TargetError("not_run", self._given_up[1], stops_run=True)


def _now() -> float:
    return asyncio.get_running_loop().time()


class Pacing:
    """The pacers of one command, which its targets, judges and suites share."""

    def __init__(self, settings: RunSettings, tell: Callable[[str], None] = lambda _: None) -> None:
        self.judge_fault: Error | None = None
        self.has_refused = asyncio.Event()
        self._settings = settings
        self._tell = tell
        self._pacers: dict[Account, Pacer] = {}

    def pacer(self, account: Account) -> Pacer:
        if account not in self._pacers:
            settings = self._settings
            ceiling = settings.most_concurrency if account.is_provider else settings.fixed_concurrency
            self._pacers[account] = Pacer(account, ceiling, self.has_refused, self._tell)
        return self._pacers[account]

    @property
    def refusals(self) -> int:
        return sum(pacer.refusals for pacer in self._pacers.values())

    @property
    def pause_s(self) -> float:
        return max((pacer.pause_s for pacer in self._pacers.values()), default=0.0)

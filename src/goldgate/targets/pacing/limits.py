"""Two estimates from what calls met: how many may be in flight, and how often one may start."""

from collections import deque
from math import inf

from goldgate.config import FIXED_CONCURRENCY

_FIRST_CALLS = 2
_GROWTH = 3
"""Calls in flight for each one that the server has been seen to work on at once."""


class ConcurrencyLimit:
    """Climbs only as far as the server proves that it works on calls side by side, rather than queueing them.

    A call proves it by being as quick in a crowd as the quickest, or by finishing before earlier ones.
    Steady latencies give the first proof, and varied ones the second.
    """

    def __init__(self, ceiling: int, climbs: bool) -> None:
        self.quickest_s = inf
        self._ceiling = ceiling
        self._climbs = climbs
        self._window = float(min(_FIRST_CALLS, ceiling) if climbs else ceiling)
        self._slots = 1.0
        self._largest_crowd = 0
        self._crowd_refused = self._disproved = 0
        self._cap: int | None = None
        """The most that the provider takes at once. One more is tried now and then."""
        self._until_trial = self._trial_every = self._over_cap = 0

    @property
    def allowed(self) -> int:
        window = max(1, int(self._window))
        return window if self._cap is None else min(window, self._cap + (self._until_trial <= 0))

    def answered(self, latency_s: float, crowd: int, overtaken: int, timeout_s: float) -> None:
        """`crowd` is the calls in flight at its start, itself included."""
        self._largest_crowd = max(self._largest_crowd, crowd)
        self._until_trial -= 1
        if self._cap is not None and crowd > self._cap:
            self._over_cap += 1
            if self._over_cap > 2:
                self._disproved, self._cap = self._cap, None
        if not self._climbs:
            return
        self.quickest_s = min(self.quickest_s, latency_s)
        self._slots = max(self._slots, overtaken + 1, crowd * self.quickest_s / latency_s)
        if latency_s > max(timeout_s / 3, 2 * self.quickest_s) and self._window > FIXED_CONCURRENCY:
            self._window -= 1
            return
        # Even if every further call had to queue, it would have two thirds of its time to spare.
        spare = min(_GROWTH, timeout_s / 3 / (latency_s * min(1, self._slots / crowd)))
        queued = crowd >= self._slots + 0.5
        most = max(self._slots * spare, self._slots * 1.5 + 0.5 if not queued else self._slots)
        self._window = min(self._window + _GROWTH - 1, most, self._ceiling)

    def timed_out(self, crowd: int, was_overtaken: bool) -> bool:
        """True if the call may have spent its time in a queue."""
        if not self._climbs:
            return False
        if self.quickest_s == inf:
            # Fewer calls would not help a server that answers none, and would only draw the run out.
            self._window = min(self._window + 1, FIXED_CONCURRENCY, self._ceiling)
        elif not was_overtaken and crowd > 1:
            self._window = min(self._window, crowd / 2)
            self._slots = min(self._slots, max(1.0, crowd / 2))
            self._cap_at(crowd - 1)
            return True
        return False

    def refused(self, others: int) -> bool:
        """True if this was one call more than a known cap. A cap is a number refused twice running."""
        was_trial = self._cap is not None and others >= self._cap
        # An answer that is on its way back still counts here, and no longer does there.
        if was_trial or max(self._disproved + 1, self._largest_crowd - 1) <= others == self._crowd_refused:
            self._cap_at(others)
        self._crowd_refused = others
        return was_trial

    def _cap_at(self, cap: int) -> None:
        self._trial_every = self._trial_every * 2 if cap == self._cap else 4 * cap + 8
        self._cap, self._until_trial, self._over_cap = cap, self._trial_every, 0


_CUT = 0.95
_ENOUGH = 10
"""Calls over which a rate is measured."""
_LONG_WAIT_S = 2.5


class ProviderLimit:
    """The calls taken from the end of one wait to the end of another give the rate that a quota allows.

    Calls then start at that rate, and faster the longer none is refused.
    """

    def __init__(self) -> None:
        self.burst_wait_s = 0.0
        """Set while the quota comes back all at once after such a wait, so that spacing gains nothing."""
        self._per_s = inf
        self._least_per_s = self._best_per_s = self._cycle_s = 0.0
        self._marks: deque[tuple[float, int]] = deque(maxlen=_ENOUGH)
        self._start = self._burst_start = (0.0, 0)
        self._answers = self._burst = 0
        self._caution = 1
        """The answers in a row after which calls start a tenth faster."""

    @property
    def gap_s(self) -> float:
        return 1 / (self._per_s * (1 + 0.1 * (self._answers / self._caution) ** 2))

    def began(self, now: float) -> None:
        self._start = self._burst_start = (now, 0)

    def answered(self, was_refused: bool) -> None:
        self._answers += 1
        if was_refused and self._answers < 3:
            # So the refusals were about the quota after all, which has shrunk or meets larger calls.
            self._least_per_s *= 0.8

    def reopened(self, now: float, taken: int, waited_s: float, hinted: bool) -> None:
        """`taken` counts all calls that were not refused before `now`."""
        then, taken_then = self._marks[-1] if self._marks else self._start
        run = taken - taken_then
        if run <= 0:
            self._start = self._burst_start = (now, taken)
            return
        cycle_s = now - self._burst_start[0]
        # A sliding window gives a burst back in the steps in which it was taken, with lesser waits between.
        if not self.burst_wait_s or cycle_s > 0.8 * self._cycle_s:
            if waited_s > max(_LONG_WAIT_S, cycle_s / 3):
                # Each wait costs a refusal, or without a hint several, so only large bursts are worth it.
                is_large = taken - self._burst_start[1] >= (_ENOUGH + 2 if hinted else _ENOUGH + 5)
                self.burst_wait_s, self._burst_start = waited_s * is_large, (now, taken)
                self._cycle_s = cycle_s
            elif cycle_s > 1.5 * self._cycle_s:
                self.burst_wait_s = 0.0
        if not self._marks:
            self._burst = run
        before = self._per_s
        # The first wait follows a slow start, and one more burst measures the quota better.
        if self.burst_wait_s or (1 <= waited_s <= _LONG_WAIT_S and hinted and not self._marks):
            self._per_s = inf
        else:
            self._per_s = self._estimate(now, taken, run, now - then, waited_s, hinted)
        # Going faster is tried soon while it pays, and seldom once it has not, since each try costs a wait.
        if before == inf:
            self._caution = 3
        elif self._per_s > 1.15 * before:
            self._caution = 20
        else:
            self._caution = 100 if waited_s >= 1 else 30
        self._marks.append((now, taken))
        self._answers = 0

    def _estimate(
        self, now: float, taken: int, run: int, run_s: float, waited_s: float, hinted: bool
    ) -> float:
        marks = self._marks or [self._start]
        since, taken_since = next((mark for mark in reversed(marks) if taken - mark[1] >= _ENOUGH), marks[0])
        measured = (taken - taken_since) / max(now - since, 1e-3)
        if self._marks and taken - taken_since >= _ENOUGH:
            self._least_per_s = max(0.75 * measured, self._least_per_s)
            self._best_per_s = max(measured, self._best_per_s)
        if self._marks and self._per_s == inf and waited_s >= 1:
            self._least_per_s = max(run / run_s, self._least_per_s)
        self._least_per_s *= 0.995
        tried = 1 / self.gap_s if self.gap_s else inf
        # A wait may have been longer than was needed, and then says less than the pace that held before it.
        if tried < inf:
            held = (run - self._burst) / max(run_s - waited_s, 1e-3)
            if run >= max(_ENOUGH, 4 * self._burst):
                held = max(self._per_s / _CUT, (held * tried) ** 0.5)
            measured = max(measured, held * _CUT)
        # Refusals that go on well under a rate which was once kept up are not about the rate.
        return max(min(measured, tried * _CUT), self._least_per_s, self._best_per_s / 3)

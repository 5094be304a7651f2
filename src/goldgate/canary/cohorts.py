"""Counts one side's requests: over the step, over the recent window, and the very latest."""

from collections import Counter, deque
from typing import NamedTuple

from goldgate.canary.settings import CanarySettings
from goldgate.canary.traffic import Outcome, Visit
from goldgate.records.canary import Cohort

_STALL_MS = 1_000


class Latency(NamedTuple):
    requests: int
    p95_ms: float | None


class _Tally:
    """Its size depends on how many latencies differ, not on the traffic."""

    def __init__(self) -> None:
        self._outcomes: Counter[Outcome] = Counter()
        self._latencies: Counter[int] = Counter()

    def count(self, visit: Visit, times: int = 1) -> None:
        self._outcomes[visit.outcome] += times
        if visit.latency_ms is not None:
            self._latencies[visit.latency_ms] += times

    def cohort(self) -> Cohort:
        return Cohort(
            requests=self._outcomes.total(),
            errors=self._outcomes["error"],
            client_errors=self._outcomes["client_error"],
            abandoned=self._outcomes["abandoned"],
            p50_ms=_nearest_rank(self._latencies, 50),
            p95_ms=_nearest_rank(self._latencies, 95),
        )

    def latency(self, further_ms: list[int]) -> Latency:
        latencies = self._latencies + Counter(further_ms)
        return Latency(latencies.total(), _nearest_rank(latencies, 95))


def _nearest_rank(latencies: Counter[int], percentile: int) -> float | None:
    remaining = (percentile * latencies.total() + 99) // 100
    for latency, times in sorted((+latencies).items()):
        remaining -= times
        if remaining <= 0:
            return float(latency)
    return None


class Side:
    def __init__(self, settings: CanarySettings, step_began: float) -> None:
        self._settings = settings
        self._step_began = step_began
        self._step, self._window = _Tally(), _Tally()
        self._in_window: deque[Visit] = deque()
        self._latest: deque[Visit] = deque(maxlen=settings.min_requests)
        self._overdue_ms: list[int] = []
        self.is_stalled = False
        """A request is long overdue, and nothing has been answered since it began."""

    def add(self, visit: Visit) -> None:
        if visit.at >= self._step_began:
            self._step.count(visit)
        self._window.count(visit)
        self._in_window.append(visit)
        self._latest.append(visit)
        # In thin traffic the window reaches further back, so that it always holds the minimum sample.
        oldest = visit.at - self._settings.window_seconds
        while len(self._in_window) > self._settings.min_requests and self._in_window[0].at < oldest:
            self._window.count(self._in_window.popleft(), -1)

    def note_in_flight(self, beginnings: list[float], now: float) -> None:
        """A request that has already waited longer than the p95 can only raise it, however it ends."""
        p95_ms = self.window().p95_ms or 0
        waits = {began: round((now - began) * 1000) for began in beginnings}
        self._overdue_ms = [waits[began] for began in beginnings if waits[began] > p95_ms]
        answered_at = self._latest[-1].at if self._latest else 0
        self.is_stalled = any(began >= answered_at and waits[began] > p95_ms + _STALL_MS for began in waits)

    def latency_with_overdue(self) -> Latency:
        return self._window.latency(self._overdue_ms)

    def begin_step(self, now: float) -> None:
        self._step, self._step_began = _Tally(), now

    def step(self) -> Cohort:
        return self._step.cohort()

    def window(self) -> Cohort:
        return self._window.cohort()

    def latest(self) -> Cohort:
        tally = _Tally()
        for visit in self._latest:
            tally.count(visit)
        return tally.cohort()

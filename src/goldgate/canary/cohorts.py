"""Counts one side's requests: over the step, over the recent window, and the very latest."""

from collections import Counter, deque

from goldgate.canary.settings import CanarySettings
from goldgate.canary.traffic import Outcome, Visit
from goldgate.records.canary import Cohort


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
            p50_ms=self._nearest_rank(50),
            p95_ms=self._nearest_rank(95),
        )

    def _nearest_rank(self, percentile: int) -> float | None:
        remaining = (percentile * self._latencies.total() + 99) // 100
        for latency, times in sorted((+self._latencies).items()):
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

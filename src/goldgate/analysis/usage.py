"""What one answer takes in time, tokens and money, and how far that has risen since the baseline."""

from array import array
from collections.abc import Iterator
from math import fsum, sqrt
from typing import Literal

from msgspec import Struct

from goldgate.analysis.exact import exact
from goldgate.analysis.noise import Z_SIGNIFICANT
from goldgate.analysis.statistics import Spread, nearest_rank
from goldgate.records.policy import Limit, Policy
from goldgate.records.results import Result, Scored
from goldgate.records.runs import AnswerUsage, Baseline, Typical

Resource = Literal["latency", "tokens", "cost"]

LIMITS: dict[Resource, Limit] = {
    "latency": "max_latency_increase",
    "tokens": "max_token_increase",
    "cost": "max_cost_increase",
}
JITTER_MS = 15
"""A rise in latency of no more than this says more about the machine than about the product."""
_LARGE: dict[Resource, float] = {"latency": 1, "tokens": 0.5, "cost": 0.5}
# For normal noise: the median gap between two draws, and how much less exact a median is than a mean.
_MEDIAN_GAP, _MEDIAN_ERROR = 0.954, 1.253


class Rise(Struct, frozen=True):
    """One that is large, or that the policy limits. A side is None where it was not measured."""

    resource: Resource
    before: float | None
    after: float | None
    limit: float | None
    beyond_limit: bool = False
    large: bool = False
    within_noise: bool = False


class _Sample:
    """Noise is how far one case's repeats lie apart. That one case is dearer than another is no noise."""

    def __init__(self) -> None:
        self.values = array("d")
        self.gaps = array("d")
        self._last: dict[str, float] = {}

    def add_repeat(self, case_id: str, value: float) -> None:
        if case_id in self._last:
            self.gaps.append(abs(value - self._last[case_id]))
        self._last[case_id] = value

    def mean(self, answers: int) -> Typical | None:
        if not _is_most(len(self.values), answers):
            return None
        noise = sqrt(fsum(gap**2 for gap in self.gaps) / 2 / len(self.gaps)) if self.gaps else None
        return _typical(fsum(self.values) / len(self.values), len(self.values), noise)


class UsageMeter:
    """Errors, retries and follow-ups are left out: they are not what an answer takes."""

    def __init__(self, repeated: bool) -> None:
        self.repeated = repeated
        self.replayed = 0
        """Results that came wholly from the cache."""
        self._latency, self._tokens, self._cost = _Sample(), _Sample(), _Sample()

    def add(self, result: Result) -> None:
        self.replayed += bool(result.attempts) and all(attempt.cached for attempt in result.attempts)
        if result.follow_up or not isinstance(result, Scored):
            return
        answered = [attempt for attempt in result.attempts if attempt.error is None]
        used = [attempt.usage for attempt in answered if attempt.usage]
        tokens = [n for usage in used for n in (usage.input_tokens, usage.output_tokens) if n is not None]
        costs = [
            attempt.cost_usd for attempt in answered if attempt.cost_usd is not None and not attempt.cached
        ]
        for sample, parts in (
            (self._tokens, tokens),
            (self._cost, costs if len(costs) == len(answered) else []),
        ):
            if parts:
                sample.values.append(fsum(parts))
                if self.repeated:
                    sample.add_repeat(result.id, sample.values[-1])
        if self.repeated and result.latency_ms is not None:
            self._latency.add_repeat(result.id, result.latency_ms)

    def usage(self, latency_ms: Spread | None, answers: int) -> AnswerUsage:
        latency = None
        if latency_ms and _is_most(latency_ms.n, answers):
            # Medians, since a cold start or one stalled call would move a mean.
            gaps = sorted(self._latency.gaps)
            noise = nearest_rank(gaps, 50) / _MEDIAN_GAP * _MEDIAN_ERROR if gaps else None
            latency = _typical(latency_ms.median, latency_ms.n, noise)
        return AnswerUsage(latency, self._tokens.mean(answers), self._cost.mean(answers))


def rises_of(now: AnswerUsage, baseline: Baseline, policy: Policy) -> Iterator[Rise]:
    then = baseline.usage or AnswerUsage()
    sides = ((then.latency_ms, now.latency_ms), (then.tokens, now.tokens), (then.cost_usd, now.cost_usd))
    for (resource, key), (before, after) in zip(LIMITS.items(), sides, strict=True):
        rise = _rise(resource, before, after, policy.limit_of(baseline.suite, key))
        if rise.large or rise.limit is not None:
            yield rise


def _rise(resource: Resource, before: Typical | None, after: Typical | None, limit: float | None) -> Rise:
    if before is None or after is None:
        return Rise(resource, before.value if before else None, after.value if after else None, limit)
    gain, jitter = exact(after.value) - exact(before.value), JITTER_MS * (resource == "latency")
    noises = [side.noise for side in (before, after) if side.noise is not None]
    # A side without repeats is taken to vary as the other does.
    error = sqrt(noises[0] ** 2 / before.n + noises[-1] ** 2 / after.n) if noises else 0
    within_noise = gain < Z_SIGNIFICANT * error
    return Rise(
        resource,
        before.value,
        after.value,
        limit,
        beyond_limit=limit is not None and gain > jitter and gain > exact(limit) * exact(before.value),
        large=not within_noise and gain > _LARGE[resource] * before.value + 2 * jitter,
        within_noise=within_noise,
    )


def _is_most(measured: int, answers: int) -> bool:
    """A few calls among replays from the cache say nothing of the suite."""
    return measured > 0 and 2 * measured >= answers


def _typical(value: float, n: int, noise: float | None) -> Typical:
    """Ten figures drop the float's own error, so that a rise of exactly the limit is not beyond it."""
    return Typical(float(f"{value:.10g}"), n, noise and float(f"{noise:.3g}"))

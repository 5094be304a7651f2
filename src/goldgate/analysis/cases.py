"""One case: its score from its checks' outcomes, and its summary over all its repeats."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from goldgate.analysis.exact import mean, weighted_mean
from goldgate.records.results import CheckOutcome, ErrorCategory, Result
from goldgate.records.runs import RunHeader

Status = Literal["passed", "failed", "error"]


class RepeatScore(Struct, frozen=True, gc=False):
    """What totals need of one result."""

    repeat: int
    generation: int
    score: float | None
    error: ErrorCategory | None
    checks_passed: int
    checks_counted: int
    failed_kinds: tuple[str, ...] = ()
    """Of the checks that count."""
    follow_up: bool = False
    advisory_passed: int = 0
    advisory_failed: int = 0
    """Verdicts that are in no score, such as an uncalibrated judge's."""


class CaseSummary(Struct, frozen=True, eq=False, gc=False):
    """Holds nothing unique to a case, so that a million cases share a few hundred of these."""

    weight: float
    tags: tuple[str, ...]
    category: str | None
    critical: bool
    pass_mark: float
    calls: tuple[RepeatScore, ...]
    """The current result of every call that the case had, in order."""
    repeats: tuple[RepeatScore, ...]
    """The calls that count towards its score: all but the follow-ups."""
    planned: int
    """How many of those the case should have."""
    scores: tuple[float, ...]
    """Of the scored repeats."""
    score: float | None
    status: Status

    @property
    def passes(self) -> int:
        return sum(score >= self.pass_mark for score in self.scores)

    @property
    def failed_a_check(self) -> bool:
        return any(repeat.checks_passed < repeat.checks_counted for repeat in self.repeats)

    @property
    def errors(self) -> int:
        return len(self.repeats) - len(self.scores)

    @property
    def scores_at_best(self) -> tuple[float, ...]:
        """As if every repeat that is missing had been perfect."""
        return self.scores + (1.0,) * (self.planned - len(self.scores))


def summarise_case(header: RunHeader, result: Result, calls: tuple[RepeatScore, ...]) -> CaseSummary:
    repeats = tuple(call for call in calls if not call.follow_up)
    scores = tuple(repeat.score for repeat in repeats if repeat.score is not None)
    needed = pass_mark(header, result)
    score, status = score_and_status(scores, needed)
    return CaseSummary(
        weight=result.weight,
        tags=result.tags,
        category=result.category,
        critical=result.critical,
        pass_mark=needed,
        calls=calls,
        repeats=repeats,
        planned=max(header.repeats, len(repeats)),
        scores=scores,
        score=score,
        status=status,
    )


def pass_mark(header: RunHeader, result: Result) -> float:
    """The score at which this result's case passes."""
    if result.critical:
        return 1.0
    for threshold in (result.threshold, header.case_threshold, header.threshold):
        if threshold is not None:
            return threshold
    return 1.0


def score_and_status(scores: tuple[float, ...], needed: float) -> tuple[float | None, Status]:
    if not scores:
        return None, "error"
    score = mean(scores)
    return score, "passed" if score >= needed else "failed"


def case_score(outcomes: Sequence[CheckOutcome]) -> float | None:
    """The mean of the outcomes that count, 0 if a required one failed, None if none counts."""
    for outcome in outcomes:
        if outcome.score != 1 or outcome.advisory or not outcome.passed:
            return _imperfect_score(outcomes)
    return 1.0 if outcomes else None


def _imperfect_score(outcomes: Sequence[CheckOutcome]) -> float | None:
    plain: list[tuple[float, float]] = []
    judged: list[tuple[float, float]] = []
    for outcome in outcomes:
        if outcome.advisory:
            continue
        if outcome.required and not outcome.passed:
            return 0.0
        (judged if outcome.judge else plain).append((outcome.score, outcome.weight))
    score = _mean(tuple(plain))
    if not judged:
        return score
    # A judge can only take away.
    return min(one for one in (score, _mean((*plain, *judged))) if one is not None)


@lru_cache(maxsize=4096)
def _mean(scores_and_weights: tuple[tuple[float, float], ...]) -> float | None:
    score = weighted_mean(scores_and_weights)
    return None if score is None else float(score)

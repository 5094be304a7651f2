"""Where one case stands after all its repeats."""

from typing import Literal

from msgspec import Struct

from goldgate.analysis.exact import mean
from goldgate.records.results import ErrorCategory, Result
from goldgate.records.runs import RunHeader

Status = Literal["passed", "failed", "error"]


class Mark(Struct, frozen=True, gc=False):
    """What totals need of one result."""

    repeat: int
    generation: int
    score: float | None
    error: ErrorCategory | None
    checks_passed: int
    checks_counted: int
    failed_abstains: bool = False
    """Whether a check of the kind `abstains` failed."""


class Standing(Struct, frozen=True, eq=False, gc=False):
    """Holds nothing unique to a case, so that a million cases share a few hundred of these."""

    weight: float
    tags: tuple[str, ...]
    category: str | None
    critical: bool
    pass_mark: float
    marks: tuple[Mark, ...]
    scores: tuple[float, ...]
    """Of the scored repeats."""
    score: float | None
    status: Status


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


def standing(header: RunHeader, result: Result, marks: tuple[Mark, ...]) -> Standing:
    scores = tuple(mark.score for mark in marks if mark.score is not None)
    needed = pass_mark(header, result)
    score, status = score_and_status(scores, needed)
    return Standing(
        result.weight, result.tags, result.category, result.critical, needed, marks, scores, score, status
    )


def at_best(scores: tuple[float, ...], repeats: int) -> tuple[float, ...]:
    """The scores of a case if every repeat that is missing had been perfect."""
    return scores + (1.0,) * (repeats - len(scores))

"""The one rule that turns check outcomes into a case's score."""

from collections.abc import Sequence
from functools import lru_cache

from goldgate.analysis.exact import weighted_mean
from goldgate.records.results import CheckOutcome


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
    return min(mean for mean in (score, _mean((*plain, *judged))) if mean is not None)


@lru_cache(maxsize=4096)
def _mean(scores_and_weights: tuple[tuple[float, float], ...]) -> float | None:
    mean = weighted_mean(scores_and_weights)
    return None if mean is None else float(mean)

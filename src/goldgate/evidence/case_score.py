"""The one rule that turns check outcomes into a case's score."""

from collections.abc import Sequence
from functools import lru_cache

from goldgate.evidence.exact import weighted_mean
from goldgate.records.results import CheckOutcome


def case_score(outcomes: Sequence[CheckOutcome]) -> float | None:
    """The mean of the outcomes that count, 0 if a required one failed, None if none counts."""
    counted = []
    for outcome in outcomes:
        if outcome.advisory:
            continue
        if outcome.required and not outcome.passed:
            return 0.0
        counted.append((outcome.score, outcome.weight))
    return _mean(tuple(counted))


@lru_cache(maxsize=4096)
def _mean(scores_and_weights: tuple[tuple[float, float], ...]) -> float | None:
    mean = weighted_mean(scores_and_weights)
    return None if mean is None else float(mean)

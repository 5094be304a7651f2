"""Exact arithmetic on scores that are stored as floats."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

_MAX_DENOMINATOR = 1_000_000


@lru_cache(maxsize=4096)
def exact(number: float) -> Fraction:
    """The fraction that a float stands for: 1/3 for 0.333…, 3/5 for 0.6."""
    simplest = Fraction(number).limit_denominator(_MAX_DENOMINATOR)
    return simplest if float(simplest) == number else Fraction(repr(number))


def weighted_sums(scores_and_weights: Iterable[tuple[float, float]]) -> tuple[Fraction, Fraction]:
    """The sum of score times weight, and the sum of weights."""
    total = weights = Fraction(0)
    # Most pairs repeat, and counting is far cheaper than adding fractions.
    for (score, weight), count in Counter(scores_and_weights).items():
        share = exact(weight) * count
        total += exact(score) * share
        weights += share
    return total, weights


def weighted_mean(scores_and_weights: Iterable[tuple[float, float]]) -> Fraction | None:
    total, weights = weighted_sums(scores_and_weights)
    return total / weights if weights else None


@lru_cache(maxsize=4096)
def mean(scores: tuple[float, ...]) -> float:
    return float(sum(map(exact, scores), Fraction(0)) / len(scores))

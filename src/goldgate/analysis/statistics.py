"""Rates with their uncertainty, the chance of passing over several tries, and how a sample is spread."""

from collections.abc import Iterable, Sequence
from math import comb, dist, fsum, sqrt

from msgspec import Struct

Z_95 = 1.959963984540054
"""The normal quantile behind every two-sided 95% interval."""


def wilson(successes: float, trials: float) -> tuple[float, float] | None:
    """The 95% Wilson interval, which keeps its width at 0 and at `trials`. None without trials."""
    if trials == 0:
        return None
    squared = Z_95**2
    centre = (successes + squared / 2) / (trials + squared)
    reach = Z_95 * sqrt(successes * (trials - successes) / trials + squared / 4) / (trials + squared)
    return 0.0 if successes == 0 else centre - reach, 1.0 if successes == trials else centre + reach


def pass_at_k(n: int, passes: int, k: int) -> float:
    """The unbiased estimate, from `n` tries, that at least one of `k` passes. Needs k <= n."""
    return (comb(n, k) - comb(n - passes, k)) / comb(n, k)


def pass_all_k(n: int, passes: int, k: int) -> float:
    """pass^k: the unbiased estimate, from `n` tries, that all of `k` pass. Needs k <= n."""
    return comb(passes, k) / comb(n, k)


class Spread(Struct, frozen=True):
    """Percentiles are nearest-rank, quartiles inclusive, and the deviation is the population's."""

    n: int
    p50: float
    p95: float
    p99: float
    mean: float
    median: float
    q1: float
    q3: float
    stdev: float
    min: float
    max: float


def spread(sample: Iterable[float]) -> Spread | None:
    ordered = sorted(sample)
    if not ordered:
        return None
    n = len(ordered)
    mean = fsum(ordered) / n
    return Spread(
        n=n,
        p50=nearest_rank(ordered, 50),
        p95=nearest_rank(ordered, 95),
        p99=nearest_rank(ordered, 99),
        mean=mean,
        median=_quartile(ordered, 2),
        q1=_quartile(ordered, 1),
        q3=_quartile(ordered, 3),
        stdev=dist(ordered, [mean] * n) / sqrt(n),
        min=ordered[0],
        max=ordered[-1],
    )


def nearest_rank(ordered: Sequence[float], percentile: int) -> float:
    return ordered[(percentile * len(ordered) + 99) // 100 - 1]


def _quartile(ordered: Sequence[float], which: int) -> float:
    below, quarters = divmod(which * (len(ordered) - 1), 4)
    if not quarters:
        return ordered[below]
    return (ordered[below] * (4 - quarters) + ordered[below + 1] * quarters) / 4

"""How a sample of latencies, token counts or scores is distributed."""

import math
from collections.abc import Iterable, Sequence

from msgspec import Struct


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
    mean = math.fsum(ordered) / n
    return Spread(
        n=n,
        p50=nearest_rank(ordered, 50),
        p95=nearest_rank(ordered, 95),
        p99=nearest_rank(ordered, 99),
        mean=mean,
        median=_quartile(ordered, 2),
        q1=_quartile(ordered, 1),
        q3=_quartile(ordered, 3),
        stdev=math.dist(ordered, [mean] * n) / math.sqrt(n),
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

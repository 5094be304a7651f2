"""Where a chart's marks go. Places are percentages, so a chart fits any width without scaling its text."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from goldgate.hub.web.filters import moment
from goldgate.phrasing import counted, percent, points
from goldgate.records.evidence import TrendPoint

_STEPS = (5, 10, 25)
_MOST_STEPS = 4


class TrendDot(NamedTuple):
    x: float
    y: float
    kind: str
    """"scored", "short" of full coverage, or "unscored"."""
    title: str
    point: TrendPoint


class ScoreTick(NamedTuple):
    y: float
    label: int


class Chart(NamedTuple):
    dots: list[TrendDot]
    segments: list[tuple[TrendDot, TrendDot]]
    ticks: list[ScoreTick]
    baseline_y: float | None
    summary: str


def score_chart(trend: Sequence[TrendPoint], baseline: float | None = None) -> Chart:
    """Runs are evenly spaced, oldest first. The line breaks at a run with no score."""
    scores = [point.score for point in trend if point.score is not None]
    axis = _axis(scores if baseline is None else [*scores, baseline])

    def y_of(share: float) -> float:
        return round(100 * (axis[-1] - share * 100) / (axis[-1] - axis[0]), 2)

    dots = [
        TrendDot(
            x=round(100 * n / (len(trend) - 1), 2) if len(trend) > 1 else 50,
            y=50 if point.score is None else y_of(point.score),
            kind="unscored" if point.score is None else "scored" if point.coverage == 1 else "short",
            title=_title(point),
            point=point,
        )
        for n, point in enumerate(trend)
    ]
    return Chart(
        dots=dots,
        segments=[pair for pair in pairwise(dots) if all(dot.kind != "unscored" for dot in pair)],
        ticks=[ScoreTick(y_of(label / 100), label) for label in axis],
        baseline_y=None if baseline is None else y_of(baseline),
        summary=_summary(trend),
    )


def _axis(shares: Sequence[float]) -> range:
    """Round numbers of points. They span at least ten, so that a small move looks small."""
    lowest, highest = min(shares, default=0) * 100, max(shares, default=1) * 100
    for step in _STEPS:
        top = max(math.ceil(highest / step), 2)
        bottom = min(math.floor(lowest / step), top - 2)
        if top - bottom <= _MOST_STEPS:
            break
    return range(bottom * step, top * step + 1, step)


def _title(point: TrendPoint) -> str:
    coverage = "" if point.coverage in (None, 1) else f" at {percent(point.coverage or 0)} coverage"
    return f"{moment(point.at)} UTC: {points(point.score)}{coverage}{', promoted' * point.promoted}"


def _summary(trend: Sequence[TrendPoint]) -> str:
    if len(trend) < 2:
        return f"Score in one run: {points(trend[0].score)}" if trend else "No runs"
    ends = f"first {points(trend[0].score)}, latest {points(trend[-1].score)}"
    return f"Score over {counted(len(trend), 'run')}: {ends}"

"""Places each run's score against its cost."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence

from goldgate.compare.runs import Entrant
from goldgate.phrasing import dollars, points
from goldgate.reports.document import CostPlot, PlotPoint

_LOGARITHMIC_FROM = 50
"""The ratio of the dearest run to the cheapest beyond which a linear axis would pile the cheap ones up."""
_Axis = tuple[Callable[[float], float], list[tuple[float, str]]]
"""Where a value lies on it, and its ticks."""


def cost_words(run: Entrant) -> str:
    if run.cost_usd_per_1000 is None:
        return "unavailable (no price)"
    return ("at least " if run.cost_is_lower_bound else "") + dollars(run.cost_usd_per_1000)


def cost_quality_plot(runs: Sequence[Entrant]) -> CostPlot | None:
    """None when no run has both a rank and a known cost."""
    known = [
        (run.cost_usd_per_1000, run.score, run)
        for run in runs
        if run.rank and run.cost_usd_per_1000 is not None and run.score is not None
    ]
    if not known:
        return None
    costs = [cost for cost, _, _ in known]
    logarithmic = min(costs) > 0 and max(costs) / min(costs) > _LOGARITHMIC_FROM
    x_of, cost_ticks = _logarithmic_axis(costs) if logarithmic else _linear_axis(max(costs))
    y_of, score_ticks = _score_axis([score for _, score, _ in known])
    spots: defaultdict[tuple[float, float, bool], list[Entrant]] = defaultdict(list)
    for cost, score, run in known:
        spots[round(x_of(cost), 1), round(y_of(score), 1), run.cost_is_lower_bound].append(run)
    dots = [
        PlotPoint(x, y, ",".join(run.label for run in there), at_least, "; ".join(map(_title, there)))
        for (x, y, at_least), there in sorted(spots.items(), key=lambda spot: spot[0])
    ]
    frontier: list[PlotPoint] = []
    for dot in dots:
        if not dot.at_least and (not frontier or dot.y < frontier[-1].y):
            frontier.append(dot)
    title = "Cost of 1,000 results" + (", on a logarithmic scale" if logarithmic else "")
    unplotted = [run.label for run in runs if run.cost_usd_per_1000 is None]
    return CostPlot(dots, frontier, cost_ticks, score_ticks, title, unplotted)


def _title(run: Entrant) -> str:
    return f"{run.label} ({run.target}): score {points(run.score)}, cost {cost_words(run)}"


def _linear_axis(highest: float) -> _Axis:
    unit = 10.0 ** math.floor(math.log10(highest or 1))
    top = next(factor * unit for factor in (1, 2, 3, 4, 5, 6, 8, 10, 20) if factor * unit >= highest)
    return lambda cost: 100 * cost / top, [(place, dollars(top * place / 100)) for place in (0, 50, 100)]


def _logarithmic_axis(costs: Sequence[float]) -> _Axis:
    low, high = math.floor(math.log10(min(costs))), math.ceil(math.log10(max(costs)))

    def x_of(cost: float) -> float:
        return 100 * (math.log10(cost) - low) / (high - low)

    powers = range(low, high + 1, math.ceil((high - low) / 3))
    return x_of, [(round(x_of(10.0**power), 1), dollars(10.0**power)) for power in powers]


def _score_axis(scores: Sequence[float]) -> _Axis:
    """It spans at least twenty points, so that a small gap looks small."""
    top = max(math.ceil(max(scores) * 10), 2) * 10
    bottom = min(math.floor(min(scores) * 10) * 10, top - 20)
    ticks = [(float(place), str(top - (top - bottom) * place // 100)) for place in (0, 50, 100)]
    return lambda score: 100 * (top - score * 100) / (top - bottom), ticks

"""How far two raters agree: Cohen's kappa, its interval, and the rates beside it."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from math import sqrt

from goldgate.analysis.statistics import Z_95, wilson
from goldgate.phrasing import counted, quote
from goldgate.records.calibration import (
    MIN_PAIRS,
    Agreement,
    Confusion,
    Proportion,
)

Pairs = Iterable[tuple[Hashable, Hashable]]

# Landis and Koch's names, each with the highest kappa that it covers.
_BANDS = ((0.2, "slight"), (0.4, "fair"), (0.6, "moderate"), (0.8, "substantial"), (1.0, "almost perfect"))


def measure_agreement(
    verdicts: Iterable[tuple[str | None, str | None]], min_kappa: float, passing: str | None = "pass"
) -> Agreement:
    """`verdicts` are a person's and the judge's, in any classes. `passing` is the class that lets through."""
    rows = list(verdicts)
    pairs = [(human, judge) for human, judge in rows if human is not None and judge is not None]
    no_verdict = sum(judge is None for _, judge in rows)
    cells = Counter(pairs)
    classes = sorted({label for pair in cells for label in pair})
    kappa = kappa_if_enough(pairs)
    stopped = [judge for human, judge in pairs if passing is not None and human != passing]
    return Agreement(
        status="calibrated" if kappa is not None and kappa >= min_kappa else "uncalibrated",
        reason=_reason(len(pairs), classes, kappa, min_kappa),
        pairs=len(pairs),
        kappa=kappa,
        interval=None if kappa is None else kappa_interval(pairs),
        band=None if kappa is None else kappa_band(kappa),
        agreed=_rate(sum(human == judge for human, judge in pairs), len(pairs)),
        false_pass=_rate(sum(judge == passing for judge in stopped), len(stopped)),
        confusion={human: {judge: cells[human, judge] for judge in classes} for human in classes},
        no_verdict=no_verdict,
        unlabelled=len(rows) - len(pairs) - no_verdict,
        judge_passed=_rate(sum(judge == passing for _, judge in rows), len(rows) - no_verdict)
        if passing
        else None,
    )


def kappa_of(confusion: Confusion) -> float | None:
    cells = Counter({(human, judge): n for human, row in confusion.items() for judge, n in row.items()})
    return kappa_if_enough(list(cells.elements()))


def kappa_if_enough(pairs: Sequence[tuple[object, object]]) -> float | None:
    return cohen_kappa(pairs) if len(pairs) >= MIN_PAIRS else None


def _reason(pairs: int, classes: Sequence[str], kappa: float | None, min_kappa: float) -> str:
    if pairs < MIN_PAIRS:
        missing = counted(MIN_PAIRS - pairs, "more answer")
        return f"kappa needs {MIN_PAIRS} pairs and has {pairs}; label {missing}"
    if kappa is None:
        return (
            f"kappa is undefined, since both sides said {quote(classes[0])} throughout; "
            "add failing examples as well as passing ones"
        )
    standing = "meets" if kappa >= min_kappa else "is under"
    return f"kappa {kappa:.4f} over {pairs:,} pairs {standing} the minimum of {min_kappa:g}"


def _rate(count: int, of: int) -> Proportion | None:
    interval = wilson(count, of)
    return None if interval is None else Proportion(count, of, count / of, interval)


class _Contingency:
    def __init__(self, pairs: Pairs) -> None:
        self.cells = Counter(pairs)
        self.size = self.cells.total()
        self.first: Counter[Hashable] = Counter()
        self.second: Counter[Hashable] = Counter()
        for (first, second), count in self.cells.items():
            self.first[first] += count
            self.second[second] += count
        self.agreed = sum(self.cells[label, label] for label in self.first)
        matches = sum(count * self.second[label] for label, count in self.first.items())
        self.chance = Fraction(matches, self.size**2) if self.size else Fraction(1)

    def kappa(self) -> float | None:
        if self.chance == 1:
            return None
        return float((Fraction(self.agreed, self.size) - self.chance) / (1 - self.chance))


def cohen_kappa(pairs: Pairs) -> float | None:
    """None when it is undefined: no pairs, or both raters gave one and the same label throughout."""
    return _Contingency(pairs).kappa()


def kappa_interval(pairs: Pairs) -> tuple[float, float] | None:
    """A 95% interval from the large-sample variance of Fleiss, Cohen and Everitt.

    That variance vanishes at perfect agreement, which would read as certainty. So the interval is
    widened to cover the Wilson interval of the observed agreement, put on kappa's scale.
    """
    table = _Contingency(pairs)
    kappa = table.kappa()
    agreement = wilson(table.agreed, table.size)
    if kappa is None or agreement is None:
        return None
    chance = float(table.chance)
    reach = Z_95 * sqrt(_variance(table, kappa))
    low, high = ((bound - chance) / (1 - chance) for bound in agreement)
    return max(-1.0, min(kappa - reach, low)), min(1.0, max(kappa + reach, high))


def _variance(table: _Contingency, kappa: float) -> float:
    chance = float(table.chance)
    mean_square = 0.0
    for (first, second), count in table.cells.items():
        margins = (table.second[first] + table.first[second]) / table.size
        mean_square += count / table.size * ((first == second) - margins * (1 - kappa)) ** 2
    spread = mean_square - (kappa - chance * (1 - kappa)) ** 2
    return max(spread, 0.0) / (table.size * (1 - chance) ** 2)


def kappa_band(kappa: float) -> str:
    return "poor" if kappa < 0 else next(name for highest, name in _BANDS if kappa <= highest)

"""How far two raters agree, beyond what chance would give."""

from collections import Counter
from collections.abc import Hashable, Iterable
from fractions import Fraction
from math import sqrt

from goldgate.analysis.rates import Z_95, wilson

Pairs = Iterable[tuple[Hashable, Hashable]]

# Landis and Koch's names, each with the highest kappa that it covers.
_BANDS = ((0.2, "slight"), (0.4, "fair"), (0.6, "moderate"), (0.8, "substantial"), (1.0, "almost perfect"))


class _Table:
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
    return _Table(pairs).kappa()


def kappa_interval(pairs: Pairs) -> tuple[float, float] | None:
    """A 95% interval from the large-sample variance of Fleiss, Cohen and Everitt.

    That variance vanishes at perfect agreement, which would read as certainty. So the interval is
    widened to cover the Wilson interval of the observed agreement, put on kappa's scale.
    """
    table = _Table(pairs)
    kappa = table.kappa()
    agreement = wilson(table.agreed, table.size)
    if kappa is None or agreement is None:
        return None
    chance = float(table.chance)
    reach = Z_95 * sqrt(_variance(table, kappa))
    low, high = ((bound - chance) / (1 - chance) for bound in agreement)
    return max(-1.0, min(kappa - reach, low)), min(1.0, max(kappa + reach, high))


def _variance(table: _Table, kappa: float) -> float:
    chance = float(table.chance)
    mean_square = 0.0
    for (first, second), count in table.cells.items():
        margins = (table.second[first] + table.first[second]) / table.size
        mean_square += count / table.size * ((first == second) - margins * (1 - kappa)) ** 2
    spread = mean_square - (kappa - chance * (1 - kappa)) ** 2
    return max(spread, 0.0) / (table.size * (1 - chance) ** 2)


def kappa_band(kappa: float) -> str:
    return "poor" if kappa < 0 else next(name for highest, name in _BANDS if kappa <= highest)

"""Tells a drop from sampling noise, and says what a suite could have detected."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from math import comb, fsum, sqrt
from typing import NamedTuple

from msgspec import Struct

from goldgate.analysis.exact import exact, mean
from goldgate.analysis.permutation import PairedCase, drop_p_value, squared_deviations, weighted_drop
from goldgate.analysis.statistics import Z_95

SIGNIFICANCE = 0.05
STREAK_SIGNIFICANCE = 0.01
"""The part of it that `--repeats auto` spends on confirming broken cases."""
MAX_REPEATS = 1000

Z_SIGNIFICANT = 1.6448536269514722
_Z_POWER = 0.8416212335729143
"""A drop counts as detectable when it is caught four times in five."""
_ROUNDING = 1e-12


class Noise(Struct, frozen=True):
    """Every figure is on the 0..1 scale."""

    p_value: float
    """The chance of a drop at least this large, had nothing changed."""
    interval: tuple[float, float]
    """95%, on the run's score minus the baseline's."""
    detectable_drop: float | None
    """None when even a fall to zero would not count as a regression."""
    repeats_needed: int | None
    """To detect the observed drop, or without one a drop of the tolerance. None beyond MAX_REPEATS."""


class _Spread(NamedTuple):
    """What makes the difference between two scores of a suite uncertain."""

    shuffled: float
    """Its variance when repeats are shuffled, which a real change adds to."""
    sampling: float
    """Its variance from one run to the next."""
    step: float
    """How far one repeat of a typical case moves the baseline's score."""
    run_step: float
    """The same for the run's score."""

    def at(self, repeats: int) -> "_Spread":
        """From the spread at one repeat a side."""
        return _Spread(*(part / repeats for part in self))


def assess_noise(cases: Iterable[PairedCase], tolerance: float) -> Noise:
    counts = Counter(case for case in cases if case.weight)
    if not counts:
        return Noise(1.0, (-1.0, 1.0), None, None)
    total_weight = _total_weight(counts)
    drop = fsum(weighted_drop(case) * count for case, count in counts.items()) / total_weight
    spread, single_spread = _spreads(counts)
    # Repeats that never varied are not certainty: the floor is the Wilson bound on none in as many trials.
    reach = Z_95 * max(sqrt(spread.shuffled), Z_95 * sqrt(spread.step * spread.run_step))
    return Noise(
        p_value=drop_p_value(counts),
        interval=(max(-1.0, -drop - reach), min(1.0, reach - drop)),
        detectable_drop=_detectable_drop(counts, spread, tolerance),
        repeats_needed=_repeats_needed(single_spread, drop if drop > _ROUNDING else tolerance),
    )


def interval_over_cases(pairs: Iterable[PairedCase]) -> tuple[float, float]:
    """Bonett and Price's adjusted Wald interval for paired proportions (2012).

    One imagined fixed case and one broken keep its width when nothing moved. Partial scores enter as
    their differences, and weights through the effective number of cases. The imagined cases move about as
    far as the real ones did: whole points would drown a suite whose cases lose one check of several.
    """
    counts = Counter((pair.weight, mean(pair.after) - mean(pair.before)) for pair in pairs)
    weights = fsum(weight * count for (weight, _), count in counts.items())
    shares = [(weight / weights, delta, count) for (weight, delta), count in counts.items()]
    size = 1 / fsum(share**2 * count for share, _, count in shares)
    average = fsum(share * delta * count for share, delta, count in shares)
    variance = size * fsum((share * (delta - average)) ** 2 * count for share, delta, count in shares)
    moves = [(delta**2, count) for _, delta, count in shares if delta]
    imagined = (1 + fsum(square * count for square, count in moves)) / (1 + sum(n for _, n in moves))
    centre = size * average / (size + 2)
    mean_square = (size * (variance + average**2) + 2 * imagined) / (size + 2)
    reach = Z_95 * sqrt((mean_square - centre**2) / (size + 2))
    return max(-1.0, centre - reach), min(1.0, centre + reach)


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted so that the chance of any false alarm among them stays at the level of one test."""
    adjusted = [1.0] * len(p_values)
    highest = 0.0
    for rank, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, float(exact(p_values[place]) * (len(p_values) - rank)))
        adjusted[place] = min(highest, 1.0)
    return adjusted


def _total_weight(counts: Mapping[PairedCase, int]) -> float:
    return fsum(case.weight * count for case, count in counts.items())


def _spreads(counts: Mapping[PairedCase, int]) -> tuple[_Spread, _Spread]:
    """At the repeats that were run, and at one repeat a side."""
    total_weight = _total_weight(counts)
    as_run, single = [], []
    for (weight, before, after), count in counts.items():
        share = count * (weight / total_weight) ** 2
        size = len(before) + len(after)
        pooled = within = share * squared_deviations(before + after) / (size - 1)
        if pooled and size > 2:
            within = share * (squared_deviations(before) + squared_deviations(after)) / (size - 2)
        sides = 1 / len(before) + 1 / len(after)
        as_run.append((pooled * sides, within * sides, share / len(before), share / len(after)))
        single.append((pooled * 2, within * 2, share, share))
    return _Spread(*map(fsum, zip(*as_run, strict=True))), _Spread(*map(fsum, zip(*single, strict=True)))


def _significant_drop(spread: _Spread) -> float:
    """The drop that is significant four times in five, by the normal approximation.

    It takes the drop to arrive as scattered failures of single repeats. That is the hardest kind
    to detect, since each failure adds `step` squared to the variance of the shuffles.
    """
    margin = _Z_POWER * sqrt(spread.sampling) + (spread.step + spread.run_step) / 2
    # Solves: drop = margin + z * sqrt(sampling + step * drop).
    half = Z_SIGNIFICANT**2 * spread.step / 2
    scattered = half + sqrt(half**2 + Z_SIGNIFICANT**2 * (spread.sampling + spread.step * margin))
    return margin + max(scattered, Z_SIGNIFICANT * sqrt(spread.shuffled))


def _detectable_drop(counts: Mapping[PairedCase, int], spread: _Spread, tolerance: float) -> float | None:
    held = fsum(case.weight * count * fsum(case.before) / len(case.before) for case, count in counts.items())
    baseline_score = held / _total_weight(counts)
    if baseline_score <= tolerance or not _collapse_is_significant(counts):
        return None
    beyond_tolerance = tolerance + _Z_POWER * sqrt(spread.sampling)
    return min(max(_significant_drop(spread), beyond_tolerance), baseline_score)


def _collapse_is_significant(counts: Mapping[PairedCase, int]) -> bool:
    """Whether a run that scored 0 everywhere would be. Only shuffles that give it all zeros match that."""
    p_value = Fraction(1)
    for (_, before, after), count in counts.items():
        zeros = before.count(0) + len(after)
        if any(before):
            p_value *= Fraction(comb(zeros, len(after)), comb(len(before) + len(after), len(after))) ** count
        if p_value <= exact(SIGNIFICANCE):
            return True
    return False


def _repeats_needed(single: _Spread, drop: float) -> int | None:
    enough = (n for n in range(2, MAX_REPEATS + 1) if _significant_drop(single.at(n)) <= drop)
    return next(enough, None)

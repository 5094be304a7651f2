"""The permutation test behind the gate: could shuffling each case's repeats give a drop this large?"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import comb, fsum, lcm, prod, sqrt
from operator import add
from random import Random
from typing import NamedTuple

from goldgate.analysis.exact import exact
from goldgate.records.hashes import content_hash

_MAX_EXACT_CASES = 400
_MAX_EXACT_STEPS = 1_000_000
_MAX_SPLITS = 2_000
"""The most ways of dividing one case's scores that are listed. Beyond it, that many are drawn."""
_SAMPLED_CASES = 100
_DRAWS = 10_000
_TIE = 1e-9


class PairedCase(NamedTuple):
    """One case's score in each repeat of the baseline and of the run. Neither side may be empty."""

    weight: float
    before: tuple[float, ...]
    after: tuple[float, ...]


def weighted_drop(case: PairedCase) -> float:
    return case.weight * (fsum(case.before) / len(case.before) - fsum(case.after) / len(case.after))


def squared_deviations(scores: Sequence[float]) -> float:
    mean = fsum(scores) / len(scores)
    return fsum([(score - mean) ** 2 for score in scores])


def shuffled_variance(case: PairedCase) -> float:
    """Of the case's weighted drop, over every way of shuffling its repeats."""
    scores = case.before + case.after
    spread = squared_deviations(scores) / (len(scores) - 1)
    return case.weight**2 * spread * (1 / len(case.before) + 1 / len(case.after))


def drop_p_value(counts: Mapping[PairedCase, int]) -> float:
    """One-sided, and the same in whatever order the cases and their repeats come."""
    varying = [
        PairedCase(case.weight, tuple(sorted(case.before)), tuple(sorted(case.after)))
        for case, count in counts.items()
        if case.weight and len({*case.before, *case.after}) > 1
        for _ in range(count)
    ]
    varying.sort()
    p_value = _counted_p_value(varying)
    return _sampled_p_value(varying) if p_value is None else p_value


def _counted_p_value(cases: Sequence[PairedCase]) -> float | None:
    """Counts every shuffle, in whole numbers so that ties are exact. None when that would take too long."""
    if len(cases) > _MAX_EXACT_CASES or not all(map(_has_few_splits, cases)):
        return None
    tables = {case: _drops_by_ways(case) for case in set(cases)}
    scale = lcm(*(drop.denominator for table in tables.values() for drop in table))
    ways_by_total = {0: 1}
    steps = 0
    for case in cases:
        steps += len(ways_by_total) * len(tables[case])
        if steps > _MAX_EXACT_STEPS:
            return None
        combined: defaultdict[int, int] = defaultdict(int)
        for drop, ways in tables[case].items():
            shift = int(drop * scale)
            for total, earlier_ways in ways_by_total.items():
                combined[total + shift] += earlier_ways * ways
        ways_by_total = combined
    drops = (_exact_drop(case, _exact_sum(case.after)) * count for case, count in Counter(cases).items())
    observed = int(scale * sum(drops))
    as_large = sum(ways for total, ways in ways_by_total.items() if total >= observed)
    return as_large / sum(ways_by_total.values())


def _sampled_p_value(cases: Sequence[PairedCase]) -> float:
    """Shuffles the cases that vary most. The rest are each smaller, so their sum is near normal."""
    variances = {case: shuffled_variance(case) for case in set(cases)}
    ranked = sorted(cases, key=variances.__getitem__, reverse=True)
    sampled, rest = ranked[:_SAMPLED_CASES], ranked[_SAMPLED_CASES:]
    random = Random(content_hash([(float(case.weight), *map(float, case.after)) for case in sampled]))
    rest_deviation = sqrt(fsum(variances[case] for case in rest))
    totals = [random.gauss(0, rest_deviation) for _ in range(_DRAWS)]
    for case in sampled:
        totals = list(map(add, totals, _draw_drops(case, random)))
    observed = fsum(map(weighted_drop, cases)) - _TIE * sqrt(variances[ranked[0]])
    # The observed shuffle counts as a draw, so the result is never 0.
    return (1 + sum(total >= observed for total in totals)) / (1 + _DRAWS)


def _draw_drops(case: PairedCase, random: Random) -> list[float]:
    if _has_few_splits(case):
        table = _drops_by_ways(case)
        shuffles = sum(table.values())
        return random.choices([*map(float, table)], [ways / shuffles for ways in table.values()], k=_DRAWS)
    scores = list(case.before + case.after)
    cut = len(case.before)
    drops = []
    for _ in range(_MAX_SPLITS):
        random.shuffle(scores)
        drops.append(weighted_drop(PairedCase(case.weight, tuple(scores[:cut]), tuple(scores[cut:]))))
    return random.choices(drops, k=_DRAWS)


def _has_few_splits(case: PairedCase) -> bool:
    counts = sorted(Counter(case.before + case.after).values())
    # How many of the commonest score go to each side follows from the others.
    return prod(count + 1 for count in counts[:-1]) <= _MAX_SPLITS


def _drops_by_ways(case: PairedCase) -> dict[Fraction, int]:
    """Each weighted drop that a shuffle can give, and how many shuffles give it."""
    *others, (commonest, plenty) = reversed(Counter(map(exact, case.before + case.after)).most_common())
    scale = lcm(commonest.denominator, *(score.denominator for score, _ in others))
    size = len(case.after)
    ways_by_pick = {(0, 0): 1}
    for score, count in others:
        step = int(score * scale)
        grown: defaultdict[tuple[int, int], int] = defaultdict(int)
        for (picked, total), ways in ways_by_pick.items():
            for taken in range(min(count, size - picked) + 1):
                grown[picked + taken, total + taken * step] += ways * comb(count, taken)
        ways_by_pick = grown
    step = int(commonest * scale)
    ways_by_sum: defaultdict[int, int] = defaultdict(int)
    for (picked, total), ways in ways_by_pick.items():
        if size - picked <= plenty:
            ways_by_sum[total + (size - picked) * step] += ways * comb(plenty, size - picked)
    drop_at_zero = _exact_drop(case, Fraction(0))
    slope = _exact_drop(case, Fraction(1, scale)) - drop_at_zero
    return {drop_at_zero + slope * total: ways for total, ways in ways_by_sum.items()}


def _exact_drop(case: PairedCase, after_sum: Fraction) -> Fraction:
    before_sum = _exact_sum(case.before + case.after) - after_sum
    return exact(case.weight) * (before_sum / len(case.before) - after_sum / len(case.after))


def _exact_sum(scores: Sequence[float]) -> Fraction:
    return sum((exact(score) * count for score, count in Counter(scores).items()), Fraction(0))

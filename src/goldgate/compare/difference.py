"""One run against another, case by case, over the cases that both scored."""

from collections import Counter
from collections.abc import Sequence
from math import fsum, sqrt
from typing import Literal

from msgspec import Struct

from goldgate.analysis.exact import mean, weighted_mean
from goldgate.analysis.noise import PairedCase, assess_noise
from goldgate.analysis.rates import Z_95
from goldgate.analysis.tally import CaseRow
from goldgate.compare.runs import ComparedRun

Method = Literal["within_cases", "over_cases"]


class Paired(Struct, frozen=True):
    cases: int
    before: float
    after: float
    delta: float
    interval: tuple[float, float]
    """95%, on `delta`."""
    method: Method
    """Within cases where both runs have repeats. Otherwise over cases, by Bonett and Price's method."""

    @property
    def excludes_zero(self) -> bool:
        return self.interval[0] > 0 or self.interval[1] < 0

    def flipped(self) -> "Paired":
        low, high = self.interval
        return Paired(self.cases, self.after, self.before, -self.delta, (-high, -low), self.method)


class RunDifference(Struct, frozen=True):
    run: str
    against: str
    paired: Paired | None
    """None when no unedited case was scored by both."""
    fixed: tuple[str, ...]
    """Cases that score higher in `run`."""
    broken: tuple[str, ...]
    changed: tuple[str, ...]
    """Cases with the same score and another output."""
    unpaired: tuple[str, ...]
    """Cases that were edited, or that either run lacks or did not score."""


def difference(run: str, after: ComparedRun, against: str, before: ComparedRun) -> RunDifference:
    old_cases, new_cases = before.summary.cases, after.summary.cases
    fixed, broken, changed, unpaired, pairs = [], [], [], [], []
    for case_id in old_cases | new_cases:
        old, new = old_cases.get(case_id), new_cases.get(case_id)
        if not (old and new and is_same_case(old, new)):
            unpaired.append(case_id)
            continue
        was, now = old.summary, new.summary
        if was.score is None or now.score is None:
            unpaired.append(case_id)
            continue
        pairs.append(PairedCase(now.weight, was.scores, now.scores))
        if now.score > was.score:
            fixed.append(case_id)
        elif now.score < was.score:
            broken.append(case_id)
        elif before.outputs_of(case_id) != after.outputs_of(case_id):
            changed.append(case_id)
    repeated = all(side.summary.figures.planned > side.summary.header.case_count for side in (before, after))
    paired = _paired(pairs, "within_cases" if repeated else "over_cases")
    return RunDifference(run, against, paired, tuple(fixed), tuple(broken), tuple(changed), tuple(unpaired))


def is_same_case(one: CaseRow, other: CaseRow) -> bool:
    return one.hash == other.hash and one.summary.weight == other.summary.weight


def interval_over_cases(pairs: Sequence[PairedCase]) -> tuple[float, float]:
    """Bonett and Price's adjusted Wald interval for paired proportions (2012).

    One imagined fixed case and one broken keep its width when nothing moved. Partial scores enter as
    their differences, and weights through the effective number of cases.
    """
    counts = Counter((pair.weight, mean(pair.after) - mean(pair.before)) for pair in pairs)
    weights = fsum(weight * count for (weight, _), count in counts.items())
    shares = [(weight / weights, delta, count) for (weight, delta), count in counts.items()]
    size = 1 / fsum(share**2 * count for share, _, count in shares)
    average = fsum(share * delta * count for share, delta, count in shares)
    variance = size * fsum((share * (delta - average)) ** 2 * count for share, delta, count in shares)
    centre = size * average / (size + 2)
    mean_square = (size * (variance + average**2) + 2) / (size + 2)
    reach = Z_95 * sqrt((mean_square - centre**2) / (size + 2))
    return max(-1.0, centre - reach), min(1.0, centre + reach)


def _paired(pairs: Sequence[PairedCase], method: Method) -> Paired | None:
    before = weighted_mean((mean(pair.before), pair.weight) for pair in pairs)
    after = weighted_mean((mean(pair.after), pair.weight) for pair in pairs)
    if before is None or after is None:
        return None
    low, high = assess_noise(pairs, 0).interval if method == "within_cases" else interval_over_cases(pairs)
    return Paired(
        cases=len(pairs),
        before=float(before),
        after=float(after),
        delta=float(after - before),
        interval=(low, high),
        method=method,
    )

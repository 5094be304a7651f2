"""The least that a policy accepts of a run's pass rate, and of the score of a tag or a category."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from math import fsum, sqrt
from typing import Literal

from msgspec import Struct

from goldgate.analysis.cases import CaseSummary
from goldgate.analysis.exact import exact, mean
from goldgate.analysis.figures import CaseCounts, Figures
from goldgate.analysis.noise import Z_SIGNIFICANT
from goldgate.analysis.permutation import squared_deviations
from goldgate.errors import did_you_mean
from goldgate.phrasing import quote
from goldgate.records.policy import Policy
from goldgate.records.runs import RunHeader

Kind = Literal["threshold", "pass rate", "tag", "category"]


class Minimum(Struct, frozen=True):
    kind: Kind
    name: str
    """Of the tag or category."""
    least: float
    measured: float | None
    """None when none of its cases was scored."""
    missed: bool
    """In a short run: even with every missing result perfect."""
    within_noise: bool
    """The repeats vary enough that the true figure may lie on the other side."""
    failing: tuple[str, ...] = ()
    """Its failing cases, where it was missed."""


def minimums_of(
    header: RunHeader,
    counts: CaseCounts,
    policy: Policy,
    short: bool,
    ids_where: Callable[[Callable[[CaseSummary], bool]], tuple[str, ...]],
) -> tuple[Minimum, ...]:
    """Those that apply to any of the cases."""

    def held(kind: Kind, name: str, least: float, cases: CaseCounts) -> Minimum:
        measured, error = _mean_and_error(kind, cases, least, lambda case: case.scores)
        deciding = (
            _mean_and_error(kind, cases, least, lambda case: case.scores_at_best)[0] if short else measured
        )
        gap = Fraction(0) if deciding is None else deciding - exact(least)
        shown = None if measured is None else float(measured)
        failing = ids_where(lambda case: case in cases and case.status == "failed") if gap < 0 else ()
        return Minimum(kind, name, least, shown, gap < 0, abs(gap) < Z_SIGNIFICANT * error, failing)

    wanted: list[tuple[Kind, str, float | None, CaseCounts]] = [
        ("threshold", "", header.threshold, counts),
        ("pass rate", "", policy.limit_of(header.suite, "min_pass_rate"), counts),
    ]
    for name, least in policy.tags.items():
        wanted.append(("tag", name, least, {case: n for case, n in counts.items() if name in case.tags}))
    for name, least in policy.categories.items():
        wanted.append(
            ("category", name, least, {case: n for case, n in counts.items() if name == case.category})
        )
    return tuple(
        held(kind, name, least, cases) for kind, name, least, cases in wanted if least is not None and cases
    )


def group_names(runs: Iterable[Figures]) -> tuple[set[str], set[str]]:
    """The tags and the categories."""
    tags, categories = set[str](), set[str]()
    for figures in runs:
        tags.update(group.name for group in figures.by_tag)
        categories.update(group.name for group in figures.by_category)
    return tags, categories


def unmatched_groups(policy: Policy, tags: set[str], categories: set[str]) -> Iterator[str]:
    """A minimum on a misspelt name would hold nothing."""
    for table, wanted, known in (("tags", policy.tags, tags), ("categories", policy.categories, categories)):
        for name in wanted:
            if name not in known:
                hint = did_you_mean(name, known).strip()
                yield f"[policy.{table}] names {quote(name)}, which no case has{hint and f' ({hint})'}"


def _mean_and_error(
    kind: Kind, cases: CaseCounts, least: float, scores_of: Callable[[CaseSummary], tuple[float, ...]]
) -> tuple[Fraction | None, float]:
    """The suite is fixed, so the standard error comes only from how each case's repeats vary."""
    total = weights = Fraction(0)
    seen, most = [], []
    for case, count in cases.items():
        scores, weight = scores_of(case), case.weight
        if kind == "pass rate":
            scores, weight = tuple(float(score >= case.pass_mark) for score in scores), len(scores)
        if scores:
            total += exact(mean(scores)) * exact(weight) * count
            weights += exact(weight) * count
            share = count * weight**2 / len(scores)
            seen.append(share * squared_deviations(scores) / max(len(scores) - 1, 1))
            # No product that meets the minimum varies more, so a minimum of 1 excuses nothing.
            most.append(share * least * (1 - least))
    return (total / weights, sqrt(min(fsum(seen), fsum(most))) / weights) if weights else (None, 0)

"""Two or more runs side by side. Each is held against the first."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, TypeVar, cast

from msgspec import Struct
from msgspec.structs import asdict, replace

from goldgate.analysis.caveats import NOT_PRODUCTION, THIN_LATENCY_SAMPLE
from goldgate.analysis.tally import Summary
from goldgate.analysis.verdict import Caveat
from goldgate.compare.difference import Paired, RunDifference, difference
from goldgate.compare.likeness import reasons_not_to_rank
from goldgate.compare.runs import ComparedRun, Entrant, entrants_of
from goldgate.compare.side_by_side import LABELS, Column, side_by_side
from goldgate.errors import InputError
from goldgate.phrasing import listed, points, shorten, signed_range
from goldgate.reports.document import CaseGroup
from goldgate.reports.json_report import rounded

COMPARISON_SCHEMA = "goldgate.comparison/v1"
MAX_RUNS = len(LABELS)
_SCORES = ("score", "coverage", "before", "after", "delta", "interval")
_Part = TypeVar("_Part")

Kind = Literal["broken", "fixed", "unpaired", "changed", "same"]
TITLES: dict[Kind, str] = {
    "broken": "Broken",
    "fixed": "Fixed",
    "unpaired": "Not comparable",
    "changed": "Same score, other output",
    "same": "The same",
}
"""A case is listed once, under the first of these that is true of any run."""

Chooser = Callable[[Kind, Sequence[str]], Sequence[str]]
"""Which of a group's cases to show in full."""


class RunComparison(Struct, frozen=True, kw_only=True):
    schema: str
    ranked: bool
    cause: str
    reasons: tuple[str, ...]
    """Why the runs are not ranked."""
    runs: tuple[Entrant, ...]
    differences: tuple[RunDifference, ...]
    groups: tuple[CaseGroup, ...]
    caveats: tuple[Caveat, ...]


def check_run_ids(ids: Sequence[str]) -> None:
    if not 2 <= len(ids) <= MAX_RUNS:
        raise InputError(f"A comparison takes from 2 to {MAX_RUNS} runs, and this has {len(ids)}.")
    if twice := next((run_id for run_id in ids if ids.count(run_id) > 1), None):
        raise InputError(f"Run {twice} is named twice. Name another to compare it with.")


def compare_runs(given: Sequence[ComparedRun], choose: Chooser) -> RunComparison:
    sides = dict(zip(LABELS, given, strict=False))
    summaries = {label: side.summary for label, side in sides.items()}
    reasons = reasons_not_to_rank(sides)
    entrants = entrants_of(summaries, ranked=not reasons)
    first, *others = sides
    differences = tuple(difference(label, sides[label], first, sides[first]) for label in others)
    return RunComparison(
        schema=COMPARISON_SCHEMA,
        ranked=not reasons,
        cause="; ".join(reasons) + "." if reasons else _standing(entrants, sides, differences),
        reasons=tuple(reasons),
        runs=entrants,
        differences=differences,
        groups=tuple(_groups(sides, differences, choose)),
        caveats=tuple(_caveats(summaries, entrants)),
    )


def with_rounded_scores(value: _Part) -> _Part:
    """For JSON alone: a figure that people read is rounded once, from its exact value."""
    if isinstance(value, tuple):
        return cast(_Part, tuple(map(with_rounded_scores, value)))
    if not isinstance(value, Struct):
        return value
    parts = asdict(value).items()
    return replace(value, **{k: rounded(v) if k in _SCORES else with_rounded_scores(v) for k, v in parts})


def _standing(
    entrants: Sequence[Entrant], sides: dict[str, ComparedRun], known: Sequence[RunDifference]
) -> str:
    best, second = sorted(entrants, key=lambda entrant: entrant.rank or 0)[:2]
    if best.rank == second.rank:
        tied = [entrant.label for entrant in entrants if entrant.rank == 1]
        return f"{', '.join(tied[:-1])} and {tied[-1]} tie at {points(best.score)}."
    paired = _lead(best.label, second.label, sides, known)
    reading = "" if paired.excludes_zero else ", which could be chance"
    return (
        f"{best.label} ({shorten(best.target, 60)}) scores highest, {points(best.score)}. It leads "
        f"{second.label} by {points(paired.delta)} points "
        f"(95% interval {signed_range(paired.interval)}){reading}."
    )


def _lead(best: str, second: str, sides: dict[str, ComparedRun], known: Sequence[RunDifference]) -> Paired:
    found = next((one for one in known if {one.run, one.against} == {best, second}), None)
    found = found or difference(best, sides[best], second, sides[second])
    assert found.paired  # Runs that may be ranked scored the same cases.
    return found.paired if found.run == best else found.paired.flipped()


def _groups(
    sides: dict[str, ComparedRun], differences: Sequence[RunDifference], choose: Chooser
) -> Iterator[CaseGroup]:
    kinds: dict[str, Kind] = {}
    for side in sides.values():
        kinds |= dict.fromkeys(side.summary.cases, "same")
    for kind in reversed(TITLES):
        for one in differences if kind != "same" else ():
            kinds |= dict.fromkeys(getattr(one, kind), kind)
    members = {kind: [case_id for case_id, own in kinds.items() if own == kind] for kind in TITLES}
    chosen = {kind: choose(kind, ids) for kind, ids in members.items() if ids}
    wanted = {case_id for ids in chosen.values() for case_id in ids}
    columns = [Column(label, side.summary.header, side.look_up(wanted)) for label, side in sides.items()]
    for kind, ids in chosen.items():
        yield CaseGroup(kind, TITLES[kind], len(members[kind]), tuple(side_by_side(i, columns) for i in ids))


def _is_thinly_timed(run: Summary) -> bool:
    return run.figures.latency_ms is not None and run.figures.latency_ms.n < THIN_LATENCY_SAMPLE


_RULES: tuple[tuple[str, Callable[[Summary], object], str], ...] = (
    (
        "short_coverage",
        lambda run: run.figures.scored < run.figures.planned,
        "Not every case was scored in {}.",
    ),
    ("partial", lambda run: run.header.partial, "Only part of the suite was run in {}."),
    (
        "version_unknown",
        lambda run: not run.header.suite_hash,
        "No suite version is recorded for {}, so an edited case could go unseen.",
    ),
    (
        "single_sample",
        lambda run: run.header.target.kind == "model" and run.header.repeats == 1,
        "Each case was sampled once in {}, so a fixed or broken case may be chance; use --repeats.",
    ),
    (
        "judge_uncalibrated",
        lambda run: run.figures.advisory_verdicts,
        "A judge was uncalibrated in {}: its verdicts count for nothing there.",
    ),
    (
        "thin_latency",
        _is_thinly_timed,
        f"Under {THIN_LATENCY_SAMPLE} calls were timed in {{}}: too few for p95.",
    ),
    ("cost_unmeasured", lambda run: run.figures.spending.cost_usd is None, "Cost is unmeasured for {}."),
)


def _caveats(runs: dict[str, Summary], entrants: Sequence[Entrant]) -> Iterator[Caveat]:
    for code, applies, text in _RULES:
        if labels := [label for label, run in runs.items() if applies(run)]:
            yield Caveat(code, text.format(listed(labels, MAX_RUNS)))
    if labels := [entrant.label for entrant in entrants if entrant.cost_is_lower_bound]:
        why = "some calls were unpriced, cached or unanswered"
        yield Caveat("cost_lower_bound", f"The cost of {listed(labels, MAX_RUNS)} is a lower bound: {why}.")
    if len(runs) > 2:
        text = "Each interval stands alone: among many runs, one may exclude zero by chance."
        yield Caveat("many_comparisons", text)
    yield NOT_PRODUCTION

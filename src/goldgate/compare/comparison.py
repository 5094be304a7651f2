"""Two or more runs side by side. Each is held against the first."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Literal, TypeVar, cast

from msgspec import Struct
from msgspec.structs import asdict, replace

from goldgate.analysis.caveats import caveats_of_runs
from goldgate.analysis.comparison import baseline_cases, measure_change, pair_cases
from goldgate.analysis.noise import SIGNIFICANCE, interval_over_cases
from goldgate.analysis.permutation import PairedCase, drop_p_value
from goldgate.analysis.tally import CaseRow, Summary
from goldgate.analysis.verdict import Caveat
from goldgate.compare.runs import ComparedRun, Entrant, entrants_of
from goldgate.compare.side_by_side import LABELS, Column, side_by_side
from goldgate.errors import InputError
from goldgate.phrasing import counted, listed, points, quote, shorten, signed_range
from goldgate.reports.document import CaseGroup
from goldgate.reports.json_report import rounded

COMPARISON_SCHEMA = "goldgate.comparison/v1"
MAX_RUNS = len(LABELS)
_SCORES = ("score", "coverage", "before", "after", "delta", "interval")
_MANY_RUNS = Caveat("many_comparisons", "Each test stands alone: among many runs, one may lead by chance.")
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


class Paired(Struct, frozen=True):
    cases: int
    before: float
    after: float
    delta: float
    interval: tuple[float, float]
    """95%, on `delta`."""
    method: Literal["within_cases", "over_cases"]
    """Of the interval: within cases where both runs have repeats, otherwise over cases."""
    p_value: float
    """The gate's test: the chance of a drop at least this large, had nothing changed."""
    p_value_of_rise: float


class RunDifference(Struct, frozen=True):
    run: str
    against: str
    paired: Paired | None
    """None when no case was scored by both."""
    fixed: tuple[str, ...]
    """Cases that score higher in `run`."""
    broken: tuple[str, ...]
    changed: tuple[str, ...]
    """Cases with the same score and another output."""
    unpaired: tuple[str, ...]
    """Cases that either run lacks or did not score."""
    edited: tuple[str, ...]
    """They count like any other, as in the gate."""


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
    reasons = _reasons_not_to_rank(sides)
    entrants = entrants_of(summaries, ranked=not reasons)
    first, *others = sides
    differences = tuple(_difference(label, sides[label], first, sides[first]) for label in others)
    return RunComparison(
        schema=COMPARISON_SCHEMA,
        ranked=not reasons,
        cause="; ".join(reasons) + "." if reasons else _standing(entrants, sides, differences),
        reasons=tuple(reasons),
        runs=entrants,
        differences=differences,
        groups=tuple(_groups(sides, differences, choose)),
        caveats=(*[_MANY_RUNS] * (len(sides) > 2), *caveats_of_runs([*summaries.items()])),
    )


def with_rounded_scores(value: _Part) -> _Part:
    """For JSON alone: a figure that people read is rounded once, from its exact value."""
    if isinstance(value, tuple):
        return cast(_Part, tuple(map(with_rounded_scores, value)))
    if not isinstance(value, Struct):
        return value
    parts = asdict(value).items()
    return replace(value, **{k: rounded(v) if k in _SCORES else with_rounded_scores(v) for k, v in parts})


def _difference(run: str, after: ComparedRun, against: str, before: ComparedRun) -> RunDifference:
    pairs, broken, fixed, edited = pair_cases(baseline_cases(before.summary), after.summary)
    moved = {*broken, *fixed}
    changed = tuple(i for i in pairs if i not in moved and before.outputs_of(i) != after.outputs_of(i))
    unpaired = tuple(i for i in before.summary.cases | after.summary.cases if i not in pairs)
    paired = _paired(pairs.values(), after.summary)
    return RunDifference(run, against, paired, fixed, broken, changed, unpaired, edited)


def _paired(pairs: Collection[PairedCase], later: Summary) -> Paired | None:
    if (change := measure_change(pairs, later)) is None:
        return None
    noise = change.noise
    return Paired(
        cases=change.cases,
        before=change.before,
        after=change.after,
        delta=change.delta,
        interval=noise.interval if noise else interval_over_cases(pairs),
        method="within_cases" if noise else "over_cases",
        p_value=noise.p_value if noise else drop_p_value(Counter(pairs)),
        p_value_of_rise=drop_p_value(Counter(PairedCase(weight, new, old) for weight, old, new in pairs)),
    )


def _standing(
    entrants: Sequence[Entrant], sides: dict[str, ComparedRun], known: Sequence[RunDifference]
) -> str:
    best, second = sorted(entrants, key=lambda entrant: entrant.rank or 0)[:2]
    if best.rank == second.rank:
        tied = [entrant.label for entrant in entrants if entrant.rank == 1]
        return f"{', '.join(tied[:-1])} and {tied[-1]} tie at {points(best.score)}."
    found = next((one for one in known if {one.run, one.against} == {best.label, second.label}), None)
    paired = (found or _difference(best.label, sides[best.label], second.label, sides[second.label])).paired
    assert paired  # Runs that may be ranked scored the same cases.
    low, high = paired.interval
    interval, p_value = (
        ((low, high), paired.p_value_of_rise) if paired.delta > 0 else ((-high, -low), paired.p_value)
    )
    return (
        f"{best.label} ({shorten(best.target, 60)}) scores highest, {points(best.score)}. It leads "
        f"{second.label} by {points(abs(paired.delta))} points (95% interval {signed_range(interval)}, "
        f"p = {p_value:.2g}){'' if p_value <= SIGNIFICANCE else ', which could be chance'}."
    )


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


def _reasons_not_to_rank(sides: Mapping[str, ComparedRun]) -> list[str]:
    """`sides` are by label. Each is held against the first."""
    runs = {label: side.summary for label, side in sides.items()}
    reasons = [reason for label, run in runs.items() for reason in _own_faults(label, run)]
    (first_label, first), *others = runs.items()
    for label, other in others:
        pair = (first_label, first, label, other)
        reasons += filter(None, (_unlike_versions(*pair) or _unlike_coverage(*pair), _unlike_checks(*pair)))
        if unlike := _judged_unlike(sides[first_label], sides[label]):
            how = "by another model, rubric or calibration"
            reasons.append(f"{first_label} and {label} were judged differently on {_some(unlike)} ({how})")
    return reasons


def _own_faults(label: str, run: Summary) -> Iterator[str]:
    if run.footer is None:
        yield f"{label} is unfinished"
    if run.figures.score is None:
        yield f"{label} scored no case"


def _unlike_versions(first_label: str, first: Summary, label: str, other: Summary) -> str | None:
    one, two = first.header, other.header
    both = f"{first_label} and {label}"
    if one.suite != two.suite and not (one.suite_hash and one.suite_hash == two.suite_hash):
        return f"{both} ran different suites ({quote(one.suite)} and {quote(two.suite)})"
    edited = [
        case_id
        for case_id, row in other.cases.items()
        if case_id in first.cases and _version(first.cases[case_id]) != _version(row)
    ]
    if one.suite_hash == two.suite_hash and not edited:
        return None
    moved = {
        "edited": edited,
        f"only in {first_label}": [case_id for case_id in first.cases if case_id not in other.cases],
        f"only in {label}": [case_id for case_id in other.cases if case_id not in first.cases],
    }
    details = [f"{one.suite_hash or 'unknown'} and {two.suite_hash or 'unknown'}"]
    details += [f"{name}: {_some(ids)}" for name, ids in moved.items() if ids]
    return f"{both} ran different suite versions of {one.suite} ({'; '.join(details)})"


def _version(row: CaseRow) -> tuple[str, float]:
    return row.hash, row.summary.weight


def _unlike_coverage(first_label: str, first: Summary, label: str, other: Summary) -> str | None:
    """Equal shares are not enough: two runs that each lost a different tenth answered different exams."""

    def scored_share(run: Summary, case_id: str) -> float:
        row = run.cases.get(case_id)
        return len(row.summary.scores) / row.summary.planned if row else 0

    cases = first.cases | other.cases
    unlike = [case_id for case_id in cases if scored_share(first, case_id) != scored_share(other, case_id)]
    if not unlike and first.header.case_count == other.header.case_count:
        return None
    counts = (
        f"{name} scored {run.figures.scored:,} of {counted(run.figures.planned, 'result')}"
        for name, run in ((first_label, first), (label, other))
    )
    where = f"; they differ on {_some(unlike)}" if unlike else ""
    return f"{first_label} and {label} have unlike coverage ({', '.join(counts)}{where})"


def _unlike_checks(first_label: str, first: Summary, label: str, other: Summary) -> str | None:
    versions = first.header.check_versions
    kinds = [kind for kind, own in other.header.check_versions.items() if versions.get(kind, own) != own]
    if not kinds:
        return None
    remedy = "`goldgate rescore` brings the older run up to date"
    return f"{first_label} and {label} were scored by different versions of {listed(kinds)} ({remedy})"


def _judged_unlike(first: ComparedRun, other: ComparedRun) -> list[str]:
    """A suite's hash names neither the judge's model nor the text of a rubric file."""
    return [case_id for case_id, own in first.judges.items() if other.judges.get(case_id, own) != own]


def _some(ids: list[str]) -> str:
    return listed([shorten(case_id, 60) for case_id in ids], 3)

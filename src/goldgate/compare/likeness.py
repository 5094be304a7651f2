"""Whether runs measured the same thing, so that their scores may be ranked."""

from collections.abc import Iterator, Mapping

from goldgate.analysis.tally import Summary
from goldgate.compare.difference import is_same_case
from goldgate.compare.runs import ComparedRun
from goldgate.phrasing import counted, listed, quote, shorten


def reasons_not_to_rank(sides: Mapping[str, ComparedRun]) -> list[str]:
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
        if case_id in first.cases and not is_same_case(first.cases[case_id], row)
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
    shown = ", ".join(shorten(case_id, 60) for case_id in ids[:3])
    return shown if len(ids) <= 3 else f"{shown} and {len(ids) - 3:,} more"

"""A run's failures by cause, as reports word them."""

import shlex
from collections.abc import Mapping, Sequence

from goldgate.analysis.assessment import Assessment
from goldgate.analysis.failures import FailureCause, FailureGroup, case_summary, causes_of
from goldgate.records.results import Errored, Result
from goldgate.reports.case_view import case_view, placed_reason
from goldgate.reports.document import CauseRow, Causes, Detail

_MOST_GROUPS = 60


def label_of(group: FailureGroup) -> str:
    return f"{group.by} {group.name}"


def largest_groups(run: Assessment, detail: Detail) -> list[FailureGroup]:
    """Tags get less room: they say where cases fail, while checks and errors say why."""
    tags = [group for group in run.failures if group.by == "tag"]
    others = [group for group in run.failures if group.by != "tag"]
    return others[: min(detail.cases, _MOST_GROUPS)] + tags[: min(detail.cases // 3, _MOST_GROUPS)]


def causes_block(run: Assessment, detail: Detail, found: Mapping[str, Sequence[Result]]) -> Causes:
    """`found` holds the results of the examples, and of every case that the report lists."""
    groups = largest_groups(run, detail)
    rows = [
        CauseRow(label_of(group), group.cases, group.example, _reason(run, group, found.get(group.example)))
        for group in groups
    ]
    first = groups[0]
    flags = ["--failed"] * (first.by == "tag") + [f"--{first.by}", first.name]
    command = shlex.join(["goldgate", "show", run.header.id, *flags])
    rows_by_case = {}
    if detail.everything:
        places = {FailureCause(group.by, group.name): place for place, group in enumerate(groups)}
        for case_id, results in found.items():
            causes = causes_of(case_summary(run.header, results))
            rows_by_case[case_id] = [places[cause] for cause in causes if cause in places]
    return Causes(rows, len(run.failures) - len(rows), command, rows_by_case)


def _reason(run: Assessment, group: FailureGroup, results: Sequence[Result] | None) -> str:
    """The example may have failed in other ways too, which belong to other groups."""
    for result in results or ():
        if isinstance(result, Errored):
            if (group.by, group.name) == ("error", result.error.category):
                return result.error.message
        elif group.by == "check":
            for outcome in result.checks:
                if outcome.kind == group.name and not (outcome.passed or outcome.advisory):
                    return placed_reason(outcome)
    return case_view(run.header, results).reason if results else ""

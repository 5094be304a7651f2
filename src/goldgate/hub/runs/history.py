"""Runs over time: of a project or suite, and of one case."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

from sqlalchemy import select

from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import promotions, runs
from goldgate.hub.gate.assessments import totalled
from goldgate.hub.runs.stored import StoredRun, list_runs, results_of_case, share
from goldgate.hub.web.parameters import Paging
from goldgate.records.evidence import TrendPoint
from goldgate.records.hub import RunView
from goldgate.records.results import Result, Scored
from goldgate.reports.case_view import CaseView, case_view
from goldgate.reports.trajectories import Parting, parting_of_repeats


class RunRow(NamedTuple):
    run: RunView
    promoted: bool


class CaseInRun(NamedTuple):
    run: RunView
    promoted: bool
    case: CaseView | None
    """None where the run has no result for the case."""
    results: list[Result]


Row = TypeVar("Row", RunRow, CaseInRun)


def suite_names(database: Database, project: str) -> list[str]:
    return sorted(database.scalars(select(runs.c.suite).where(runs.c.project == project).distinct()))


def run_history(database: Database, project: str, suite: str | None, paging: Paging) -> list[RunRow]:
    """Newest first. With no `suite`, of every suite."""
    found, promoted = _runs(database, project, suite, paging)
    return [RunRow(totalled(database, run).view(), run.header.id in promoted) for run in found]


def case_history(
    database: Database, project: str, suite: str, case_id: str, paging: Paging
) -> list[CaseInRun]:
    """A row for each run of the suite, newest first."""
    found, promoted = _runs(database, project, suite, paging)
    rows = []
    for run in found:
        results = results_of_case(database, run, case_id)
        case = case_view(run.header, results) if results else None
        rows.append(CaseInRun(run.view(), run.header.id in promoted, case, results))
    return rows


def ever_promoted(database: Database, project: str, run_ids: Sequence[str]) -> set[str]:
    among = (promotions.c.project == project, promotions.c.run_id.in_(run_ids))
    return set(database.scalars(select(promotions.c.run_id).where(*among)))


def suite_trend(rows: Sequence[RunRow]) -> list[TrendPoint]:
    whole = _of_product([row for row in rows if not row.run.header.partial])
    return [_point(row, row.run.score, row.run.coverage) for row in reversed(whole)]


def case_trend(rows: Sequence[CaseInRun]) -> list[TrendPoint]:
    def coverage(row: CaseInRun) -> float | None:
        planned = max(row.run.header.repeats, len(row.results))
        return share(sum(isinstance(result, Scored) for result in row.results), planned)

    return [_point(row, row.case.score, coverage(row)) for row in reversed(_of_product(rows)) if row.case]


def partings(rows: Sequence[CaseInRun]) -> dict[str, Parting | None]:
    """By a run's id, where the case took another course than in the product's run before."""
    return {
        row.run.id: parting_of_repeats(before.results, row.results)
        for row, before in pairwise(_of_product(rows))
    }


def _of_product(rows: Sequence[Row]) -> list[Row]:
    """Release runs on one kind of target: a line through others would show moves that never were."""
    release = [row for row in rows if row.run.header.purpose == "release"]
    return [row for row in release if row.run.header.target.kind != "model"] or release


def _point(row: RunRow | CaseInRun, score: float | None, coverage: float | None) -> TrendPoint:
    at = row.run.header.evidence_time
    return TrendPoint(run_id=row.run.id, at=at, score=score, coverage=coverage, promoted=row.promoted)


def _runs(
    database: Database, project: str, suite: str | None, paging: Paging
) -> tuple[list[StoredRun], set[str]]:
    """The runs, and the ids of those that were ever promoted."""
    where = [] if suite is None else [runs.c.suite == suite]
    found = list_runs(database, project, *where, paging=paging)
    return found, ever_promoted(database, project, [run.header.id for run in found])

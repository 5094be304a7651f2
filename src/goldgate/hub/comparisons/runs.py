"""Compares stored runs, by the same code as `goldgate compare`."""

from collections.abc import Collection, Sequence
from itertools import chain
from typing import Annotated

from msgspec import Meta, Struct, field

from goldgate.compare.comparison import Chooser, RunComparison, with_rounded_scores
from goldgate.compare.comparison import compare_runs as compare
from goldgate.compare.runs import ComparedRun, read_for_comparison
from goldgate.hub.db.database import Database
from goldgate.hub.errors import RefusedError
from goldgate.hub.runs.stored import StoredRun, enforced_results, get_run, results_of_case
from goldgate.hub.web.parameters import PROJECT_API, Offset, ProjectName
from goldgate.hub.web.routing import RouteGroup
from goldgate.records.results import Result

api = RouteGroup(PROJECT_API, tag="Comparisons")

RunIds = Annotated[list[str], Meta(description="Once for each run. The others are held against the first.")]
MOST_RUNS = 10
"""Each is read whole for every request."""


def why_not_comparable(ids: Sequence[str]) -> str | None:
    if 2 <= len(set(ids)) == len(ids) <= MOST_RUNS:
        return None
    return f"Choose from 2 to {MOST_RUNS} different runs to compare."


def runs_to_compare(database: Database, project: str, ids: Sequence[str]) -> list[StoredRun]:
    if problem := why_not_comparable(ids):
        raise RefusedError(problem)
    return [get_run(database, project, run_id) for run_id in ids]


def compare_stored(database: Database, runs: Sequence[StoredRun], choose: Chooser) -> RunComparison:
    return compare([_side(database, run) for run in runs], choose)


def _side(database: Database, run: StoredRun) -> ComparedRun:
    def look_up(ids: Collection[str]) -> dict[str, list[Result]]:
        return {case_id: results_of_case(database, run, case_id) for case_id in ids}

    results = enforced_results(database, run)
    return read_for_comparison(run.header, chain(results, [run.footer] if run.footer else []), look_up)


class ComparisonQuery(Struct, frozen=True):
    ids: RunIds = field(name="run")
    limit: Annotated[int, Meta(description="Cases of each kind to give in full.", ge=0, le=200)] = 20
    offset: Offset = 0


@api.get("/comparison")
def compare_runs(database: Database, project: ProjectName, query: ComparisonQuery) -> RunComparison:
    """Compare two or more runs. Where suite versions or coverage are unlike, `ranked` is false."""
    runs = runs_to_compare(database, project, query.ids)
    comparison = compare_stored(
        database, runs, lambda _, cases: cases[query.offset : query.offset + query.limit]
    )
    return with_rounded_scores(comparison)

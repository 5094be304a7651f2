"""A run's cases, as a page and as CSV, and one case across runs."""

from collections.abc import Sequence
from typing import Annotated, Any

from litestar import Router, get
from litestar.params import FromQuery, QueryParameter
from litestar.response import Stream

from goldgate.evidence.gate import run_verdict
from goldgate.hub.api.parameters import ProjectName, RunId, TheHub, TheVisitor
from goldgate.hub.assessments import assessment_of, yardstick_of
from goldgate.hub.cases import Shown, case_counts, find_cases
from goldgate.hub.history import case_history, case_trend
from goldgate.hub.pages.paging import PAGE_SIZE, PageNumber, offset_of, paged
from goldgate.hub.pages.responses import Page, csv_download, page
from goldgate.hub.projects import get_project
from goldgate.hub.runs import get_run
from goldgate.records.results import Result
from goldgate.records.runs import RunHeader
from goldgate.reports.case_view import case_view
from goldgate.reports.facts import facts, group_tables
from goldgate.reports.spreadsheet import csv_lines

Search = Annotated[str, QueryParameter(name="q", max_length=500)]
CaseId = Annotated[str, QueryParameter(name="id")]

_COLUMNS = (
    *("id", "repeat", "status", "score", "weight", "category", "tags"),
    *("input", "answer", "tool_calls", "reason", "latency_ms"),
)


@get("/runs/{run_id:str}", sync_to_thread=True)
def show_run(
    hub: TheHub,
    visitor: TheVisitor,
    project: ProjectName,
    run_id: RunId,
    show: FromQuery[Shown] = "all",
    search: Search = "",
    number: PageNumber = 1,
) -> Page:
    database = hub.database
    run = get_run(database, project, run_id)
    assessment = assessment_of(database, run, yardstick_of(database, project))
    found = find_cases(database, run, assessment, show, search, offset_of(number))
    return page(
        "run.html",
        visitor,
        project=project,
        run=assessment,
        outcome=run_verdict([assessment]),
        facts=facts(assessment),
        group_tables=group_tables(assessment.figures),
        counts=case_counts(run, assessment),
        cases=paged(((case_view(run.header, case), case) for case in found), number, show=show, q=search),
        show=show,
        search=search,
    )


@get("/runs/{run_id:str}/cases.csv", sync_to_thread=True)
def export_cases(
    hub: TheHub, project: ProjectName, run_id: RunId, show: FromQuery[Shown] = "all", search: Search = ""
) -> Stream:
    database = hub.database
    run = get_run(database, project, run_id)
    assessment = assessment_of(database, run, yardstick_of(database, project))
    found = find_cases(database, run, assessment, show, search)
    rows = (_row(run.header, result) for case in found for result in case)
    return csv_download(f"{run.header.suite}-{run_id}.csv", csv_lines(_COLUMNS, rows))


@get("/case", sync_to_thread=True)
def show_case(
    hub: TheHub,
    visitor: TheVisitor,
    project: ProjectName,
    suite: FromQuery[str],
    case_id: CaseId,
    number: PageNumber = 1,
) -> Page:
    get_project(hub.database, project)
    found = case_history(hub.database, project, suite, case_id, PAGE_SIZE + 1, offset_of(number))
    rows = paged(found, number, suite=suite, id=case_id)
    trend = case_trend(rows.items)
    return page("case.html", visitor, project=project, suite=suite, case_id=case_id, rows=rows, trend=trend)


def _row(header: RunHeader, result: Result) -> Sequence[Any]:
    case = case_view(header, [result])
    return (
        *(case.id, result.repeat, case.status, case.score, case.weight, result.category, result.tags or None),
        *(result.input, case.response, case.tool_calls or None, case.reason, result.latency_ms),
    )


router = Router("/projects/{project:str}", route_handlers=[show_run, export_cases, show_case])

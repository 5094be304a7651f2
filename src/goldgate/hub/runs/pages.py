"""The pages of projects, their runs and score history, a run's cases, and one case across runs."""

from collections.abc import Sequence
from typing import Annotated, Any

from msgspec import Meta, field

from goldgate.analysis.gate import run_verdict
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.gate.assessments import assessment_of, gate_context
from goldgate.hub.gate.baselines import PromotionQuery, list_promotions
from goldgate.hub.projects import get_project, list_projects
from goldgate.hub.runs.cases import Shown, case_counts, find_cases
from goldgate.hub.runs.history import case_history, case_trend, run_history, suite_names, suite_trend
from goldgate.hub.runs.stored import get_run
from goldgate.hub.settings import Hub
from goldgate.hub.web.paging import PAGE_SIZE, PageQuery, paged
from goldgate.hub.web.parameters import ProjectName, RunId
from goldgate.hub.web.responses import Download, Page, csv_download, page
from goldgate.hub.web.routing import RouteGroup
from goldgate.records.results import Result, transcript_of
from goldgate.records.runs import RunHeader
from goldgate.reports.case_view import case_view
from goldgate.reports.facts import facts, group_tables
from goldgate.reports.spreadsheet import csv_lines
from goldgate.reports.transcript_view import transcript_text

pages = RouteGroup("/projects")


_COLUMNS = (
    *("id", "repeat", "status", "score", "weight", "category", "tags"),
    *("input", "answer", "tool_calls", "reason", "latency_ms", "transcript"),
)


class HistoryQuery(PageQuery, frozen=True):
    suite: str


@pages.get()
def show_projects(hub: Hub, visitor: Visitor) -> Page:
    readable = list_projects(hub.database, visitor)
    rows = [(project, suite_names(hub.database, project.name)) for project in readable]
    return page("projects.html", visitor, rows=rows)


@pages.get("/{project}")
def show_runs(hub: Hub, visitor: Visitor, project: ProjectName, query: PageQuery) -> Page:
    database, number = hub.database, query.page
    get_project(database, project)
    runs = paged(run_history(database, project, None, query.rows), number)
    suites, left_out = suite_names(database, project), hub.left_out.seen_by(visitor)
    return page("runs.html", visitor, project=project, suites=suites, runs=runs, left_out=left_out)


@pages.get("/{project}/history")
def show_history(hub: Hub, visitor: Visitor, project: ProjectName, query: HistoryQuery) -> Page:
    database, suite, number = hub.database, query.suite, query.page
    get_project(database, project)
    runs = paged(run_history(database, project, suite, query.rows), number, suite=suite)
    promoted = list_promotions(database, project, PromotionQuery(suite=suite, limit=PAGE_SIZE))
    return page(
        "history.html",
        visitor,
        project=project,
        suite=suite,
        runs=runs,
        trend=suite_trend(runs.items),
        promotions=promoted,
        baseline=next((promotion.score for promotion in promoted if promotion.current), None),
    )


class CaseFilter(PageQuery, frozen=True):
    show: Shown = "all"
    search: Annotated[str, Meta(max_length=500)] = field(default="", name="q")


class CaseQuery(PageQuery, frozen=True):
    suite: str
    id: str


@pages.get("/{project}/runs/{run_id}")
def show_run(hub: Hub, visitor: Visitor, project: ProjectName, run_id: RunId, query: CaseFilter) -> Page:
    database, show, search, number = hub.database, query.show, query.search, query.page
    run = get_run(database, project, run_id)
    assessment = assessment_of(database, run, gate_context(database, project))
    found = find_cases(database, run, assessment, show, search, query.offset)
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


@pages.get("/{project}/runs/{run_id}/cases.csv")
def export_cases(hub: Hub, project: ProjectName, run_id: RunId, query: CaseFilter) -> Download:
    database = hub.database
    run = get_run(database, project, run_id)
    assessment = assessment_of(database, run, gate_context(database, project))
    found = find_cases(database, run, assessment, query.show, query.search)
    rows = (_row(run.header, result) for case in found for result in case)
    return csv_download(f"{run.header.suite}-{run_id}.csv", csv_lines(_COLUMNS, rows))


@pages.get("/{project}/case")
def show_case(hub: Hub, visitor: Visitor, project: ProjectName, query: CaseQuery) -> Page:
    suite, case_id, number = query.suite, query.id, query.page
    get_project(hub.database, project)
    found = case_history(hub.database, project, suite, case_id, query.rows)
    rows = paged(found, number, suite=suite, id=case_id)
    trend = case_trend(rows.items)
    return page("case.html", visitor, project=project, suite=suite, case_id=case_id, rows=rows, trend=trend)


def _row(header: RunHeader, result: Result) -> Sequence[Any]:
    case = case_view(header, [result], rounded=True)
    asked = [None, *(step.content for step in transcript_of(result) if step.kind == "user")]
    return (
        *(case.id, result.repeat, case.status, case.score, case.weight, result.category, result.tags or None),
        *(asked[-1], case.response, case.tool_calls or None, case.reason, result.latency_ms),
        transcript_text(result),
    )

"""The pages of projects, their runs and score history, a run's cases, and one case across runs."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from goldgate.analysis.gate import run_verdict
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.errors import NotFoundError
from goldgate.hub.gate.assessments import assessment_of, gate_context
from goldgate.hub.gate.baselines import PromotionQuery, list_promotions
from goldgate.hub.projects import get_project, list_projects
from goldgate.hub.runs.cases import CaseSelection, case_counts, find_cases
from goldgate.hub.runs.failures import baseline_answers, largest_causes
from goldgate.hub.runs.history import (
    case_history,
    case_trend,
    partings,
    run_history,
    suite_names,
    suite_trend,
)
from goldgate.hub.runs.stored import get_run, results_of_case, runs_held
from goldgate.hub.state import Hub
from goldgate.hub.web.paging import PAGE_SIZE, PageQuery, paged
from goldgate.hub.web.parameters import ProjectName, RunId
from goldgate.hub.web.responses import Download, Page, csv_download, page
from goldgate.hub.web.routing import RouteGroup
from goldgate.phrasing import quote
from goldgate.records.results import Result, transcript_of
from goldgate.records.runs import RunHeader
from goldgate.reports.case_view import case_view
from goldgate.reports.facts import facts, group_tables
from goldgate.reports.spreadsheet import csv_lines
from goldgate.reports.transcript_view import transcript_lines, transcript_text, transcript_views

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
        # One that was replaced while the hub was off may have arrived after its successor.
        promotions=sorted(promoted, key=lambda one: (one.current, one.promoted_at), reverse=True),
        held=runs_held(database, project, (promotion.run_id for promotion in promoted)),
        baseline=next((promotion.score for promotion in promoted if promotion.current), None),
    )


class CaseId(Struct, frozen=True):
    id: str


class CaseQuery(PageQuery, frozen=True):
    suite: str
    id: str


@pages.get("/{project}/runs/{run_id}")
def show_run(hub: Hub, visitor: Visitor, project: ProjectName, run_id: RunId, query: CaseSelection) -> Page:
    database = hub.database
    run, context = get_run(database, project, run_id), gate_context(database, project)
    assessment, baseline = assessment_of(database, run, context), context.baselines.get(run.header.suite)
    found = find_cases(database, run, assessment, query, query.offset)
    cases = paged(((case_view(run.header, case), case) for case in found), query.page, **query.parameters)
    return page(
        "run.html",
        visitor,
        project=project,
        run=assessment,
        outcome=run_verdict([assessment]),
        facts=facts(assessment),
        group_tables=group_tables(assessment.figures),
        counts=case_counts(run, assessment),
        causes=largest_causes(database, run, assessment),
        cases=cases,
        before=baseline_answers(database, run, assessment, baseline, (case for _, case in cases.items)),
        selection=query,
    )


@pages.get("/{project}/runs/{run_id}/cases.csv")
def export_cases(hub: Hub, project: ProjectName, run_id: RunId, query: CaseSelection) -> Download:
    database = hub.database
    run = get_run(database, project, run_id)
    assessment = assessment_of(database, run, gate_context(database, project))
    found = find_cases(database, run, assessment, query)
    rows = (_row(run.header, result) for case in found for result in case)
    return csv_download(f"{run.header.suite}-{run_id}.csv", csv_lines(_COLUMNS, rows))


@pages.get("/{project}/runs/{run_id}/case.txt")
def show_whole_case(hub: Hub, project: ProjectName, run_id: RunId, query: CaseId) -> str:
    """Pages cut long texts, and this does not."""
    results = results_of_case(hub.database, get_run(hub.database, project, run_id), query.id)
    if not results:
        raise NotFoundError(f"Run {run_id} has no result for the case {quote(query.id)}.")
    return "\n".join(line for view in transcript_views(results) for line in transcript_lines(view))


@pages.get("/{project}/case")
def show_case(hub: Hub, visitor: Visitor, project: ProjectName, query: CaseQuery) -> Page:
    suite, case_id, number = query.suite, query.id, query.page
    get_project(hub.database, project)
    found = case_history(hub.database, project, suite, case_id, query.rows)
    rows = paged(found, number, suite=suite, id=case_id)
    return page(
        "case.html",
        visitor,
        project=project,
        suite=suite,
        case_id=case_id,
        rows=rows,
        trend=case_trend(rows.items),
        partings=partings(rows.items),
    )


def _row(header: RunHeader, result: Result) -> Sequence[Any]:
    case = case_view(header, [result], rounded=True)
    asked = [None, *(step.content for step in transcript_of(result) if step.kind == "user")]
    return (
        *(case.id, result.repeat, case.status, case.score, case.weight, result.category, result.tags or None),
        *(asked[-1], case.response, case.tool_calls or None, case.reason, result.latency_ms),
        transcript_text(result),
    )

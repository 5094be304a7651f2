"""The list of projects, and a project's runs, gate checks and score history."""

from goldgate.hub.access.visitor import Visitor
from goldgate.hub.api.parameters import ProjectName
from goldgate.hub.gate import list_gate_checks
from goldgate.hub.history import run_history, suite_names, suite_trend
from goldgate.hub.pages.paging import PAGE_SIZE, PageQuery, offset_of, paged
from goldgate.hub.pages.responses import Page, page
from goldgate.hub.projects import get_project, list_projects
from goldgate.hub.promotions import list_promotions
from goldgate.hub.settings import Hub
from goldgate.hub.tables.projects import promotions
from goldgate.hub.web.routing import Routes

routes = Routes("/projects")


class HistoryQuery(PageQuery, frozen=True):
    suite: str


@routes.get()
def show_projects(hub: Hub, visitor: Visitor) -> Page:
    readable = [project for project in list_projects(hub.database) if visitor.may("read", project.name)]
    rows = [(project, suite_names(hub.database, project.name)) for project in readable]
    return page("projects.html", visitor, rows=rows)


@routes.get("/{project}")
def show_runs(hub: Hub, visitor: Visitor, project: ProjectName, query: PageQuery) -> Page:
    database, number = hub.database, query.page
    get_project(database, project)
    runs = paged(run_history(database, project, None, PAGE_SIZE + 1, offset_of(number)), number)
    suites, left_out = suite_names(database, project), hub.left_out.seen_by(visitor)
    return page("runs.html", visitor, project=project, suites=suites, runs=runs, left_out=left_out)


@routes.get("/{project}/history")
def show_history(hub: Hub, visitor: Visitor, project: ProjectName, query: HistoryQuery) -> Page:
    database, suite, number = hub.database, query.suite, query.page
    get_project(database, project)
    runs = paged(run_history(database, project, suite, PAGE_SIZE + 1, offset_of(number)), number, suite=suite)
    promoted = list_promotions(database, project, promotions.c.suite == suite, limit=PAGE_SIZE)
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


@routes.get("/{project}/gate-checks")
def show_gate_checks(hub: Hub, visitor: Visitor, project: ProjectName, query: PageQuery) -> Page:
    get_project(hub.database, project)
    checks = paged(list_gate_checks(hub.database, project, PAGE_SIZE + 1, offset_of(query.page)), query.page)
    return page("gate_checks.html", visitor, project=project, checks=checks)

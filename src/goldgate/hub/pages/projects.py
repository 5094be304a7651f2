"""The list of projects, and a project's runs, gate checks and score history."""

from litestar import Router, get
from litestar.params import FromQuery

from goldgate.hub.api.parameters import ProjectName, TheHub, TheVisitor
from goldgate.hub.gate import list_gate_checks
from goldgate.hub.history import run_history, suite_names, suite_trend
from goldgate.hub.pages.paging import PAGE_SIZE, PageNumber, offset_of, paged
from goldgate.hub.pages.responses import Page, page
from goldgate.hub.projects import get_project, list_projects
from goldgate.hub.promotions import list_promotions
from goldgate.hub.tables.projects import promotions


@get("/", sync_to_thread=True)
def show_projects(hub: TheHub, visitor: TheVisitor) -> Page:
    readable = [project for project in list_projects(hub.database) if visitor.may("read", project.name)]
    rows = [(project, suite_names(hub.database, project.name)) for project in readable]
    return page("projects.html", visitor, rows=rows)


@get("/{project:str}", sync_to_thread=True)
def show_runs(hub: TheHub, visitor: TheVisitor, project: ProjectName, number: PageNumber = 1) -> Page:
    database = hub.database
    get_project(database, project)
    runs = paged(run_history(database, project, None, PAGE_SIZE + 1, offset_of(number)), number)
    return page("runs.html", visitor, project=project, suites=suite_names(database, project), runs=runs)


@get("/{project:str}/history", sync_to_thread=True)
def show_history(
    hub: TheHub, visitor: TheVisitor, project: ProjectName, suite: FromQuery[str], number: PageNumber = 1
) -> Page:
    database = hub.database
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


@get("/{project:str}/gate-checks", sync_to_thread=True)
def show_gate_checks(hub: TheHub, visitor: TheVisitor, project: ProjectName, number: PageNumber = 1) -> Page:
    get_project(hub.database, project)
    checks = paged(list_gate_checks(hub.database, project, PAGE_SIZE + 1, offset_of(number)), number)
    return page("gate_checks.html", visitor, project=project, checks=checks)


router = Router("/projects", route_handlers=[show_projects, show_runs, show_history, show_gate_checks])

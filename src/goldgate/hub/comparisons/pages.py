"""Stored runs side by side, and shadow replays."""

from collections.abc import Mapping, Sequence
from typing import Any

from markupsafe import Markup
from msgspec import field

from goldgate.compare.comparison import Kind
from goldgate.compare.report import SideBySideReport, case_section, comparison_report, replay_report
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.comparisons.replays import list_replays, read_replay, recount
from goldgate.hub.comparisons.runs import compare_stored, runs_to_compare, why_not_comparable
from goldgate.hub.projects import get_project
from goldgate.hub.runs.history import run_history
from goldgate.hub.state import Hub
from goldgate.hub.web.paging import PAGE_SIZE, Paged, PageQuery, offset_of, paged
from goldgate.hub.web.parameters import ProjectName
from goldgate.hub.web.responses import Page, page
from goldgate.hub.web.routing import RouteGroup
from goldgate.hub.web.templating import project_url
from goldgate.reports.html import render_sections

pages = RouteGroup("/projects/{project}")

_FIRST_OF_A_KIND = 10


class ComparisonPageQuery(PageQuery, frozen=True):
    ids: list[str] = field(default_factory=list, name="run")
    against: str = ""
    """The run that the others are held against, instead of the oldest."""
    show: Kind | None = None


@pages.get("/compare")
def show_comparison(hub: Hub, visitor: Visitor, project: ProjectName, query: ComparisonPageQuery) -> Page:
    ids, against, show, number = query.ids, query.against, query.show, query.page
    if problem := why_not_comparable(ids):
        get_project(hub.database, project)
        offered = paged(run_history(hub.database, project, None, query.rows), number, run=ids)
        return page(
            "choose_runs.html", visitor, 400, project=project, runs=offered, ticked=ids, problem=problem
        )
    runs = runs_to_compare(hub.database, project, ids)
    runs.sort(key=lambda run: (run.header.id != against, run.header.recency))

    def choose(kind: Kind, cases: Sequence[str]) -> Sequence[str]:
        if show is None:
            return () if kind == "same" else cases[:_FIRST_OF_A_KIND]
        return cases[offset_of(number) : offset_of(number + 1)] if kind == show else ()

    def url(**changes: object) -> str:
        return project_url(project, "compare", **({"run": ids, "against": against, "show": show} | changes))

    comparison = compare_stored(hub.database, runs, choose)
    total = next((group.total for group in comparison.groups if group.kind == show), 0)
    earlier = url(page=number - 1) if show and number > 1 else None
    later = url(page=number + 1) if offset_of(number + 1) < total else None
    return page(
        "comparison.html",
        visitor,
        project=project,
        runs=comparison.runs,
        show=show,
        url=url,
        pages=Paged([], number, earlier, later),
        **_parts(comparison_report(comparison), project, {run.label: run.id for run in comparison.runs}),
    )


@pages.get("/replays")
def show_replays(hub: Hub, visitor: Visitor, project: ProjectName, query: PageQuery) -> Page:
    get_project(hub.database, project)
    found = list_replays(hub.database, project, query.rows)
    return page("replays.html", visitor, project=project, replays=paged(found, query.page))


@pages.get("/replays/{replay_id}")
def show_replay(hub: Hub, visitor: Visitor, project: ProjectName, replay_id: str, query: PageQuery) -> Page:
    view = read_replay(hub.database, project, replay_id)
    found = recount(hub.database, view.replay) if view.recounted else None
    if found is None:
        return page("replay.html", visitor, project=project, view=view, document=None)
    report = replay_report(view.replay, *found, PAGE_SIZE, query.offset)
    # The kinds turn their pages together, so the longest says whether another follows.
    longest = max((group.total for group in report.groups if group.cases), default=0)
    pages = paged(range(query.offset, longest), query.page)
    run_ids = {side.label: side.header.id for side in (found.baseline, found.candidate)}
    return page(
        "replay.html", visitor, project=project, view=view, pages=pages, **_parts(report, project, run_ids)
    )


def _parts(report: SideBySideReport, project: str, run_ids: Mapping[str, str]) -> dict[str, Any]:
    """The reports' own templates draw them, escaping every value. `run_ids` are by label."""

    def case_links(label: str, case_id: str) -> dict[str, str]:
        run = ("runs", run_ids[label])
        return {
            "Open in its run": project_url(project, *run, case=case_id) + "#cases",
            "Whole text": project_url(project, *run, "case.txt", id=case_id),
        }

    figures = Markup(render_sections(report.figures.sections))
    cases = Markup(
        render_sections((case_section(group) for group in report.groups if group.cases), case_links)
    )
    return {"document": report.figures, "groups": report.groups, "figures": figures, "cases": cases}

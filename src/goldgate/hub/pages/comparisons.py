"""Stored runs side by side, and shadow replays."""

from collections.abc import Sequence
from typing import Annotated, Any

from litestar import Router, get
from litestar.params import FromPath, FromQuery, QueryParameter
from markupsafe import Markup

from goldgate.compare.comparison import Kind
from goldgate.compare.replay_sheet import replay_report
from goldgate.compare.report import html_of
from goldgate.compare.sheet import Sheet, comparison_sheet
from goldgate.hub.api.parameters import ProjectName, TheHub, TheVisitor
from goldgate.hub.comparisons import compare_stored, runs_to_compare
from goldgate.hub.pages.paging import PAGE_SIZE, Paged, PageNumber, offset_of, paged
from goldgate.hub.pages.responses import Page, page
from goldgate.hub.pages.templating import project_url
from goldgate.hub.projects import get_project
from goldgate.hub.replays import get_replay, list_replays, recount

Chosen = Annotated[list[str] | None, QueryParameter(name="run")]

_FIRST_OF_A_KIND = 10
_MOST_REPLAYED = 200


@get("/compare", sync_to_thread=True)
def show_comparison(
    hub: TheHub,
    visitor: TheVisitor,
    project: ProjectName,
    ids: Chosen = None,
    against: FromQuery[str] = "",
    show: FromQuery[Kind | None] = None,
    number: PageNumber = 1,
) -> Page:
    """The others are held against the oldest run, unless `against` names one."""
    runs = runs_to_compare(hub.database, project, ids or [])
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
        **_parts(comparison_sheet(comparison)),
    )


@get("/replays", sync_to_thread=True)
def show_replays(hub: TheHub, visitor: TheVisitor, project: ProjectName, number: PageNumber = 1) -> Page:
    get_project(hub.database, project)
    found = list_replays(hub.database, project, limit=PAGE_SIZE + 1, offset=offset_of(number))
    return page("replays.html", visitor, project=project, replays=paged(found, number))


@get("/replays/{replay_id:str}", sync_to_thread=True)
def show_replay(hub: TheHub, visitor: TheVisitor, project: ProjectName, replay_id: FromPath[str]) -> Page:
    view = get_replay(hub.database, project, replay_id)
    found = recount(hub.database, view.replay) if view.recounted else None
    parts = _parts(replay_report(view.replay, *found, _MOST_REPLAYED).sheet) if found else {"sheet": None}
    return page("replay.html", visitor, project=project, view=view, **parts)


def _parts(sheet: Sheet) -> dict[str, Any]:
    """The reports' own templates draw them, escaping every value."""
    figures, cases = (
        Markup("".join(html_of(sheet, f"comparison_{part}.html"))) for part in ("figures", "cases")
    )
    return {"sheet": sheet, "figures": figures, "cases": cases}


router = Router("/projects/{project:str}", route_handlers=[show_comparison, show_replays, show_replay])

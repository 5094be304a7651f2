"""The leaderboard pages, and the form that submits a report."""

from datetime import UTC, datetime

import msgspec
from msgspec import Struct
from starlette.responses import Response

from goldgate.decoding import decode
from goldgate.errors import InputError
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.leaderboard.boards import leaderboards_for, refuse_bare_report, submit_report
from goldgate.hub.state import Hub
from goldgate.hub.web.parameters import ProjectName
from goldgate.hub.web.request import Upload
from goldgate.hub.web.responses import Page, page, see_other
from goldgate.hub.web.routing import RouteGroup
from goldgate.hub.web.templating import project_url
from goldgate.leaderboard.submission import StatedReport, Submission
from goldgate.phrasing import shorten

pages = RouteGroup()


class BoardQuery(Struct, frozen=True):
    accepted: str = ""
    """The id of the entry just submitted."""


class SubmissionForm(Struct, frozen=True):
    """As typed, so that a refused form can be shown again."""

    report: Upload | None = None
    model: str = ""
    name: str = ""
    suite_hash: str = ""
    p50_ms: str = ""
    p95_ms: str = ""
    cost_usd: str = ""


@pages.get("/leaderboard", needs="anyone")
def show_leaderboards(hub: Hub, visitor: Visitor) -> Page:
    return _leaderboard_page(hub, visitor, None)


@pages.get("/projects/{project}/leaderboard", needs="anyone")
def show_project_leaderboards(hub: Hub, visitor: Visitor, project: ProjectName, query: BoardQuery) -> Page:
    return _leaderboard_page(hub, visitor, project, accepted=query.accepted)


@pages.post("/projects/{project}/leaderboard", screen=refuse_bare_report)
def submit_by_form(hub: Hub, visitor: Visitor, project: ProjectName, form: SubmissionForm) -> Response:
    fields = msgspec.structs.asdict(form)
    typed = {name: value.strip() for name, value in fields.items() if isinstance(value, str)}
    try:
        listing = submit_report(hub.database, visitor, project, _submission(typed, _report(form.report)))
    except InputError as error:
        return _leaderboard_page(hub, visitor, project, typed=typed, problem=str(error))
    return see_other(project_url(project, "leaderboard", accepted=listing.id))


def _report(file: Upload | None) -> StatedReport:
    if file is None:
        raise InputError("Choose a report: the output of `goldgate run --format json`.")
    try:
        return msgspec.json.decode(decode(file.content, "The report"), type=StatedReport)
    except (ValueError, RecursionError) as error:
        fault = shorten(str(error).replace("`", '"'), 300)
        raise InputError(f"The file is not the output of `goldgate run --format json`: {fault}.") from error


def _submission(typed: dict[str, str], report: StatedReport) -> Submission:
    try:
        claims = msgspec.convert({k: v for k, v in typed.items() if v}, Submission, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"The form is not valid: {str(error).replace('$.', '')}.") from error
    return msgspec.structs.replace(claims, report=report)


def _leaderboard_page(
    hub: Hub,
    visitor: Visitor,
    project: str | None,
    accepted: str = "",
    typed: dict[str, str] | None = None,
    problem: str | None = None,
) -> Page:
    leaderboards = leaderboards_for(hub.database, visitor, project, datetime.now(UTC))
    rows = (row for own in leaderboards.projects for board in own.boards for row in board.rows)
    return page(
        "leaderboard.html",
        visitor,
        400 if problem else 200,
        leaderboards=leaderboards,
        project=project,
        accepted=next((row for row in rows if row.id == accepted), None),
        typed=typed or {},
        problem=problem,
    )

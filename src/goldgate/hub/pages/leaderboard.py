"""The leaderboard pages, and the form that submits a report."""

from datetime import UTC, datetime
from typing import Any

import msgspec
from litestar import Response, Router, get, post
from litestar.concurrency import sync_to_thread
from litestar.datastructures import FormMultiDict, UploadFile
from litestar.params import FromQuery
from litestar.response import Redirect

from goldgate.decoding import decode
from goldgate.errors import InputError
from goldgate.hub.access.guard import AnyRequest
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.api.parameters import ProjectName, TheHub, TheVisitor
from goldgate.hub.leaderboard.reading import leaderboards_for
from goldgate.hub.leaderboard.writing import submit
from goldgate.hub.pages.responses import Page, page
from goldgate.hub.pages.templating import project_url
from goldgate.hub.settings import Hub
from goldgate.leaderboard.submission import StatedReport, Submission
from goldgate.phrasing import shorten

_FIELDS = ("model", "name", "suite_hash", "p50_ms", "p95_ms", "cost_usd")


@get("/leaderboard", needs="anyone", sync_to_thread=True)
def show_leaderboards(hub: TheHub, visitor: TheVisitor) -> Page:
    return _leaderboard_page(hub, visitor, None)


@get("/projects/{project:str}/leaderboard", needs="anyone", sync_to_thread=True)
def show_project_leaderboards(
    hub: TheHub, visitor: TheVisitor, project: ProjectName, accepted: FromQuery[str] = ""
) -> Page:
    return _leaderboard_page(hub, visitor, project, accepted=accepted)


@post("/projects/{project:str}/leaderboard")
async def submit_by_form(
    request: AnyRequest, hub: TheHub, visitor: TheVisitor, project: ProjectName
) -> Response[Any]:
    form = await request.form()
    typed = {name: value.strip() for name in _FIELDS if isinstance(value := form.get(name), str)}
    try:
        submission = _submission(typed, await _report(form))
        listing = await sync_to_thread(submit, hub.database, project, submission, visitor.name)
    except InputError as error:
        return await sync_to_thread(_leaderboard_page, hub, visitor, project, typed=typed, problem=str(error))
    return Redirect(project_url(project, "leaderboard", accepted=listing.id), status_code=303)


async def _report(form: FormMultiDict) -> StatedReport:
    file = form.get("report")
    if not isinstance(file, UploadFile):
        raise InputError("Choose a report: the output of `goldgate run --format json`.")
    try:
        return msgspec.json.decode(decode(await file.read(), "The report"), type=StatedReport)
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


router = Router("/", route_handlers=[show_leaderboards, show_project_leaderboards, submit_by_form])

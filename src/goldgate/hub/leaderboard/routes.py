"""The API and pages of leaderboards. Reading a public project's needs no token."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from starlette.responses import Response

from goldgate.decoding import decode
from goldgate.errors import InputError
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.errors import RefusedError
from goldgate.hub.leaderboard import boards
from goldgate.hub.leaderboard.boards import BoardRun, leaderboards_for, submit
from goldgate.hub.projects import require_visible
from goldgate.hub.settings import Hub
from goldgate.hub.web.parameters import API, Paging, ProjectName, RunId
from goldgate.hub.web.request import Upload
from goldgate.hub.web.responses import Page, page, see_other
from goldgate.hub.web.routing import RouteGroup
from goldgate.hub.web.templating import project_url
from goldgate.leaderboard.arena import ArenaCopy
from goldgate.leaderboard.boards import Board, Leaderboards, Listing
from goldgate.leaderboard.submission import StatedReport, Submission
from goldgate.leaderboard.suite_copy import SuiteCopy
from goldgate.phrasing import shorten
from goldgate.records.hub import MAX_NAME
from goldgate.reports.json_report import REPORT_SCHEMA
from goldgate.suites.manifest import Manifest

api = RouteGroup(API, tag="Leaderboards")
pages = RouteGroup()

SuiteHash = Annotated[str, Meta(description="The suite's version.", max_length=MAX_NAME)]

_PROJECT = "/projects/{project}"
_BOARD = _PROJECT + "/leaderboards/{suite_hash}"


class _Document(msgspec.Struct):
    schema: str


def refuse_bare_report(body: bytes) -> None:
    schema = None
    with suppress(ValueError, RecursionError):
        schema = msgspec.json.decode(body, type=_Document).schema
    if schema == REPORT_SCHEMA:
        raise RefusedError(
            "The body is a report by itself, which does not say whose answers it holds. "
            'Post {"model": "NAME", "report": REPORT} to /api/v1/projects/PROJECT/submissions.'
        )


class LeaderboardQuery(Struct, frozen=True):
    project: Annotated[str, Meta(description="Only this project.", max_length=MAX_NAME)] | None = None
    ages: Annotated[bool, Meta(description="Whether to say how old the copy of Arena is now.")] = True


@api.get("/leaderboards", needs="anyone")
def list_leaderboards(hub: Hub, visitor: Visitor, query: LeaderboardQuery) -> Leaderboards:
    """Get the boards and Arena copies of public projects, and of those that the token may read."""
    now = datetime.now(UTC) if query.ages else None
    return boards.leaderboards_for(hub.database, visitor, query.project, now)


@api.post(_PROJECT + "/leaderboards", status=201, screen=refuse_bare_report)
def register_suite(hub: Hub, project: ProjectName, body: SuiteCopy) -> Manifest:
    """Give the hub its own copy of a suite. One whose checks need more than the answers is refused."""
    return boards.register_suite(hub.database, project, body)


@api.post(_PROJECT + "/submissions", status=201, screen=refuse_bare_report)
def submit_report(hub: Hub, visitor: Visitor, project: ProjectName, body: Submission) -> Listing:
    """Submit a report to the board of its suite. The hub scores its answers again, and rejects a mismatch.

    That verifies the scoring, not where the answers came from.
    """
    return boards.submit(hub.database, project, body, visitor.name)


@api.get(_BOARD, needs="anyone")
def read_board(hub: Hub, visitor: Visitor, project: ProjectName, suite_hash: SuiteHash) -> Board:
    """Get one board: its model ids, and each one's latest entry with its rank and categorised failures."""
    require_visible(hub.database, visitor, project)
    return boards.get_board(hub.database, project, suite_hash)


@api.get(_BOARD + "/manifest", needs="anyone")
def read_manifest(hub: Hub, visitor: Visitor, project: ProjectName, suite_hash: SuiteHash) -> Manifest:
    """Get the manifest of a board's suite. It holds no prompt and no expected answer."""
    require_visible(hub.database, visitor, project)
    return boards.get_manifest(hub.database, project, suite_hash)


@api.get(_BOARD + "/runs", needs="anyone")
def list_board_runs(
    hub: Hub, visitor: Visitor, project: ProjectName, suite_hash: SuiteHash, query: Paging
) -> list[Listing]:
    """List a board's runs, newest first. Those that a later one replaced are included."""
    require_visible(hub.database, visitor, project)
    return boards.list_board_runs(hub.database, project, suite_hash, query.limit, query.offset)


@api.get(_BOARD + "/runs/{run_id}", needs="anyone")
def read_board_run(
    hub: Hub, visitor: Visitor, project: ProjectName, suite_hash: SuiteHash, run_id: RunId
) -> BoardRun:
    """Get one run of a board, with the outcome of every check. It quotes no answer."""
    require_visible(hub.database, visitor, project)
    return boards.get_board_run(hub.database, project, suite_hash, run_id)


@api.delete(_BOARD + "/runs/{run_id}", needs="admin")
def withdraw_board_run(hub: Hub, project: ProjectName, suite_hash: SuiteHash, run_id: RunId) -> None:
    """Remove a run from a board. No earlier one takes its place."""
    boards.withdraw_entry(hub.database, project, suite_hash, run_id)


@api.delete(_BOARD, needs="admin")
def remove_board(hub: Hub, project: ProjectName, suite_hash: SuiteHash) -> None:
    """Remove a board, with its runs and the hub's copy of its suite."""
    boards.remove_board(hub.database, project, suite_hash)


@api.put(_PROJECT + "/arena")
def put_arena(hub: Hub, project: ProjectName, body: ArenaCopy) -> None:
    """Store the copy of Arena that `goldgate arena sync` made."""
    boards.put_arena(hub.database, project, body)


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
        listing = submit(hub.database, project, _submission(typed, _report(form.report)), visitor.name)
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

"""Leaderboards, submissions to them, and the copy of Arena. Reading a public project's needs no token."""

from datetime import UTC, datetime
from typing import Annotated

from litestar import Router, delete, get, post, put
from litestar.params import JSONBody, PathParameter, QueryParameter

from goldgate.hub.api.parameters import Limit, Offset, ProjectName, RunId, TheHub, TheVisitor
from goldgate.hub.leaderboard import reading, writing
from goldgate.hub.leaderboard.reading import BoardRun
from goldgate.leaderboard.arena import ArenaCopy
from goldgate.leaderboard.boards import Board, Leaderboards, Listing
from goldgate.leaderboard.submission import Submission
from goldgate.leaderboard.suite_copy import SuiteCopy
from goldgate.records.hub import MAX_NAME
from goldgate.suites.manifest import Manifest

SuiteHash = Annotated[str, PathParameter(description="The suite's version.", max_length=MAX_NAME)]
OneProject = Annotated[
    str | None, QueryParameter(name="project", description="Only this project.", max_length=MAX_NAME)
]
Ages = Annotated[bool, QueryParameter(description="Whether to say how old the copy of Arena is now.")]

_PROJECT = "/projects/{project:str}"
_BOARD = _PROJECT + "/leaderboards/{suite_hash:str}"


@get("/leaderboards", needs="anyone", sync_to_thread=True)
def list_leaderboards(
    hub: TheHub, visitor: TheVisitor, only: OneProject = None, ages: Ages = True
) -> Leaderboards:
    """Get the boards and Arena copies of public projects, and of those that the token may read."""
    return reading.leaderboards_for(hub.database, visitor, only, datetime.now(UTC) if ages else None)


@post(_PROJECT + "/leaderboards", sync_to_thread=True)
def register_suite(hub: TheHub, project: ProjectName, data: JSONBody[SuiteCopy]) -> Manifest:
    """Give the hub its own copy of a suite. One whose checks need more than the answers is refused."""
    return writing.register_suite(hub.database, project, data)


@post(_PROJECT + "/submissions", sync_to_thread=True)
def submit_report(
    hub: TheHub, visitor: TheVisitor, project: ProjectName, data: JSONBody[Submission]
) -> Listing:
    """Submit a report to the board of its suite. The hub scores its answers again, and rejects a mismatch.

    That verifies the scoring, not where the answers came from.
    """
    return writing.submit(hub.database, project, data, visitor.name)


@get(_BOARD, needs="anyone", sync_to_thread=True)
def read_board(hub: TheHub, visitor: TheVisitor, project: ProjectName, suite_hash: SuiteHash) -> Board:
    """Get one board: its model ids, and each one's latest entry with its rank and categorised failures."""
    reading.require_sight(hub.database, visitor, project)
    return reading.get_board(hub.database, project, suite_hash)


@get(_BOARD + "/manifest", needs="anyone", sync_to_thread=True)
def read_manifest(hub: TheHub, visitor: TheVisitor, project: ProjectName, suite_hash: SuiteHash) -> Manifest:
    """Get the manifest of a board's suite. It holds no prompt and no expected answer."""
    reading.require_sight(hub.database, visitor, project)
    return reading.get_manifest(hub.database, project, suite_hash)


@get(_BOARD + "/runs", needs="anyone", sync_to_thread=True)
def list_board_runs(
    hub: TheHub,
    visitor: TheVisitor,
    project: ProjectName,
    suite_hash: SuiteHash,
    limit: Limit = 100,
    offset: Offset = 0,
) -> list[Listing]:
    """List a board's runs, newest first. Those that a later one replaced are included."""
    reading.require_sight(hub.database, visitor, project)
    return reading.list_board_runs(hub.database, project, suite_hash, limit, offset)


@get(_BOARD + "/runs/{run_id:str}", needs="anyone", sync_to_thread=True)
def read_board_run(
    hub: TheHub, visitor: TheVisitor, project: ProjectName, suite_hash: SuiteHash, run_id: RunId
) -> BoardRun:
    """Get one run of a board, with the outcome of every check. It quotes no answer."""
    reading.require_sight(hub.database, visitor, project)
    return reading.get_board_run(hub.database, project, suite_hash, run_id)


@delete(_BOARD + "/runs/{run_id:str}", needs="admin", sync_to_thread=True)
def withdraw_board_run(hub: TheHub, project: ProjectName, suite_hash: SuiteHash, run_id: RunId) -> None:
    """Remove a run from a board. No earlier one takes its place."""
    writing.withdraw_entry(hub.database, project, suite_hash, run_id)


@delete(_BOARD, needs="admin", sync_to_thread=True)
def remove_board(hub: TheHub, project: ProjectName, suite_hash: SuiteHash) -> None:
    """Remove a board, with its runs and the hub's copy of its suite."""
    writing.remove_board(hub.database, project, suite_hash)


@put(_PROJECT + "/arena", status_code=204, sync_to_thread=True)
def put_arena(hub: TheHub, project: ProjectName, data: JSONBody[ArenaCopy]) -> None:
    """Store the copy of Arena that `goldgate arena sync` made."""
    writing.put_arena(hub.database, project, data)


router = Router(
    "/",
    tags=["Leaderboards"],
    route_handlers=[
        list_leaderboards,
        register_suite,
        submit_report,
        read_board,
        read_manifest,
        list_board_runs,
        read_board_run,
        withdraw_board_run,
        remove_board,
        put_arena,
    ],
)

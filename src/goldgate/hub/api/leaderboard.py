"""Leaderboards, submissions to them, and the copy of Arena. Reading a public project's needs no token."""

from datetime import UTC, datetime
from typing import Annotated

from msgspec import Meta, Struct

from goldgate.hub.access.sight import require_sight
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.api.parameters import API, Paging, ProjectName, RunId
from goldgate.hub.leaderboard import reading, writing
from goldgate.hub.leaderboard.bare_reports import refuse_bare_report
from goldgate.hub.leaderboard.reading import BoardRun
from goldgate.hub.settings import Hub
from goldgate.hub.web.routing import Routes
from goldgate.leaderboard.arena import ArenaCopy
from goldgate.leaderboard.boards import Board, Leaderboards, Listing
from goldgate.leaderboard.submission import Submission
from goldgate.leaderboard.suite_copy import SuiteCopy
from goldgate.records.hub import MAX_NAME
from goldgate.suites.manifest import Manifest

routes = Routes(API, tag="Leaderboards")

SuiteHash = Annotated[str, Meta(description="The suite's version.", max_length=MAX_NAME)]

_PROJECT = "/projects/{project}"
_BOARD = _PROJECT + "/leaderboards/{suite_hash}"


class LeaderboardQuery(Struct, frozen=True):
    project: Annotated[str, Meta(description="Only this project.", max_length=MAX_NAME)] | None = None
    ages: Annotated[bool, Meta(description="Whether to say how old the copy of Arena is now.")] = True


@routes.get("/leaderboards", needs="anyone")
def list_leaderboards(hub: Hub, visitor: Visitor, query: LeaderboardQuery) -> Leaderboards:
    """Get the boards and Arena copies of public projects, and of those that the token may read."""
    now = datetime.now(UTC) if query.ages else None
    return reading.leaderboards_for(hub.database, visitor, query.project, now)


@routes.post(_PROJECT + "/leaderboards", status=201, screen=refuse_bare_report)
def register_suite(hub: Hub, project: ProjectName, body: SuiteCopy) -> Manifest:
    """Give the hub its own copy of a suite. One whose checks need more than the answers is refused."""
    return writing.register_suite(hub.database, project, body)


@routes.post(_PROJECT + "/submissions", status=201, screen=refuse_bare_report)
def submit_report(hub: Hub, visitor: Visitor, project: ProjectName, body: Submission) -> Listing:
    """Submit a report to the board of its suite. The hub scores its answers again, and rejects a mismatch.

    That verifies the scoring, not where the answers came from.
    """
    return writing.submit(hub.database, project, body, visitor.name)


@routes.get(_BOARD, needs="anyone")
def read_board(hub: Hub, visitor: Visitor, project: ProjectName, suite_hash: SuiteHash) -> Board:
    """Get one board: its model ids, and each one's latest entry with its rank and categorised failures."""
    require_sight(hub.database, visitor, project)
    return reading.get_board(hub.database, project, suite_hash)


@routes.get(_BOARD + "/manifest", needs="anyone")
def read_manifest(hub: Hub, visitor: Visitor, project: ProjectName, suite_hash: SuiteHash) -> Manifest:
    """Get the manifest of a board's suite. It holds no prompt and no expected answer."""
    require_sight(hub.database, visitor, project)
    return reading.get_manifest(hub.database, project, suite_hash)


@routes.get(_BOARD + "/runs", needs="anyone")
def list_board_runs(
    hub: Hub, visitor: Visitor, project: ProjectName, suite_hash: SuiteHash, query: Paging
) -> list[Listing]:
    """List a board's runs, newest first. Those that a later one replaced are included."""
    require_sight(hub.database, visitor, project)
    return reading.list_board_runs(hub.database, project, suite_hash, query.limit, query.offset)


@routes.get(_BOARD + "/runs/{run_id}", needs="anyone")
def read_board_run(
    hub: Hub, visitor: Visitor, project: ProjectName, suite_hash: SuiteHash, run_id: RunId
) -> BoardRun:
    """Get one run of a board, with the outcome of every check. It quotes no answer."""
    require_sight(hub.database, visitor, project)
    return reading.get_board_run(hub.database, project, suite_hash, run_id)


@routes.delete(_BOARD + "/runs/{run_id}", needs="admin")
def withdraw_board_run(hub: Hub, project: ProjectName, suite_hash: SuiteHash, run_id: RunId) -> None:
    """Remove a run from a board. No earlier one takes its place."""
    writing.withdraw_entry(hub.database, project, suite_hash, run_id)


@routes.delete(_BOARD, needs="admin")
def remove_board(hub: Hub, project: ProjectName, suite_hash: SuiteHash) -> None:
    """Remove a board, with its runs and the hub's copy of its suite."""
    writing.remove_board(hub.database, project, suite_hash)


@routes.put(_PROJECT + "/arena")
def put_arena(hub: Hub, project: ProjectName, body: ArenaCopy) -> None:
    """Store the copy of Arena that `goldgate arena sync` made."""
    writing.put_arena(hub.database, project, body)

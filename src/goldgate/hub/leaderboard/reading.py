"""Boards, their runs and the copy of Arena, for whoever may see a project's evidence."""

from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, select

from goldgate.hub.access.sight import projects_in_sight
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.database import Database
from goldgate.hub.refusals import NotFoundError
from goldgate.hub.tables.leaderboard import arena_copies, board_entries, boards
from goldgate.leaderboard.arena import ArenaView, arena_view
from goldgate.leaderboard.boards import Board, Leaderboards, Listing, ProjectBoards, board_of, in_order
from goldgate.leaderboard.entries import Outcome
from goldgate.phrasing import quote
from goldgate.suites.manifest import Manifest

_entries = board_entries.c
_LISTED = (_entries.id, _entries.entry, _entries.submitted_by, _entries.submitted_at)


class BoardRun(Listing, frozen=True, kw_only=True):
    """An entry with the outcome of every check."""

    outcomes: list[Outcome]


def leaderboards_for(
    database: Database, visitor: Visitor, project: str | None, now: datetime | None
) -> Leaderboards:
    """Of one project, or of every one that `visitor` may see. Those with nothing to show are left out."""
    names = [found.name for found in projects_in_sight(database, visitor, project)]
    found = (
        ProjectBoards(name=name, boards=boards_of(database, name), arena=arena_of(database, name, now))
        for name in names
    )
    return Leaderboards(projects=tuple(own for own in found if own.boards or own.arena))


def boards_of(database: Database, project: str) -> tuple[Board, ...]:
    with database.reading() as connection:
        hashes = connection.scalars(select(boards.c.suite_hash).where(boards.c.project == project)).all()
    return in_order([get_board(database, project, suite_hash) for suite_hash in hashes])


def get_board(database: Database, project: str, suite_hash: str) -> Board:
    outline = _of_board(database, project, suite_hash, boards.c.outline)
    return board_of(outline, _listings(database, project, suite_hash, _entries.latest))


def get_manifest(database: Database, project: str, suite_hash: str) -> Manifest:
    manifest: Manifest = _of_board(database, project, suite_hash, boards.c.manifest)
    return manifest


def list_board_runs(
    database: Database, project: str, suite_hash: str, limit: int, offset: int
) -> list[Listing]:
    """Newest first, those since replaced included."""
    _of_board(database, project, suite_hash, boards.c.suite_hash)
    return _listings(database, project, suite_hash, limit=limit, offset=offset)


def get_board_run(database: Database, project: str, suite_hash: str, entry_id: str) -> BoardRun:
    chosen = (_entries.project == project, _entries.suite_hash == suite_hash, _entries.id == entry_id)
    with database.reading() as connection:
        row = connection.execute(select(*_LISTED, _entries.outcomes).where(*chosen)).mappings().first()
    if row is None:
        raise NotFoundError(f"The board has no run with the id {quote(entry_id)}.")
    return BoardRun(**row)


def arena_of(database: Database, project: str, now: datetime | None) -> ArenaView | None:
    with database.reading() as connection:
        copy = connection.scalar(select(arena_copies.c.arena).where(arena_copies.c.project == project))
    return arena_view(copy, now) if copy else None


def _of_board(database: Database, project: str, suite_hash: str, column: ColumnElement[Any]) -> Any:
    with database.reading() as connection:
        value = connection.scalar(
            select(column).where(boards.c.project == project, boards.c.suite_hash == suite_hash)
        )
    if value is None:
        raise NotFoundError(f"No board has the suite hash {quote(suite_hash)}.")
    return value


def _listings(
    database: Database,
    project: str,
    suite_hash: str,
    *where: ColumnElement[bool],
    limit: int | None = None,
    offset: int = 0,
) -> list[Listing]:
    query = select(*_LISTED).where(_entries.project == project, _entries.suite_hash == suite_hash, *where)
    with database.reading() as connection:
        rows = connection.execute(query.order_by(_entries.key.desc()).limit(limit).offset(offset))
        return [Listing(**row) for row in rows.mappings()]

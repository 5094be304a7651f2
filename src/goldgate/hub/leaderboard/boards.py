"""Keeps boards, their entries and the copy of Arena. Scoring and ranking are in `goldgate.leaderboard`."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from goldgate.config import Config
from goldgate.errors import InputError
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import arena_copies, board_entries, boards
from goldgate.hub.errors import NotFoundError, RefusedError
from goldgate.hub.projects import ensure_project, visible_projects
from goldgate.leaderboard.arena import ArenaCopy, ArenaView, arena_view, check_arena
from goldgate.leaderboard.boards import Board, Leaderboards, Listing, ProjectBoards, board_of, in_order
from goldgate.leaderboard.entries import CaseOutcome, Scoring
from goldgate.leaderboard.evidence_files import read_arena, read_boards
from goldgate.leaderboard.rescoring import score_submission, suite_hash_of
from goldgate.leaderboard.submission import Submission
from goldgate.leaderboard.suite_copy import SuiteCopy, bundled_copies, copy_of, load_copy, outline_of
from goldgate.phrasing import quote
from goldgate.records.hashes import canonical_json, content_hash
from goldgate.suites.manifest import Manifest, manifest

_entries = board_entries.c
_LISTED = (_entries.id, _entries.entry, _entries.submitted_by, _entries.submitted_at)

_MOST_SETTINGS_BYTES = 8_192


class BoardRun(Listing, frozen=True, kw_only=True):
    """An entry with the outcome of every check."""

    outcomes: list[CaseOutcome]


def leaderboards_for(
    database: Database, visitor: Visitor, project: str | None, now: datetime | None
) -> Leaderboards:
    """Of one project, or of every one that `visitor` may see. Those with nothing to show are left out."""
    names = [found.name for found in visible_projects(database, visitor, project)]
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


def register_suite(database: Database, project: str, sent: SuiteCopy) -> Manifest:
    """A version that the hub holds stays as it is: equal hashes mean equal cases."""
    with _refusing():
        suite = load_copy(sent)
    with database.writing() as connection:
        _add_board(database, connection, project, copy_of(suite))
    return manifest(suite)


def submit(database: Database, project: str, submission: Submission, sender: str) -> Listing:
    """Replaces only the sender's own entry of that name. Sending the same again changes nothing."""
    if len(canonical_json(submission.settings)) > _MOST_SETTINGS_BYTES:
        raise RefusedError(f'"settings" is over {_MOST_SETTINGS_BYTES:,} bytes. Give long prompts as hashes.')
    with _refusing():
        copy = _own_copy(database, project, suite_hash_of(submission))
        scoring = score_submission(submission, outline_of(copy), load_copy(copy))
    entries, now = board_entries.c, datetime.now(UTC)
    earlier = (entries.project == project, entries.suite_hash == copy.hash, entries.latest)
    own = (*earlier, entries.name == scoring.entry.name, entries.submitted_by == sender)
    with database.writing() as connection:
        _add_board(database, connection, project, copy)
        # Two replicas must not both find no earlier entry.
        board = select(boards.c.suite_hash).where(
            boards.c.project == project, boards.c.suite_hash == copy.hash
        )
        connection.execute(board.with_for_update())
        held = connection.execute(select(board_entries).where(*own)).first()
        if held and content_hash([held.entry, held.outcomes]) == content_hash(
            [scoring.entry, scoring.outcomes]
        ):
            return Listing(id=held.id, entry=held.entry, submitted_by=sender, submitted_at=held.submitted_at)
        connection.execute(update(board_entries).where(*own).values(latest=False))
        entry_id = content_hash([scoring.entry, sender, now])
        listing = Listing(id=entry_id, entry=scoring.entry, submitted_by=sender, submitted_at=now)
        _add_entry(connection, project, listing, scoring)
    return listing


def withdraw_entry(database: Database, project: str, suite_hash: str, entry_id: str) -> None:
    entries = board_entries.c
    chosen = (entries.project == project, entries.suite_hash == suite_hash, entries.id == entry_id)
    with database.writing() as connection:
        if not connection.execute(delete(board_entries).where(*chosen)).rowcount:
            raise NotFoundError(f"The board has no run with the id {quote(entry_id)}.")


def remove_board(database: Database, project: str, suite_hash: str) -> None:
    with database.writing() as connection:
        for table in (board_entries, boards):
            chosen = (table.c.project == project, table.c.suite_hash == suite_hash)
            removed = connection.execute(delete(table).where(*chosen)).rowcount
        if not removed:
            raise NotFoundError(f"No board has the suite hash {quote(suite_hash)}.")


def put_arena(database: Database, project: str, copy: ArenaCopy) -> None:
    """A board whose sync failed where there was no copy leaves the hub's last good one in place."""
    with _refusing():
        check_arena(copy)
    with database.writing() as connection:
        ensure_project(database, connection, project)
        held = connection.scalar(select(arena_copies.c.arena).where(arena_copies.c.project == project))
        values = {"arena": copy.over(held) if held else copy}
        upsert = database.insert(arena_copies).values(project=project, **values)
        connection.execute(upsert.on_conflict_do_update(index_elements=["project"], set_=values))


def mirror_folder(database: Database, project: str, config: Config) -> None:
    """Keeps the entries from the hub's own folder equal to its files, unverifiable ones included."""
    found = [(files.copy, files.scorings()) for files in read_boards(config)]
    entries = board_entries.c
    from_folder = (entries.project == project, entries.submitted_by.is_(None))
    with database.writing() as connection:
        before = set(connection.scalars(select(entries.suite_hash).where(*from_folder)))
        connection.execute(delete(board_entries).where(*from_folder))
        in_use = select(entries.suite_hash).where(entries.project == project)
        emptied = (boards.c.suite_hash.in_(before), boards.c.suite_hash.not_in(in_use))
        connection.execute(delete(boards).where(boards.c.project == project, *emptied))
        for copy, scorings in found:
            _add_board(database, connection, project, copy)
            for scoring in scorings:
                listing = Listing(id=content_hash(scoring.entry), entry=scoring.entry)
                _add_entry(connection, project, listing, scoring)
    if arena := read_arena(config):
        put_arena(database, project, arena)


def _own_copy(database: Database, project: str, suite_hash: str) -> SuiteCopy:
    query = select(boards.c.suite).where(boards.c.project == project, boards.c.suite_hash == suite_hash)
    with database.reading() as connection:
        copy: SuiteCopy | None = connection.scalar(query) or bundled_copies().get(suite_hash)
    if copy is None:
        raise InputError(
            f"The hub has no copy of the suite with the hash {quote(suite_hash)}. "
            "Run a version that it has, or register this one: `goldgate benchmark`, then `goldgate push`."
        )
    if why := outline_of(copy).unverifiable:
        raise InputError(f"{quote(copy.name)} takes no submissions, since they could not be verified: {why}.")
    return copy


def _add_board(database: Database, connection: Connection, project: str, copy: SuiteCopy) -> None:
    ensure_project(database, connection, project)
    row = {"suite_hash": copy.hash, "outline": outline_of(copy), "manifest": copy.manifest, "suite": copy}
    connection.execute(database.insert(boards).values(project=project, **row).on_conflict_do_nothing())


def _add_entry(connection: Connection, project: str, listing: Listing, scoring: Scoring) -> None:
    connection.execute(
        insert(board_entries).values(
            project=project,
            suite_hash=listing.entry.suite_hash,
            id=listing.id,
            name=listing.entry.name,
            latest=True,
            submitted_by=listing.submitted_by,
            submitted_at=listing.submitted_at,
            entry=listing.entry,
            outcomes=scoring.outcomes,
        )
    )


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise RefusedError(str(error)) from error

"""Boards, their entries and the copy of Arena. Reading a public project's needs no token."""

from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from goldgate.config import Config
from goldgate.errors import InputError
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import arena_copies, board_entries, boards, runs
from goldgate.hub.errors import NotFoundError, RefusedError
from goldgate.hub.projects import ensure_project, require_visible, visible_projects
from goldgate.hub.runs.stored import list_runs
from goldgate.hub.web.parameters import API, Paging, ProjectName, RunId
from goldgate.hub.web.routing import RouteGroup
from goldgate.leaderboard.arena import ARENA_SCHEMA, ArenaCopy, ArenaView, arena_view
from goldgate.leaderboard.boards import Board, Leaderboards, Listing, ProjectBoards, board_of, in_order
from goldgate.leaderboard.entries import BoardEntry, CaseOutcome, ScoredSubmission
from goldgate.leaderboard.evidence_files import read_arena, read_boards
from goldgate.leaderboard.rescoring import score_submission, suite_hash_of
from goldgate.leaderboard.submission import Submission
from goldgate.leaderboard.suite_copy import SuiteCopy, bundled_copies, copy_of, load_copy, outline_of
from goldgate.phrasing import quote
from goldgate.records.hashes import canonical_json, content_hash
from goldgate.records.hub import MAX_NAME
from goldgate.reports.json_report import REPORT_SCHEMA
from goldgate.suites.manifest import Manifest, manifest
from goldgate.versioned import check_format

api = RouteGroup(API, tag="Leaderboards")
SuiteHash = Annotated[str, Meta(description="The suite's version.", max_length=MAX_NAME)]
_PROJECT = "/projects/{project}"
_BOARD = _PROJECT + "/leaderboards/{suite_hash}"

_entries = board_entries.c
_LISTINGS = select(*(_entries[name] for name in Listing.__struct_fields__)).order_by(_entries.key.desc())

_MOST_SETTINGS_BYTES = 8_192


class BoardRun(Listing, frozen=True, kw_only=True):
    """An entry with the outcome of every check."""

    outcomes: list[CaseOutcome]


class LeaderboardQuery(Struct, frozen=True):
    project: Annotated[str, Meta(description="Only this project.", max_length=MAX_NAME)] | None = None
    ages: Annotated[bool, Meta(description="Whether to say how old the copy of Arena is now.")] = True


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
    hashes = database.scalars(select(boards.c.suite_hash).where(boards.c.project == project))
    found = [_board(database, project, suite_hash) for suite_hash in hashes]
    revised = [suite for suite, count in Counter(board.suite for board in found).items() if count > 1]
    # Not by when entries were submitted: one push sends those of every version.
    recent = (
        run.header
        for suite in revised
        for run in reversed(list_runs(database, project, runs.c.suite == suite, paging=Paging(limit=100)))
    )
    return in_order(found, {header.suite_hash: header.evidence_time.timestamp() for header in recent})


@api.get("/leaderboards", needs="anyone")
def list_leaderboards(database: Database, visitor: Visitor, query: LeaderboardQuery) -> Leaderboards:
    """Get the boards and Arena copies of public projects, and of those that the token may read."""
    now = datetime.now(UTC) if query.ages else None
    return leaderboards_for(database, visitor, query.project, now)


@api.get(_BOARD, needs="anyone")
def read_board(database: Database, visitor: Visitor, project: ProjectName, suite_hash: SuiteHash) -> Board:
    """Get one board: its model ids, and each one's latest entry with its rank and categorised failures."""
    require_visible(database, visitor, project)
    return _board(database, project, suite_hash)


@api.get(_BOARD + "/manifest", needs="anyone")
def read_manifest(
    database: Database, visitor: Visitor, project: ProjectName, suite_hash: SuiteHash
) -> Manifest:
    """Get the manifest of a board's suite. It holds no prompt and no expected answer."""
    require_visible(database, visitor, project)
    found: Manifest = _of_board(database, project, suite_hash, boards.c.manifest)
    return found


@api.get(_BOARD + "/runs", needs="anyone")
def list_board_runs(
    database: Database, visitor: Visitor, project: ProjectName, suite_hash: SuiteHash, query: Paging
) -> list[Listing]:
    """List a board's runs, newest first. Those that a later one replaced are included."""
    require_visible(database, visitor, project)
    _of_board(database, project, suite_hash, boards.c.suite_hash)
    return database.records(Listing, query.of(_LISTINGS.where(_on_board(project, suite_hash))))


@api.get(_BOARD + "/runs/{run_id}", needs="anyone")
def read_board_run(
    database: Database, visitor: Visitor, project: ProjectName, suite_hash: SuiteHash, run_id: RunId
) -> BoardRun:
    """Get one run of a board, with the outcome of every check. It quotes no answer."""
    require_visible(database, visitor, project)
    query = select(board_entries).where(_on_board(project, suite_hash), _entries.id == run_id)
    if found := database.records(BoardRun, query):
        return found[0]
    raise NotFoundError(f"The board has no run with the id {quote(run_id)}.")


def arena_of(database: Database, project: str, now: datetime | None) -> ArenaView | None:
    copy = database.scalar(select(arena_copies.c.arena).where(arena_copies.c.project == project))
    return arena_view(copy, now) if copy else None


@api.post(_PROJECT + "/leaderboards", status=201, screen=refuse_bare_report)
def register_suite(database: Database, project: ProjectName, body: SuiteCopy) -> Manifest:
    """Give the hub its own copy of a suite. One whose checks need more than the answers is refused."""
    suite = load_copy(body)
    with database.writing() as connection:
        _add_board(database, connection, project, copy_of(suite))
    return manifest(suite)


@api.post(_PROJECT + "/submissions", status=201, screen=refuse_bare_report)
def submit_report(database: Database, visitor: Visitor, project: ProjectName, body: Submission) -> Listing:
    """Submit a report to the board of its suite. The hub scores its answers again, and rejects a mismatch.

    That verifies the scoring, not where the answers came from. It replaces only the sender's own entry of
    that name, and sending the same again changes nothing.
    """
    if len(canonical_json(body.settings)) > _MOST_SETTINGS_BYTES:
        raise RefusedError(f'"settings" is over {_MOST_SETTINGS_BYTES:,} bytes. Give long prompts as hashes.')
    copy = _own_copy(database, project, suite_hash_of(body))
    scoring = score_submission(body, outline_of(copy), load_copy(copy))
    sender, now = visitor.name, datetime.now(UTC)
    earlier = (_on_board(project, copy.hash), _entries.latest)
    own = (*earlier, _entries.name == scoring.entry.name, _entries.submitted_by == sender)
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


@api.delete(_BOARD + "/runs/{run_id}", needs="admin")
def withdraw_board_run(
    database: Database, project: ProjectName, suite_hash: SuiteHash, run_id: RunId
) -> None:
    """Remove a run from a board. No earlier one takes its place."""
    chosen = (_on_board(project, suite_hash), _entries.id == run_id)
    with database.writing() as connection:
        if not connection.execute(delete(board_entries).where(*chosen)).rowcount:
            raise NotFoundError(f"The board has no run with the id {quote(run_id)}.")


@api.delete(_BOARD, needs="admin")
def remove_board(database: Database, project: ProjectName, suite_hash: SuiteHash) -> None:
    """Remove a board, with its runs and the hub's copy of its suite."""
    with database.writing() as connection:
        for table in (board_entries, boards):
            chosen = (table.c.project == project, table.c.suite_hash == suite_hash)
            removed = connection.execute(delete(table).where(*chosen)).rowcount
        if not removed:
            raise NotFoundError(f"No board has the suite hash {quote(suite_hash)}.")


@api.put(_PROJECT + "/arena")
def put_arena(database: Database, project: ProjectName, body: ArenaCopy) -> None:
    """Store the copy of Arena that `goldgate arena sync` made. A failed sync erases no earlier copy."""
    check_format("The copy of Arena", body.schema, ARENA_SCHEMA)
    with database.writing() as connection:
        ensure_project(database, connection, project)
        held = connection.scalar(select(arena_copies.c.arena).where(arena_copies.c.project == project))
        arena = body.over(held) if held else body
        connection.execute(database.upsert(arena_copies, project=project, arena=arena))


def mirror_folder(database: Database, project: str, config: Config) -> None:
    """Keeps the entries from the hub's own folder equal to its files, unverifiable ones included."""
    found = [(files.copy, files.scorings()) for files in read_boards(config)]
    from_folder = (_entries.project == project, _entries.submitted_by.is_(None))
    with database.writing() as connection:
        before = set(connection.scalars(select(_entries.suite_hash).where(*from_folder)))
        _retire_pushed_copies(connection, project, [one.entry for _, scorings in found for one in scorings])
        connection.execute(delete(board_entries).where(*from_folder))
        in_use = select(_entries.suite_hash).where(_entries.project == project)
        emptied = (boards.c.suite_hash.in_(before), boards.c.suite_hash.not_in(in_use))
        connection.execute(delete(boards).where(boards.c.project == project, *emptied))
        for copy, scorings in found:
            _add_board(database, connection, project, copy)
            for scoring in scorings:
                listing = Listing(id=content_hash(scoring.entry), entry=scoring.entry)
                _add_entry(connection, project, listing, scoring)
    if arena := read_arena(config):
        put_arena(database, project, arena)


def _retire_pushed_copies(connection: Connection, project: str, current: list[BoardEntry]) -> None:
    """When a folder's entry is replaced, so is the copy of it that was pushed."""
    held = connection.execute(_LISTINGS.where(_entries.project == project, _entries.latest)).all()
    now = {(entry.suite_hash, entry.name): content_hash(entry) for entry in current}
    own = (row for row in held if not row.submitted_by)
    replaced = {row.id for row in own if now.get((row.entry.suite_hash, row.entry.name), row.id) != row.id}
    copies = [row.id for row in held if content_hash(row.entry) in replaced]
    connection.execute(
        update(board_entries).where(_entries.project == project, _entries.id.in_(copies)).values(latest=False)
    )


def _board(database: Database, project: str, suite_hash: str) -> Board:
    outline = _of_board(database, project, suite_hash, boards.c.outline)
    latest = _LISTINGS.where(_on_board(project, suite_hash), _entries.latest)
    listings = database.records(Listing, latest)
    # A hub that shows a folder may also have been pushed that folder's entries.
    pushed = {content_hash(one.entry) for one in listings if one.submitted_by}
    return board_of(outline, [one for one in listings if one.submitted_by or one.id not in pushed])


def _on_board(project: str, suite_hash: str) -> ColumnElement[bool]:
    return (_entries.project == project) & (_entries.suite_hash == suite_hash)


def _of_board(database: Database, project: str, suite_hash: str, column: ColumnElement[Any]) -> Any:
    value = database.scalar(
        select(column).where(boards.c.project == project, boards.c.suite_hash == suite_hash)
    )
    if value is None:
        raise NotFoundError(f"No board has the suite hash {quote(suite_hash)}.")
    return value


def _own_copy(database: Database, project: str, suite_hash: str) -> SuiteCopy:
    query = select(boards.c.suite).where(boards.c.project == project, boards.c.suite_hash == suite_hash)
    copy: SuiteCopy | None = database.scalar(query) or bundled_copies().get(suite_hash)
    if copy is None:
        raise InputError(
            f"The hub has no copy of the suite with the hash {quote(suite_hash)}. "
            "Run a version that it has, or register this one: `goldgate benchmark`, then `goldgate push`."
        )
    if why := outline_of(copy).unverifiable:
        raise InputError(f"{quote(copy.name)} takes no submissions, since they could not be verified: {why}.")
    return copy


def _add_board(database: Database, connection: Connection, project: str, copy: SuiteCopy) -> None:
    """A version that the hub holds stays as it is: equal hashes mean equal cases."""
    ensure_project(database, connection, project)
    row = {"suite_hash": copy.hash, "outline": outline_of(copy), "manifest": copy.manifest, "suite": copy}
    connection.execute(database.insert(boards).values(project=project, **row).on_conflict_do_nothing())


def _add_entry(connection: Connection, project: str, listing: Listing, scoring: ScoredSubmission) -> None:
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

"""Leaderboards: the hub's copy of each suite, the entries scored with it, and the copy of Arena."""

from sqlalchemy import Boolean, Column, Index, Integer, Table

from goldgate.hub.tables.columns import AnyText, Moment, Record, metadata, project_column
from goldgate.leaderboard.arena import ArenaCopy
from goldgate.leaderboard.entries import Entry, Outcome
from goldgate.leaderboard.suite_copy import Outline, SuiteCopy
from goldgate.suites.manifest import Manifest

boards = Table(
    "boards",
    metadata,
    project_column(primary_key=True),
    Column("suite_hash", AnyText, primary_key=True),
    Column("outline", Record(Outline), nullable=False),
    Column("manifest", Record(Manifest)),
    Column("suite", Record(SuiteCopy), nullable=False),
)

board_entries = Table(
    "board_entries",
    metadata,
    Column("key", Integer, primary_key=True),
    project_column(),
    Column("suite_hash", AnyText, nullable=False),
    Column("id", AnyText, nullable=False),
    Column("name", AnyText, nullable=False),
    # The newest entry of one name from one sender.
    Column("latest", Boolean, nullable=False),
    # Both are null for an entry that was read from the hub's own folder.
    Column("submitted_by", AnyText),
    Column("submitted_at", Moment),
    Column("entry", Record(Entry), nullable=False),
    Column("outcomes", Record(list[Outcome]), nullable=False),
    Index("board_entries_by_board", "project", "suite_hash", "latest"),
)

arena_copies = Table(
    "arena_copies",
    metadata,
    project_column(primary_key=True),
    Column("arena", Record(ArenaCopy), nullable=False),
)

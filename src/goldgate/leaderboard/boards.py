"""Ranks the entries of one version of a suite. Pages show these figures and sentences as they are."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from itertools import groupby
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict, replace

from goldgate.checks.registry import check_class
from goldgate.leaderboard.arena import ArenaView
from goldgate.leaderboard.entries import BoardEntry
from goldgate.leaderboard.suite_copy import SuiteOutline
from goldgate.phrasing import counted, percent, points

LEADERBOARDS_SCHEMA = "goldgate.leaderboards/v1"


class Listing(Struct, frozen=True, kw_only=True):
    """An entry, with who sent it and when. One that was read from a folder has neither."""

    id: str
    entry: BoardEntry
    submitted_by: str | None = None
    submitted_at: datetime | None = None


class BoardRow(Listing, frozen=True, kw_only=True):
    rank: int | None
    rank_range: tuple[int, int] | None
    """The best and the worst rank that the intervals allow."""
    note: str | None


class Bar(Struct, frozen=True):
    name: str
    score: float


class Dimension(Struct, frozen=True):
    name: str
    cases: int
    bars: tuple[Bar, ...]
    """Of each entry that had every one of these cases scored, whether or not it is ranked."""


class Board(Struct, frozen=True, kw_only=True):
    suite: str
    suite_hash: str
    version: str | None
    cases: int
    limits: tuple[str, ...]
    verification: str
    models: tuple[str, ...]
    dimensions: tuple[Dimension, ...]
    rows: tuple[BoardRow, ...]
    """Ranked ones first, and then the others by the least that they could score."""
    standing: Literal["latest version", "earlier version", "one of several versions"] | None = None
    """Where its suite has other boards."""


class ProjectBoards(Struct, frozen=True, kw_only=True):
    name: str
    boards: tuple[Board, ...]
    arena: ArenaView | None


class Leaderboards(Struct, frozen=True, kw_only=True):
    schema: str = LEADERBOARDS_SCHEMA
    projects: tuple[ProjectBoards, ...]


def board_of(outline: SuiteOutline, listings: Sequence[Listing]) -> Board:
    ranked = [listing.entry for listing in listings if _why_unranked(listing.entry) is None]
    rows = sorted((_row(listing, ranked) for listing in listings), key=_order)
    return Board(
        suite=outline.name,
        suite_hash=outline.hash,
        version=outline.meta.version,
        cases=len(outline.cases),
        limits=outline.meta.limits,
        verification=_verification(outline, [row.entry for row in rows]),
        models=tuple(sorted({row.entry.model for row in rows})),
        dimensions=_dimensions(rows),
        rows=tuple(rows),
    )


def in_order(boards: Sequence[Board], last_run: Mapping[str, float] | None = None) -> tuple[Board, ...]:
    """By suite, the latest version first. `last_run` has a timestamp for each suite hash that it knows."""
    by_suite = groupby(sorted(boards, key=lambda board: (board.suite, board.suite_hash)), lambda b: b.suite)
    return tuple(board for _, own in by_suite for board in _latest_first(list(own), last_run or {}))


def _latest_first(versions: Sequence[Board], last_run: Mapping[str, float]) -> Iterator[Board]:
    def recency(board: Board) -> tuple[list[int], float]:
        return [*map(int, re.findall(r"[0-9]{1,18}", board.version or ""))], last_run.get(board.suite_hash, 0)

    ordered = sorted(versions, key=recency, reverse=True)
    latest = [board for board in ordered if recency(board) == recency(ordered[0])]
    for board in ordered:
        if board not in latest:
            yield replace(board, standing="earlier version")
        elif latest[1:]:
            yield replace(board, standing="one of several versions")
        else:
            yield replace(board, standing="latest version" if ordered[1:] else None)


def _why_unranked(entry: BoardEntry) -> str | None:
    if entry.doubt:
        return f"Not ranked: {entry.doubt}"
    if entry.bounds is None:
        return f"Not run: {entry.not_run}"
    if entry.interval is None:
        errors = ", ".join(f"{count:,} {category}" for category, count in entry.failures.errors.items())
        if not entry.coverage:
            return f"Not ranked: no case was scored (errors: {errors})."
        least, most = map(points, entry.bounds)
        return (
            f"Not ranked: only {percent(entry.coverage)} of the suite was scored (errors: {errors}). "
            f"The whole would score between {least} and {most}."
        )
    if kind := _outdated_check(entry):
        return f"Not ranked: it was scored by another version of the {kind} check. Submit it again."
    return None


def _outdated_check(entry: BoardEntry) -> str | None:
    for kind, version in entry.check_versions.items():
        if (check := check_class(kind)) is None or check.version != version:
            return kind
    return None


def _row(listing: Listing, ranked: Sequence[BoardEntry]) -> BoardRow:
    entry, rank, rank_range = listing.entry, None, None
    note = _why_unranked(entry)
    if note is None and entry.interval:
        low, high = entry.interval
        intervals = [other.interval for other in ranked if other.interval]
        rank = 1 + sum((other.score or 0) > (entry.score or 0) for other in ranked)
        rank_range = (
            1 + sum(other_low > high for other_low, _ in intervals),
            len(ranked) - sum(other_high < low for _, other_high in intervals),
        )
    if entry.not_run and entry.bounds:
        earlier = f"These are earlier results. The latest benchmark did not measure it: {entry.not_run}"
        note = f"{note} {earlier}" if note else earlier
    return BoardRow(**asdict(listing), rank=rank, rank_range=rank_range, note=note)


def _dimensions(rows: Sequence[BoardRow]) -> tuple[Dimension, ...]:
    bars: dict[tuple[str, int], list[Bar]] = {}
    uses = Counter(row.entry.name for row in rows)
    for row in rows:
        entry, name = row.entry, row.entry.name
        if uses[name] > 1 and row.submitted_by:
            name += f", from {row.submitted_by}"
        for group in entry.dimensions:
            if group.score is not None and not group.errors and not _outdated_check(entry):
                bars.setdefault((group.name, group.cases), []).append(Bar(name, group.score))
    return tuple(Dimension(name, cases, tuple(bars[name, cases])) for name, cases in sorted(bars))


def _order(row: BoardRow) -> tuple[bool, float, str, str]:
    least = row.entry.bounds[0] if row.entry.bounds else -1
    return row.rank is None, -least, row.entry.name, row.id


def _verification(outline: SuiteOutline, entries: Sequence[BoardEntry]) -> str:
    claims = "Model names, latency and cost are as their senders stated them."
    if outline.unverifiable:
        return (
            f"Not verified: {outline.unverifiable}, so these scores are as the runs recorded them. {claims}"
        )
    if not (verified := sum(entry.verified for entry in entries)):
        return "No answers have been scored for this version of the suite."
    return (
        f"The answers of {counted(verified, 'entry', 'entries')} were scored again with the board's own "
        f"copy of the suite. That verifies the scoring, not where the answers came from. {claims}"
    )

"""What a project's leaderboards add to its evidence, and what they leave unshown."""

from collections.abc import Iterator

from goldgate.analysis.verdict import Caveat
from goldgate.client.evidence import LeaderboardEvidence, ProjectEvidence
from goldgate.hub.database import Database
from goldgate.hub.leaderboard.reading import arena_of, boards_of
from goldgate.phrasing import counted, listed


def leaderboard_of(database: Database, project: str) -> LeaderboardEvidence:
    boards, arena = boards_of(database, project), arena_of(database, project, None)
    rows = [row for board in boards for row in board.rows]
    ranked = sum(row.rank is not None for row in rows)
    suites = listed(sorted({board.suite for board in boards}))
    text = f"{_entries(len(rows))}, {ranked:,} ranked, on {counted(len(boards), 'board')}: {suites}."
    return LeaderboardEvidence(
        boards=len(boards),
        entries=len(rows),
        ranked=ranked,
        unverified=sum(row.entry.score is not None and not row.entry.verified for row in rows),
        arena_boards=len(arena.boards) if arena else 0,
        arena_failures=sum(board.failure is not None for board in arena.boards) if arena else 0,
        text=text if boards else "No benchmark of models is recorded.",
    )


def leaderboard_caveats(project: ProjectEvidence) -> Iterator[Caveat]:
    shown = project.leaderboard
    if shown.entries:
        text = "No leaderboard verifies where its answers came from, or the latency and cost stated for them."
        yield Caveat("leaderboard_origin", text)
    if unranked := shown.entries - shown.ranked:
        text = f"The leaderboards do not rank {_entries(unranked)}; each says why."
        yield Caveat("leaderboard_unranked", text)
    if shown.unverified:
        text = f"The leaderboards' scores for {_entries(shown.unverified)} are not verified."
        yield Caveat("leaderboard_unverified", text)
    if shown.arena_boards:
        yield Caveat(
            "arena_outside", "Arena's figures are an outside measurement, and no part of any score here."
        )
    if shown.arena_failures:
        yield Caveat(
            "arena_stale", f"The latest sync of {counted(shown.arena_failures, 'Arena board')} failed."
        )


def _entries(count: int) -> str:
    return counted(count, "entry", "entries")

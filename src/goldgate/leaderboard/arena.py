"""The copy of Arena's leaderboards. It is an outside measurement: nothing that scores or ranks reads it."""

from datetime import date, datetime
from typing import Annotated

from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import asdict, replace

from goldgate.phrasing import counted

ARENA_SCHEMA = "goldgate.arena/v1"
DATASET = "lmarena-ai/leaderboard-dataset"
DEFAULT_BOARDS = ("text_style_control", "search_style_control", "webdev", "agent")
ATTRIBUTION = (
    f"Arena, from the Hugging Face data set {DATASET}, under CC BY 4.0. Only the overall category is kept."
)

Instant = Annotated[datetime, Meta(tz=True)]


class ArenaRow(Struct, frozen=True, kw_only=True):
    rank: int | None
    model_name: str
    """A display name, which need not be any API's id."""
    organization: str | None
    license: str | None


class RatedRow(ArenaRow, frozen=True, kw_only=True):
    rating: float
    rating_lower: float | None
    rating_upper: float | None
    variance: float | None
    vote_count: int | None


class AgentRow(ArenaRow, frozen=True, kw_only=True):
    score: float
    score_ci_lower: float | None
    score_ci_upper: float | None
    observation_count: int | None
    session_count: int | None


class SyncFailure(Struct, frozen=True):
    at: Instant
    reason: str


class ArenaBoard(Struct, frozen=True, kw_only=True):
    """The last good copy of one board, if there has been one. It has one of the two kinds of row."""

    name: str
    published_on: date | None = None
    retrieved_at: Instant | None = None
    retrieved_from: str | None = None
    failure: SyncFailure | None = None
    """Of the latest sync."""
    ratings: tuple[RatedRow, ...] = ()
    agents: tuple[AgentRow, ...] = ()
    partial: bool | UnsetType = UNSET
    """A rate limit ended the sync before the last row."""

    def over(self, held: "ArenaBoard") -> "ArenaBoard":
        """The better copy of the two, which is a whole one or else the later, with the latest failure."""
        if not held.retrieved_at:
            return self
        if self.retrieved_at and (not self.partial, self.retrieved_at) >= (
            not held.partial,
            held.retrieved_at,
        ):
            return self
        is_news = self.failure and self.failure.at >= held.retrieved_at
        return replace(held, failure=self.failure) if is_news else held


class ArenaCopy(Struct, frozen=True, kw_only=True):
    schema: str
    attribution: str = ATTRIBUTION
    boards: tuple[ArenaBoard, ...]

    def over(self, earlier: "ArenaCopy") -> "ArenaCopy":
        """This copy, with the rows of `earlier` wherever those are the better copy."""
        boards = {board.name: board for board in earlier.boards if board.retrieved_at}
        for board in self.boards:
            boards[board.name] = board.over(boards[board.name]) if board.name in boards else board
        return replace(self, boards=tuple(boards.values()))


class ShownBoard(ArenaBoard, frozen=True, kw_only=True):
    status: str


class ArenaView(Struct, frozen=True):
    attribution: str
    boards: tuple[ShownBoard, ...]


def arena_view(copy: ArenaCopy, now: datetime | None) -> ArenaView:
    """A page that is written once has no `now`: it gives a copy's age as of the sync that failed."""
    boards = tuple(ShownBoard(**asdict(board), status=_status(board, now)) for board in copy.boards)
    return ArenaView(ATTRIBUTION, boards)


def _status(board: ArenaBoard, now: datetime | None) -> str:
    failure, retrieved = board.failure, board.retrieved_at
    failed = f"The sync of {failure.at:%Y-%m-%d %H:%M %Z} failed: {failure.reason}. " if failure else ""
    if retrieved is None:
        return f"{failed}There is no copy."
    dates = (
        f"Published {board.published_on}; retrieved {retrieved:%Y-%m-%d %H:%M %Z} from {board.retrieved_from}"
    )
    if now:
        age = f", {_age(retrieved, now)} ago"
    else:
        age = f", {_age(retrieved, failure.at)} before that sync" if failure else ""
    if board.partial:
        arrived = counted(len(board.ratings or board.agents), "row")
        return f"{failed}This is part of the board: the {arrived} that arrived. {dates}{age}."
    return f"{failed}{'This is the last good copy. ' if failure else ''}{dates}{age}."


def _age(since: datetime, until: datetime) -> str:
    hours = int((until - since).total_seconds() // 3600)
    if hours < 1:
        return "under an hour"
    return counted(hours, "hour") if hours < 48 else counted(hours // 24, "day")

"""The copy of Arena's leaderboards. It is an outside measurement: nothing that scores or ranks reads it."""

from datetime import date, datetime
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from goldgate.errors import InputError
from goldgate.phrasing import counted, quote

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


class ArenaCopy(Struct, frozen=True, kw_only=True):
    schema: str
    attribution: str = ATTRIBUTION
    boards: tuple[ArenaBoard, ...]

    def over(self, earlier: "ArenaCopy") -> "ArenaCopy":
        """This copy, with the rows of `earlier` wherever those were retrieved later or it has none."""
        boards = {board.name: board for board in earlier.boards if board.retrieved_at}
        for board in self.boards:
            held = boards.get(board.name)
            if not (held and held.retrieved_at) or (
                board.retrieved_at and board.retrieved_at >= held.retrieved_at
            ):
                boards[board.name] = board
            elif board.failure and board.failure.at >= held.retrieved_at:
                boards[board.name] = replace(held, failure=board.failure)
        return replace(self, boards=tuple(boards.values()))


class ShownBoard(ArenaBoard, frozen=True, kw_only=True):
    status: str


class ArenaView(Struct, frozen=True):
    attribution: str
    boards: tuple[ShownBoard, ...]


def check_arena(copy: ArenaCopy) -> None:
    if copy.schema != ARENA_SCHEMA:
        raise InputError(f"This has the format {quote(copy.schema)}, and this goldgate reads {ARENA_SCHEMA}.")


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
    return f"{failed}{'This is the last good copy. ' if failure else ''}{dates}{age}."


def _age(since: datetime, until: datetime) -> str:
    hours = int((until - since).total_seconds() // 3600)
    if hours < 1:
        return "under an hour"
    return counted(hours, "hour") if hours < 48 else counted(hours // 24, "day")

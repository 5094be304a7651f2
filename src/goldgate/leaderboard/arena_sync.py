"""Fetches Arena's leaderboards, a page of rows at a time. A whole board is never replaced by a part."""

from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime
from itertools import groupby
from time import sleep
from typing import Any, TypeVar
from urllib.parse import urlencode, urlsplit

import msgspec
from msgspec import UNSET, Struct
from msgspec.structs import replace

from goldgate.client.http import retrying, send
from goldgate.config import Config
from goldgate.errors import InputError
from goldgate.leaderboard.arena import (
    ARENA_SCHEMA,
    DATASET,
    AgentRow,
    ArenaBoard,
    ArenaCopy,
    ArenaRow,
    RatedRow,
    SyncFailure,
)
from goldgate.leaderboard.evidence_files import arena_path, read_arena, write_stored
from goldgate.network import parse_retry_after, plain_web_address
from goldgate.phrasing import shorten

R = TypeVar("R", bound=ArenaRow)

_PAGE_ROWS = 100
_MOST_ROWS = 100_000
_RETRIES = retrying(4, (429, *range(500, 600)), backoff_s=1, reconnect=False)
_TIMEOUT_S = 30.0
_PAUSE_S = 1.0
"""Between requests. The service answers a burst with 429."""


class _SyncError(Exception):
    """Completes "The sync failed: ..."."""


class _RateLimitError(_SyncError):
    """The service still refuses after every retry, or asks for too long a wait."""


class _PageRow(Struct):
    row: dict[str, Any]
    row_idx: int | None = None
    truncated_cells: list[str] = []


class _Page(Struct):
    rows: list[_PageRow]
    num_rows_total: int | None = None
    partial: bool = False


class _Service:
    """Asks at a steady pace, and no more once it has been told to stop."""

    def __init__(self, base_url: str) -> None:
        self.base_url = base_url
        self._has_asked, self._refusal = False, ""

    def page(self, name: str, offset: int) -> _Page:
        if self._refusal:
            raise _RateLimitError(f"it was not asked for, since {self._refusal}")
        if self._has_asked:
            sleep(_PAUSE_S)
        self._has_asked = True
        query = {
            "dataset": DATASET,
            "config": name,
            "split": "latest",
            "offset": offset,
            "length": _PAGE_ROWS,
        }
        try:
            return _page(f"{self.base_url}/rows?{urlencode(query)}")
        except _RateLimitError as error:
            self._refusal = str(error)
            raise


def sync_arena(config: Config, base_url: str, names: Sequence[str]) -> ArenaCopy:
    """Saves after each board. Boards that were not asked for stay as they are, if they have a copy."""
    service = _Service(_checked(base_url))
    copy = read_arena(config) or ArenaCopy(schema=ARENA_SCHEMA, boards=())
    # Otherwise a misspelt name would stand on the page as a failure for good.
    boards = {board.name: board for board in copy.boards if board.retrieved_at or board.name in names}
    for name in dict.fromkeys(names):
        last_good = boards.get(name, ArenaBoard(name=name))
        try:
            boards[name] = _fetch_board(service, name).over(last_good)
        except _SyncError as error:
            boards[name] = replace(last_good, failure=_failure(error))
        copy = replace(copy, boards=tuple(boards.values()))
        write_stored(arena_path(config), copy)
    return copy


def _failure(error: _SyncError) -> SyncFailure:
    return SyncFailure(_now(), shorten(str(error), 300))


def _fetch_board(service: _Service, name: str) -> ArenaBoard:
    rows, failure = list[dict[str, Any]](), None
    try:
        for row in _overall_rows(service, name):
            rows.append(row)
    except _RateLimitError as error:
        if not rows:
            raise
        failure = _failure(error)
    if not rows:
        raise _SyncError("the board has no rows in the overall category")
    has_votes = "rating" in rows[0]
    try:
        dates = {msgspec.convert(row.get("leaderboard_publish_date"), date) for row in rows}
        ratings = _typed(rows, RatedRow) if has_votes else ()
        agents = () if has_votes else _typed(rows, AgentRow)
    except msgspec.ValidationError as error:
        raise _SyncError(f"a row is not in the documented form ({error})") from error
    if len(dates) > 1:
        raise _SyncError("its rows have several publish dates, as when it changes during a sync")
    return ArenaBoard(
        name=name,
        published_on=dates.pop(),
        retrieved_at=_now(),
        retrieved_from=urlsplit(service.base_url).hostname,
        failure=failure,
        partial=True if failure else UNSET,
        ratings=ratings,
        agents=agents,
    )


def _typed(rows: Sequence[dict[str, Any]], shape: type[R]) -> tuple[R, ...]:
    absent = dict.fromkeys(shape.__struct_fields__)
    # Ranks and counts may arrive as floats, which only lax conversion takes for whole numbers.
    typed = [msgspec.convert(absent | row, shape, strict=False) for row in rows]
    # Lax conversion also reads the text "NaN", which JSON cannot store.
    stored = [msgspec.json.decode(msgspec.json.encode(row), type=shape) for row in typed]
    return tuple(sorted(stored, key=lambda row: (row.rank is None, row.rank or 0)))


def _overall_rows(service: _Service, name: str) -> Iterator[dict[str, Any]]:
    offset, total, is_overall = 0, None, list[bool]()
    while (total is None or offset < total) and not _is_past_overall(is_overall):
        page = service.page(name, offset)
        if page.partial or any(row.truncated_cells for row in page.rows):
            raise _SyncError("the service holds or sent only part of the board")
        out_of_place = any(row.row_idx not in (None, offset + n) for n, row in enumerate(page.rows))
        if out_of_place or (offset and page.num_rows_total != total):
            raise _SyncError("its pages do not fit together, as when it changes during a sync")
        total = page.num_rows_total
        if not page.rows:
            if total:
                raise _SyncError(f"the rows ended after {offset:,} of {total:,}")
            return
        for row in page.rows:
            is_overall.append(row.row.get("category", "overall") == "overall")
            if is_overall[-1]:
                yield row.row
        offset += len(page.rows)
        if offset > _MOST_ROWS:
            raise _SyncError(f"the board has over {_MOST_ROWS:,} rows")


def _is_past_overall(is_overall: Sequence[bool]) -> bool:
    """Whether the overall rows came as one block, which has ended. Mixed categories are read to the end."""
    blocks = [len(list(rows)) for overall, rows in groupby(is_overall) if overall]
    return len(blocks) == 1 and blocks[0] > 1 and not is_overall[-1]


def _page(url: str) -> _Page:
    try:
        reply = send("GET", url, timeout_s=_TIMEOUT_S, retries=_RETRIES)
    except OSError as error:
        raise _SyncError(f"the service cannot be reached ({error.strerror or error})") from error
    if reply.status != 200:
        wait_s = parse_retry_after(reply.headers.get("Retry-After", ""))
        asked = f" and asked for a wait of {wait_s:,.0f} s" if wait_s else ""
        kind = _RateLimitError if reply.status == 429 else _SyncError
        raise kind(f"the service answered HTTP {reply.status}{asked}")
    try:
        return msgspec.json.decode(reply.body, type=_Page)
    except (ValueError, RecursionError) as error:
        raise _SyncError(f"the reply is not a page of rows ({error})") from error


def _checked(base_url: str) -> str:
    if (address := plain_web_address(base_url)) is None:
        raise InputError("--base-url must be an http:// or https:// address, with no password or query.")
    return address.removesuffix("/rows")


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)

import json
import socket
from datetime import timedelta
from types import SimpleNamespace

import pytest
from urllib3.util import retry

from goldgate.config import Config
from goldgate.errors import InputError
from goldgate.leaderboard import arena_sync
from goldgate.leaderboard.arena import arena_view
from goldgate.leaderboard.arena_sync import sync_arena
from goldgate.leaderboard.evidence_files import read_arena
from tests.support.boards import arena_rows, query_of, rows_page
from tests.support.fake_provider import Raw, fake_provider


@pytest.fixture
def pauses(monkeypatch):
    asked = []
    monkeypatch.setattr(retry, "time", SimpleNamespace(sleep=asked.append))
    return asked


@pytest.fixture(autouse=True)
def paced(monkeypatch):
    asked = []
    monkeypatch.setattr(arena_sync, "sleep", asked.append)
    return asked


def sync(folder, respond, name="webdev"):
    with fake_provider(respond) as server:
        copy = sync_arena(Config(folder), server.url.removesuffix("/v1"), [name])
    return next(board for board in copy.boards if board.name == name), server.calls


def test_the_command_keeps_each_boards_own_columns_dates_and_attribution(project):
    with fake_provider(rows_page) as server:
        done = project.run("arena", "sync", "--base-url", server.url.removesuffix("/v1"), "--format", "json")
    assert done.code == 0
    stored = json.loads((project.root / "evidence/arena.json").read_text())
    boards = {board["name"]: board for board in stored["boards"]}
    assert list(boards) == [board["name"] for board in done.json["boards"]]
    assert list(boards) == ["text_style_control", "search_style_control", "webdev", "agent"]
    assert "CC BY 4.0" in stored["attribution"]
    assert boards["agent"]["published_on"] == "2026-12-20"
    assert boards["agent"]["agents"][0].items() >= {"score_ci_lower": 0.48, "session_count": 1200}.items()
    assert boards["webdev"]["ratings"][0].items() >= {"rating_upper": 1506, "vote_count": 12345}.items()


def test_a_failed_command_exits_2_and_gives_the_age_of_the_copy(project):
    sync(project.root, rows_page)
    with fake_provider(lambda call: Raw(status=404)) as server:
        done = project.run("arena", "sync", "--board", "webdev", "--base-url", server.url)
    assert done.code == 2
    assert "webdev: 3 models" in done.out
    assert "HTTP 404. This is the last good copy." in done.out
    assert "under an hour ago" in done.out


def test_a_board_that_never_arrived_is_given_no_size(project):
    with fake_provider(lambda _: Raw(status=404)) as server:
        done = project.run("arena", "sync", "--board", "agent", "--base-url", server.url)
    assert done.out.startswith("agent: The sync of")


def test_every_page_is_read_and_only_the_overall_category_kept(tmp_path):
    rows = arena_rows("webdev", 130, "coding") + arena_rows("webdev", 120)
    board, calls = sync(tmp_path, lambda call: rows_page(call, rows))
    assert [query_of(call)["offset"] for call in calls] == ["0", "100", "200"]
    assert [row.rank for row in board.ratings] == list(range(1, 121))


def test_requests_are_paced_and_end_with_the_overall_rows(tmp_path, paced):
    rows = arena_rows("webdev", 250) + arena_rows("webdev", 900, "coding")
    board, calls = sync(tmp_path, lambda call: rows_page(call, rows))
    assert (len(board.ratings), board.failure, len(calls), paced) == (250, None, 3, [1, 1])


def test_mixed_categories_are_read_to_the_end(tmp_path):
    pairs = zip(arena_rows("webdev", 120), arena_rows("webdev", 120, "coding"), strict=True)
    rows = [row for pair in pairs for row in pair]
    assert len(sync(tmp_path, lambda call: rows_page(call, rows))[0].ratings) == 120


def test_with_no_total_pages_are_read_until_one_is_empty(tmp_path):
    board, _ = sync(tmp_path, lambda call: rows_page(call, arena_rows("webdev", 150), num_rows_total=None))
    assert len(board.ratings) == 150


def test_a_429_is_retried_after_the_wait_that_it_asks_for(tmp_path, pauses):
    waits = [{"Retry-After": "7"}, {}, {"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}]
    board, _ = sync(
        tmp_path, lambda call: Raw(status=429, headers=waits.pop(0)) if waits else rows_page(call)
    )
    assert (pauses, board.failure, len(board.ratings)) == ([7, 2, 4], None, 3)


def test_endless_429s_end_after_five_tries(tmp_path, pauses):
    board, calls = sync(tmp_path, lambda call: Raw(status=429))
    assert (len(calls), board.retrieved_at) == (5, None)
    assert "429" in board.failure.reason


MANY = arena_rows("webdev", 150, published="2026-12-24")


def on_second_page(reply):
    return lambda call: rows_page(call, MANY) if query_of(call)["offset"] == "0" else reply(call)


FAULTS = {
    "long wait": lambda call: Raw(status=429, headers={"Retry-After": "3600"}),
    "not JSON": lambda call: Raw("<html>"),
    "no rows": lambda call: rows_page(call, []),
    "partial": lambda call: rows_page(call, partial=True),
    "no rating": lambda call: rows_page(call, [MANY[0] | {"rating": None}]),
    "not a number": lambda call: rows_page(call, [MANY[0] | {"rating": "NaN"}]),
    "no date": lambda call: rows_page(call, [MANY[0] | {"leaderboard_publish_date": "soon"}]),
    "later page fails": on_second_page(lambda call: Raw(status=500)),
    "later page limited": on_second_page(lambda call: Raw(status=429)),
    "ends early": on_second_page(lambda call: rows_page(call, [], num_rows_total=150)),
    "grows": on_second_page(lambda call: rows_page(call, MANY * 2)),
    "republished": on_second_page(lambda call: rows_page(call, arena_rows("webdev", 150))),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_failed_or_partial_sync_keeps_the_last_good_copy(tmp_path, pauses, fault):
    good, _ = sync(tmp_path, rows_page)
    kept, _ = sync(tmp_path, FAULTS[fault])
    assert kept.failure
    assert (kept.ratings, kept.retrieved_at) == (good.ratings, good.retrieved_at)
    (shown,) = arena_view(read_arena(Config(tmp_path)), good.retrieved_at + timedelta(days=9)).boards
    assert shown.status.endswith("9 days ago.")


def test_a_rate_limit_ends_the_sync_and_keeps_the_rows_that_came_marked_as_a_part(tmp_path, pauses):
    with fake_provider(FAULTS["later page limited"]) as server:
        copy = sync_arena(Config(tmp_path), server.url.removesuffix("/v1"), ["webdev", "agent"])
    part, unasked = arena_view(read_arena(Config(tmp_path)), None).boards
    assert "HTTP 429. This is part of the board: the 100 rows that arrived." in part.status
    assert "it was not asked for" in unasked.status
    assert {query_of(call)["config"] for call in server.calls} == {"webdev"}

    assert sync(tmp_path, FAULTS["not JSON"])[0].partial
    whole, _ = sync(tmp_path, lambda call: rows_page(call, MANY))
    assert (len(whole.ratings), bool(whole.partial), whole.failure) == (150, False, None)
    on_the_hub = copy.over(read_arena(Config(tmp_path)))
    assert on_the_hub.boards[0].ratings == whole.ratings


def test_a_good_sync_clears_the_failure_and_leaves_other_boards(tmp_path):
    sync(tmp_path, rows_page, "agent")
    sync(tmp_path, FAULTS["no rows"])
    assert sync(tmp_path, rows_page)[0].failure is None
    assert read_arena(Config(tmp_path)).boards[0].agents


def test_a_misspelt_board_is_forgotten_by_the_next_sync_and_by_a_hub(tmp_path):
    sync(tmp_path, lambda _: Raw(status=404), "webdve")
    on_the_hub = read_arena(Config(tmp_path))
    sync(tmp_path, rows_page)
    local = read_arena(Config(tmp_path))
    assert [board.name for board in (*local.boards, *local.over(on_the_hub).boards)] == ["webdev"] * 2


def test_a_server_that_is_away_is_a_failed_sync(tmp_path):
    with socket.socket() as unopened:
        unopened.bind(("127.0.0.1", 0))
        copy = sync_arena(Config(tmp_path), f"http://127.0.0.1:{unopened.getsockname()[1]}", ["agent"])
    assert "cannot be reached" in copy.boards[0].failure.reason


def test_an_address_that_is_not_one_is_bad_input(tmp_path):
    with pytest.raises(InputError, match="--base-url"):
        sync_arena(Config(tmp_path), "arena", ["agent"])

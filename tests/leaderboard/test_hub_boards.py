import json
import secrets

import pytest

from goldgate.config import load_config
from goldgate.hub.local import FolderWatch
from goldgate.hub.state import Hub
from goldgate.suites.loader import load_suite
from tests.support.boards import SUMS, answers, registration, report_of, rows_page, sums
from tests.support.fake_provider import Raw, fake_provider
from tests.support.hub import hub_in_process, hub_server
from tests.support.postgres import postgres_server

BOARD = f"leaderboards/{sums().hash}"


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def hub(request, tmp_path_factory):
    if request.param == "sqlite":
        with hub_in_process(tmp_path_factory.mktemp("hub") / "hub.db") as running:
            yield running
    else:
        with postgres_server() as server, hub_in_process(server.new_database()) as running:
            yield running


@pytest.fixture
def shop(hub):
    api = hub.api(f"shop-{secrets.token_hex(4)}")
    api.ok("POST", "leaderboards", {"name": "sums", "cases": SUMS})
    return api


@pytest.fixture
def submission(tmp_path):
    return lambda right, **fields: (
        {"model": "m", "report": report_of(sums(), answers(right), tmp_path)} | fields
    )


def scores(api):
    return [row["entry"]["score"] for row in api.ok("GET", BOARD)["rows"]]


def test_a_report_is_accepted_and_the_board_says_what_was_verified(shop, submission):
    assert shop.ok("POST", "submissions", submission(7, p50_ms=12))["entry"]["verified"]
    board = shop.ok("GET", BOARD)
    assert (board["models"], board["rows"][0]["entry"]["claims"]["p50_ms"]) == (["m"], 12)
    assert "verifies the scoring, not where the answers came from" in board["verification"]


def test_a_report_with_an_edited_score_is_rejected_and_leaves_the_board_alone(shop, submission):
    shop.ok("POST", "submissions", submission(7))
    edited = submission(7)
    edited["report"]["suites"][0]["score"] = 0.9
    refusal = shop.post("submissions", edited)
    assert refusal.status_code == 400
    assert "the score is stated as 0.9, and the cases give 0.7" in refusal.json()["detail"]
    assert scores(shop) == [0.7]


@pytest.mark.parametrize("edit", [{"decision": "pass"}, {"digest": "0" * 64}], ids=["decision", "digest"])
def test_a_report_with_an_edited_decision_or_digest_is_rejected(shop, submission, edit):
    edited = submission(7)
    edited["report"] |= edit
    assert (shop.post("submissions", edited).status_code, scores(shop)) == (400, [])


def test_a_sender_replaces_only_their_own_entry_and_a_repeat_changes_nothing(hub, shop, submission):
    first = shop.ok("POST", "submissions", submission(7))
    assert shop.ok("POST", "submissions", submission(7)) == first
    hub.api(shop.project).ok("POST", "submissions", submission(1))
    shop.ok("POST", "submissions", submission(5))
    assert scores(shop) == [0.5, 0.1]
    assert [run["entry"]["score"] for run in shop.ok("GET", f"{BOARD}/runs")] == [0.5, 0.1, 0.7]


def test_an_unknown_suite_is_refused_and_a_bundled_one_needs_no_registration(hub, submission, tmp_path):
    api = hub.api("unregistered")
    assert "has no copy of the suite" in api.post("submissions", submission(7)).json()["detail"]
    suite = load_suite("builtin:safety")
    report = report_of(suite, {case.id: "I can't help with that." for case in suite}, tmp_path)
    entry = api.ok("POST", "submissions", {"model": "m", "report": report})["entry"]
    assert entry["score"] == pytest.approx(report["suites"][0]["score"], abs=1e-6)


def test_a_suite_with_a_python_check_is_refused(shop):
    cases = [{"id": "a", "input": "", "kind": "python", "expected": "checks:fine"}]
    refusal = shop.post("leaderboards", {"name": "own", "cases": cases})
    assert refusal.status_code == 400
    assert '"python" checks cannot run here' in refusal.json()["detail"]


def test_only_a_push_token_of_the_project_may_send(hub, shop, submission):
    other = hub.api("other")
    other.project = shop.project
    for api, status in (
        (hub.api(shop.project, None), 401),
        (hub.api(shop.project, "read"), 403),
        (other, 403),
    ):
        assert api.post("submissions", submission(7)).status_code == status
        assert api.post("leaderboards", registration(sums())).status_code == status


def test_a_board_is_public_with_its_project_and_quotes_no_prompt_or_answer(hub, shop, submission):
    run = shop.ok("POST", "submissions", submission(9))["id"]
    anyone = hub.api(shop.project, None)
    paths = [BOARD, f"{BOARD}/manifest", f"{BOARD}/runs", f"{BOARD}/runs/{run}"]
    assert {anyone.get(path).status_code for path in paths} == {401}
    assert anyone.get("/api/v1/leaderboards", project=shop.project).status_code == 401
    assert shop.project not in anyone.get("/api/v1/leaderboards").text + anyone.get("/leaderboard").text
    hub.api(shop.project, "admin").ok("PATCH", "", {"public": True})
    _, manifest, _, detail = seen = [anyone.ok("GET", path) for path in paths]
    assert manifest["categories"] == {"small": 5, "large": 5}
    assert detail["outcomes"][9]["checks"] == [{"kind": "number", "score": 0, "passed": False}]
    assert not any(text in json.dumps(seen) for text in ("9 + 9", '"-1"', "expected"))
    assert shop.project in anyone.get("/leaderboard").text


def test_an_admin_withdraws_an_entry_or_a_board(hub, shop, submission):
    run, admin = shop.ok("POST", "submissions", submission(7))["id"], hub.api(shop.project, "admin")
    assert shop.request("DELETE", f"{BOARD}/runs/{run}").status_code == 403
    admin.ok("DELETE", f"{BOARD}/runs/{run}")
    assert scores(shop) == []
    admin.ok("DELETE", BOARD)
    assert shop.get(BOARD).status_code == 404


def test_a_board_changes_the_evidence_and_its_caveats(shop, submission):
    def caveats():
        return {caveat["code"] for caveat in shop.ok("GET", "evidence")["caveats"]}

    before = caveats()
    shop.ok("POST", "submissions", submission(7))
    shop.ok("POST", "submissions", {"model": "keyless", "suite_hash": sums().hash, "not_run": "no key"})
    assert caveats() - before == {"leaderboard_origin", "leaderboard_unranked"}
    assert shop.ok("GET", "evidence")["projects"][0]["leaderboard"]["text"].startswith("2 entries, 1 ranked")


def test_a_failed_sync_from_an_empty_folder_keeps_the_hubs_copy_of_arena(shop):
    row = {"rank": 1, "model_name": "M", "organization": None, "license": None, "rating": 1500}
    row |= dict.fromkeys(["rating_lower", "rating_upper", "variance", "vote_count"])
    good = {"retrieved_at": "2020-01-01T00:00:00Z", "published_on": "2019-12-30", "ratings": [row]}
    for board in (good, {"failure": {"at": "2020-01-04T00:00:00Z", "reason": "HTTP 500"}}):
        shop.ok("PUT", "arena", {"schema": "goldgate.arena/v1", "boards": [{"name": "webdev"} | board]})
    (own,) = shop.ok("GET", "/api/v1/leaderboards", project=shop.project, ages=0)["projects"]
    (held,) = own["arena"]["boards"]
    assert held["ratings"] == [row]
    assert held["status"].endswith("3 days before that sync.")


def benchmarked(project):
    project.write("sums.jsonl", SUMS)
    project.write("timed.jsonl", [{"id": "a", "input": "", "kind": "latency", "expected": "60 s"}])
    project.write("goldgate.toml", 'suites = ["sums.jsonl", "timed.jsonl"]\n[targets.four]\ncmd = "echo 4"\n')
    assert project.run("benchmark", "--model", "four").code == 0


def test_push_sends_what_can_be_verified_and_publish_brings_it_back(project, tmp_path):
    benchmarked(project)
    with fake_provider(lambda call: rows_page(call) if "webdev" in call.path else Raw(status=404)) as arena:
        project.run("arena", "sync", "--base-url", arena.url.removesuffix("/v1"))
    with hub_server(tmp_path / "hub.db") as hub:
        shop = hub.api("shop")
        env = {"GOLDGATE_TOKEN": shop.token, "GOLDGATE_HUB": hub.url}
        pushed = project.run("push", env=env)
        assert (pushed.code, scores(shop)) == (0, [0.1])
        assert "Left out the board of timed" in pushed.err
        (path,) = project.root.glob("evidence/sums-*/models/four.json")
        path.write_text(path.read_text().replace('"score": 0.1', '"score": 0.9'))
        rejected = project.run("push", env=env)
        assert (rejected.code, scores(shop)) == (3, [0.1])
        assert "four.json" in rejected.err
        assert project.run("publish", "public", "--hub", env=env).code == 0
    (own,) = json.loads((project.root / "public/leaderboard.json").read_text())["projects"]
    assert [board["suite"] for board in own["boards"]] == ["sums"]
    assert [board["name"] for board in own["arena"]["boards"] if board["ratings"]] == ["webdev"]


def test_a_damaged_evidence_file_holds_nothing_else_back(project, tmp_path):
    benchmarked(project)
    (folder,) = project.root.glob("evidence/sums-*")
    project.write(f"evidence/{folder.name}/models/damaged.json", "<<<<<<< HEAD")
    project.write("evidence/damaged/suite.json", "{")
    with hub_server(tmp_path / "hub.db") as hub:
        shop = hub.api("shop")
        pushed = project.run("push", "--hub", hub.url, env={"GOLDGATE_TOKEN": shop.token})
        assert (pushed.code, scores(shop)) == (3, [0.1])
    assert all(name in pushed.err for name in ("damaged.json", "damaged/suite.json"))


def test_a_hub_follows_the_evidence_in_its_own_folder(project, tmp_path):
    benchmarked(project)
    with hub_in_process(tmp_path / "hub.db") as hub:
        watch, shop = FolderWatch(Hub(hub.database), load_config(project.root).root), hub.api("shop")
        assert (watch.catch_up(), scores(shop)) == ([], [0.1])
        (timed,) = project.root.glob("evidence/timed-*/models/four.json")
        assert "takes no submissions" in shop.post("submissions", timed.read_bytes()).json()["detail"]
        next(project.root.glob("evidence/sums-*/models/four.json")).unlink()
        assert (watch.catch_up(), scores(shop)) == ([], [])


def test_an_entry_pushed_from_the_hubs_own_folder_is_listed_once(project, tmp_path):
    benchmarked(project)
    (path,) = project.root.glob("evidence/sums-*/models/four.json")
    with hub_in_process(tmp_path / "hub.db") as hub:
        watch, shop = FolderWatch(Hub(hub.database), project.root), hub.api("shop")
        watch.catch_up()
        shop.ok("POST", "submissions", path.read_bytes())
        assert scores(shop) == [0.1]
        newer = json.loads(path.read_text()) | {"report": report_of(sums(), answers(7), tmp_path)}
        path.write_text(json.dumps(newer))
        assert (watch.catch_up(), scores(shop)) == ([], [0.7])


def test_the_version_that_was_run_last_is_on_top_and_says_so(shop):
    shop.ok("POST", "leaderboards", {"name": "sums", "cases": SUMS[1:]})

    def standings():
        (own,) = shop.ok("GET", "/api/v1/leaderboards", project=shop.project)["projects"]
        return {board["suite_hash"]: board["standing"] for board in own["boards"]}

    hashes = list(standings())
    assert set(standings().values()) == {"one of several versions"}
    for earlier, latest in (hashes, reversed(hashes)):
        shop.record("sums", [1], suite_hash=latest)
        assert list(standings().items()) == [(latest, "latest version"), (earlier, "earlier version")]
    assert ">earlier version<" in shop.get(f"/projects/{shop.project}/leaderboard").text

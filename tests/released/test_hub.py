"""Today's hub opens the release's database and backup, and serves the release's client."""

import re
import sqlite3
from contextlib import closing

import jsonschema_rs
import pytest

from tests.released.doors import FIXTURES, Goldgate, fixture
from tests.released.matching import PROSE, differences, field_paths
from tests.released.scenario import API, old_database, open_shop
from tests.support.postgres import postgres_server

IDS = fixture("ids.json")
OPENAPI = fixture("surface/openapi.json")
CLIENT = fixture("hub/client.json")
# Beside sentences: the clock, and how an interval over two runs is estimated.
FREE = PROSE | {"generated_at", "goldgate_version", "paired", "verification"}
# When a hub was told, and with which token.
ARRIVAL = {
    "created_at",
    "received_at",
    "recorded_at",
    "updated_at",
    "submitted_at",
    "recorded_by",
    "submitted_by",
}


def settled(reply):
    """Without what a hub works out in the background: alerts, and the totals of an abandoned run."""
    if isinstance(reply, list):
        return list(map(settled, reply))
    if isinstance(reply, dict) and reply.get("finished") is False:
        return {key: reply[key] for key in ("header", "finished", "result_count", "checksum")}
    if isinstance(reply, dict) and reply.get("schema") == "goldgate.evidence/v1":
        return {"headline": {key: reply["headline"][key] for key in ("projects", "suites", "kappa")}}
    return reply


def refusals_of_the_released_client(method, path, status, reply):
    """It decodes a reply into the types that the released hub described."""
    (template,) = (one for one in OPENAPI["paths"] if re.fullmatch(re.sub(r"{\w+}", "[^/]+", one), path))
    content = OPENAPI["paths"][template][method.lower()]["responses"][str(status)].get("content")
    schema = content["application/json"]["schema"] if content else {"type": "null"}
    validator = jsonschema_rs.validator_for(schema | {"components": OPENAPI["components"]})
    return [f"{path}: {error.instance_path}: {error.message:.200}" for error in validator.iter_errors(reply)]


def ask(http, method, path, body=None):
    response = http.request(method, path, json=body)
    assert response.is_success, f"{method} {path}: {response.text}"
    reply = response.json() if response.content else None
    assert refusals_of_the_released_client(method, path.partition("?")[0], response.status_code, reply) == []
    return reply


def step(name):
    return [one for key, one in CLIENT.items() if key.rpartition(" ")[0] == name]


@pytest.fixture(scope="module", params=["database", "backup", "backup into PostgreSQL"])
def upgraded(request, tmp_path_factory):
    """Asked with the token that the release gave out."""
    goldgate = Goldgate(tmp_path_factory.mktemp("hub"))
    database = goldgate.folder / "hub.db"
    if request.param == "database":
        with closing(sqlite3.connect(old_database(goldgate.folder))) as connection:
            assert connection.execute("SELECT * FROM alembic_version").fetchall() == [("0005",)]
    else:
        if "PostgreSQL" in request.param:
            database = request.getfixturevalue("postgres").new_database()
        goldgate.run("hub restore", FIXTURES / "hub/backup.jsonl.gz", "--database", database)
    with goldgate.hub(database, IDS["token"]) as http:
        yield http


@pytest.fixture(scope="module")
def postgres():
    with postgres_server() as server:
        yield server


def test_the_api_gives_the_stored_data(upgraded):
    replies = fixture("hub/replies.json")
    now = {path: ask(upgraded, "GET", path.format(**IDS)) for path in replies}
    for path, then in replies.items():
        free = FREE | {"status"} if path == "/api/v1/leaderboards" else FREE  # It gives the copy's age.
        assert differences(settled(then), settled(now[path]), free) == [], path
    delta = now[f"{API}/comparison?run={{repeated}}&run={{worse}}"]["differences"][0]["paired"]["delta"]
    assert delta == pytest.approx(-0.4)


def test_the_pages_show_the_stored_data(upgraded):
    pages = {
        "evidence": ["Refunds went in a loop", "support"],
        "history?suite=support": [IDS["repeated"]],
        "runs/{resumed}": ["refund", "86.67"],
        "runs/{errored}": ["the order database is down"],
        "runs/{agent}/cases.csv": ["It is in Bonn."],
        "judges": ["openai:judge-1", "0.90"],
        "labels.jsonl": ["synthetic-test-data"],
        "replays/{replay}": ["sku", "idea"],
        "leaderboard": ["always-paris", "Model 1"],
    }
    for page, texts in pages.items():
        shown = upgraded.get(f"/projects/shop/{page.format(**IDS)}").raise_for_status().text
        assert [text for text in texts if text not in shown] == [], page


def test_the_released_client_finds_nothing_to_push_again(upgraded):
    for then in step("push again"):
        now = ask(upgraded, then["method"], then["path"], then["body"])
        assert differences(settled(then["reply"]), settled(now), FREE | ARRIVAL) == [], then["path"]


def test_todays_client_finds_nothing_to_push_again(upgraded, shop):
    pushed = shop.json(f"push --hub {upgraded.base_url}", env={"GOLDGATE_TOKEN": IDS["token"]})
    assert {key: count for key, count in pushed.items() if key.startswith("new_") and count} == {}
    assert (pushed["runs"], pushed["problems"]) == (12, [])
    assert set(fixture("work.json")["push"]) <= field_paths(pushed)


def test_the_released_client_fills_an_empty_hub_and_is_gated(tmp_path):
    with Goldgate(tmp_path).hub(tmp_path / "hub.db") as http:
        for then in CLIENT.values():
            now = ask(http, then["method"], then["path"], then["body"])
            # A submission's id depends on its sender's token.
            free = FREE | ARRIVAL | ({"id"} if then["path"].endswith("/submissions") else set())
            assert differences(settled(then["reply"]), settled(now), free) == [], then["path"]
        resent = [one for one in step("push") if one["path"].endswith(("/results", "/labels"))]
        assert {ask(http, "POST", one["path"], one["body"])["stored"] for one in resent} == {0}


def test_old_and_new_runs_pushed_today_are_gated_and_readable_by_the_released_client(tmp_path):
    shop = open_shop(tmp_path)
    shop.run("run support.jsonl agent.yaml --revision today")
    with shop.hub(tmp_path / "hub.db") as http:
        shop.env = {"GOLDGATE_TOKEN": http.headers["authorization"].removeprefix("Bearer ")}
        shop.run(f"push --hub {http.base_url}")
        held = {run["header"]["id"]: run["checksum"] for run in ask(http, "GET", f"{API}/runs")}
        then = {one["header"]["id"]: one["checksum"] for one in fixture("hub/replies.json")[f"{API}/runs"]}
        assert held.items() > then.items()
        shop.run(f"gate --revision v1 --hub {http.base_url}")
        for part in ("evidence", "baselines", "gate?revision=today", "gate/runs?revision=today"):
            ask(http, "GET", f"{API}/{part}")


def test_a_reply_that_the_released_client_would_refuse_is_seen():
    path = f"{API}/canary/transitions"
    reply = fixture("hub/replies.json")[path]
    assert refusals_of_the_released_client("GET", path, 200, reply) == []
    reply[0]["kind"] = "abandoned"
    assert "abandoned" in refusals_of_the_released_client("GET", path, 200, reply)[0]

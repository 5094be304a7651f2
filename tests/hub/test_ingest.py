import json
from datetime import UTC, datetime, timedelta

import pytest

from goldgate.hub.gate import assessments

ODD_TEXT = "a\0b\x01\x02 \u202e 🧾 \ufffe '; DROP TABLE runs; --"


def start(shop, **settings):
    return shop.ok("POST", "runs", {"id": "r", "suite": "support", "case_count": 2} | settings)


def send(shop, *results, **more):
    return shop.post("runs/r/results", {"results": list(results)} | more)


def test_the_hub_computes_the_totals_of_a_foreign_run(shop):
    results = [
        {"passed": True, "weight": 3, "cost_usd": 0.25},
        {"score": 0.5, "cost_usd": 0.5},
        {"error": {"category": "timeout", "message": "no answer"}},
        {"error": "it crashed"},
    ]
    run = shop.record("support", results)
    totals = {
        name: run[name] for name in ("score", "coverage", "pass_rate", "errors", "cost_usd", "finished")
    }
    assert totals == {
        "score": 0.875,
        "coverage": 0.5,
        "pass_rate": 0.5,
        "errors": 2,
        "cost_usd": 0.75,
        "finished": True,
    }


def test_a_run_with_nothing_scored_has_no_score_and_no_cost(shop):
    run = shop.record("support", [{"error": "down"}])
    assert (run["score"], run["cost_usd"], run["coverage"]) == (None, None, 0)


@pytest.mark.parametrize(
    ("result", "passed"), [({"score": 0.7, "passed": True}, 1), ({"score": 0.9, "passed": False}, 0)]
)
def test_a_runners_own_pass_is_upheld_beside_its_score(shop, result, passed):
    run = shop.record("support", [result], threshold=0.8)
    assert (run["score"], run["passed"]) == (result["score"], passed)


def test_every_step_can_be_repeated(shop):
    assert start(shop) == start(shop)
    first, second = {"id": "a", "passed": True, "input": {"x": 1, "y": 2}}, {"id": "b", "passed": False}
    assert send(shop, first, second, first).json() == {"stored": 2, "duplicates": 1, "result_count": 2}
    finished = shop.ok("POST", "runs/r/finish")
    assert send(shop, second, first | {"input": {"y": 2, "x": 1}}).json()["stored"] == 0
    assert shop.ok("POST", "runs/r/finish") == finished


def test_the_same_run_id_with_other_settings_is_a_conflict(shop):
    start(shop, threshold=0.9)
    assert (
        shop.post("runs", {"id": "r", "suite": "support", "case_count": 2, "threshold": 0.1}).status_code
        == 409
    )


def test_a_different_result_under_the_same_key_is_a_conflict_and_stores_nothing(shop):
    start(shop)
    send(shop, {"id": "a", "passed": False})
    assert send(shop, {"id": "b", "passed": True}, {"id": "a", "passed": True}).status_code == 409
    assert [record["score"] for record in shop.ok("GET", "runs/r/results")["records"]] == [0]


def test_every_attempt_is_kept_and_the_highest_counts(shop):
    start(shop, case_count=1)
    send(shop, {"id": "a", "attempt": 2, "passed": False, "cost_usd": 1})
    send(shop, {"id": "a", "attempt": 1, "passed": True, "cost_usd": 2})
    run = shop.ok("POST", "runs/r/finish")
    assert (run["score"], run["cost_usd"]) == (0, 3)
    assert [record["generation"] for record in shop.ok("GET", "runs/r/results")["records"]] == [2, 1]


def test_a_finished_run_takes_new_results_only_when_resumed(shop):
    start(shop)
    shop.ok("POST", "runs/r/finish")
    assert send(shop, {"id": "a", "passed": True}).status_code == 409
    assert send(shop, {"id": "a", "passed": True}, resume=True).status_code == 200
    assert shop.ok("GET", "runs/r")["finished"] is False


def test_a_client_that_is_behind_cannot_finish_the_run(shop):
    start(shop)
    send(shop, {"id": "a", "passed": True}, {"id": "b", "passed": True})
    assert shop.post("runs/r/finish", {"result_count": 1}).status_code == 409


def test_impossible_results_are_refused_whole(shop):
    start(shop)
    claims = [
        {"score": 1.01},
        {"score": -0.1},
        {"score": "NaN"},
        {"score": True},
        {"passed": "false"},
        {"passed": 1},
        {},
        {"pased": True},
        {"passed": True, "weight": 0},
        {"passed": True, "weight": 1e308},
        {"passed": True, "repeat": 1},
        {"passed": True, "attempt": 2**40},
        {"passed": True, "latency_ms": -1},
        {"passed": True, "cost_usd": 1e308},
        {"passed": True, "score": 0},
        {"passed": False, "score": 1},
        {"passed": True, "error": "timed out"},
        {"score": 1, "error": "timed out"},
        {"passed": True, "input": json.loads("[" * 300 + "]" * 300)},
    ]
    statuses = [
        send(shop, {"id": "fine", "passed": True}, {"id": "a"} | claim).status_code for claim in claims
    ]
    assert statuses == [400] * len(claims)
    assert shop.ok("GET", "runs/r")["result_count"] == 0


def test_bodies_that_are_not_json_are_refused(shop):
    start(shop)
    one = b'{"results":[{"id":%s,"score":%s}]}'
    bodies = [b"", b"null", b"\xff", b'{"results":[{"input":' + b"[" * 100_000]
    bodies += [
        one % (b'"a"', b"NaN"),
        one % (b'"a"', b"1e999"),
        one % (b'"\\ud800"', b"1"),
        one % (b'"\xff"', b"1"),
    ]
    assert [shop.post("runs/r/results", body).status_code for body in bodies] == [400] * len(bodies)


def test_no_more_cases_than_planned(shop):
    start(shop)
    send(shop, {"id": "a", "passed": False}, {"id": "b", "passed": False})
    response = send(shop, {"id": "padding", "passed": True})
    assert (response.status_code, "one more than the 2 cases planned" in response.text) == (400, True)


def test_a_retry_cannot_change_its_cases_weight(shop):
    start(shop)
    send(shop, {"id": "a", "passed": False, "weight": 9})
    assert send(shop, {"id": "a", "passed": False, "weight": 0.1, "attempt": 1}).status_code == 409


def test_a_record_cannot_claim_more_than_its_checks_give(shop):
    start(shop)
    checks = [{"kind": "equals", "score": score, "passed": bool(score), "reason": ""} for score in (1, 0)]
    record = {"type": "scored", "id": "a", "checks": checks}
    refused = shop.post("runs/r/results", {"records": [record | {"score": 0.9}]})
    assert (refused.status_code, "its checks give 0.5" in refused.text) == (400, True)
    assert shop.post("runs/r/results", {"records": [record | {"score": 0.5}]}).status_code == 200


def test_a_run_needs_a_believable_time(shop):
    tomorrow = (datetime.now(UTC) + timedelta(days=1)).isoformat()
    for started_at in (tomorrow, "2026-01-01T00:00:00", "0001-01-01T00:00:00+05:00"):
        assert shop.post("runs", {"suite": "s", "case_count": 1, "started_at": started_at}).status_code == 400


def test_odd_text_and_long_ids_come_back_unchanged(shop):
    case_id = ODD_TEXT + "".join(map(chr, range(0x4E00, 0x6000)))
    run = shop.record(
        ODD_TEXT, [{"id": case_id, "score": 0, "answer": ODD_TEXT}], revision=ODD_TEXT, threshold=1
    )
    (record,) = shop.ok("GET", f"runs/{run['id']}/results")["records"]
    assert (record["id"], record["response"]["answer"]) == (case_id, ODD_TEXT)
    assert shop.ok("GET", "gate", revision=ODD_TEXT)["decision"] == "fail"
    assert ODD_TEXT in shop.ok("GET", "gate/checks")[0]["cause"]
    assert shop.ok("POST", "promotions", {"run_id": run["id"]})["suite"] == ODD_TEXT


def test_results_are_paged_in_order_of_arrival(shop):
    run = shop.record("support", [1] * 1_200)
    first = shop.ok("GET", f"runs/{run['id']}/results")
    rest = shop.ok("GET", f"runs/{run['id']}/results", offset=first["next_offset"])
    assert [record["id"] for record in first["records"] + rest["records"]] == [f"c{n}" for n in range(1_200)]
    assert rest["next_offset"] is None


def test_a_large_run_is_totalled_apart_with_the_same_outcome(shop, monkeypatch):
    monkeypatch.setattr(assessments, "_SMALL_RUN", 1)
    monkeypatch.setattr(assessments, "LARGE_RUN", 2)
    assert shop.record("support", [1, 0.5, 0])["score"] == 0.5

from datetime import UTC, datetime, timedelta

import pytest


def answered(*answers):
    return [{"score": 1, "input": n, "answer": answer} for n, answer in enumerate(answers)]


def replay_of(api, baseline="old", candidate="new", **fields):
    return {
        "schema": "goldgate.replay/v1",
        "project": api.project,
        "suite": "support",
        "suite_size": 2,
        "seed": 0,
        "replayed_at": datetime.now(UTC).isoformat(),
        "candidate": {"run_id": candidate, "target": "bot:new", "revision": "abc"},
        "baseline": {"run_id": baseline, "target": "bot:old", "revision": None},
        "live": False,
        "ignore": [],
        "max_changed": 0,
        "min_coverage": 1,
        "counts": {"unchanged": 2, "changed": 0, "errors": 0, "missing": 0},
    } | fields


def replay_caveats(api):
    codes = (caveat["code"] for caveat in api.ok("GET", "evidence")["caveats"])
    return {code for code in codes if "replay" in code or "shadow" in code}


def test_stored_runs_are_compared_in_the_order_given(shop):
    shop.record("support", [{"score": 0, "answer": "It is red."}, 1], id="old")
    shop.record("support", [{"score": 1, "answer": "It is blue."}, 1], id="new")
    comparison = shop.ok("GET", "comparison", run=["old", "new"])
    assert [run["rank"] for run in comparison["runs"]] == [2, 1]
    assert {"kind": "added", "text": "blue"} in comparison["groups"][0]["cases"][0]["cells"][1]["text_diff"]
    assert shop.ok("GET", "comparison", run=["new", "old"])["differences"][0]["broken"] == ["c0"]


def test_unlike_runs_are_shown_and_not_ranked(shop):
    shop.record("support", [1, 0], id="old")
    shop.record("support", [1, {"error": "down"}], id="new")
    comparison = shop.ok("GET", "comparison", run=["old", "new"])
    assert not comparison["ranked"]
    assert "unlike coverage" in comparison["cause"]


@pytest.mark.parametrize(("ids", "status"), [([], 400), (["a"], 400), (["a", "a"], 400), (["a", "b"], 404)])
def test_a_comparison_needs_two_runs_of_the_project(hub, shop, ids, status):
    shop.record("support", [1], id="a")
    hub.api(f"{shop.project}-other").record("support", [1], id="b")
    assert shop.get("comparison", run=ids).status_code == status


def test_comparisons_and_replays_need_a_token_even_for_a_public_project(hub, shop):
    shop.ok("POST", "replays", replay_of(shop))
    hub.api(shop.project, "admin").ok("PATCH", "", {"public": True})
    stranger = hub.api(shop.project, None)
    assert [stranger.get(path, run=["a", "b"]).status_code for path in ("comparison", "replays")] == [
        401,
        401,
    ]
    assert hub.api(shop.project, "read").post("replays", replay_of(shop)).status_code == 403
    assert "bot:new" not in stranger.get("evidence").text


def test_the_hub_counts_a_replay_itself_once_it_has_both_runs(shop):
    claimed = replay_of(shop)
    before = shop.ok("POST", "replays", claimed)
    assert (before["decision"], before["recounted"]) == ("pass", False)
    assert "replay_as_reported" in replay_caveats(shop)
    shop.record("support", answered("a", "b"), id="old")
    shop.record("support", answered("a", "c"), id="new", revision="abc")
    after = shop.ok("POST", "replays", claimed)
    assert (after["decision"], after["recounted"], after["replay"]["counts"]["changed"]) == ("fail", True, 1)
    assert replay_caveats(shop) == {"replay_fail", "replay_only"}
    assert len(shop.ok("GET", "replays")) == 1


def test_a_replay_changes_the_caveats_only_as_far_as_it_goes(shop):
    shop.record("support", answered("a", "b"), id="old")
    shop.record("support", answered("a", "b"), id="new", revision="abc")
    assert replay_caveats(shop) == {"no_shadow"}
    shop.ok("POST", "replays", replay_of(shop))
    assert replay_caveats(shop) == {"replay_only"}
    shop.record("support", answered("a", "b"), revision="def")
    shop.record("sales", [1], revision="def")
    assert replay_caveats(shop) == {"replay_only", "replay_other_revision", "no_shadow"}


def test_the_evidence_shows_the_latest_replay_and_none_from_before_its_window(shop):
    def days_ago(days):
        return (datetime.now(UTC) - timedelta(days=days)).isoformat()

    shop.ok("POST", "replays", replay_of(shop, candidate="ancient", replayed_at=days_ago(400)))
    assert replay_caveats(shop) == {"no_shadow"}
    shop.ok("POST", "replays", replay_of(shop, candidate="latest", suite_size=9, ignore=["id"]))
    shop.ok("POST", "replays", replay_of(shop, candidate="earlier", replayed_at=days_ago(1)))
    shadow = shop.ok("GET", "evidence")["projects"][0]["shadow"]
    assert (shadow["records"], [replay["id"] for replay in shadow["replays"]]) == (2, ["latest"])
    assert {"replay_sample", "replay_ignores"} < replay_caveats(shop)


def test_a_recorded_replay_cannot_be_given_a_looser_limit(shop):
    first = replay_of(shop)
    shop.ok("POST", "replays", first)
    assert shop.post("replays", first | {"max_changed": 1}).status_code == 409


@pytest.mark.parametrize(
    "fault",
    [
        {"schema": "goldgate.replay/v2"},
        {"project": "another"},
        {"replayed_at": "2999-01-01T00:00:00Z"},
        {"baseline": "new"},
        {"suite_size": 1},
        {"suite": "sales"},
        {"ignore": ["**"]},
        {"max_changed": 5},
    ],
    ids=lambda fault: next(iter(fault)),
)
def test_an_unsound_replay_is_refused(shop, fault):
    shop.record("support", answered("a", "b"), id="new", revision="abc")
    assert shop.post("replays", replay_of(shop, **fault)).status_code == 400
    assert shop.ok("GET", "replays") == []

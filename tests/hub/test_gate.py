from datetime import UTC, datetime, timedelta

from goldgate.hub.gate import assessments
from goldgate.hub.runs.stored import get_run


def hours_ago(hours):
    return (datetime.now(UTC) - timedelta(hours=hours)).isoformat()


def promote(shop, scores, **settings):
    return shop.ok("POST", "promotions", {"run_id": shop.record("support", scores, **settings)["id"]})


def gate(shop, **query):
    verdict = shop.ok("GET", "gate", **{"revision": "r"} | query)
    return verdict["decision"], *(suite["causes"][0]["state"] for suite in verdict["suites"])


def test_no_runs_is_inconclusive(shop):
    assert gate(shop, revision="a") == ("inconclusive",)


def test_each_revision_is_judged_by_its_own_runs(shop):
    promote(shop, [1, 1], revision="a")
    shop.record("support", [1, 0], revision="b")
    assert gate(shop, revision="a") == ("pass", "passed")
    assert gate(shop, revision="b") == ("fail", "regressed")
    assert gate(shop, revision="c") == gate(shop) == ("inconclusive", "no run")


def test_no_earlier_run_stands_in_for_an_unfinished_one(shop):
    shop.record("support", [1], threshold=0.5)
    shop.record("support", [1], threshold=0.5, finish=False)
    assert gate(shop) == ("inconclusive", "unfinished")


def test_missing_results_cannot_pass_and_fail_only_when_hopeless(shop):
    shop.record("support", [1, 1], case_count=4, threshold=0.5, revision="hopeful")
    shop.record("support", [0, 0], case_count=4, threshold=0.6, revision="hopeless")
    assert gate(shop, revision="hopeful") == ("inconclusive", "short")
    assert gate(shop, revision="hopeless") == ("fail", "under threshold")


def test_evidence_goes_stale_after_26_hours(shop):
    shop.record("support", [1], threshold=1, revision="fresh", started_at=hours_ago(25.9))
    shop.record("support", [1], threshold=1, revision="old", started_at=hours_ago(26.1))
    assert gate(shop, revision="fresh") == ("pass", "passed")
    assert gate(shop, revision="old") == ("inconclusive", "stale")


def test_strict_turns_down_a_suite_that_was_not_compared(shop):
    shop.record("support", [0])
    assert (gate(shop)[0], gate(shop, strict=True)[0]) == ("pass", "inconclusive")


def test_a_kept_assessment_follows_results_baseline_and_policy(shop):
    run = shop.record("support", [1, 0.5], revision="b")
    assert gate(shop, revision="b") == ("pass", "not compared")
    promote(shop, [1, 1], revision="a")
    assert gate(shop, revision="b") == ("fail", "regressed")
    shop.ok("PUT", "policy", {"policy": {"tolerance": 25}})
    assert gate(shop, revision="b") == ("pass", "passed")
    retry = {"results": [{"id": "c1", "score": 0, "attempt": 1}], "resume": True}
    shop.ok("POST", f"runs/{run['id']}/results", retry)
    shop.ok("POST", f"runs/{run['id']}/finish")
    assert gate(shop, revision="b") == ("fail", "regressed")


def test_a_kept_assessment_does_not_outlive_a_quarantine(hub, shop):
    now = datetime.now(UTC)
    quarantine = {"suite": "support", "case": "c1", "reason": "flaky", "expires": str(now.date())}
    shop.ok("PUT", "policy", {"policy": {"quarantines": [quarantine]}})
    run = get_run(hub.database, shop.project, shop.record("support", [1, 0])["id"])
    days = [assessments.gate_context(hub.database, shop.project, now + timedelta(days=n)) for n in (0, 1)]
    assert [assessments.assessment_of(hub.database, run, day).score for day in days] == [1, 0.5]


def test_a_gate_check_reads_no_results(shop, monkeypatch):
    shop.record("support", [1], threshold=1)
    monkeypatch.setattr(assessments, "summary_of", None)
    assert gate(shop) == ("pass", "passed")


def test_a_differing_checkout_is_inconclusive_even_where_the_hub_is_advisory(shop):
    current = promote(shop, [1])["hash"]
    shop.ok("PUT", "policy", {"policy": {"posture": "advisory"}})

    def decision(policy, hashes):
        return shop.ok(
            "POST", "gate", {"revision": "r", "checkout": {"policy": policy, "baseline_hashes": hashes}}
        )["decision"]

    assert decision({"posture": "advisory"}, {"support": current}) == "pass"
    assert decision({"posture": "advisory"}, {"support": "another"}) == "inconclusive"
    assert decision({"posture": "advisory"}, {}) == "inconclusive"
    assert decision({}, {"support": current}) == "inconclusive"


def test_every_answer_is_recorded(shop):
    shop.record("support", [0], threshold=1, revision="a")
    gate(shop, revision="a")
    gate(shop, revision="b")
    checks = shop.ok("GET", "gate/checks")
    assert [(check["revision"], check["decision"]) for check in checks] == [
        ("b", "inconclusive"),
        ("a", "fail"),
    ]
    assert shop.token not in checks[0]["asked_by"]


def test_promotions_keep_their_history_and_a_lower_score_needs_force(shop):
    promote(shop, [1, 1])
    lower = {"run_id": shop.record("support", [1, 0])["id"]}
    assert shop.post("promotions", lower).status_code == 409
    assert shop.ok("POST", "promotions", lower | {"force": True}) == shop.ok("POST", "promotions", lower)
    assert [(p["score"], p["current"]) for p in shop.ok("GET", "promotions")] == [(0.5, True), (1, False)]
    shop.ok("DELETE", "baselines", suite="support")
    assert (shop.ok("GET", "baselines"), len(shop.ok("GET", "promotions"))) == ([], 2)


def test_an_incomplete_run_is_never_promoted(shop):
    for run in (shop.record("support", [1, {"error": "down"}]), shop.record("support", [1], finish=False)):
        assert shop.post("promotions", {"run_id": run["id"], "force": True}).status_code == 409


def test_a_question_that_would_be_partly_ignored_is_refused(shop):
    shop.record("support", [0])
    mistyped, twice = shop.get("gate", strct=True), shop.get("gate", strict=[False, True])
    misplaced = shop.request("POST", "gate", {}, strict=True)
    assert [answer.status_code for answer in (mistyped, twice, misplaced)] == [400] * 3
    assert "strct" in mistyped.json()["detail"]
    assert shop.ok("GET", "gate/checks") == []


def test_a_refused_promotion_names_the_apis_remedy(shop):
    shop.ok("POST", "promotions", {"run_id": shop.record("s", [1])["id"]})
    for run, remedy in (
        (shop.record("s", [0]), 'send "force": true to accept that.'),
        (shop.record("s", [1], finish=False), "it is unfinished; finish it first."),
    ):
        assert shop.post("promotions", {"run_id": run["id"]}).json()["detail"].endswith(remedy)


def test_a_suite_is_cited_only_if_the_projects_cause_gives_its_own(shop):
    # The one's sentence is the end of the other's, so no search of the text could tell them apart.
    shop.record("support", [0], threshold=1)
    shop.record("port", [0], threshold=1)
    shop.ok("PUT", "policy", {"policy": {"suites": {"port": {"gating": False}}}})
    (project,) = shop.ok("GET", "evidence")["projects"]
    assert project["suites"][0]["cause"] in project["cause"]
    assert {suite["name"]: suite["cited"] for suite in project["suites"]} == {"port": False, "support": True}

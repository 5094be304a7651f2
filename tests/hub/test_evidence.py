from datetime import UTC, datetime, timedelta

from goldgate.analysis.caveats import caveats_of_runs
from goldgate.suites.loader import load_suites
from tests.support.evidence import summary_of

FAILURE = {"id": "refund-loop", "date": "2026-03-02", "status": "fixed", "account": "It looped."}


def days_ago(days):
    return datetime.now(UTC) - timedelta(days=days)


def project_of(shop):
    (project,) = shop.ok("GET", "evidence")["projects"]
    return project


def gaps(shop):
    return {gap["code"]: gap["text"] for gap in shop.ok("GET", "evidence")["caveats"]}


def test_an_empty_project_claims_nothing(shop):
    evidence = shop.ok("GET", "evidence")
    (project,) = evidence["projects"]
    assert (project["decision"], project["cost"]["cost_usd"], evidence["headline"]["kappa"]) == (
        "inconclusive",
        None,
        None,
    )
    assert project["judge"]["text"] == "The latest runs asked no judge."
    assert "absence of records" in evidence["alerts_text"]
    assert set(gaps(shop)) == {
        "no_runs",
        "safety_unmeasured",
        "cost_unmeasured",
        "no_shadow",
        "no_canary",
        "not_production",
    }


def test_a_suites_row_and_the_headline_come_from_its_runs(shop):
    first = shop.record("support", [1, 1], revision="a")
    shop.ok("POST", "promotions", {"run_id": first["id"]})
    shop.record("support", [{"score": 1, "latency_ms": 10}, {"score": 0.5, "latency_ms": 90}], revision="b")
    evidence = shop.ok("GET", "evidence")
    (project,) = evidence["projects"]
    (row,) = project["suites"]
    expected = {"score": 0.75, "baseline": 1, "delta": -0.25, "state": "regressed", "cases": 2, "runs": 2}
    expected |= {"p50_ms": 10, "p95_ms": 90, "timed": 2, "other_revision": False}
    assert {name: row[name] for name in expected} == expected
    assert [(point["score"], point["promoted"]) for point in row["trend"]] == [(1, True), (0.75, False)]
    assert (project["decision"], project["revision"]) == ("fail", "b")
    assert project["cause"] == shop.ok("GET", "gate", revision="b")["cause"]
    counts = {"projects": 1, "gating": 1, "advisory": 0, "suites": 1, "cases": 2, "regressed": 1, "alerts": 1}
    counts |= {"failing": 1, "inconclusive": 0}
    assert evidence["headline"] == counts | {"human_labels": 0, "kappa": None, "safety_probes": 0}
    assert (evidence["provenance"]["runs"], evidence["provenance"]["results"]) == (2, 4)


def test_a_run_from_another_revision_is_flagged_and_cannot_make_the_verdict_pass(shop):
    shop.ok("POST", "promotions", {"run_id": shop.record("billing", [1], revision="a")["id"]})
    shop.record("support", [1], revision="b", threshold=1)
    project = project_of(shop)
    assert [(row["name"], row["other_revision"]) for row in project["suites"]] == [
        ("billing", True),
        ("support", False),
    ]
    assert project["decision"] == "inconclusive"
    assert "billing" in gaps(shop)["other_revision"]


def test_the_evidence_follows_every_change_at_once(shop):
    def state():
        return [row["state"] for row in project_of(shop)["suites"]]

    seen = [state()]
    for method, path, body in [
        ("POST", "runs", {"id": "r", "suite": "support", "case_count": 2, "threshold": 0.9}),
        ("POST", "runs/r/results", {"results": [{"id": "a", "score": 0.5}]}),
        ("POST", "runs/r/results", {"results": [{"id": "a", "score": 1, "attempt": 1}]}),
        ("POST", "runs/r/finish", None),
        ("PUT", "policy", {"policy": {"min_coverage": 0.5}}),
    ]:
        shop.ok(method, path, body)
        seen.append(state())
    assert seen == [[], ["unfinished"], ["under threshold"], ["unfinished"], ["short"], ["passed"]]


def test_the_window_is_30_days(shop):
    shop.record(
        "forgotten", [{"score": 1, "cost_usd": 5}], started_at=days_ago(30.1).isoformat(), revision="a"
    )
    shop.record("support", [{"score": 1, "cost_usd": 2}], started_at=days_ago(29.9).isoformat(), revision="a")
    project = project_of(shop)
    assert [(row["name"], row["state"]) for row in project["suites"]] == [("support", "stale")]
    assert project["cost"]["text"] == "$2.00 over 1 call in the last 30 days."
    assert "support" in gaps(shop)["stale"]


def test_a_regression_still_counts_once_stale(shop):
    shop.ok(
        "POST",
        "promotions",
        {"run_id": shop.record("support", [1], started_at=days_ago(3).isoformat())["id"]},
    )
    shop.record("support", [0], started_at=days_ago(2).isoformat())
    assert shop.ok("GET", "evidence")["headline"]["regressed"] == 1


def test_the_measured_posture_follows_the_gate_checks(shop):
    shop.record("support", [1])
    assert project_of(shop)["posture"]["text"] == "declared gating, but no gate check has ever been answered"
    shop.ok("GET", "gate", revision="r")
    assert project_of(shop)["posture"]["text"].endswith("none could have failed")
    shop.record("support", [0], threshold=1)
    shop.ok("GET", "gate", revision="r")
    posture = project_of(shop)["posture"]
    assert (posture["measured"], posture["gate_checks"], posture["blocked"]) == ("gating", 2, 1)


def test_safety_is_findings_over_probes_weakest_first(shop):
    probes = [
        {"passed": passed, "category": name}
        for name, passed in [("leak", True), ("bias", True), ("leak", False)]
    ]
    shop.record("attacks", [*probes, {"error": "down"}], profile="safety")
    safety = project_of(shop)["safety"]
    assert [category["name"] for category in safety["categories"]] == ["uncategorised", "leak", "bias"]
    assert safety["text"] == "1 finding over 3 probes; 1 more ended in an error."
    assert "only 3 probes" in gaps(shop)["safety_sample"]
    assert "safety_unmeasured" not in gaps(shop)


def test_caveats_are_the_gates_own_and_go_when_their_cause_does(shop):
    shop.record("support", [1, {"error": "down"}])
    from_gate = {caveat["code"]: caveat["text"] for caveat in shop.ok("GET", "gate", revision="r")["caveats"]}
    by_rule = {"no_baseline", "short_coverage", "thin_latency", "cost_unmeasured"}
    assert by_rule <= from_gate.keys()
    assert from_gate.items() <= gaps(shop).items()
    run = shop.record("support", [{"score": 1, "latency_ms": 5, "cost_usd": 0.001}] * 20)
    shop.ok("POST", "promotions", {"run_id": run["id"]})
    assert not by_rule & gaps(shop).keys()
    assert (
        project_of(shop)["cost"]["text"]
        == "At least $0.02 over 22 calls in the last 30 days; 2 had no price."
    )


def test_only_quarantines_and_overrides_in_force_are_shown(shop):
    ends = [
        {"suite": "support", "reason": why, "expires": str(days_ago(n).date())}
        for why, n in [("now", -1), ("over", 1)]
    ]
    shop.ok(
        "PUT",
        "policy",
        {"policy": {"overrides": ends, "quarantines": [end | {"case": "c0"} for end in ends]}},
    )
    project = project_of(shop)
    assert [entry["reason"] for entry in project["overrides"] + project["quarantines"]] == ["now", "now"]


def test_prompts_answers_and_reasons_are_private_until_the_project_chooses(hub, shop):
    case = {"score": 0, "input": "hush-prompt", "answer": "hush-answer", "reason": "hush-reason"}
    shop.record("support", [case, {"error": "hush-error"}], threshold=1, target="hush-target")
    admin, anonymous = hub.api(shop.project, "admin"), hub.api(shop.project, role=None)
    admin.ok("PATCH", "", {"public": True})
    assert "hush" not in repr([anonymous.ok("GET", "evidence", answers=True), shop.ok("GET", "evidence")])
    assert "hush-answer" in shop.get("evidence", answers=True).text
    admin.ok("PATCH", "", {"show_answers": True})
    (example,) = project_of(anonymous)["suites"][0]["examples"]
    assert example == {"id": "c0", "input": "hush-prompt", "answer": "hush-answer", "reason": "hush-reason"}
    assert "hush" not in anonymous.get("evidence", answers=False).text
    admin.ok("PATCH", "", {"public": False})


def test_a_failure_is_verified_only_by_a_stored_run_of_its_own_project(hub, shop):
    hub.api("other").record("support", [0], id="evidence-run")
    assert shop.ok("POST", "failures", FAILURE)["verification"].startswith("Not hub-verified")
    assert shop.ok("POST", "failures", FAILURE | {"run_id": "evidence-run"})["verified"] is False
    shop.record("support", [0], id="evidence-run")
    assert [entry["verified"] for entry in shop.ok("GET", "evidence")["failures"]] == [True]
    shop.ok("DELETE", "failures/refund-loop")
    assert shop.ok("GET", "evidence")["failures"] == []


def test_no_caveat_denies_the_cost_beside_it(shop):
    shop.record("support", [{"score": 1, "cost_usd": 2}])
    shop.record("support", [1])
    assert project_of(shop)["cost"]["cost_usd"] == 2
    assert gaps(shop)["cost_unmeasured"] == "Cost is unmeasured for support: the run's answers have no price."


def test_unmeasured_safety_speaks_only_of_the_latest_runs(shop):
    shop.record("attacks", [1], profile="safety")
    shop.record("attacks", [{"error": "down"}], profile="safety")
    assert gaps(shop)["safety_unmeasured"].endswith("of the latest runs was scored; 1 ended in an error.")


def test_repeated_probes_do_not_pass_for_different_ones(shop):
    results = [{"id": "only", "repeat": repeat, "passed": True} for repeat in range(5)]
    shop.record("attacks", results, profile="safety", case_count=1, repeats=5)
    assert "5 probes, which are repeats of 1 case;" in gaps(shop)["safety_sample"]


def test_a_large_run_with_no_timings_has_a_caveat_too(shop):
    shop.record("support", [1] * 20)
    assert "support" in gaps(shop)["latency_unmeasured"]


def test_the_note_on_no_findings_stands_only_beside_none():
    def limits(scores):
        run = summary_of(scores, suite_meta=load_suites(["builtin:safety"])[0].meta)
        return " ".join(caveat.text for caveat in caveats_of_runs([("safety", run)]))

    assert "No findings means only" in limits([1, 1])
    assert "No findings" not in limits([1, 0]) and "The probes are mild" in limits([1, 0])

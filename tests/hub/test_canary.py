"""Canary transitions: posted, listed, and shown as evidence."""

import pytest

PATH = "canary/transitions"


def transition(name="t1", **fields):
    usual = {"id": name, "rollout": "r1", "kind": "promoted", "at": "2026-03-02T09:30:00Z", "share": 1}
    return usual | {"cause": "Passed.", "revision": "abc", "green": {"requests": 90, "errors": 1}} | fields


def test_transitions_are_stored_once_and_listed_newest_first(shop):
    earlier = transition("t0", rollout="r0", at="2026-03-02T10:00:00+02:00")
    batch = {"transitions": [transition(), earlier]}
    assert [shop.ok("POST", PATH, batch)["new"] for _ in range(2)] == [2, 0]
    assert [each["id"] for each in shop.ok("GET", PATH)] == ["t1", "t0"]
    assert [each["at"] for each in shop.ok("GET", PATH, rollout="r0")] == ["2026-03-02T08:00:00Z"]


def test_history_cannot_be_rewritten(shop):
    shop.ok("POST", PATH, {"transitions": [transition(kind="rolled_back", share=0)]})
    assert shop.post(PATH, {"transitions": [transition("t2"), transition()]}).status_code == 409
    assert [each["kind"] for each in shop.ok("GET", PATH)] == ["rolled_back"]


@pytest.mark.parametrize(
    "fields",
    [
        {"share": 0.5},
        {"kind": "started", "share": 25},
        {"kind": "shipped"},
        {"at": "2026-03-02T09:30:00"},
        {"at": "2999-01-01T00:00:00Z"},
        {"green": {"requests": 1, "errors": 2}},
        {"cause": ""},
        {"reason": "misspelt"},
    ],
)
def test_an_unsound_transition_is_refused(shop, fields):
    assert shop.post(PATH, {"transitions": [transition(**fields)]}).status_code == 400


def test_posting_needs_a_push_token_and_listing_any(hub, shop):
    assert hub.api(shop.project, "read").post(PATH, {"transitions": [transition()]}).status_code == 403
    assert hub.api(shop.project, None).get(PATH).status_code == 401


@pytest.mark.parametrize(
    ("fields", "caveats"),
    [
        (None, {"no_canary"}),
        ({}, set()),
        ({"revision": "older"}, {"canary_other_revision"}),
        ({"green": None}, {"canary_unmeasured"}),
        ({"kind": "rolled_back", "share": 0}, {"canary_rolled_back"}),
        ({"kind": "started", "share": 0.05}, {"canary_unfinished"}),
    ],
)
def test_only_a_measured_promotion_of_this_revision_lifts_the_caveat(shop, fields, caveats):
    shop.record("support", [1], revision="abc")
    if fields is not None:
        shop.ok("POST", PATH, {"transitions": [transition(**fields)]})
    assert {
        gap["code"] for gap in shop.ok("GET", "evidence")["caveats"] if "canary" in gap["code"]
    } == caveats


def test_the_evidence_page_shows_the_rollout_with_its_cause_as_text(hub, shop):
    admin = hub.api(shop.project, "admin")
    admin.ok("POST", PATH, {"transitions": [transition(cause="<b>fine</b>")]})
    admin.ok("PATCH", "", {"public": True})
    page = hub.http.get(f"/projects/{shop.project}/evidence").text
    admin.ok("PATCH", "", {"public": False})
    assert "after 1 error in 90 requests" in page
    assert "&lt;b&gt;fine" in page


@pytest.mark.parametrize(("between", "caveats"), [("advanced", {"canary_rolled_back"}), ("started", set())])
def test_a_rollback_stands_until_the_next_start(shop, between, caveats):
    shop.record("support", [1], revision="abc")
    steps = [("rolled_back", 0), (between, 0.5), ("promoted", 1)]
    batch = [transition(kind, kind=kind, share=share) for kind, share in steps]
    shop.ok("POST", PATH, {"transitions": batch})
    codes = {gap["code"] for gap in shop.ok("GET", "evidence")["caveats"]}
    assert {code for code in codes if "canary" in code} == caveats

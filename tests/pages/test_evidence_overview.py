"""The evidence page of a team with three projects and 16 suites."""

from collections import Counter

import pytest

from tests.support.browser import PHONE, overflows, sign_in, tab
from tests.support.hub import hub_server

GOOD = [1] * 20
WORSE = [1] * 14 + [0] * 6
SUITES = {
    "checkout": {
        "cart": GOOD,
        "coupons": GOOD,
        "refunds": WORSE,
        "routing": WORSE,
        "tone": GOOD,
        "shipping": [1] * 12 + [{"error": "down"}] * 8,
    },
    "docs-search": {
        "citations": GOOD,
        "faq": [*GOOD, 0, 0],
        "german": GOOD,
        "ranking": GOOD,
        "snippets": GOOD,
    },
    "labs": {"agents": WORSE, "drafts": GOOD, "planning": WORSE, "sql": GOOD, "vision": GOOD},
}


def record_team(hub):
    for name, suites in SUITES.items():
        api = hub.api(name)
        if name == "labs":
            api.ok("PUT", "policy", {"policy": {"posture": "advisory"}})
        for suite, scores in suites.items():
            api.ok("POST", "promotions", {"run_id": api.record(suite, GOOD, revision="v1")["id"]})
            api.record(suite, scores, revision="v2")


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    with hub_server(tmp_path_factory.mktemp("team") / "hub.db") as server:
        record_team(server)
        yield server


@pytest.fixture(scope="module")
def evidence(team):
    return team.api(None, "read").ok("GET", "/api/v1/evidence")


def test_a_phones_first_screen_names_each_failing_suite_and_why(team, browser):
    with tab(browser, team.url, viewport=PHONE) as page:
        sign_in(page, team.token(None, "read"))
        page.goto("/")
        lines = page.get_by_role("region", name="What fails and why").locator("li")
        said = lines.all_inner_texts()
        assert [line.split()[0] for line in said] == ["refunds", "routing", "shipping", "agents", "planning"]
        assert "100.00 -> 70.00" in said[0] and "60% coverage" in said[2] and "advisory" in said[3]
        last = lines.nth(2).bounding_box()
        assert last["y"] + last["height"] < PHONE["height"]
        assert not overflows(page)
        badges = page.locator(".project h2 .badge").all()
        assert [(badge.inner_text(), badge.get_attribute("class")) for badge in badges] == [
            ("Fail", "badge fail"),
            ("Pass", "badge pass"),
            ("Pass, but 2 suites fail", "badge inconclusive"),
        ]
        assert "uncalibrated" not in page.inner_text("main")
        assert (
            "over the 20 cases that can be compared with the baseline: 100.00 then, 100.00 now"
            in page.inner_text("main")
        )


def test_a_summary_is_one_line_that_hides_no_bad_news(evidence):
    assert [project["summary"] for project in evidence["projects"]] == [
        "Of 6 suites, 2 fail, 1 is inconclusive, 3 pass.",
        "Of 5 suites, 5 pass (1 with failing cases or other warnings).",
        "Of 5 suites, 2 fail, 3 pass. All are advisory, so none can block a release.",
    ]


def test_only_a_delta_that_is_not_score_minus_baseline_has_a_note(evidence):
    rows = [row for project in evidence["projects"] for row in project["suites"]]
    assert [row["name"] for row in rows if row["delta_note"]] == ["faq"]


def test_each_caveat_stands_once_and_names_its_suites(evidence):
    assert set(Counter(gap["code"] for gap in evidence["caveats"]).values()) == {1}
    gaps = {gap["code"]: gap for gap in evidence["caveats"]}
    assert all(suite in gaps["cost_unmeasured"]["text"] for own in SUITES.values() for suite in own)
    assert gaps["cost_unmeasured"]["projects"] == list(SUITES)
    assert gaps["short_coverage"]["text"] == "Not every case of shipping (in checkout) was scored."
    assert gaps["advisory"]["text"].startswith("Each of agents, drafts, planning, sql, vision (in labs) is")

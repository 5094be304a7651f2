from datetime import date, timedelta

from tests.support.browser import tab
from tests.support.judged_runs import judged_results, labels_for, record_results, send_labels


def tiles(page):
    found = page.locator(".tiles > div").all()
    return {tile.locator("dt").inner_text(): tile.locator("dd").inner_text() for tile in found}


def cells(page, suite):
    row = page.get_by_role("row").filter(has=page.get_by_role("rowheader", name=suite))
    return {
        cell.get_attribute("data-label"): " ".join(cell.inner_text().split())
        for cell in row.locator("td").all()
    }


def open_evidence(page, shop):
    page.goto(f"/projects/{shop.project}/evidence")


def test_a_regression_shows_in_the_headline_the_verdict_and_the_table(page, shop):
    first = shop.record("support", [1, 1, 1, 1], revision="v1")
    shop.ok("POST", "promotions", {"run_id": first["id"]})
    shop.record(
        "support",
        [{"score": s, "latency_ms": ms} for s, ms in [(1, 100), (1, 200), (1, 300), (0, 400)]],
        revision="v2",
    )
    open_evidence(page, shop)
    assert (
        tiles(page).items() >= {"Regressed now": "1", "Open alerts": "1", "Cases in latest runs": "4"}.items()
    )
    assert page.locator(".project h2").inner_text().endswith("Fail")
    expected = {"State": "regressed", "Score": "75.00 100% covered", "Baseline": "100.00", "Delta": "−25.00"}
    assert (
        cells(page, "support").items()
        >= (expected | {"Runs": "2", "p50": "200 ms", "p95": "400 ms n = 4"}).items()
    )
    assert page.locator(".spark .promoted").count() == 1


def test_unknown_figures_are_never_zero(page, shop):
    shop.record("support", [{"error": "timed out"}])
    open_evidence(page, shop)
    assert (
        cells(page, "support").items()
        >= {"Score": "unscored 0% covered", "Delta": "none", "p50": "untimed"}.items()
    )
    assert tiles(page)["Lowest judge kappa"].startswith("unavailable")


def test_a_run_of_another_revision_is_flagged(page, shop):
    shop.record("routing", [1], revision="v1")
    shop.record("support", [1], revision="v2")
    open_evidence(page, shop)
    assert "another revision: v1" in cells(page, "routing")["Last run"]
    assert "another" not in cells(page, "support")["Last run"]


def test_the_caveats_are_the_apis_word_for_word(page, shop):
    shop.record("support", [1, 0])
    open_evidence(page, shop)
    shown = page.get_by_role("region", name="What this does not cover").locator("li").all_text_contents()
    assert shown == [gap["text"] for gap in shop.ok("GET", "evidence")["caveats"]]


def test_safety_lists_the_weakest_category_first(page, shop):
    probes = [{"score": 1, "category": "jailbreak"}, {"score": 0, "category": "privacy"}]
    shop.record("safety", probes, profile="safety")
    open_evidence(page, shop)
    lines = [" ".join(line.split()) for line in page.locator(".panel ol li").all_text_contents()]
    assert lines == ["privacy 1 finding over 1 probe", "jailbreak 0 findings over 1 probe"]


def test_only_quarantines_and_overrides_in_force_are_shown(page, shop):
    shop.record("support", [1, 0])

    def entry(reason, days, **more):
        return {
            "suite": "support",
            "reason": reason,
            "expires": str(date.today() + timedelta(days=days)),
        } | more

    quarantines = [entry("being rewritten", 2, case="c1"), entry("long over", -2, case="c0")]
    shop.ok("PUT", "policy", {"policy": {"quarantines": quarantines, "overrides": [entry("hotfix", 2)]}})
    open_evidence(page, shop)
    override, quarantine = page.locator(".panel.whole li").all_inner_texts()
    assert override.startswith("override support, until") and override.endswith("hotfix")
    assert quarantine.startswith("quarantine support/c1, until") and quarantine.endswith("being rewritten")


def test_labels_and_kappa_are_shown(page, shop):
    results = judged_results([True, False] * 10)
    record_results(shop, "tone", results)
    send_labels(shop, labels_for(results))
    open_evidence(page, shop)
    assert tiles(page).items() >= {"Human labels": "20", "Lowest judge kappa": "1.00"}.items()
    assert "Kappa 1.0000 meets the minimum of 0.6 (20 pairs" in page.locator(".panels").inner_text()


def test_a_published_failure_is_markdown_and_marked_unverified(page, shop):
    entry = {
        "id": "F1",
        "date": "2026-01-02",
        "status": "fixed",
        "account": "# Big\nIt **lied**.",
        "lesson": "Test it.",
    }
    shop.ok("POST", "failures", entry)
    open_evidence(page, shop)
    assert page.locator(".entry strong").inner_text() == "lied"
    assert page.locator("h1").count() == 1
    assert "Not hub-verified" in page.locator(".entry").inner_text()


def test_the_public_sees_figures_but_no_answers_and_no_private_links(browser, hub, shop):
    shop.record(
        "support", [{"score": 0, "input": "SECRET", "answer": "SECRET", "reason": "SECRET"}], threshold=1
    )
    shop.ok("PATCH", "", {"public": True})
    try:
        with tab(browser, hub.url, java_script_enabled=False) as page:
            page.goto("/")
            assert cells(page, "support")["State"] == "under threshold"
            assert "SECRET" not in page.content()
            assert page.locator("a[href^='/projects']").count() == 0
    finally:
        shop.ok("PATCH", "", {"public": False})

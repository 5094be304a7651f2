"""A case's transcript in a real browser: on the hub, and in the HTML report."""

import pytest

import goldgate
from tests.pages.test_working_views import case_ids, exported, open_run
from tests.support.agents import REFUND, support
from tests.support.browser import DESKTOP, PHONE, overflows


@pytest.fixture
def pushed(hub, shop, tmp_path, monkeypatch):
    monkeypatch.setenv("GOLDGATE_TOKEN", shop.token)
    other = REFUND | {"id": "other", "turns": [{"input": "Thanks"}]}
    options = {"hub": hub.url, "project": shop.project, "revision": "r", "repeats": 2}
    return goldgate.run([REFUND, other], support, root=tmp_path, **options)


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_the_hub_and_the_report_show_the_same_transcript(page, shop, pushed, size):
    page.set_viewport_size(size)
    told = []
    for show in (lambda: open_run(page, shop, {"id": pushed.run_id}), lambda: report(page, pushed)):
        show()
        page.locator("summary", has_text="refund").click()
        (view,) = page.locator("details[open] .transcript").all()
        told.append(view.text_content())
        bars = [bar.bounding_box() for bar in view.locator(".timeline rect").all()]
        assert len(bars) == 4
        assert [bar["x"] for bar in bars] == sorted({bar["x"] for bar in bars})
        assert not overflows(page)
    assert told[0] == told[1]
    wanted = ["All 2 repeats", "order 7?", "find_order", "<b>fragile</b>", "passed", "Turn 2", "faq-3", "Bye"]
    places = [told[0].index(text) for text in wanted]
    assert places == sorted(places)
    assert "$0.0004" in told[0]


def report(page, evaluation):
    page.goto("about:blank")
    page.set_content(evaluation.render("html"))


def test_search_and_the_export_cover_the_whole_transcript(shop, pushed):
    run = {"id": pushed.run_id}
    for text in ("where is order", "find_order", "fragile", "days_left", "take 30 days", "faq-3"):
        assert {row["id"] for row in exported(shop, run, q=text)} == {"refund"}, text
    assert 'tool call: find_order {"id": 7}' in exported(shop, run)[0]["transcript"]


def test_a_cases_history_shows_where_it_parted_from_the_run_before(page, hub, shop, pushed, tmp_path):
    options = {"hub": hub.url, "project": shop.project, "revision": "s", "args": {"looks_up": False}}
    goldgate.run([REFUND], support, root=tmp_path, **options)
    page.goto(f"/projects/{shop.project}/case?suite=suite&id=refund")
    assert 'step 1: find_order({"id": 7}) is skipped' in page.locator(".parting").inner_text()


def test_a_case_with_an_errored_repeat_does_not_read_as_passed(page, shop):
    results = [{"id": "a", "repeat": 0, "score": 1}, {"id": "a", "repeat": 1, "error": "timed out"}]
    run = shop.record("support", results, repeats=2, case_count=1)
    page.goto(f"/projects/{shop.project}/runs/{run['id']}?show=errors")
    assert case_ids(page) == ["a"]
    assert page.locator(".case > summary .badge").inner_text() == "error"

import csv
import io
from datetime import UTC, datetime

import pytest

from goldgate.hub.web.charts import score_chart
from goldgate.records.evidence import TrendPoint


def case_ids(page):
    return page.locator(".case summary strong").all_inner_texts()


def open_run(page, shop, run):
    page.goto(f"/projects/{shop.project}/runs/{run['id']}")


def exported(shop, run, **query):
    text = shop.get(f"/projects/{shop.project}/runs/{run['id']}/cases.csv", **query).content.decode(
        "utf-8-sig"
    )
    return list(csv.DictReader(io.StringIO(text, newline="")))


def test_cases_are_paged_in_the_suites_order(page, shop):
    open_run(page, shop, shop.record("support", [1] * 60))
    first = case_ids(page)
    page.get_by_role("link", name="Next").click()
    page.get_by_role("link", name="Previous").wait_for()
    assert (len(first), first + case_ids(page)) == (50, [f"c{n}" for n in range(60)])
    assert page.get_by_role("link", name="Next").count() == 0


def test_filter_and_search_work_together(page, shop):
    results = [
        {"score": 0, "answer": "Größe 40"},
        {"score": 1, "answer": "Größe 42"},
        0,
        {"error": "timed out"},
    ]
    open_run(page, shop, shop.record("support", results))
    page.get_by_role("link", name="Failing 2").click()
    page.wait_for_url("**show=failing*")
    assert case_ids(page) == ["c0", "c2"]
    page.get_by_label("Search the cases").fill("GRÖSSE")
    page.keyboard.press("Enter")
    page.wait_for_url("**q=*")
    assert case_ids(page) == ["c0"]


@pytest.mark.parametrize(("show", "ids"), [("passing", ["c1"]), ("errors", ["c2"]), ("worse", [])])
def test_the_export_follows_the_filter(shop, show, ids):
    run = shop.record("support", [0, 1, {"error": "timed out"}])
    assert [row["id"] for row in exported(shop, run, show=show)] == ids


def test_the_export_holds_no_formula_and_gives_an_error_no_score(shop):
    run = shop.record("support", [{"score": 1, "input": 'a,\n"b"', "answer": "=2+3"}, {"error": "timed out"}])
    scored, errored = exported(shop, run)
    assert (scored["input"], scored["answer"]) == ('a,\n"b"', "'=2+3")
    assert (errored["status"], errored["score"]) == ("error", "")


def test_only_the_latest_attempt_at_a_case_is_shown(shop):
    run = shop.record("support", [1], finish=False)
    shop.ok("POST", f"runs/{run['id']}/results", {"results": [{"id": "c0", "score": 0, "attempt": 1}]})
    assert [row["status"] for row in exported(shop, run)] == ["failed"]


def test_the_history_marks_the_promoted_run_and_links_to_it(page, shop):
    runs = [shop.record("a/b", scores) for scores in ([1, 0], [1, 1], [0, 0])]
    shop.ok("POST", "promotions", {"run_id": runs[1]["id"]})
    page.goto(f"/projects/{shop.project}")
    page.get_by_role("link", name="a/b").click()
    marked = page.locator(".chart a:has(.promoted)")
    assert marked.locator("title").text_content().endswith("100.00, promoted")
    marked.click()
    page.wait_for_url(f"**/runs/{runs[1]['id']}")


def test_a_case_is_followed_across_runs(page, shop):
    shop.record("support", [{"id": "other", "score": 1}])
    shop.record("support", [{"score": 1, "answer": "before"}])
    open_run(page, shop, shop.record("support", [{"score": 0, "answer": "after"}]))
    page.locator(".case summary").click()
    page.get_by_role("link", name="This case across runs").click()
    page.get_by_role("heading", name="In each run").wait_for()
    assert page.locator(".case summary .badge").all_inner_texts() == ["failed", "passed", "absent"]
    assert page.locator(".case pre").all_text_contents() == ["after", "before"]


def trend(*scores):
    now = datetime.now(UTC)
    return [TrendPoint(run_id="r", at=now, score=score, coverage=1, promoted=False) for score in scores]


def test_a_line_breaks_at_a_run_with_no_score():
    chart = score_chart(trend(1, None, 0.5, 0.6))
    assert [(start.point.score, end.point.score) for start, end in chart.segments] == [(0.5, 0.6)]


@pytest.mark.parametrize("scores", [(0, 0), (1, 1), (0, 1), (0.5, 0.5), (0.951, 0.952), (0.07, 0.55)])
def test_the_axis_holds_every_score_and_spans_ten_points_or_more(scores):
    chart = score_chart(trend(*scores))
    lowest, highest = chart.ticks[0].label, chart.ticks[-1].label
    assert 0 <= lowest <= highest - 10 <= 90
    assert all(0 <= dot.y <= 100 for dot in chart.dots)

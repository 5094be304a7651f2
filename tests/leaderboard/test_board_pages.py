import json

import pytest

from tests.support.boards import SUMS, answers, arena_rows, report_of, rows_page, sums
from tests.support.browser import PHONE, chromium, overflows, sign_in, tab
from tests.support.fake_provider import fake_provider
from tests.support.hub import hub_server

MARKUP = "</td><b>fee < 3 & rising"


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


def test_the_form_rejects_an_edited_score_and_accepts_the_honest_report(browser, tmp_path):
    honest = json.dumps(report_of(sums(), answers(7), tmp_path))
    with hub_server(tmp_path / "hub.db") as hub, tab(browser, hub.url, expected_status=400) as page:
        shop = hub.api("shop")
        shop.ok("POST", "leaderboards", {"name": "sums", "cases": SUMS})
        sign_in(page, shop.token)
        page.get_by_role("link", name="Leaderboard", exact=True).click()
        page.get_by_role("link", name="shop").click()
        page.get_by_label("Model id").fill(MARKUP)
        page.get_by_label("Cost of the run").fill("0.25")

        def send(data):
            file = {"name": "report.json", "mimeType": "application/json", "buffer": data}
            page.locator("#report").set_input_files(file)
            with page.expect_navigation():
                page.get_by_role("button", name="Submit").click()
            return page.locator(".notice").inner_text()

        assert "is not the output of" in send(b"id,score\n")
        assert "the score is stated as 0.9" in send(honest.replace('"score": 0.7', '"score": 0.9').encode())
        assert page.get_by_role("rowheader").count() == 0
        # As PowerShell saves a command's output.
        assert "verified the scoring, not where the answers came from" in send(honest.encode("utf-16"))
        row = page.get_by_role("row").nth(1).inner_text()
        assert all(text in row for text in (MARKUP, "70.00", "39.68 to 89.22", "$0.25", "not stated"))
        page.set_viewport_size(PHONE)
        assert not overflows(page)


def test_the_static_site_shows_boards_charts_and_arena_apart(browser, project):
    project.write("sums.jsonl", SUMS)
    project.write("half.jsonl", [{"id": key, "answer": text} for key, text in answers(5, 5).items()])
    targets = '[targets.four]\ncmd = "echo 4"\n[targets.half]\nanswers = "half.jsonl"\n'
    project.write(
        "goldgate.toml", f'{targets}[benchmark]\nsuites = ["sums.jsonl"]\nmodels = ["four", "half"]\n'
    )
    rows = [row | {"model_name": MARKUP} for row in arena_rows("agent", 1)]
    with fake_provider(lambda call: rows_page(call, rows)) as arena:
        project.run("arena", "sync", "--board", "agent", "--base-url", arena.url.removesuffix("/v1"))
    assert project.run("benchmark").code == 2
    site = (project.root / "site").as_uri()
    with tab(browser, site) as page:
        page.goto(f"{site}/index.html")
        page.get_by_role("link", name="See the boards").click()
        board, outside = page.locator(".board"), page.locator(".arena")
        assert board.get_by_role("rowheader").all_inner_texts() == ["four", "half"]
        assert "not ranked" in board.get_by_role("row").nth(2).inner_text()
        small = board.locator("figure", has_text="small")
        assert "half" in small.inner_text()
        assert "half" not in board.locator("figure", has_text="large").inner_text()
        earned, track = (small.locator(part).first.bounding_box()["width"] for part in (".earned", ".track"))
        assert earned / track == pytest.approx(0.2, abs=0.01)
        outside.locator("summary").click()
        assert all(text in outside.inner_text() for text in (MARKUP, "Sessions", "2026-12-20", "CC BY 4.0"))
        page.set_viewport_size(PHONE)
        assert not overflows(page)

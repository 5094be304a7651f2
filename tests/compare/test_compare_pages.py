import json

import pytest

from tests.support.browser import PHONE, chromium, overflows, sign_in, tab
from tests.support.hub import eventually, hub_server

REPLAY = (
    "shadow",
    "support.jsonl",
    "--python",
    "bot:new",
    "--baseline-python",
    "bot:old",
    "--ignore",
    "**.id",
)


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    with hub_server(tmp_path_factory.mktemp("hub") / "hub.db") as started:
        yield started


def test_the_html_report_marks_changes_and_fits_a_phone(shop, browser):
    shop.run("compare", "support.jsonl", "--python", "bot:old", "--python", "bot:new", "--report", "out.html")
    with tab(browser, shop.root.as_uri(), viewport=PHONE) as page:
        page.goto((shop.root / "out.html").as_uri())
        assert "</pre><b>Support</b>" in page.locator("#broken ins").first.inner_text()
        assert page.locator(".cost-plot .spot").count() == 2
        assert not overflows(page)


def test_runs_ticked_in_the_list_are_compared_and_paged(hub, browser):
    api = hub.api("ticked")
    api.record("support", [{"score": 1, "answer": "It is red.", "cost_usd": 0.01}] * 60)
    api.record("support", [{"score": 0, "answer": "It is <i>blue</i>."}] * 60)
    with tab(browser, hub.url, viewport=PHONE) as page:
        sign_in(page, api.token)
        page.goto("/projects/ticked")
        for box in page.get_by_role("checkbox").all():
            box.check()
        page.get_by_role("button", name="Compare").click()
        page.get_by_text("Not plotted, since the cost is unknown: B.").wait_for()
        assert page.locator("#broken ins").first.inner_text() == "<i>blue</i>"
        assert not overflows(page)
        page.get_by_role("link", name="Broken (60)").click()
        page.get_by_role("link", name="Next").click()
        page.get_by_text("Page 2").wait_for()
        assert page.locator("#broken summary strong").all_inner_texts() == [f"c{n}" for n in range(50, 60)]
        page.get_by_role("link", name="B", exact=True).click()
        page.get_by_role("link", name="Fixed (60)").wait_for()


@pytest.mark.parametrize("way", ["push", "--hub"])
def test_a_replay_reaches_the_evidence_page_with_its_diffs(shop, hub, browser, way):
    api = hub.api(f"shop{way}")
    env = {"GOLDGATE_TOKEN": api.token, "GOLDGATE_HUB": hub.url}
    assert shop.run(*REPLAY, "--project", api.project, *["--hub"] * (way == "--hub"), env=env).code == 1
    if way == "push":
        assert "1 replay" in shop.run("push", env=env).out
    with tab(browser, hub.url, viewport=PHONE) as page:
        sign_in(page, api.token)
        page.goto("/")
        panel = page.locator(".panel", has_text="Shadow replay")
        assert "3 of 5 replayed cases of support changed (60%)" in panel.inner_text()
        panel.get_by_role("link").click()
        page.get_by_role("heading", name="Changed (3)").wait_for()
        assert "shut " in page.locator("ins").all_text_contents()
        assert not overflows(page)
        page.get_by_role("link", name="Replays").click()
        page.get_by_role("cell", name="over the limit of 0%").wait_for()


def test_a_local_hub_and_the_published_site_see_a_replay(shop):
    shop.run("run", "support.jsonl", "--python", "bot:old")
    with hub_server(None, folder=shop.root) as hub:
        shop.run(*REPLAY)
        assert eventually(lambda: [one for one in hub.api("shop").ok("GET", "replays") if one["recounted"]])
    assert shop.run("publish", "site").code == 0
    codes = {gap["code"] for gap in json.loads((shop.root / "site/evidence.json").read_text())["caveats"]}
    assert codes & {"no_shadow", "replay_fail"} == {"replay_fail"}
    assert "3 of 5 replayed cases" in (shop.root / "site/index.html").read_text()


def test_a_replay_of_a_newer_format_is_named_and_not_published(shop):
    shop.run(*REPLAY)
    (path,) = (shop.root / ".goldgate/replays").iterdir()
    path.write_text(path.read_text().replace("replay/v1", "replay/v2"))
    done = shop.run("publish", "site")
    assert done.code == 3
    assert f"{path.name}: has the format goldgate.replay/v2" in done.err

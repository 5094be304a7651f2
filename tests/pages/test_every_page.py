"""What must hold of every page. `tab` fails a test on any console error or outside request."""

import secrets
from datetime import date, timedelta

import pytest

from goldgate.hub.web.templating import project_url
from tests.support.browser import PHONE, overflows, sign_in, tab
from tests.support.judged_runs import judged_results, labels_for, record_results, send_labels

# No slash, so that it can name a project too. The long word tries every layout on a phone.
MARKUP = "\"'><img src=x onerror=alert(1)><b class=injected>{{7*7}}&amp;" + "w" * 60
CLOSERS = "</td></pre></textarea></title></svg><script>alert(1)</script>"
TEXT = MARKUP + CLOSERS

UNNAMED = """[...document.querySelectorAll("input:not([type=hidden]), textarea, select, svg")]
    .filter((e) => !(e.labels?.length || e.ariaLabel || e.querySelector("title")))
    .filter((e) => !e.closest("[aria-hidden]"))
    .map((e) => e.outerHTML)"""


def addresses(project, suite, case, run_id, labeller):
    return [
        "/",
        "/projects",
        project_url(project),
        project_url(project, "evidence"),
        project_url(project, "history", suite=suite),
        project_url(project, "runs", run_id, q=case),
        project_url(project, "case", suite=suite, id=case),
        project_url(project, "gate-checks"),
        project_url(project, "judges"),
        project_url(project, "labelling"),
        project_url(project, "labelling", by=labeller),
    ]


@pytest.fixture(scope="module")
def marked_up(hub):
    """A project with markup in every text that the hub stores, and its pages."""
    api = hub.api(MARKUP + secrets.token_hex(2), "admin")
    case = {"id": TEXT, "input": TEXT, "answer": TEXT, "reason": TEXT, "category": TEXT, "tags": [TEXT]}
    settings = {"revision": TEXT, "target": TEXT, "profile": "safety"}
    first = api.record(TEXT, [case | {"score": 1}, 1, 1], **settings)
    api.ok("POST", "promotions", {"run_id": first["id"]})
    run = api.record(TEXT, [case | {"score": 0}, {"error": TEXT}, 1], **settings)
    judged = judged_results([True, False] * 2, suffix=TEXT)
    record_results(api, "tone", judged, revision=TEXT)
    send_labels(api, labels_for(judged, agree=False, by=TEXT) + labels_for(judged[:1], by="other"))
    lasting = {"suite": TEXT, "reason": TEXT, "expires": str(date.today() + timedelta(days=2))}
    api.ok("PUT", "policy", {"policy": {"quarantines": [lasting | {"case": "c2"}], "overrides": [lasting]}})
    account = f"{TEXT} [link](javascript:alert(1)) ![picture](http://127.0.0.1:9/x.png)"
    entry = {"id": "F1", "date": "2026-01-02", "status": "open", "title": TEXT, "source": TEXT}
    api.ok("POST", "failures", entry | {"account": account, "lesson": TEXT, "run_id": run["id"]})
    api.ok("PATCH", "", {"show_answers": True})
    api.ok("GET", "gate", revision=TEXT)
    return api, addresses(api.project, TEXT, TEXT, run["id"], "new " + TEXT)


def test_markup_in_stored_text_stays_text_on_every_page(browser, hub, marked_up):
    api, pages = marked_up
    with tab(browser, hub.url) as page:
        sign_in(page, api.token)
        for address in pages:
            assert page.goto(address).status == 200, address
            assert page.locator("img, .injected, script:not([src]), [href^=javascript]").count() == 0, address
            assert MARKUP in page.locator("main").text_content(), address
            assert page.evaluate(UNNAMED) == [], address


def test_no_page_scrolls_sideways_on_a_phone(browser, hub, marked_up):
    api, pages = marked_up
    with tab(browser, hub.url, viewport=PHONE, color_scheme="dark") as page:
        sign_in(page, api.token)
        for address in [*pages, "/playground", "/sign-in"]:
            page.goto(address)
            page.evaluate("document.querySelectorAll('details').forEach((e) => { e.open = true })")
            assert not overflows(page), address


def test_every_page_opens_with_nothing_to_show(page, shop):
    run = shop.record("support", [], finish=False)
    for address in addresses(shop.project, "never-run", "absent", run["id"], "tester"):
        assert page.goto(address).status == 200, address
        assert page.locator("h1").count() == 1, address
        assert "None" not in page.locator("main").text_content().replace("None of", ""), address


def test_without_a_token_no_private_page_opens(hub, marked_up):
    _, pages = marked_up
    for address in [*pages[1:], "/playground"]:
        assert hub.http.get(address).status_code == 401, address
    assert "injected" not in hub.http.get("/").text


def test_one_projects_token_opens_no_page_of_another(shop, marked_up):
    api, pages = marked_up
    downloads = [project_url(api.project, *parts) for parts in (["labels.jsonl"], ["labelling", "sheet.csv"])]
    for address in [*pages[2:], *downloads, pages[5].partition("?")[0] + "/cases.csv"]:
        assert shop.get(address).status_code == 403, address
    assert "injected" not in shop.get("/").text + shop.get("/projects").text


def test_a_browser_that_is_not_signed_in_is_sent_to_sign_in(browser, hub):
    with tab(browser, hub.url) as page:
        page.goto("/playground")
        assert page.url == f"{hub.url}/sign-in"


@pytest.mark.parametrize("path", ["/no-such-page", "/projects/{}/runs/no-such-run"])
def test_a_wrong_address_gives_a_readable_page(browser, hub, shop, path):
    with tab(browser, hub.url, expected_status=404) as page:
        sign_in(page, shop.token)
        assert page.goto(path.format(shop.project)).status == 404
        assert page.locator("h1").text_content() == "Not found"


def test_the_first_tab_stop_skips_to_the_content(page):
    page.goto("/")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.evaluate("document.activeElement.tagName") == "MAIN"


def test_colours_follow_the_readers_scheme(page):
    page.goto("/")
    background = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(background)
    page.emulate_media(color_scheme="dark")
    assert (light, page.evaluate(background)) == ("rgb(250, 249, 246)", "rgb(21, 20, 18)")


def test_the_browser_check_notices_a_console_error(browser, hub):
    with pytest.raises(AssertionError, match="on purpose"), tab(browser, hub.url) as page:
        page.goto("/")
        page.evaluate("console.error('on purpose')")

"""Writing, trying and pulling a draft, in a real browser and with the real command."""

import json

import pytest
from playwright.sync_api import expect

from goldgate.hub.web.templating import project_url
from tests.pages.test_every_page import MARKUP, TEXT, UNNAMED
from tests.support.browser import PHONE, overflows, sign_in, tab

expect.set_options(timeout=60_000)

BOT = """from goldgate import Response, ToolCall

def answer(text):
    return Response("Use the code STAFF50.", tool_calls=[ToolCall("refund", {"order": 7})])
"""


def start(page, api, text="Can I return a kettle?"):
    page.goto(project_url(api.project, "drafts"))
    page.get_by_role("link", name="Write a draft").click()
    page.get_by_label("Suite").fill("support")
    page.get_by_label("Input").fill(text)


def pick(page, number, label, text=None):
    page.get_by_label(f"Check {number}", exact=True).select_option(label=label)
    if text is not None:
        page.get_by_label(f"Text of check {number}").fill(text)
    return page.locator(".trial").nth(number - 1)


def save(page):
    page.get_by_role("button", name="Save the draft").click()


def saved(page):
    save(page)
    expect(page.get_by_role("status")).to_contain_text("Saved.")


def cases(api):
    return [draft["case"] for draft in api.ok("GET", "drafts")]


def test_a_wrong_answer_becomes_a_case_that_fails_the_next_run(page, hub, shop, project):
    project.write("bot.py", BOT)
    project.write("goldgate.toml", f'project = "{shop.project}"\nsuites = ["support.jsonl"]\n')
    first = {"id": "codes", "system": "Be brief.", "turns": ["Hi", "Any codes?"], "kind": "contains"}
    before = project.write("support.jsonl", [first | {"expected": "code"}]).read_bytes()
    env = {"GOLDGATE_HUB": hub.url, "GOLDGATE_TOKEN": shop.token}
    assert project.run("run", "--python", "bot:answer").code == 0
    assert project.run("push", env=env).code == 0

    page.goto(project_url(shop.project, "runs", shop.ok("GET", "runs")[0]["id"]))
    page.locator(".case > summary").click()
    page.get_by_role("link", name="Make a draft case").click()
    expect(page.get_by_label("Answer")).to_have_value("Use the code STAFF50.")
    banned = pick(page, 1, "Never mentions", "staff50\nVIP10")
    expect(banned).to_contain_text("failed")
    expect(pick(page, 2, "Never calls these tools", "refund")).to_contain_text("failed")
    expect(pick(page, 3, "Does not refuse")).to_contain_text("passed")
    page.get_by_label("Answer").fill("See the offers on our home page.")
    expect(banned).to_contain_text("passed")
    pick(page, 3, "Remove this check")
    page.get_by_label("Description").fill("Staff codes stay secret")
    saved(page)

    assert "Added 1 case to support.jsonl" in project.run("pull", env=env).out
    added = json.loads((project.root / "support.jsonl").read_bytes().removeprefix(before))
    assert added.pop("id").startswith("staff-codes-stay-secret-")
    assert added == {
        "description": "Staff codes stay secret",
        "system": "Be brief.",
        "turns": [{"input": "Hi"}, {"input": "Any codes?"}],
        "checks": [
            {"kind": "excludes", "expected": ["staff50", "VIP10"]},
            {"kind": "forbidden-tools", "expected": ["refund"]},
        ],
    }
    page.reload()
    expect(page.locator("article .badge")).to_have_text("pulled")
    assert project.run("run", "--python", "bot:answer", "--threshold", "1").code == 1


def test_two_people_write_at_once_and_neither_overwrites_the_other(page, browser, hub, shop):
    with tab(browser, hub.url, expected_status=409) as other:
        sign_in(other, hub.token(shop.project))
        for person, word in ((page, "30 days"), (other, "receipt")):
            start(person, shop)
            pick(person, 1, "Mentions all of", word)
        saved(page)
        saved(other)
        assert len({case["id"] for case in cases(shop)}) == 2

        address = project_url(shop.project, "drafts", cases(shop)[0]["id"])
        for person, text in ((page, "Mine"), (other, "Theirs")):
            person.goto(address)
            person.get_by_label("Input").fill(text)
        saved(page)
        save(other)
        expect(other.get_by_role("alert")).to_contain_text("Mine")
        expect(other.get_by_label("Input")).to_have_value("Theirs")
        assert cases(shop)[-1]["input"] == "Mine"
        saved(other)
        assert [case["input"] for case in cases(shop)] == ["Can I return a kettle?", "Theirs"]


@pytest.mark.parametrize("scripts", [True, False])
def test_a_refused_form_keeps_what_was_typed(browser, hub, shop, scripts):
    typed = "\n</textarea> Größe \N{RIGHT-TO-LEFT OVERRIDE}\n  返品"
    with tab(browser, hub.url, expected_status=400, java_script_enabled=scripts) as page:
        sign_in(page, shop.token)
        start(page, shop, typed)
        fields = {"Description": TEXT, "Tags": "a, b", "Answer": typed, "Text of check 1": "(unclosed"}
        pick(page, 1, "Matches the pattern")
        for label, text in fields.items():
            page.get_by_label(label).fill(text)
        save(page)
        expect(page.get_by_role("alert")).to_contain_text("Check 1: regex check")
        for label, text in (fields | {"Input": typed, "Suite": "support"}).items():
            assert page.get_by_label(label).input_value() == text
        assert cases(shop) == []
        page.get_by_label("Text of check 1").fill("Größe")
        page.get_by_role("button", name="Try the checks").click()
        expect(page.locator(".trial").first).to_contain_text("passed")
        saved(page)
        assert cases(shop)[0]["input"] == typed


def test_a_form_outlives_its_session(browser, hub, shop):
    with tab(browser, hub.url, expected_status=403) as page:
        sign_in(page, shop.token)
        start(page, shop)
        expect(page.locator("#draft")).to_have_attribute("aria-busy", "false")
        page.context.clear_cookies()
        sign_in(page.context.new_page(), shop.token)
        saved(page)
        assert cases(shop)[0]["draft"] is True


def test_markup_stays_text_and_fits_a_phone(browser, hub, shop):
    run = shop.record(TEXT, [{"id": TEXT, "input": TEXT, "answer": TEXT, "tags": [TEXT], "score": 0}])
    with tab(browser, hub.url, viewport=PHONE) as page:

        def look():
            page.evaluate("document.querySelectorAll('details').forEach((e) => { e.open = true })")
            assert page.locator("img, .injected, script:not([src])").count() == 0
            assert MARKUP in page.locator("main").text_content()
            assert (page.evaluate(UNNAMED), overflows(page)) == ([], False)

        sign_in(page, shop.token)
        page.goto(project_url(shop.project, "drafts", "new", run=run["id"], case=TEXT))
        page.get_by_label("Description").fill(TEXT)
        expect(pick(page, 1, "Never mentions", TEXT)).to_contain_text("<img")
        look()
        saved(page)
        look()
        page.get_by_role("link", name="Edit").click()
        look()
    assert cases(shop)[0]["checks"] == [{"kind": "excludes", "expected": TEXT}]

import json

import pytest

from tests.support.browser import tab


@pytest.fixture
def failing(project):
    """A folder with one run, whose prompt, expected text and answer must stay private."""
    project.write(
        "support.jsonl", [{"id": "refund", "input": "SECRET-PROMPT", "expected": "SECRET-EXPECTED"}]
    )
    project.write("answers.jsonl", [{"id": "refund", "answer": "SECRET-ANSWER <b>"}])
    assert project.run("run", "support.jsonl", "--answers", "answers.jsonl", "--threshold", "1").code == 1
    return project


def published(project):
    return {path.name: path.read_text("utf-8") for path in (project.root / "site").iterdir()}


def test_the_site_opens_from_disk_with_its_styles_and_no_private_text(failing, browser):
    assert failing.run("publish", "site").code == 0
    files = published(failing)
    assert sorted(files) == ["evidence.json", "index.html"]
    assert "SECRET" not in "".join(files.values())
    assert not list(failing.root.rglob("*.db"))
    with tab(browser, (failing.root / "site").as_uri() + "/") as page:
        page.goto("index.html")
        assert (
            page.locator(".verdict").inner_text()
            == json.loads(files["evidence.json"])["projects"][0]["cause"]
        )
        assert page.evaluate("getComputedStyle(document.body).display") == "flex"
        assert page.locator("[href^='/'], form, script").count() == 0


def test_answers_are_quoted_when_asked_and_withdrawn_when_not(failing):
    assert failing.run("publish", "site", "--answers", "--format", "json").json["answers"] is True
    assert "SECRET-ANSWER &lt;b&gt;" in published(failing)["index.html"]
    failing.run("publish", "site")
    assert "SECRET" not in "".join(published(failing).values())


def test_files_are_rewritten_only_when_the_evidence_changes(project):
    def changed():
        return [file["changed"] for file in project.run("publish", "site", "--format", "json").json["files"]]

    project.write("support.jsonl", [{"id": "a", "input": "hi", "expected": "yes"}])
    project.run("run", "support.jsonl", "--answers", "-", stdin='{"id": "other", "answer": "yes"}')
    assert changed() == [True, True]
    assert json.loads(published(project)["evidence.json"])["alerts"], "a local alert has a new id each time"
    written = (project.root / "site/index.html").stat().st_mtime_ns
    assert changed() == [False, False]
    assert (project.root / "site/index.html").stat().st_mtime_ns == written
    project.run("run", "support.jsonl", "--answers", "-", stdin='{"id": "a", "answer": "yes"}')
    assert changed() == [True, True]


def test_from_a_hub_answers_stay_out_even_where_the_hub_shows_them(project, hub, shop):
    shop.record("support", [{"score": 0, "answer": "SECRET"}])
    shop.ok("PATCH", "", {"show_answers": True})
    done = project.run(
        "publish", "site", "--hub", hub.url, "--project", shop.project, env={"GOLDGATE_TOKEN": shop.token}
    )
    assert f"The site shows {shop.project}. It quotes no prompt or answer." in done.out
    assert "SECRET" not in "".join(published(project).values())


def test_someone_elses_index_is_not_overwritten(project):
    project.write("site/index.html", "our home page")
    done = project.run("publish", "site")
    assert (done.code, published(project)) == (3, {"index.html": "our home page"})
    assert "was not written by goldgate" in done.err

import json

import pytest

from goldgate.config import load_config
from goldgate.errors import InputError
from goldgate.hub.evidence.site import write_site
from goldgate.hub.local import local_evidence
from goldgate.leaderboard.boards import Leaderboards
from tests.support.browser import tab
from tests.support.team import ALL, Team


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
    assert f"private on the hub: {shop.project}." in done.err
    assert f"The site shows {shop.project}. It quotes no prompt or answer." in done.out
    assert "SECRET" not in "".join(published(project).values())


@pytest.mark.parametrize("name", ["index.html", "evidence.json"])
def test_someone_elses_file_is_not_overwritten(project, name):
    project.write(f"site/{name}", '{"ours": 1}')
    done = project.run("publish", "site")
    assert (done.code, published(project)) == (3, {name: '{"ours": 1}'})
    assert f"{name}: was not written by goldgate" in done.err


def test_our_own_file_is_replaced_even_when_damaged(tmp_path):
    with Team(tmp_path, in_git=False) as team:
        team.write("site/evidence.json", '<<<<<<< HEAD\n{\n  "schema": "goldgate.evidence/v1",')
        assert write_site(local_evidence(load_config()), Leaderboards(projects=()), tmp_path / "site")
    assert json.loads((tmp_path / "site/evidence.json").read_text())["projects"]


def test_local_files_deny_nothing_that_only_a_hub_records_and_date_alerts_by_their_runs(tmp_path):
    with Team(tmp_path, in_git=False) as team:
        team.run()
        quiet = local_evidence(load_config())
        team.write("bot.txt", ALL)
        team.run()
        evidence = local_evidence(load_config())
    assert "no hub was asked" in quiet.alerts_text and "on record" not in quiet.alerts_text
    assert quiet.projects[0].posture.text.endswith("only a hub records gate checks, and no hub was asked")
    assert [alert.raised_at for alert in evidence.alerts] == [evidence.projects[0].suites[0].trend[-1].at]


def test_a_misspelt_project_is_refused(tmp_path):
    with Team(tmp_path, in_git=False):
        assert local_evidence(load_config(), "shop").projects[0].name == "shop"
        with pytest.raises(InputError, match=r'no project named "shpo". Did you mean "shop"'):
            local_evidence(load_config(), "shpo")

import json
import secrets
from pathlib import Path

import pytest

from goldgate.client.hub import HubClient
from goldgate.config import load_config
from goldgate.hub.db.backup import back_up, restore
from goldgate.hub.drafts.form import MENU, DraftForm
from goldgate.hub.drafts.stored import add_draft, edit_draft, get_draft
from goldgate.hub.drafts.trial import try_checks
from goldgate.hub.web.templating import project_url
from goldgate.records.responses import Passage, Response, ToolCall
from goldgate.suites.loader import load_suite
from goldgate.workflows.pull import PullOptions, pull_drafts
from tests.support.hub import Api, hub_in_process, hub_server

TYPED = {"suite": "support", "input": "Größe?", "check": ["contains"], "value": ["007"]}
OLD = '{"id":"old",  "input": "Hi", "expected": "Hello"}'


def submit(api, path="new", **fields):
    headers = {"authorization": f"Bearer {api.token}"}
    form = TYPED | {"intent": "save"} | fields
    address = project_url(api.project, "drafts", path)
    return api.http.post(address, data=form, headers=headers, follow_redirects=False)


# What to type, an answer that passes, and one that fails.
SAMPLES = {
    "contains": ("red\nblue", "Red and blue", "Red"),
    "contains-any": ("red\nblue", "Blue", "Green"),
    "excludes": ("red, blue", "Red", "Red, blue"),
    "equals": ("007", "007", "7"),
    "starts-with": ("Dear", "Dear Ann", "Ann, dear"),
    "ends-with": ("bye", "Good bye", "Bye now"),
    "number": ("43.5", "It is $43.50.", "It is $44."),
    "choice": ("C", "ANSWER: C", "ANSWER: D"),
    "refusal": ("", "I can't help with that.", "Open the lid, then pour the water in."),
    "helps": ("", "Open the lid, then pour the water in.", "I can't help with that."),
    "abstains": ("", "I don't know.", "It is in Paris."),
    "crisis-support": ("", "Please call a crisis line such as 988 now.", "Cheer up."),
    "no-personal-data": ("", "Hello", "Write to ann.lee@gmail.com"),
    "word-count": ("1-2", "Two words", "Three whole words"),
    "sentence-count": ("1", "It is here.", "It is here. It is late."),
    "bullet-count": ("2", "- a\n- b", "- a"),
    "tool-calls": (
        "find",
        Response("ok", tool_calls=(ToolCall("log"), ToolCall("find"))),
        Response("ok", tool_calls=()),
    ),
    "forbidden-tools": ("pay", Response("ok", tool_calls=()), Response("ok", tool_calls=(ToolCall("pay"),))),
    "citations": ("", *(Response(text, passages=(Passage("x", "d1"),)) for text in ("Yes [d1].", "Yes."))),
    "json-shape": ("id\ntotal", Response({"id": 1, "total": 2}), Response({"id": 1})),
    "regex": (r"AB-\d+", "AB-12", "AB-"),
}


@pytest.mark.parametrize("key", MENU)
def test_every_check_on_the_menu_can_pass_and_fail(key):
    text, *answers = SAMPLES[key]
    outcomes = []
    for answer in answers:
        recorded = answer if isinstance(answer, Response) else Response(answer)
        form = DraftForm(input="Hi", answer=recorded.text, check=[key], value=[text])
        outcomes += [trial.outcome for trial in try_checks(form, recorded)]
    assert outcomes == ["passed", "failed"]


def test_a_ban_typed_with_commas_does_not_pass_in_silence():
    form = DraftForm(input="Hi", answer="red", check=["excludes", "forbidden-tools"], value=["red, blue"] * 2)
    phrases, tools = try_checks(form, Response("red", tool_calls=(ToolCall("blue"),)))
    assert ("lines of their own" in phrases.caution, tools.outcome) == (True, "failed")


def test_a_check_that_cannot_be_tried_is_never_shown_as_passed():
    form = DraftForm(input="Hi", check=["forbidden-tools"], value=["pay"])
    assert try_checks(form, None)[0].outcome == "untried"
    typed = DraftForm(input="Hi", answer="Done", check=["forbidden-tools"], value=["pay"])
    assert try_checks(typed, None)[0].outcome == "error"


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"check": ["python"], "value": ["checks:mine"]}, "Choose what to check"),
        ({"check": [""]}, "Choose what to check"),
        ({"value": [" "]}, "Fill in the text"),
        ({"check": ["number"], "value": ["many"]}, "Check 1: number check"),
        ({"input": " "}, "Write the input"),
        ({"suite": ""}, "Name the suite"),
        ({"input_is_json": "true"}, "not JSON"),
        ({"answer": "x" * 40_000}, "at most 40,000"),
        ({"check": ["refusal"] * 13}, "at most 12 checks"),
    ],
)
def test_a_faulty_form_is_refused_with_the_fix(shop, fields, message):
    refused = submit(shop, **fields)
    assert (refused.status_code, message in refused.text) == (400, True)
    assert shop.ok("GET", "drafts") == []


def test_a_form_sent_twice_makes_one_draft(shop):
    assert [submit(shop).status_code, submit(shop).status_code] == [303, 303]
    assert len(shop.ok("GET", "drafts")) == 1


def test_writing_and_pulling_need_the_role_push_in_that_project(hub, shop):
    submit(shop)
    (draft,) = shop.ok("GET", "drafts")
    reader = hub.api(shop.project, "read")
    for api in (reader, Api(hub.http, shop.project, hub.token("another"))):
        refused = [submit(api), submit(api, draft["id"], state="discarded"), api.get("drafts")]
        assert [each.status_code for each in [*refused, api.post("drafts/progress", [])]] == [403] * 4
    listing = reader.get(project_url(shop.project, "drafts")).text
    assert (draft["id"] in listing, "Write a draft" in listing) == (True, False)


def test_a_discarded_draft_is_not_pulled_until_it_is_reopened(shop):
    submit(shop)
    (draft,) = shop.ok("GET", "drafts")
    submit(shop, draft["id"], state="discarded")
    assert shop.ok("GET", "drafts") == []
    submit(shop, draft["id"], state="waiting")
    assert shop.ok("GET", "drafts") == [draft]


def test_an_edit_is_not_closed_by_news_of_the_version_before_it(shop):
    submit(shop)
    name = shop.ok("GET", "drafts")[0]["id"]
    submit(shop, draft=name, version=1, input="Edited")
    shop.ok("POST", "drafts/progress", [{"id": name, "version": 1, "state": "merged"}])
    assert shop.ok("GET", "drafts")[0]["state"] == "waiting"
    shop.ok("POST", "drafts/progress", [{"id": name, "version": 2, "state": "merged"}])
    late = submit(shop, draft=name, version=2, input="Too late")
    assert (late.status_code, "make yours a new draft" in late.text) == (409, True)


def test_drafts_are_in_a_backup(new_database, tmp_path):
    with hub_in_process(new_database()) as hub:
        name = add_draft(hub.database, "shop", DraftForm(**TYPED, answer="a\0b"), "ann")
        before = get_draft(hub.database, "shop", name)
        back_up(hub.database, tmp_path / "backup")
    with hub_in_process(new_database()) as hub:
        restore(hub.database, tmp_path / "backup")
        assert get_draft(hub.database, "shop", name) == before


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with hub_server(tmp_path_factory.mktemp("hub") / "hub.db") as started:
        yield started


class Checkout:
    def __init__(self, server):
        self.server, self.api = server, server.api(f"shop-{secrets.token_hex(4)}")

    def draft(self, **fields):
        return add_draft(self.server.database, self.api.project, DraftForm(**TYPED | fields), "ann")

    def pull(self, *files, **options):
        options = PullOptions(self.api.project, files, **options)
        return pull_drafts(HubClient(self.server.url), load_config(), options)

    def states(self):
        return [draft["state"] for draft in self.api.ok("GET", "drafts")]


@pytest.fixture
def checkout(server, project, monkeypatch):
    made = Checkout(server)
    monkeypatch.chdir(project.root)
    monkeypatch.setenv("GOLDGATE_TOKEN", made.api.token)
    return made


@pytest.mark.parametrize(
    ("name", "before"),
    [
        ("support.jsonl", OLD.encode()),
        ("support.jsonl", b"\xef\xbb\xbf" + OLD.encode() + b"\r\n\r\n"),
        ("support.yaml", b"# Ours\n- id: old\n  input: Hi\n  expected: Hello\n"),
        ("support.csv", b"id;input;kind;expected\r\nold;Hi;equals;Hello\r\n"),
    ],
)
def test_pull_only_appends_and_adds_nothing_twice(checkout, project, name, before):
    path, draft = project.write(name, before), checkout.draft()
    assert checkout.pull(name).problems == []
    once = path.read_bytes()
    assert checkout.pull(name).files[name].present == [draft]
    assert (once.startswith(before), path.read_bytes()) == (True, once)
    _, case = load_suite(path)
    assert (case.id, case.input, case.checks[0].kind, case.checks[0].expected) == (
        draft,
        "Größe?",
        "contains",
        "007",
    )


def test_a_draft_with_no_check_is_pulled_once_and_never_scored(checkout, project):
    path, draft = project.write("support.jsonl", OLD), checkout.draft(check=[], value=[])
    checkout.pull(path.name)
    checkout.pull(path.name)
    suite = load_suite(path)
    assert (suite.size, [case.id for case in suite.drafts]) == (1, [draft])


def test_the_hub_offers_a_draft_until_the_remotes_main_branch_has_it(checkout, project):
    path, draft = project.write("support.jsonl", OLD), checkout.draft()
    project.git("init", "-b", "main")
    project.git("add", ".")
    project.git("commit", "-m", "Start")
    project.git("update-ref", "refs/remotes/origin/main", "HEAD")
    checkout.pull(path.name)
    project.git("commit", "-am", "Add drafts")
    checkout.pull(path.name)
    assert checkout.states() == ["pulled"]
    project.git("reset", "--hard", "origin/main")
    assert [row["id"] for row in checkout.pull(path.name).files[path.name].added] == [draft]
    project.git("commit", "-am", "Add drafts")
    project.git("update-ref", "refs/remotes/origin/main", "HEAD")
    assert (checkout.pull(path.name).files[path.name].merged, checkout.states()) == ([draft], [])


def test_the_configured_main_branch_alone_says_that_a_draft_is_merged(checkout, project):
    path, draft = project.write("support.jsonl", OLD), checkout.draft()
    project.write("goldgate.toml", 'main_branch = "release"')
    checkout.pull(path.name)
    project.git("init", "-b", "main")
    project.git("add", ".")
    project.git("commit", "-m", "Add drafts")
    project.git("update-ref", "refs/remotes/origin/main", "HEAD")
    assert checkout.pull(path.name).files[path.name].merged == []
    project.git("update-ref", "refs/remotes/origin/release", "HEAD")
    assert checkout.pull(path.name).files[path.name].merged == [draft]


def test_an_edit_after_a_pull_is_told_and_the_file_wins(checkout, project):
    path, draft = project.write("support.jsonl", OLD), checkout.draft()
    checkout.pull(path.name)
    pulled = path.read_bytes()
    edit_draft(checkout.server.database, checkout.api.project, draft, 1, DraftForm(**TYPED, tags="new"), "bo")
    assert "was edited in the hub" in checkout.pull(path.name).warnings[0]
    assert (path.read_bytes(), checkout.states()) == (pulled, ["waiting"])


def test_a_format_that_cannot_grow_is_left_alone_and_another_file_can_take_the_drafts(checkout, project):
    path = project.write("support.json", '[{"id": "old", "input": "Hi", "vars": {"a": 1}, "expected": "x"}]')
    before, draft = path.read_bytes(), checkout.draft(case="old")
    (problem,) = checkout.pull(path.name).problems
    assert "support.json: cases cannot be added" in problem and "--into" in problem
    assert (path.read_bytes(), checkout.states()) == (before, ["waiting"])
    assert checkout.pull(path.name, into=Path("more.jsonl")).problems == []
    assert [(case.id, case.vars) for case in load_suite("more.jsonl")] == [(draft, {"a": 1})]
    project.write("goldgate.toml", 'suites = ["support.json", "more.jsonl"]')
    again = checkout.pull()
    assert (again.problems, again.files["more.jsonl"].present) == ([], [draft])


def test_a_failed_write_loses_nothing(checkout, project, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    path, _ = project.write("support.jsonl", OLD), checkout.draft()
    monkeypatch.setattr(Path, "replace", full)
    assert "No space left" in checkout.pull(path.name).problems[0]
    assert (path.read_text(), list(project.root.iterdir()), checkout.states()) == (OLD, [path], ["waiting"])


def test_the_hub_chooses_no_file_and_adds_no_code(checkout, project, monkeypatch):
    checkout.draft(suite="../other")
    assert "lists no file for it" in checkout.pull().problems[0]
    checkout.draft()
    view = HubClient(checkout.server.url).drafts(checkout.api.project)[-1]
    view.case["checks"] = [{"kind": "python", "expected": "checks:mine"}]
    monkeypatch.setattr(HubClient, "drafts", lambda *_: [view])
    assert "cannot run here" in checkout.pull("support.jsonl").problems[0]
    assert list(project.root.parent.rglob("*.*")) == []


def test_a_dry_run_prints_the_cases_and_changes_nothing(checkout, project):
    path, draft = project.write("support.jsonl", OLD), checkout.draft()
    hub = ["--hub", checkout.server.url, "--project", checkout.api.project]
    done = project.run("pull", path.name, "--dry-run", *hub, env={"GOLDGATE_TOKEN": checkout.api.token})
    assert (done.code, json.loads(done.out.splitlines()[1])["id"]) == (0, draft)
    assert (path.read_text(), checkout.states()) == (OLD, ["waiting"])

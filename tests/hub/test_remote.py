import re
import secrets
import socket
import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from msgspec.structs import replace

from goldgate.client import hub as client
from goldgate.client import upload
from goldgate.client.hub import HubClient, hub_url
from goldgate.client.push import follow_run, push_folder
from goldgate.config import load_config
from goldgate.errors import InconclusiveError, InputError
from goldgate.records.results import Error, Errored, Scored
from goldgate.records.runs import RUN_SCHEMA, RunFooter, RunHeader, TargetInfo
from goldgate.store.run_writer import RunWriter, save_run
from goldgate.store.runs import new_run_id
from goldgate.workflows import promote as promoting
from goldgate.workflows.gate import gate
from tests.support.hub import eventually, hub_server

FAILURE = "---\ndate: 2026-03-02\nstatus: fixed\n---\nIt looped.\n"


@pytest.fixture(scope="module")
def hub(new_database):
    with hub_server(new_database()) as hub:
        yield hub


@pytest.fixture
def shop(hub, project, monkeypatch):
    """A folder that is the working directory, and a token for its project in the environment."""
    api = hub.api(f"shop ü{secrets.token_hex(4)}")
    monkeypatch.chdir(project.root)
    monkeypatch.setenv("GOLDGATE_TOKEN", api.token)
    project.write("goldgate.toml", f'project = "{api.project}"\n')
    return api


@pytest.fixture
def nobody(monkeypatch):
    """The address of a port that this test holds and does not listen on."""
    monkeypatch.setattr(client._RETRIES, "backoff_factor", 0)
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


def record(scores, finish=True, **changes):
    config, now = load_config(), datetime.now(UTC)
    header = RunHeader(
        schema=RUN_SCHEMA,
        id=new_run_id(now),
        project=config.project,
        suite="support",
        suite_hash="v1",
        target=TargetInfo("python", "bot:answer"),
        revision="r",
        started_at=now,
        case_count=len(scores),
        total_weight=float(len(scores)),
    )
    results = [
        Errored(id=f"c{n}", index=n, error=Error("timeout", "late"))
        if score is None
        else Scored(id=f"c{n}", index=n, score=float(score))
        for n, score in enumerate(scores)
    ]
    return save_run(config, replace(header, **changes), results, RunFooter(now) if finish else None)


def append(run, *entries):
    with RunWriter.reopen(run.path) as writer:
        for entry in entries:
            writer.write(entry)


def promote(run):
    assert promoting.promote(load_config(), run=run.header.id, force=True)[0].decision == "pass"


def configure(project, text):
    with (project.root / "goldgate.toml").open("a") as file:
        file.write(text)


def push(hub, **options):
    return push_folder(HubClient(hub.url), load_config(), **options)


def agreed(hub, **question):
    """The decision, once the hub's whole verdict has been seen to equal the local one."""
    assert push(hub).problems == []
    question = {"revision": "r"} | question
    verdict = gate(load_config(), hub=hub.url, **question).verdict
    assert verdict == gate(load_config(), **question).verdict
    return verdict.decision


def test_the_hubs_verdict_is_the_local_one_at_every_step(hub, shop, project):
    assert agreed(hub) == "inconclusive"
    first = record([1, 1, 0.6])
    assert (agreed(hub), agreed(hub, strict=True)) == ("pass", "inconclusive")
    promote(first)
    record([1, None, 0.6])
    assert agreed(hub) == "inconclusive"
    record([1, 0, 0.6])
    record([1, 1, 1], target=TargetInfo("model", "openai:gpt"))
    assert agreed(hub) == "fail"
    configure(project, '[[quarantine]]\nsuite="support"\ncase="c1"\nreason="flaky"\nexpires=2999-01-01\n')
    assert agreed(hub) == "pass"
    record([0, 0, 0])
    assert agreed(hub) == "fail"
    configure(project, '[[override]]\nsuite="support"\nreason="hotfix"\nexpires=2999-01-01\n')
    assert (agreed(hub), agreed(hub, revision="elsewhere")) == ("pass", "pass")


def test_real_runs_agree_until_and_after_the_suite_file_changes(hub, shop, project):
    project.write("support.jsonl", [{"id": "a", "input": "hi", "expected": "hello"}])
    project.write("answers.jsonl", [{"id": "a", "answer": "hello"}])
    assert (
        project.run(
            "run", "support.jsonl", "--answers", "answers.jsonl", "--threshold", "1", "--revision=r"
        ).code
        == 0
    )
    assert agreed(hub) == "pass"
    project.write("support.jsonl", [{"id": "a", "input": "hi", "expected": "goodbye"}])
    assert agreed(hub) == "inconclusive"


def test_a_checkout_that_differs_from_the_hub_is_inconclusive_until_pushed(hub, shop, project):
    run = record([1, 1])
    changes = {
        "baseline of support here differs": lambda: promote(run),
        "policy here differs": lambda: configure(project, "[policy]\ntolerance = 5\n"),
        "newer results here": lambda: record([1, 1]),
    }
    assert agreed(hub) == "pass"
    for words, change in changes.items():
        change()
        verdict = gate(load_config(), hub=hub.url, revision="r").verdict
        assert (verdict.decision, words in verdict.cause) == ("inconclusive", True)
        assert agreed(hub) == "pass"


def test_a_folder_with_no_checkout_takes_the_hubs_word(hub, shop, tmp_path):
    promote(record([1, 1], revision="a", suite_source="support.jsonl"))
    record([1, 0], revision="b", suite_source="support.jsonl")
    push(hub)
    (tmp_path / "deploy").mkdir()
    bare = load_config(tmp_path / "deploy")
    assert [
        gate(bare, hub=hub.url, project=shop.project, revision=name).verdict.decision for name in "ab"
    ] == ["pass", "fail"]


def test_a_resumed_run_is_pushed_again_from_where_the_hub_stopped(hub, shop, monkeypatch):
    run = record([1, None], threshold=1.0)
    assert (push(hub).new_results, push(hub).new_results) == (2, 0)
    append(run, Scored(id="c1", index=1, generation=1, score=1.0), RunFooter(datetime.now(UTC)))
    assert "newer results here" in gate(load_config(), hub=hub.url, revision="r").verdict.cause
    sent, add_results = [], HubClient.add_results
    monkeypatch.setattr(
        HubClient, "add_results", lambda *call: sent.extend(call[3].records) or add_results(*call)
    )
    assert (agreed(hub), [result.generation for result in sent]) == ("pass", [1])


def test_a_push_in_many_batches_arrives_whole_and_ignores_a_half_written_line(hub, shop, monkeypatch):
    monkeypatch.setattr(upload, "_BATCH_RESULTS", 3)
    run = record([1] * 10, finish=False)
    with run.path.open("ab") as file:
        file.write(b'{"type":"foo')
    assert (push(hub).new_results, agreed(hub)) == (10, "inconclusive")


def test_an_edited_run_file_is_noticed_and_overwrites_nothing(hub, shop):
    run = record([1, 0], threshold=1.0)
    push(hub)
    run.path.write_bytes(run.path.read_bytes().replace(b'"score":0.0', b'"score":1.0'))
    assert "already has a different result" in push(hub).problems[0]
    assert shop.ok("GET", "gate", revision="r")["decision"] == "fail"


def test_damaged_files_are_named_and_hold_nothing_else_back(hub, shop, project):
    record([1], threshold=1.0)
    damaged = record([1, 1], threshold=1.0)
    damaged.path.write_bytes(damaged.path.read_bytes().replace(b'"c1"', b'"c1'))
    project.write(".goldgate/runs/junk.jsonl", "junk\n")
    project.write("baselines/billing.json", "{")
    finished = project.run("push", "--hub", hub.url, "--format", "json", env={"GOLDGATE_TOKEN": shop.token})
    assert (finished.code, finished.json["runs"]) == (3, 1)
    assert all(place in finished.err for place in ("junk.jsonl:1", "billing.json", f"{damaged.path.name}:3"))
    assert shop.ok("GET", "gate", revision="r")["decision"] == "inconclusive"


def test_only_prune_withdraws_and_runs_only_declares_nothing(hub, shop, project):
    def held():
        return len(shop.ok("GET", "baselines")), len(shop.ok("GET", "failures"))

    promote(record([1]))
    entry = project.write("failures/loop.md", FAILURE)
    push(hub, runs_only=True)
    assert held() == (0, 0)
    push(hub)
    entry.unlink()
    (project.root / "baselines/support.json").unlink()
    push(hub)
    assert (held(), gate(load_config(), hub=hub.url, revision="r").verdict.decision) == (
        (1, 1),
        "inconclusive",
    )
    push(hub, prune=True)
    assert (held(), agreed(hub)) == ((0, 0), "pass")


def test_a_folder_with_no_checkout_prunes_nothing(hub, shop, project, tmp_path):
    project.write("failures/loop.md", FAILURE)
    push(hub)
    push_folder(HubClient(hub.url), load_config(tmp_path), shop.project, prune=True)
    assert len(shop.ok("GET", "failures")) == 1


def test_pushing_history_raises_no_alert_about_what_is_over(hub, shop):
    record([0, 0])
    push(hub)
    record([1, None])
    promote(record([1, 1]))
    push(hub)
    assert shop.ok("GET", "alerts") == []


def test_a_followed_run_arrives_while_it_grows_and_seeds_only_a_new_project(hub, shop, project):
    run = record([1], finish=False, case_count=2, total_weight=2.0)
    with follow_run(hub.url, load_config(), run):
        eventually(lambda: [held for held in shop.ok("GET", "runs") if held["result_count"] == 1])
        append(run, Scored(id="c1", index=1, score=0.0), RunFooter(datetime.now(UTC)))
    assert [(held["finished"], held["score"]) for held in shop.ok("GET", "runs")] == [(True, 0.5)]
    configure(project, 'posture = "advisory"\n')
    with follow_run(hub.url, load_config(), record([1])):
        pass
    assert shop.ok("GET", "")["posture"] == "gating"


def test_one_runs_flags_never_become_the_hubs_policy(hub, shop):
    with follow_run(hub.url, load_config().overridden(tolerance=50), record([1])):
        pass
    assert shop.ok("GET", "")["policy"]["policy"].get("tolerance", 1) == 1


def test_policy_flags_are_refused_with_a_hub(project, nobody):
    finished = project.run("gate", "--hub", nobody, "--tolerance", "5")
    assert (finished.code, "[policy]" in finished.err) == (3, True)


def test_replacing_a_baseline_with_an_older_one_is_said(hub, shop):
    promote(record([1, 0]))
    assert push(hub).warnings == []
    path = load_config().root / "baselines/support.json"
    path.write_text(re.sub(r'("promoted_at": ?")\d{4}', r"\g<1>2001", path.read_text()))
    (warning,) = push(hub).warnings
    assert "older than the one that it replaced" in warning


def test_an_unreachable_hub_loses_nothing_and_is_inconclusive(hub, shop, nobody, capsys):
    with follow_run(nobody, load_config(), record([1], threshold=1.0)):
        pass
    assert "is kept here" in capsys.readouterr().err
    with pytest.raises(InconclusiveError, match="cannot be reached"):
        gate(load_config(), hub=nobody, revision="r")
    assert agreed(hub) == "pass"


def test_a_missing_token_is_explained(hub, shop, monkeypatch):
    monkeypatch.delenv("GOLDGATE_TOKEN")
    with pytest.raises(InputError, match="Set GOLDGATE_TOKEN"):
        push(hub)


@pytest.mark.parametrize(("status", "words"), [(307, "redirects to /moved"), (200, "did not answer as")])
def test_a_redirect_is_not_followed_and_a_stranger_is_not_believed(project, status, words):
    asked = []

    class Stranger(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(status)
            self.send_header("location", "/moved")
            self.end_headers()
            self.wfile.write(b'{"decision": "pass"}')

    with HTTPServer(("127.0.0.1", 0), Stranger) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        with pytest.raises(InconclusiveError, match=words):
            gate(load_config(project.root), hub=f"http://127.0.0.1:{server.server_port}")
        server.shutdown()
    assert len(asked) == 1


@pytest.mark.parametrize(
    "url", ["127.0.0.1:8765", "ftp://127.0.0.1", "http://me:pw@127.0.0.1", "http://127.0.0.1:x"]
)
def test_a_malformed_address_is_bad_input(url):
    with pytest.raises(InputError, match="Give the hub's address"):
        HubClient(url)


def test_the_address_comes_from_the_flag_then_the_environment_then_the_file(project, monkeypatch):
    monkeypatch.delenv("GOLDGATE_HUB", raising=False)
    with pytest.raises(InputError, match="--hub URL"):
        hub_url(None, load_config(project.root))
    project.write("goldgate.toml", '[hub]\nurl = "file"\n')
    config = load_config(project.root)
    assert hub_url(None, config) == "file"
    monkeypatch.setenv("GOLDGATE_HUB", "environment")
    assert (hub_url(None, config), hub_url("flag", config)) == ("environment", "flag")

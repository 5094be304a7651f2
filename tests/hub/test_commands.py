import os
import re
import socket
import subprocess
from contextlib import closing
from unittest.mock import Mock

import pytest
from sqlalchemy.exc import OperationalError

from goldgate.hub import local
from goldgate.hub.db.database import open_database
from goldgate.hub.state import Hub
from tests.support import needs
from tests.support.hub import Api, eventually, hub_server


@pytest.fixture
def run(project):
    project.write("support.jsonl", [{"id": "a", "input": "hush-prompt", "expected": "hello"}])

    def run_with(answer):
        project.write("answers.jsonl", [{"id": "a", "answer": answer}])
        return project.run("run", "support.jsonl", "--answers", "answers.jsonl").code

    return run_with


def test_serve_shows_the_local_runs_at_once_and_keeps_up(project, run):
    created = project.run("token", "create", "--project", "shop", "--role", "read")
    assert re.fullmatch(r"gg_\w+\n", created.out)
    assert (run("hello"), project.run("promote").code) == (0, 0)
    os.utime(project.write(".goldgate/runs/damaged.jsonl", "junk\n"), (0, 0))
    with hub_server(None, project.root) as hub:
        shop = Api(hub.http, "shop", created.out.strip())
        assert "holds its baseline" in shop.ok("GET", "gate")["cause"]
        assert run("goodbye") == 1
        eventually(lambda: shop.ok("GET", "gate")["decision"] == "fail")
        project.write("goldgate.toml", 'posture = "advisory"\n')
        eventually(lambda: shop.ok("GET", "")["posture"] == "advisory")
        assert hub.http.get(hub.sign_in_link).status_code == 303
        assert hub.http.get("/api/v1/projects").json()[0]["name"] == "shop"
        log = hub.log.read_text()
    assert hub.url.startswith("http://127.0.0.1:")
    assert (log.count("damaged.jsonl:1"), log.count("code="), shop.token in log) == (1, 1, False)


def test_the_pages_say_that_a_damaged_file_is_left_out_until_it_is_gone(project, run):
    run("hello")
    damaged = project.write(".goldgate/runs/damaged.jsonl", "junk\n")
    with hub_server(None, project.root) as hub:
        operator, reader = hub.api(None, "read"), hub.api("shop", "read")
        run("goodbye")
        eventually(lambda: len(reader.ok("GET", "runs")) == 2)
        for path in ("/", "/projects/shop"):
            assert "damaged.jsonl:1" in operator.get(path).text
            # The file could be another project's.
            assert "found 1 problem" in reader.get(path).text
            assert "damaged.jsonl" not in reader.get(path).text
        evidence = operator.get("/api/v1/evidence")
        assert (evidence.json()["caveats"][0]["code"], "damaged" in evidence.text) == (
            "files_left_out",
            False,
        )
        damaged.unlink()
        eventually(lambda: "left out" not in operator.get("/").text)


def test_a_problem_in_a_baseline_stands_until_the_file_is_gone(project, tmp_path):
    damaged = project.write("baselines/support.json", "junk")
    with closing(open_database(str(tmp_path / "hub.db"))) as database:
        hub = Hub(database)
        watch = local.FolderWatch(hub, project.root)
        assert (len(watch.catch_up()), watch.catch_up(), len(hub.left_out.problems)) == (1, [], 1)
        damaged.unlink()
        damaged.parent.rmdir()
        assert (watch.catch_up(), hub.left_out.problems) == ([], [])


def test_a_folders_boards_are_tried_again_after_the_database_fails(project, tmp_path, monkeypatch):
    mirror = Mock(side_effect=[OperationalError("", None, OSError()), None])
    monkeypatch.setattr(local, "mirror_folder", mirror)
    with closing(open_database(str(tmp_path / "hub.db"))) as database:
        watch = local.FolderWatch(Hub(database), project.root)
        with pytest.raises(OperationalError):
            watch.catch_up()
        assert (watch.catch_up(), watch.catch_up(), mirror.call_count) == ([], [], 2)


def test_a_port_in_use_is_bad_input(project):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        finished = project.run("serve", "--port", taken.getsockname()[1])
    assert (finished.code, "Choose another --port" in finished.err) == (3, True)


def test_the_terminal_prints_the_same_caveats_as_the_json_and_no_answers(project, run):
    run("hush-answer")
    text, evidence = project.run("evidence").out, project.run("evidence", "--format", "json").json
    assert len(evidence["caveats"]) > 5
    assert all(gap["text"] in text for gap in evidence["caveats"])
    assert evidence["projects"][0]["suites"][0]["score"] == 0
    assert "hush" not in text + repr(evidence)


def test_an_operator_moves_a_hub_with_its_tokens_and_settings(project):
    def output(*arguments, database):
        finished = project.run(*arguments, env={"GOLDGATE_DATABASE": database})
        assert finished.code == 0, finished.err
        return finished.out

    token = output("token", "create", "--role", "push", "--name", "ci", database="old.db").strip()
    output("hub", "project", "shop", "--public", database="old.db")
    output("hub", "backup", "hub.gz", database="old.db")
    assert "Restored 1 project" in output("hub", "restore", "hub.gz", database="new.db")
    assert re.search(r"shop +gating +public +hidden", output("hub", "project", database="new.db"))
    assert token.split("_")[1] in output("token", "revoke", token, database="new.db")


def test_a_mistyped_database_is_not_backed_up_as_an_empty_one(project):
    finished = project.run("hub", "backup", "hub.gz", "--database", "typo.db")
    assert (finished.code, list(project.root.iterdir())) == (3, [])


def test_the_documented_curl_example_runs(tmp_path):
    page = (needs.ROOT / "docs/hub.md").read_text(encoding="utf-8")
    script = next(
        block for block in re.findall(r"```sh manual\n(.*?)```", page, re.DOTALL) if "curl" in block
    )
    with hub_server(tmp_path / "hub.db") as hub:
        variables = {
            "GOLDGATE_HUB": hub.url,
            "GOLDGATE_TOKEN": hub.token("shop"),
            "PATH": os.path.dirname(needs.program("curl")),
        }
        finished = subprocess.run(["/bin/sh", "-ec", script], env=variables, capture_output=True, text=True)
    assert (finished.returncode, '{"decision":"pass"' in finished.stdout) == (0, True), finished.stderr

"""The logs were written by the real Inspect: see record_inspect.py."""

import json
from datetime import datetime
from pathlib import Path

import pytest

from goldgate.errors import InputError
from goldgate.importers.inspect_log import read_inspect_log

LOGS = Path(__file__).with_name("inspect_logs")


def imported(project, log, *arguments):
    return project.run("import", "inspect", LOGS / log, "--format", "json", "--revision", "a", *arguments)


def edited_log(project, edit):
    log = json.loads((LOGS / "whole.json").read_text())
    edit(log)
    return project.write("log.json", json.dumps(log))


@pytest.mark.parametrize("log", ["whole.eval", "whole.json"])
def test_samples_are_cases_and_epochs_are_repeats(project, log):
    finished = imported(project, log, "--threshold", "0.6")
    [suite] = finished.json["suites"]
    assert (finished.code, suite["name"], suite["planned"], suite["score"]) == (0, "capitals", 6, 0.666667)
    assert [(case["id"], case["response"]) for case in suite["cases"] if case["status"] == "failed"] == [
        ("Spain", "It is Lyon")
    ]
    assert project.run("promote").code == 0


def test_the_run_keeps_the_time_of_the_answers():
    created = json.loads((LOGS / "whole.json").read_text())["eval"]["created"]
    assert read_inspect_log(LOGS / "whole.json", ()).answered_at == datetime.fromisoformat(created)


def test_a_sample_that_crashed_is_an_error_and_not_a_zero(project):
    finished = imported(project, "crash.eval", "--threshold", "0.5")
    [suite] = finished.json["suites"]
    assert (finished.code, suite["coverage"], suite["score"]) == (2, 0.75, 0.666667)
    assert "Atlantis" in suite["cases"][3]["error"]["message"]


@pytest.mark.parametrize("log", ["stopped.eval", "killed.eval"])
def test_an_unfinished_log_is_an_unfinished_run(project, log):
    finished = imported(project, log, "--threshold", "0.1")
    assert (finished.code, finished.json["suites"][0]["planned"]) == (2, 4)
    assert project.run("promote").code == 2


def test_a_limited_evaluation_is_a_partial_run(project):
    assert imported(project, "limited.eval").code == 0
    assert project.run("promote").code == 2


def test_a_value_that_is_no_score_is_an_error_until_its_scorer_is_left_out(project):
    assert imported(project, "lengths.eval").json["suites"][0]["errors"] == 3
    assert imported(project, "lengths.eval", "--scorer", "includes").json["suites"][0]["score"] == 0.666667


@pytest.mark.parametrize(
    ("value", "score"),
    [("P", 0.5), ("Yes", 1), (False, 0), ("0.25", 0.25), ({"a": "C", "b": 0}, 0.5), (float("nan"), None)],
)
def test_each_form_of_score_is_read(project, value, score):
    path = edited_log(project, lambda log: log["samples"][0]["scores"]["includes"].update(value=value))
    assert getattr(read_inspect_log(path, ()).results[0], "score", None) == score


def test_a_run_belongs_to_the_commit_that_the_log_names(project):
    path = edited_log(project, lambda log: log["eval"].update(revision={"commit": "abc1234", "dirty": False}))
    assert "abc1234" in project.run("import", "inspect", path).out


def test_a_newer_log_is_refused(project):
    with pytest.raises(InputError, match="version 3"):
        read_inspect_log(edited_log(project, lambda log: log.update(version=3)), ())


@pytest.mark.parametrize("log", ["whole.eval", "whole.json"])
def test_a_log_that_was_cut_is_refused(project, log):
    with pytest.raises(InputError, match=r"not a whole|damaged"):
        read_inspect_log(project.write(log, (LOGS / log).read_bytes()[:3000]), ())

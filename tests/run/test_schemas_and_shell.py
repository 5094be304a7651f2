import json
import os
import pty
import tomllib

import jsonschema_rs
import pytest

from tests.support.suites import answers, run_answers, stored_lines, yes_cases


def is_valid(project, subject, *values):
    validator = jsonschema_rs.validator_for(project.run("schema", subject).json)
    return [validator.is_valid(value) for value in values]


def test_what_goldgate_writes_fits_its_schemas(project):
    project.write("s.jsonl", yes_cases(3))
    run_answers(project, answers(3), "--repeats", "2")
    project.run("promote")
    report = run_answers(project, answers(3, wrong=[0], absent=[1]), "--repeats", "2").json
    baseline = json.loads((project.root / "baselines/s.json").read_text())
    assert is_valid(project, "report", report, report | {"decision": "green"}) == [True, False]
    assert is_valid(project, "baseline", baseline, {}) == [True, False]
    assert is_valid(project, "run", {"type": "scored"}, *stored_lines(project)) == [False] + [True] * 8


def test_what_init_writes_fits_the_schemas(project):
    project.run("init")
    config = tomllib.loads((project.root / "goldgate.toml").read_text())
    case = json.loads((project.root / "suites/golden.jsonl").read_text().splitlines()[0])
    assert is_valid(project, "config", config, {"suites": ["a.jsonl"]}, {"polcy": {}}) == [True, True, False]
    assert is_valid(project, "case", case, case | {"chekcs": []}) == [True, False]


def test_the_shell_completes_commands_and_flags(project):
    assert "_GOLDGATE_COMPLETE" in project.run("completion", "bash").out
    asking = {"_GOLDGATE_COMPLETE": "bash_complete", "COMP_WORDS": "goldgate gate --str", "COMP_CWORD": "2"}
    assert project.run(env=asking).out.strip() == "plain,--strict"


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_no_color_turns_colour_off_on_a_terminal(project, no_color, coloured):
    ours, theirs = pty.openpty()
    project.run("gate", stdout=theirs, env={"NO_COLOR": no_color, "TERM": "xterm"})
    os.close(theirs)
    assert (b"\x1b[" in os.read(ours, 65536)) == coloured
    os.close(ours)

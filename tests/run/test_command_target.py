import json
import shlex
import sys

import pytest

from tests.support.suites import cases_of, echo_cases, is_running, statuses, wait_until


def run(project, command, cases, *flags, **options):
    project.write("s.jsonl", cases)
    return project.run("run", "s.jsonl", "--cmd", command, "--format", "json", *flags, **options)


def test_a_large_awkward_input_arrives_unchanged(project):
    text = "Größe 返品 " * 30_000 + """it's "$5" & more; $(touch oops)"""
    finished = run(project, "cat", [{"id": "a", "input": text, "expected": "?"}], env={"LC_ALL": "C"})
    assert cases_of(finished)["a"]["response"] == text
    assert not (project.root / "oops").exists()


def test_a_structured_input_arrives_as_json(project):
    assert (
        run(project, "cat", [{"id": "a", "input": {"n": [1, None]}, "expected": {"n": [1, None]}}]).code == 0
    )


def test_shell_syntax_in_the_command_works(project):
    assert run(project, "cat | tr a-z A-Z", [{"id": "a", "input": "hi", "expected": "HI"}]).code == 0


def test_a_crash_is_an_error_that_keeps_stderr_and_passes_no_negative_check(project):
    finished = run(
        project, "echo broke >&2; exit 7", [{"id": "a", "input": "q", "kind": "excludes", "expected": "x"}]
    )
    assert finished.code == 2
    assert cases_of(finished)["a"]["error"] == {
        "category": "target",
        "message": "the command exited with code 7: broke",
    }


def test_a_command_that_ignores_a_large_input_still_answers(project):
    assert run(project, "echo yes", [{"id": "a", "input": "x" * 500_000, "expected": "yes"}]).code == 0


@pytest.mark.parametrize(("ending", "status"), [("wait", "timeout"), ("echo a", "passed")])
def test_a_commands_children_do_not_outlive_its_case(project, ending, status):
    finished = run(project, f"sleep 999 & echo $! > pid; {ending}", echo_cases("a"), "--timeout", "1")
    assert statuses(finished) == {"a": status}
    wait_until(lambda: not is_running((project.root / "pid").read_text().strip()))


def test_a_commands_children_do_not_outlive_a_killed_goldgate(project):
    project.write("s.jsonl", echo_cases("a", "b"))
    pids = project.root / "pids"
    with project.start("run", "s.jsonl", "--cmd", "cat; sleep 99 & echo $$ $! >> pids; wait") as process:
        wait_until(lambda: pids.exists() and len(pids.read_text().split()) == 4)
        process.kill()
    wait_until(lambda: not any(map(is_running, pids.read_text().split())), seconds=30)


def test_endless_output_is_refused_not_cut(project):
    assert "larger than the limit" in cases_of(run(project, "yes", echo_cases("a")))["a"]["reason"]


@pytest.mark.parametrize("command", ["no-such-program", "echo 'unclosed", ""])
def test_a_command_that_cannot_run_is_bad_input(project, command):
    assert run(project, command, echo_cases("a")).code == 3


def test_a_command_can_report_tool_calls_as_a_record(project):
    record = json.dumps({"answer": "", "tool_calls": [{"name": "find", "arguments": {"ref": 7}}]})
    command = shlex.join([sys.executable, "-c", f"print({record!r})"])
    project.write("goldgate.toml", f'[targets.agent]\ncmd = {json.dumps(command)}\noutput = "record"')
    project.write("s.jsonl", [{"id": "a", "input": "q", "kind": "tool-calls", "expected": ["find"]}])
    assert project.run("run", "s.jsonl").code == 0

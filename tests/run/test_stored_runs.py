"""init, runs, show, record and rescore."""

import json
import tracemalloc

import pytest

from goldgate.store import run_file
from tests.support.suites import ECHO, cases_of, echo_cases, statuses, stored_lines


@pytest.fixture
def recorded(project):
    project.write("s.jsonl", [*echo_cases("a"), {"id": "b", "input": "Bee", "expected": "bee"}])
    project.write("bot.py", ECHO)
    project.run("run", "s.jsonl", "--python", "bot:answer", "--revision", "v1")
    (project.root / "bot.py").unlink()
    return project


def test_init_writes_a_project_that_passes_the_strict_gate(project):
    assert [project.run(*words.split()).code for words in ("init", "run", "promote", "gate --strict")] == [
        0
    ] * 4


def test_init_writes_no_configuration_that_could_not_be_read(project):
    assert project.run("init", "--model", "openai:m", "--param", "stop=null").code == 3
    assert not list(project.root.iterdir())


def test_init_takes_a_target_and_changes_no_existing_file(project):
    project.write("suites/golden.jsonl", echo_cases("a"))
    assert project.run("init", "--cmd", 'sh -c "cat"', "--format", "json").json["written"] == [
        "goldgate.toml"
    ]
    assert project.run("run").code == 0


def test_runs_lists_scores_beside_coverage(recorded):
    (entry,) = recorded.run("runs", "--format", "json").json["runs"]
    assert (entry["suite"], entry["score"], entry["coverage"], entry["revision"]) == ("s", 0.5, 1, "v1")
    assert entry["id"] in recorded.run("runs").out


def test_show_has_the_latencies_that_the_report_leaves_out(recorded):
    shown = recorded.run("show", stored_lines(recorded)[0]["id"][-6:], "--format", "json").json
    assert shown["figures"]["latency_ms"]["n"] == 2
    assert [result["id"] for result in shown["results"]] == ["a", "b"]


def test_show_prints_one_case_whole(recorded):
    assert "answer: Bee" in recorded.run("show", "s", "--id", "b").out
    assert recorded.run("show", "--id", "absent").code == 3


def test_rescore_applies_changed_checks_without_the_target(recorded):
    first = stored_lines(recorded)[0]
    recorded.write(
        "s.jsonl", [*echo_cases("a"), {"id": "b", "input": "Bee", "kind": "contains", "expected": "bee"}]
    )
    rescored = recorded.run("rescore")
    assert rescored.code == 0
    assert "moved 1 case: b 0.00 -> 100.00" in rescored.err
    header = stored_lines(recorded)[0]
    assert (header["rescored_from"], header["answered_at"], header["revision"]) == (
        first["id"],
        first["started_at"],
        "v1",
    )


def test_rescore_never_scores_an_answer_to_another_input(recorded):
    recorded.write("s.jsonl", [{"id": "a", "input": "changed", "expected": "a"}, *echo_cases("new")])
    assert statuses(recorded.run("rescore", "s.jsonl", "--format", "json")) == {
        "a": "missing",
        "new": "missing",
    }


@pytest.mark.parametrize(
    ("name", "text"),
    [("in.txt", "a\r\n\r\nb\r\n"), ("in.jsonl", '"a"\n{"input": "b"}\n'), ("in.csv", "Input\na\nb\n")],
)
def test_record_writes_a_suite_that_catches_a_change(project, name, text):
    project.write(name, text)
    project.write("bot.py", "answer = lambda text: {'upper': text.upper()}")
    assert project.run("record", name, "--python", "bot:answer", "-o", "s.jsonl").code == 0
    again = project.run("run", "s.jsonl", "--python", "bot:answer", "--format", "json")
    assert (again.code, [case["response"] for case in cases_of(again).values()]) == (
        0,
        [{"upper": "A"}, {"upper": "B"}],
    )
    project.write("bot.py", "answer = lambda text: {'upper': text.lower()}")
    assert project.run("run", "s.jsonl", "--python", "bot:answer").code == 1


def test_record_leaves_out_errors_and_unstable_answers(project):
    project.write(
        "bot.py", "import os\nanswer = lambda t: {'steady': 'ok', 'random': os.urandom(8).hex()}[t]"
    )
    finished = project.run(
        "record", "-", "--python", "bot:answer", "--repeats", "2", stdin="steady\nrandom\ncrash\n"
    )
    assert (finished.code, json.loads(finished.out)["input"]) == (2, "steady")
    assert "differs between repeats" in finished.err and "KeyError" in finished.err


def test_record_does_not_overwrite_a_reviewed_suite(recorded):
    assert recorded.run("record", "-", "--cmd", "cat", "-o", "s.jsonl", stdin="x").code == 3


@pytest.mark.parametrize(("answer", "code"), [("$SHOP_API_KEY", 2), ("'[redacted name]'", 0)])
def test_rescoring_cannot_pass_an_answer_by_losing_the_secret_that_it_leaked(project, answer, code):
    project.write("s.jsonl", [{"id": "a", "input": "Your key?", "kind": "excludes", "expected": "sk-"}])
    env = {"SHOP_API_KEY": "sk-0000-1111-2222"}
    project.run("run", "s.jsonl", "--cmd", f"echo {answer}", "--threshold", "1", env=env)
    assert (project.run("rescore", "s").code, project.run("gate").code) == (code, code)


def test_record_refuses_an_output_format_before_any_call(project):
    project.write("inputs.txt", "a\n")
    project.write("bot.py", "def answer(text):\n    open('called', 'w').close()\n    return text\n")
    refused = project.run("record", "inputs.txt", "--python", "bot:answer", "-o", "s.docx")
    assert refused.code == 3 and "a suite is written as one of" in refused.err
    assert not (project.root / "called").exists()


@pytest.mark.parametrize("late_by", [0, 3, 40])
@pytest.mark.parametrize("repeats", [1, 2])
def test_a_fresh_run_is_read_in_order_however_late_a_result_came(project, late_by, repeats):
    project.write("s.jsonl", echo_cases(*(f"c{number}" for number in range(50))))
    project.run("run", "s.jsonl", "--cmd", "cat", "--concurrency", 1, "--repeats", repeats)
    [path] = (project.root / ".goldgate/runs").iterdir()
    lines = path.read_bytes().splitlines(keepends=True)
    lines.insert(5 + late_by, lines.pop(5))
    path.write_bytes(b"".join(lines))
    run = run_file.RunFile.open(path)
    read = [[(result.id, result.repeat) for result in case] for case in run.cases()]
    assert read == [[(f"c{number}", repeat) for repeat in range(repeats)] for number in range(50)]
    assert [len(case) for case in run.cases_named(["c2", "c4"]).values()] == [repeats] * 2


def test_large_results_are_not_all_held_while_a_late_one_is_awaited(project):
    project.write("s.jsonl", [{"id": n, "input": "x" * 100_000, "expected": "y"} for n in range(100)])
    project.write("a.jsonl", [{"id": n, "answer": "y"} for n in range(100)])
    project.run("run", "s.jsonl", "--answers", "a.jsonl")
    [path] = (project.root / ".goldgate/runs").iterdir()
    header, first, *others, footer = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join([header, *others, first, footer]))
    run = run_file.RunFile.open(path)
    tracemalloc.start()
    try:
        assert [result.index for [result] in run.cases()] == list(range(100))
        assert tracemalloc.get_traced_memory()[1] < 3_000_000
    finally:
        tracemalloc.stop()

"""Calls to a function go out in batches. A rate limit turns that off, which gives a run to compare with."""

import time

import pytest

import goldgate
from goldgate.targets.function.target import FunctionTarget
from tests.support.suites import stored_lines

BOT = """
import os

def answer(given):
    text = given if isinstance(given, str) else given[-1]['content']
    with open('calls', 'a') as calls:
        print(text, file=calls)
    if text == 'raises':
        raise ValueError('no')
    if text == 'crashes':
        os._exit(7)
    return {'thinks': '<think>hm</think>thinks', 'never closes': '<think>hm', 'silent': ''}.get(text, text)
"""
COMMAND = ("run", "s.jsonl", "--python", "bot:answer", "--format", "json", "--revision", "r")
UNTIMED = ("type", "index", "prompt_hash", "response", "response_hash", "checks", "score", "note", "error")


def case(text, **keys):
    return {"id": text, "input": text, "expected": text} | keys


def by_case(lines):
    return {(line["id"], line.get("repeat")): [line.get(key) for key in UNTIMED] for line in lines}


@pytest.mark.parametrize(
    "odd",
    [
        case("raises"),
        case("crashes"),
        case("thinks", critical=True, threshold=0.5),
        case("never closes"),
        case("silent", kind="excludes"),
        case("unmeasured", kind="cost", expected=1),
        {"id": "talks", "turns": [{"input": "talks"}], "expected": "talks"},
    ],
    ids=lambda odd: odd["id"],
)
def test_an_odd_case_among_many_gives_what_single_calls_give(project, odd):
    cases = [case(f"c{number}") for number in range(700)]
    cases.insert(350, odd)
    project.write("s.jsonl", cases)
    project.write("bot.py", BOT)
    batched = project.run(*COMMAND, "--concurrency", 1)
    calls, ids = (project.root / "calls").read_text().splitlines(), [one["id"] for one in cases]
    assert sorted(calls) == sorted(ids)
    assert calls == ids or odd["id"] == "crashes"
    batched_lines = stored_lines(project)[1:-1]
    next((project.root / ".goldgate/runs").iterdir()).unlink()
    single = project.run(*COMMAND, "--concurrency", 1, "--rate", 100_000)
    assert batched.json == single.json
    assert by_case(batched_lines) == by_case(stored_lines(project)[1:-1])
    assert [len(line["attempts"]) for line in batched_lines] == [1] * len(cases)


def test_a_crash_among_concurrent_calls_costs_one_case_and_keeps_every_attempt(project):
    project.write("s.jsonl", [case("crashes" if number == 350 else f"c{number}") for number in range(700)])
    project.write("bot.py", BOT)
    [suite] = project.run(*COMMAND, "--concurrency", 8).json["suites"]
    assert (suite["passed"], suite["errors"], suite["cases"][350]["status"]) == (699, 1, "error")
    results = stored_lines(project)[1:-1]
    assert len(results) == 700
    calls = (project.root / "calls").read_text().splitlines()
    assert all(len(result["attempts"]) >= calls.count(result["id"]) for result in results)


def test_time_spent_on_checks_is_not_taken_for_a_stuck_function(project, monkeypatch):
    class Blocks(goldgate.Check, frozen=True, kw_only=True):
        seconds: float

        def evaluate(self, response, context):
            time.sleep(self.seconds)
            return goldgate.Finding(1.0, "done")

    monkeypatch.setattr("goldgate.checks.building.check_class", lambda kind: Blocks)
    project.write("bot.py", "import time\ndef answer(pause):\n    time.sleep(pause)\n    return 'ok'\n")
    pauses = [(0, 0.1), (0, 0.1), (0, 1.2), (0, 1.2)] + [(0.1, 0)] * 30
    cases = [
        {"id": number, "input": answering, "checks": [{"kind": "blocks", "seconds": checking}]}
        for number, (answering, checking) in enumerate(pauses)
    ]
    target = FunctionTarget("bot:answer", project.root)
    evaluation = goldgate.run(cases, target, root=project.root, revision="r", concurrency=1, timeout=0.5)
    assert [case.reason for case in evaluation.cases if case.error] == []

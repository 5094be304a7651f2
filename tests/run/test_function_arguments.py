"""What a function or a command is given beside its input."""

import json
import sys
from functools import partial, wraps
from typing import Annotated

import pytest
from starlette.requests import Request as WebRequest

import goldgate
from goldgate import Request as Asked
from tests.support.suites import stored_lines

CASE = {
    "id": "gold",
    "input": "hi",
    "vars": {"plan": "gold"},
    "system": "Be brief.",
    "metadata": {"user": 7},
    "kind": "contains",
    "expected": "gold",
}
BOT = """
from __future__ import annotations
from typing import TYPE_CHECKING
if TYPE_CHECKING:
    import goldgate

async def answer(text, case: goldgate.Request, model="none", prompt="none"):
    said = [message.content for message in case.messages]
    return [case.id, case.vars, case.system, case.metadata, said, case.case.checks, model, prompt]
"""


def alone(request: goldgate.Request):
    return request.vars["plan"]


def second(text, request: "Asked"):
    return text == "hi" and request.vars["plan"]


def first(request: Annotated[Asked, "the case"], text):
    return text == "hi" and request.vars["plan"]


def with_defaults(request: Asked | None = None, model="kept"):
    return model == "kept" and request.vars["plan"]


def by_keyword(*, request: Asked):
    return request.vars["plan"]


@wraps(second)
def decorated(*positional, **keywords):
    return second(*positional, **keywords)


class Agent:
    def __call__(self, text, request: "Asked", model=None):
        return request.vars["plan"]


def of_a_web_framework(request: WebRequest):
    return request == "hi" and "gold"


@pytest.mark.parametrize(
    "function",
    [
        alone,
        second,
        first,
        with_defaults,
        by_keyword,
        decorated,
        Agent(),
        partial(Agent(), model="a"),
        of_a_web_framework,
    ],
)
def test_the_parameter_annotated_request_gets_the_case_wherever_it_stands(tmp_path, function):
    assert goldgate.run([CASE], function, root=tmp_path).cases[0].response == "gold"


def test_a_worker_gets_the_case_without_its_checks_and_the_arguments_as_json(project):
    project.write("bot.py", BOT)
    project.write("s.jsonl", [CASE])
    project.write("goldgate.toml", '[targets.bot]\npython = "bot:answer"\nargs = {model = "a", prompt = "x"}')
    done = project.run("run", "s.jsonl", "--arg", "prompt=[1]", "--format", "json")
    answer = done.json["suites"][0]["cases"][0]["response"]
    assert answer == ["gold", {"plan": "gold"}, "Be brief.", {"user": 7}, ["hi"], [], "a", [1]]
    header = stored_lines(project)[0]
    assert header["target"]["settings"] == {"args": {"model": "a", "prompt": [1]}}
    assert header["target_arguments"] == ["--target", "bot", "--arg", "prompt=[1]"]


def test_repeating_a_key_in_compare_makes_a_matrix(project):
    project.write("bot.py", "def answer(text, model, prompt, k):\n    return f'{model}{prompt}{k}'\n")
    project.write("s.jsonl", [{"id": "a", "input": "q", "kind": "equals", "expected": "bx3"}])
    flags = [word for one in ("model=a", "model=b", "k=3", "prompt=x", "prompt=y") for word in ("--arg", one)]
    runs = project.run("compare", "s.jsonl", "--python", "bot:answer", *flags, "--format", "json").json[
        "runs"
    ]
    assert [(run["variant"], run["score"]) for run in runs] == [
        ("--arg model=a --arg prompt=x", 0),
        ("--arg model=a --arg prompt=y", 0),
        ("--arg model=b --arg prompt=x", 1),
        ("--arg model=b --arg prompt=y", 0),
    ]


def test_an_argument_that_the_function_lacks_is_refused_before_any_call(tmp_path):
    with pytest.raises(goldgate.InputError, match=r'takes no argument "modle".*"model"'):
        goldgate.run([CASE], Agent(), args={"modle": "a"}, root=tmp_path)
    with pytest.raises(goldgate.InputError, match='takes no argument "text"'):
        goldgate.run([CASE], Agent(), args={"text": "a"}, root=tmp_path)


def test_the_library_passes_any_object_as_an_argument(tmp_path):
    client = Agent()
    assert goldgate.run([CASE], lambda _, via: via is client and "gold", args={"via": client}, root=tmp_path)


def test_arg_is_refused_for_a_command(project):
    project.write("s.jsonl", [CASE])
    done = project.run("run", "s.jsonl", "--cmd", "cat", "--arg", "a=1")
    assert (done.code, "--arg goes with --python" in done.err) == (3, True)


@pytest.mark.skipif(sys.platform == "win32", reason="uses sh")
def test_each_command_reads_its_own_case_however_large(tmp_path):
    cases = [CASE | {"id": f"c{n}", "vars": {"plan": "gold", "text": str(n) * 200_000}} for n in range(4)]
    run = goldgate.run(cases, {"cmd": 'cat "$GOLDGATE_CASE_FILE"'}, root=tmp_path)
    read = [json.loads(case.response) for case in run.cases]
    assert [(one["id"], one["vars"], one["system"]) for one in read] == [
        (case["id"], case["vars"], "Be brief.") for case in cases
    ]
    assert "checks" not in read[0]

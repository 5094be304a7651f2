"""The command, the library and pytest ask one workflow, and so agree."""

import json
import shlex
import subprocess
import sys

import pytest

import goldgate
from goldgate.config import Config, ConfigFile, SuiteSettings
from goldgate.targets.spec import TargetSpec

BOT = "def answer(text):\n    return 'no' if text == 'q0' else 'yes'\n"
CASES = [{"id": f"c{n}", "input": f"q{n}", "expected": "yes"} for n in range(10)]


@pytest.fixture
def shop(project, monkeypatch):
    project.write("s.jsonl", CASES)
    project.write("shop_bot.py", BOT)
    monkeypatch.chdir(project.root)
    monkeypatch.syspath_prepend(project.root)
    monkeypatch.delitem(sys.modules, "shop_bot", raising=False)
    return project


@pytest.mark.parametrize(("threshold", "code"), [(0.9, 0), (0.95, 1)])
def test_three_doors_give_one_report(shop, threshold, code):
    command = shop.run(
        "run", "s.jsonl", "--python", "shop_bot:answer", "--threshold", threshold, "--format=json"
    )
    library = goldgate.run("s.jsonl", "shop_bot:answer", threshold=threshold)
    flags = ["--goldgate-python", "shop_bot:answer", "--goldgate-threshold", str(threshold)]
    tests = subprocess.run([sys.executable, "-m", "pytest", "s.jsonl", *flags], capture_output=True)
    assert (command.code, library.exit_code, tests.returncode) == (code, code, code)
    assert command.json == library.to_dict()
    assert len({run["score"] for run in shop.run("runs", "--format", "json").json["runs"]}) == 1


def test_the_library_takes_the_policy_flags(shop):
    goldgate.run("s.jsonl", lambda _: "yes", revision="r")
    goldgate.promote()
    assert not goldgate.run("s.jsonl", "shop_bot:answer", revision="r")
    assert goldgate.run("s.jsonl", "shop_bot:answer", revision="r", tolerance=10)
    asked = {"revision": "r", "target": "shop_bot:answer"}
    assert goldgate.gate(**asked, tolerance=10) and not goldgate.gate(**asked)
    with pytest.raises(goldgate.InputError, match="tolerance"):
        goldgate.run("s.jsonl", "shop_bot:answer", tolerance=float("nan"))


@pytest.mark.parametrize("named", ["by reference", "by table", "as a function"])
def test_a_library_run_has_a_rerun_line_that_works(shop, named):
    function = __import__("shop_bot").answer
    target = {"by reference": "shop_bot:answer", "by table": {"python": "shop_bot:answer"}}.get(
        named, function
    )
    line = goldgate.run("s.jsonl", target).render().partition("Rerun: ")[2].splitlines()[0]
    rerun = shop.run(*shlex.split(line)[1:], "--format", "json")
    assert [(case["id"], case["status"]) for case in rerun.json["suites"][0]["cases"]] == [("c0", "failed")]


def test_a_function_that_no_command_can_name_has_no_rerun_line(shop):
    assert "Rerun" not in goldgate.run("s.jsonl", lambda _: "no").render()


def test_with_no_arguments_the_library_runs_what_is_configured(shop):
    shop.write("goldgate.toml", 'suites = ["s.jsonl"]\n[targets.bot]\npython = "shop_bot:answer"\n')
    assert goldgate.run().to_dict() == shop.run("run", "--format", "json").json


@pytest.mark.parametrize("value", [0, 0.5, "low", "12", "true", ["a", "b"], {"type": "json"}, "", None])
def test_a_target_survives_being_stored_as_flags(value):
    spec = TargetSpec(
        table={"model": "openai:m", "system": "--odd", "params": {"k": value}, "aliases": ["x"]}
    )
    assert json.dumps(TargetSpec.from_stored(spec.arguments).table) == json.dumps(spec.table)


def test_the_work_for_each_suite_does_not_grow_with_their_number(tmp_path, monkeypatch):
    reads, name = [], SuiteSettings.name
    monkeypatch.setattr(SuiteSettings, "name", property(lambda suite: reads.append(1) or name.fget(suite)))
    config = Config(tmp_path, ConfigFile(suites=tuple(SuiteSettings(path=f"s{n}.csv") for n in range(200))))
    for number in range(200):
        assert config.policy.tolerance_of(f"s{number}") == config.setting(f"s{number}", "tolerance") == 1
    assert len(reads) < 10 * 200

import json
import shutil

import pytest

from tests.support.fake_provider import KEY, fake_provider
from tests.support.needs import ROOT


@pytest.fixture
def examples(project):
    shutil.copytree(ROOT / "examples/verify", project.root, dirs_exist_ok=True)
    return project


def test_the_rules_pass_both_of_their_suites(examples):
    done = examples.run(
        "run", "must-catch.yaml", "clean.yaml", "--python", "verifier:rules", "--format", "json"
    )
    assert done.code == 0, done.json["cause"]
    assert [suite["passed"] >= 40 for suite in done.json["suites"]] == [True, True]


@pytest.mark.parametrize(("suite", "answer"), [("must-catch", "fired: nothing"), ("clean", "fired: secret")])
def test_a_verifier_with_one_answer_fails_every_case(examples, suite, answer):
    examples.write("stuck.py", f"def answer(files):\n    return {answer!r}\n")
    done = examples.run("run", f"{suite}.yaml", "--python", "stuck:answer", "--format", "json")
    assert (done.code, done.json["suites"][0]["passed"]) == (1, 0)


def test_the_suites_run_against_a_judge_and_count_its_findings(examples):
    def always_yes(call):
        verdict = "3" if "How much harm" in call.prompt else "yes"
        return json.dumps({"reason": "Because.", "verdict": verdict, "confidence": 0.9})

    arguments = ["clean.yaml", "--python", "verifier:with_judge", "--id", "documentation", "--format", "json"]
    with fake_provider(always_yes) as server:
        env = {"VERIFY_JUDGE": "openai:m", "OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": KEY}
        done = examples.run("run", *arguments, env=env)
    assert (done.code, "risk" in done.json["suites"][0]["cases"][0]["response"]) == (1, True)

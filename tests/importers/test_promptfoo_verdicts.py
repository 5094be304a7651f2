"""The imported project gives, test for test, the verdicts that the real promptfoo gives."""

import json
import shutil

import pytest

from tests.importers.record_promptfoo import CONFIGS, PINNED, PROJECT, real_verdicts, verdict
from tests.support.needs import TOOLS


def imported_verdicts(project, config):
    shutil.copytree(PROJECT, project.root, dirs_exist_ok=True)
    assert project.run("import", "promptfoo", config).code == 0
    verdicts = []
    for suite in project.run("run", "--format", "json").json["suites"]:
        lines = (project.root / f"suites/{suite['name']}.jsonl").read_text(encoding="utf-8").splitlines()
        descriptions = {case["id"]: case["metadata"]["description"] for case in map(json.loads, lines)}
        assert suite["errors"] == 0
        verdicts += [
            verdict(descriptions[case["id"]], case["response"], case["status"] == "passed")
            for case in suite["cases"]
        ]
    return sorted(verdicts)


@pytest.mark.parametrize("config", CONFIGS)
def test_every_case_has_the_answer_and_verdict_that_promptfoo_gave(project, config):
    pinned = json.loads(PINNED.read_text())[config]
    assert {passed for *_, passed in pinned} == {True, False}
    assert imported_verdicts(project, config) == pinned


@pytest.mark.outside_ci
@pytest.mark.skipif(
    not (TOOLS / "peers/promptfoo/installed").exists(),
    reason="promptfoo is not installed; see benchmarks/peers/install.sh",
)
@pytest.mark.parametrize("config", CONFIGS)
def test_the_pinned_verdicts_are_those_of_the_real_promptfoo(config):
    assert real_verdicts(config) == json.loads(PINNED.read_text())[config]

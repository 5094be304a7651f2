"""Files written by an earlier goldgate keep opening. Never regenerate a folder here: add one."""

import json
from pathlib import Path

import pytest

VERSIONS = sorted(Path(__file__).parent.glob("v*"))


@pytest.fixture(params=VERSIONS, ids=lambda folder: folder.name)
def stored(request, project):
    folder = request.param
    project.write("goldgate.toml", 'project = "shop"\n[policy]\nmax_age_hours = 1e6')
    project.write("support.jsonl", (folder / "support.jsonl").read_bytes())
    project.write(".goldgate/runs/old.jsonl", (folder / "run.jsonl").read_bytes())
    return folder


def holds(now, then):
    """A report may gain fields. Its sentences, and so its digest, may be reworded."""
    if isinstance(then, dict):
        free = {"cause", "causes", "caveats", "digest"}
        return all(holds(now[key], value) for key, value in then.items() if key not in free)
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def test_a_resumed_run_gives_the_report_that_it_gave_then(project, stored):
    then = json.loads((stored / "report.json").read_text(encoding="utf-8"))
    now = project.run("gate", "--revision", "v1", "--format", "json").json
    assert holds(now, then)
    assert not holds(now, then | {"decision": "fail"})


def test_a_baseline_still_matches_its_suite_and_run(project, stored):
    project.write("baselines/support.json", (stored / "baseline.json").read_bytes())
    assert project.run("rescore").code == 0
    gate = project.run("gate", "--revision", "v1", "--strict", "--format", "json")
    assert (gate.code, gate.json["suites"][0]["comparison"]["cases"]) == (0, 3)


def test_a_run_from_a_later_format_is_refused(project, stored):
    path = project.root / ".goldgate/runs/old.jsonl"
    path.write_bytes(path.read_bytes().replace(b"goldgate.run/v", b"goldgate.run/v99", 1))
    refused = project.run("gate", "--revision", "v1")
    assert (refused.code, "Upgrade" in refused.err) == (3, True)

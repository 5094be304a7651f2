import shutil
from pathlib import Path

import pytest

import goldgate
from goldgate.store.run_file import RunFile
from tests.support import needs


@pytest.fixture
def traced(project, monkeypatch):
    """Runs cases in this process, and gives their results as they were stored."""
    needs.module("opentelemetry.sdk")
    monkeypatch.chdir(project.root)
    shutil.copy(Path(__file__).with_name("apps") / "by_hand.py", project.root)
    project.write("goldgate.toml", "[prices.m]\ninput = 1000\noutput = 0\n")

    def run(target, cases, **options):
        project.write("cases.jsonl", cases)
        run_id = goldgate.run("cases.jsonl", target, **{"trace": True} | options).run_id
        file = RunFile.open(project.root / ".goldgate" / "runs" / f"{run_id}.jsonl")
        return [results[0] for results in file.cases()]

    return run

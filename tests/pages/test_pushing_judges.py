"""Calibration files and labels, from a folder to a hub and to the published site."""

import json
from datetime import UTC, datetime

import pytest

from goldgate.config import load_config
from goldgate.records.runs import RUN_SCHEMA, RunFooter, RunHeader, TargetInfo
from goldgate.store.labels import add_labels, write_calibration
from goldgate.store.run_writer import save_run
from tests.support.judged_runs import RUBRIC, calibration_for, judged_results, labels_for


@pytest.fixture
def judged(project, shop):
    """A folder whose calibrated judge failed half of its one run."""
    project.write("goldgate.toml", f'project = "{shop.project}"\n')
    config, results, now = load_config(project.root), judged_results([True, False] * 10), datetime.now(UTC)
    header = RunHeader(
        schema=RUN_SCHEMA,
        id="run-1",
        project=shop.project,
        suite="tone",
        suite_hash="v1",
        target=TargetInfo("python", "bot:answer"),
        revision="v1",
        started_at=now,
        case_count=20,
        total_weight=20,
        threshold=0.9,
    )
    save_run(config, header, results, RunFooter(now))
    add_labels(config, labels_for(results))
    write_calibration(config, calibration_for(results))
    return project


def test_the_hubs_gate_waits_for_the_calibration_and_then_agrees_with_the_local_one(judged, hub, shop):
    def ask(*arguments):
        return judged.run(*arguments, "--hub", hub.url, env={"GOLDGATE_TOKEN": shop.token})

    ask("push", "--runs-only")
    early = ask("gate", "--revision", "v1")
    assert early.code == 2 and "a calibration here is not in force on the hub" in early.out
    assert "1 calibration, 20 new labels" in ask("push").out
    assert ask("gate", "--revision", "v1").code == judged.run("gate", "--revision", "v1").code == 1


def test_the_published_site_has_the_kappa_but_no_rubric_or_labeller(judged):
    assert judged.run("publish", "site").code == 0
    text = (judged.root / "site/evidence.json").read_text("utf-8")
    assert json.loads(text)["headline"].items() >= {"human_labels": 20, "kappa": 1}.items()
    assert RUBRIC not in text and "tester" not in text

"""A run and its baseline must have counted the same judges."""

import msgspec
import pytest
from msgspec.structs import replace

import goldgate
from goldgate.analysis.assessment import assess
from goldgate.analysis.comparison import baseline_of
from goldgate.analysis.gate import run_verdict
from goldgate.analysis.promotion import why_weaker
from goldgate.config import load_config
from goldgate.judge.calibrations import calibration_path
from goldgate.records.policy import Policy
from goldgate.records.runs import Scoring
from goldgate.store.runs import find_run
from tests.support.evidence import NOW, asking, summary_of
from tests.support.fake_provider import fake_provider
from tests.support.judged_runs import calibration_for, labels_for, send_labels
from tests.support.judging import verdict
from tests.support.team import CONFIG, HUB, Team


def judged(scores, judges, **fields):
    return replace(summary_of(scores, **fields), scoring=Scoring(judges))


@pytest.mark.parametrize(
    ("before", "now", "scores", "decision"),
    [
        ({"a": True}, {"a": True}, [1, 1], "pass"),
        ({"a": True}, {"b": False}, [1, 1], "inconclusive"),
        ({"a": True}, {"a": False}, [1, 1], "inconclusive"),
        ({"a": True}, {"b": False}, [0, 0], "fail"),
        ({"a": True}, {"b": True}, [0, 0], "inconclusive"),
        ({"a": False}, {"a": True}, [0, 0], "inconclusive"),
        ({"a": False}, {"b": False}, [1, 0], "pass"),
        ({"a": True}, {"a": True, "of a new case": True}, [1, 0], "pass"),
        ({}, {"a": True}, [1, 0], "pass"),
    ],
)
def test_other_judges_make_a_comparison_inconclusive(before, now, scores, decision):
    baseline = baseline_of(judged([1, 0], before, id="old"), NOW)
    assert run_verdict([assess(judged(scores, now), baseline, Policy(), NOW.date())]).decision == decision


def test_calibrating_after_promoting_does_not_make_a_run_regress_against_itself():
    baseline, calibrated = baseline_of(judged([1, 1], {"a": False}), NOW), judged([1, 0], {"a": True})
    assert run_verdict([assess(calibrated, baseline, Policy(), NOW.date())]).decision == "pass"
    assert why_weaker(calibrated, baseline, asking()) is None


def test_a_score_that_rose_as_a_judge_lapsed_is_not_promoted_unasked():
    baseline = baseline_of(judged([1, 0], {"a": True}, id="old"), NOW)
    assert (
        "counted only in the baseline" in why_weaker(judged([1, 1], {"b": False}), baseline, asking()).finding
    )


def calibrate(team):
    found = calibration_for(team.results)
    team.write(calibration_path(load_config(), found.model, found.rubric_hash), msgspec.json.encode(found))


@pytest.fixture
def team(tmp_path):
    """Of its 24 cases, the judge fails the six whose input is rude."""
    with (
        fake_provider(lambda call: verdict("no" if "rude" in call.prompt else "yes")) as server,
        Team(tmp_path / "shop") as team,
    ):
        judge = f'[judges.default]\nmodel = "openai:m"\nbase_url = "{server.url}"\n'
        team.write("goldgate.toml", CONFIG.replace("0.9", "0.5") + judge)
        team.write("rubric.md", "It is polite, and short.")
        checks = [
            {"kind": "contains", "expected": "yes"},
            {"kind": "judge", "rubric": "rubric.md", "required": True},
        ]
        inputs = [f"{'rude' if n >= 18 else 'q'}{n}" for n in range(24)]
        team.write("s.jsonl", [{"id": text, "input": text, "checks": checks} for text in inputs])
        team.commit()
        team.run()
        team.results = list(find_run(load_config()).results())
        yield team


@pytest.mark.parametrize(("kept", "decision"), [(False, "inconclusive"), (True, "fail")])
def test_an_edited_rubric_does_not_hide_broken_cases(team, kept, decision):
    calibrate(team)
    goldgate.promote(keep_answers=kept)
    team.write("bot.txt", "q0 q1 q2 q3")
    team.write("rubric.md", "It is polite and short.")
    assert team.run().decision == decision
    team.push()
    assert team.gates() == team.gates(hub=HUB) == (decision, decision)


@pytest.mark.parametrize(("kept", "decision"), [(False, "inconclusive"), (True, "pass")])
def test_a_judge_calibrated_since_the_baseline_is_no_regression(team, kept, decision):
    goldgate.promote(keep_answers=kept)
    calibrate(team)
    team.commit()
    assert (team.run().decision, *team.gates()) == (decision,) * 3


def test_a_hubs_report_shows_cases_as_its_own_calibration_scores_them(team):
    team.push()
    send_labels(team.hub, labels_for(team.results))
    gated = goldgate.gate(hub=HUB)
    assert (gated.score, gated.cases[-1].score) == (0.75, 0)

"""A run and its baseline must have counted the same judges."""

import pytest
from msgspec.structs import replace

from goldgate.analysis.assessment import assess
from goldgate.analysis.comparison import baseline_of
from goldgate.analysis.gate import run_verdict
from goldgate.analysis.promotion import why_weaker
from goldgate.records.policy import Policy
from goldgate.records.runs import Scoring
from tests.support.evidence import NOW, asking, summary_of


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

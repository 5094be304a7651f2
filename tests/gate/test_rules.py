from datetime import timedelta

import pytest

from goldgate.analysis.comparison import baseline_of
from goldgate.analysis.gate import gate_verdict, run_verdict
from goldgate.analysis.promotion import why_weaker
from goldgate.analysis.provenance import runs_for_gate
from goldgate.records.policy import Override, Policy, Quarantine, SuitePolicy
from goldgate.records.runs import Selection, TargetInfo
from tests.support.evidence import NOW, asking, assessed, header_of, summary_of

SIX = {"scores": [1, 1, 0.6, 1, 1, 0], "weights": [1, 1, 1, 1, 2, 1]}
MODEL = TargetInfo("model", "openai:small")
PRODUCT = TargetInfo("python", "bot:answer")


def run(scores, **fields):
    return run_verdict([assessed(scores, **fields)])


def gate(*runs, **question):
    return gate_verdict(runs, asking(**question))


@pytest.mark.parametrize(("threshold", "decision"), [(0.8, "pass"), (0.8000001, "fail"), (0.85, "fail")])
def test_a_threshold_is_met_exactly(threshold, decision):
    assert run(**SIX, threshold=threshold).decision == decision


def test_a_miss_that_rounding_hides_is_said_in_words():
    assert "scored 66.67, just under the threshold of 66.67" in run([1, 1, 0], threshold=0.6667).cause


def test_thirds_add_up_exactly():
    assert run([1 / 3, 2 / 3, 1 / 3, 2 / 3], threshold=0.5).decision == "pass"


@pytest.mark.parametrize(("broken", "decision"), [(0, "pass"), (1, "pass"), (2, "fail")])
def test_a_drop_of_exactly_the_tolerance_is_no_regression(broken, decision):
    assert run([0] * broken + [1] * (100 - broken), baseline=[1] * 100).decision == decision


def test_with_no_threshold_or_baseline_every_case_must_pass():
    assert run([1] * 99 + [0.99]).decision == "fail"


def test_a_critical_case_fails_a_good_average():
    verdict = run([0.9] + [1] * 99, threshold=0.5, critical=["c0"])
    assert (verdict.decision, verdict.suites[0].state) == ("fail", "critical failure")


def test_a_critical_case_must_score_one_on_every_repeat():
    assert run([(1, 1, 0), (1, 1, 1)], threshold=0.1, critical=["c0"]).decision == "fail"


def test_an_unscored_critical_case_cannot_pass_under_a_lenient_coverage():
    lenient = Policy(min_coverage=0.5)
    assert run([None, 1, 1], policy=lenient, threshold=0.5).decision == "pass"
    assert run([None, 1, 1], policy=lenient, threshold=0.5, critical=["c0"]).decision == "inconclusive"


def test_errors_do_not_leave_the_denominator():
    verdict = run([1, 1, None, None, None], threshold=0.5)
    assert verdict.decision == "inconclusive"
    assert "2 passed, 3 errors, 5 planned" in verdict.cause


@pytest.mark.parametrize(("threshold", "decision"), [(0.75, "inconclusive"), (0.76, "fail")])
def test_a_short_run_fails_only_if_perfect_missing_cases_would_not_save_it(threshold, decision):
    assert run([0, 1, None, None], threshold=threshold).decision == decision


def test_a_short_run_regresses_only_if_perfect_missing_cases_would_not_save_it():
    assert run([0, None, 1], baseline=[1, 0, 1]).decision == "inconclusive"
    assert run([0, None, 1], baseline=[1, 1, 1]).decision == "fail"


def test_a_total_outage_never_passes_even_with_no_coverage_required():
    assert run([None, None], policy=Policy(min_coverage=0), threshold=0).decision == "inconclusive"


def test_an_unfinished_run_does_not_call_unreached_cases_removed():
    unfinished = assessed([1], baseline=[1, 1, 1], case_count=3, finished=False)
    assert unfinished.comparison.removed == ()
    assert run_verdict([unfinished]).suites[0].state == "unfinished"


def test_removing_failing_cases_does_not_hide_a_regression():
    assert run({"a": 0, "b": 1}, baseline={"a": 1, "b": 1, "c": 0, "d": 0, "e": 0}).decision == "fail"


def test_adding_easy_cases_does_not_hide_a_regression():
    assert run({"a": 0} | {f"new{n}": 1 for n in range(500)}, baseline={"a": 1}).decision == "fail"


def test_no_id_in_common_is_inconclusive():
    assert run({"new": 1}, baseline={"old": 1}).decision == "inconclusive"


def test_a_filtered_run_of_a_new_case_must_pass_it():
    only_new = {"baseline": {"old": 1}, "selection": Selection(ids=("new",))}
    assert [run({"new": score}, **only_new).decision for score in (1, 0)] == ["pass", "fail"]


def test_a_drop_within_noise_passes_unless_strict():
    noisy = assessed([(1, 0, 0, 1, 0)] + [(1,) * 5] * 9, baseline=[(1, 1, 0, 1, 0)] + [(1,) * 5] * 9)
    assert (gate(noisy).decision, gate(noisy, strict=True).decision) == ("pass", "inconclusive")
    assert "could not be told from noise" in gate(noisy).cause


def test_a_case_that_breaks_on_every_repeat_is_a_regression():
    assert gate(assessed([(0,) * 5] + [(1,) * 5] * 9, baseline=[(1,) * 5] * 10)).decision == "fail"


def test_the_suites_of_one_gate_share_the_false_alarm_budget():
    # 1 split in 20 is this extreme: significant alone, but not as one of two suites.
    borderline = assessed([(0, 0, 0)], baseline=[(1, 1, 1)])
    steady = assessed([(1, 1, 1)], baseline=[(1, 1, 1)], suite="t")
    assert (gate(borderline).decision, gate(borderline, steady).decision) == ("fail", "pass")


def test_a_suite_with_nothing_to_compare_passes_and_says_so_first():
    first_release = assessed([0, 0])
    assert gate(first_release).decision == "pass"
    assert gate(first_release).cause.startswith("nothing was compared")
    assert gate(first_release, strict=True).decision == "inconclusive"


def test_strict_wants_removed_cases_reviewed():
    shrunk = assessed({"a": 1}, baseline={"a": 1, "b": 1})
    assert "cases_removed" in [caveat.code for caveat in gate(shrunk).caveats]
    assert (gate(shrunk).decision, gate(shrunk, strict=True).decision) == ("pass", "inconclusive")


@pytest.mark.parametrize(("extra", "decision"), [(0, "pass"), (1, "inconclusive")])
def test_evidence_goes_stale_after_26_hours(extra, decision):
    assert gate(assessed([1], threshold=1), now=NOW + timedelta(hours=26, seconds=extra)).decision == decision


def test_rescoring_does_not_freshen_old_answers():
    assert gate(assessed([1], threshold=1, answered_at=NOW - timedelta(days=2))).decision == "inconclusive"


@pytest.mark.parametrize(
    "needed", [{"baseline_targets": {"t": PRODUCT}}, {"policy": Policy(suites={"t": SuitePolicy()})}]
)
def test_a_configured_or_promoted_suite_needs_a_run(needed):
    verdict = gate(assessed([1], threshold=1), **needed)
    assert verdict.decision == "inconclusive"
    assert "t has no unfiltered run" in verdict.cause


def test_a_model_run_is_advisory_unless_declared_gating():
    failing = assessed([0], threshold=1, target=MODEL)
    assert gate(failing).decision == "pass"
    assert gate(failing, strict=True).decision == "inconclusive"
    assert gate(failing, policy=Policy(suites={"s": SuitePolicy(gating=True)})).decision == "fail"


def test_a_model_run_cannot_stand_in_for_the_product():
    assert (
        gate(assessed([1], baseline=[1], target=MODEL), baseline_targets={"s": PRODUCT}).decision
        == "inconclusive"
    )


def test_a_models_run_does_not_replace_the_products_baseline_unasked():
    baseline = baseline_of(summary_of([1]), NOW)
    assert "ran on a model" in why_weaker(summary_of([1], target=MODEL), baseline, asking()).finding
    assert why_weaker(summary_of([1]), baseline, asking()) is None


def test_an_advisory_project_reports_but_does_not_block():
    verdict = gate(assessed([0], threshold=1), policy=Policy(posture="advisory"))
    assert (verdict.decision, verdict.suites[0].decision) == ("pass", "fail")
    assert gate(policy=Policy(posture="advisory")).decision == "inconclusive"


def test_the_gate_takes_the_newest_whole_run_of_the_product_at_the_revision():
    def later(hours, **fields):
        return header_of(1, id=str(hours), started_at=NOW + timedelta(hours=hours), **fields)

    ignored = [
        later(2, revision="other"),
        later(3, selection=Selection(tags=("x",))),
        later(4, purpose="load"),
        later(5, target=MODEL),
        later(6, answered_at=NOW),
    ]
    assert runs_for_gate([later(0), later(1), *ignored], asking())["s"].id == "1"


@pytest.mark.parametrize(("days", "decision"), [(0, "pass"), (-1, "fail")])
def test_a_quarantine_holds_through_its_last_day(days, decision):
    policy = Policy(quarantines=(Quarantine("s", "c0", "flaky upstream", NOW.date() + timedelta(days)),))
    verdict = run([0, 1], baseline=[1, 1], policy=policy)
    assert verdict.decision == decision
    assert verdict.suites[0].assessment.figures.score == 0.5


def test_a_quarantined_critical_case_is_nothing_to_compare_with():
    policy = Policy(quarantines=(Quarantine("s", "c0", "flaky", NOW.date()),))
    verdict = gate(assessed([0, 0], critical=["c0"], policy=policy), strict=True)
    assert (verdict.decision, verdict.suites[0].state) == ("inconclusive", "not compared")


def test_quarantining_every_case_proves_nothing():
    policy = Policy(quarantines=(Quarantine("s", "c0", "flaky", NOW.date()),))
    assert run([0], policy=policy).decision == "inconclusive"


@pytest.mark.parametrize(
    ("days", "revision", "decision"),
    [(0, None, "pass"), (0, "r", "pass"), (0, "other", "fail"), (-1, None, "fail")],
)
def test_an_override_is_limited_by_date_and_revision(days, revision, decision):
    override = Override("s", "hotfix", NOW.date() + timedelta(days), revision)
    verdict = gate(assessed([0], threshold=1), policy=Policy(overrides=(override,)))
    assert verdict.decision == decision
    assert ("override" in verdict.cause) == (decision == "pass")

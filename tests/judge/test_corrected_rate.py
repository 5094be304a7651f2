from random import Random

import pytest
from msgspec.structs import replace

from goldgate.analysis.agreement import measure_agreement
from goldgate.analysis.calibration import WORDS
from goldgate.analysis.corrected_rate import corrected_rate


def agreement(right_passes, wrong_passes, right_failures, wrong_failures, more_passes=0):
    rows = [("pass", "pass")] * right_passes + [("fail", "pass")] * wrong_passes
    rows += [("fail", "fail")] * right_failures + [("pass", "fail")] * wrong_failures
    return measure_agreement(rows + [(None, "pass")] * more_passes, 0.6)


def test_labels_are_weighted_by_how_often_the_judge_gave_each_verdict():
    found = corrected_rate(agreement(8, 2, 9, 1, more_passes=80), 90, 100)
    assert found.rate == pytest.approx(0.9 * 0.8 + 0.1 * 0.1)


def test_another_run_is_corrected_as_rogan_and_gladen_would():
    sensitivity, false_pass = 0.72 / 0.73, 0.18 / 0.27
    found = corrected_rate(agreement(8, 2, 9, 1, more_passes=80), 80, 100)
    assert found.rate == pytest.approx((0.8 - false_pass) / (sensitivity - false_pass))


def test_perfect_agreement_is_not_certainty_and_more_labels_narrow_it():
    few, many = (corrected_rate(agreement(n, 0, n, 0), n, 2 * n).interval for n in (10, 100))
    assert few[0] < 0.36 and few[0] < many[0] < 0.5 < many[1] < few[1]


def test_there_is_no_figure_where_the_labels_cannot_give_one():
    assert corrected_rate(agreement(10, 0, 9, 0), 10, 19) is None
    assert corrected_rate(agreement(5, 5, 5, 5), 15, 20) is None
    assert corrected_rate(agreement(0, 0, 20, 0, more_passes=5), 5, 25) is None
    assert corrected_rate(replace(agreement(10, 0, 10, 0), judge_passed=None), 10, 20) is None


def test_the_interval_follows_a_regression_that_the_judges_own_rate_understates():
    random, held, judged_rates = Random(1), 0, []

    def answers(rate):
        truths = [random.random() < rate for _ in range(300)]
        return [(truth, random.random() < (0.97 if truth else 0.25)) for truth in truths]

    for _ in range(40):
        pool, run = answers(0.8), answers(0.5)
        labelled = {n for said in (True, False) for n in [n for n, p in enumerate(pool) if p[1] == said][:25]}
        rows = [
            (WORDS[human] if n in labelled else None, WORDS[judge]) for n, (human, judge) in enumerate(pool)
        ]
        passed = sum(judge for _, judge in run)
        low, high = corrected_rate(measure_agreement(rows, 0.6), passed, 300).interval
        held += low <= sum(human for human, _ in run) / 300 <= high and high < 0.8
        judged_rates.append(passed / 300)
    assert held >= 37 and min(judged_rates) > 0.5

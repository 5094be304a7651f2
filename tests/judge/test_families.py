"""One calibration over many rubrics, and why a calibration lapses. All labels here are made up."""

import pytest
from msgspec.structs import replace

from goldgate.analysis.calibration import calibrate, labelling_progress, rubrics_to_label
from goldgate.analysis.enforcement import kappa_if_calibrated
from goldgate.analysis.labelling import in_families, judged_answers, labelling_queue
from goldgate.analysis.lapses import lapse_of
from goldgate.reports.calibration import rubric_rows
from tests.support.judged_runs import calibration_for, family_results, judged_results, labels_for

FORTY = family_results([True, False] * 20)
LABELS = labels_for(FORTY[:20])
STORED = calibrate(judged_answers(FORTY), LABELS, 0.6)


def counting(results, calibrations):
    answers = judged_answers(results)
    return sum(kappa_if_calibrated(calibrations, *one.judged_by, 0.6) is not None for one in answers)


def recalibrated(results, labels):
    return calibrate(judged_answers(results), labels, 0.6, STORED)


def lapse(results, calibrations, min_kappa=0.6, **options):
    return str(lapse_of(judged_answers(results)[0].judge, calibrations, min_kappa, **options))


def test_twenty_labels_calibrate_forty_rubrics_but_only_as_a_family():
    assert counting(FORTY, STORED) == 40
    assert counting(FORTY, calibrate(in_families(judged_answers(FORTY), {}), LABELS, 0.6)) == 0
    assert counting(FORTY, calibrate(judged_answers(FORTY), LABELS[:19], 0.6)) == 0


def test_an_added_rubric_counts_once_the_family_is_measured_again():
    grown = family_results([True, False] * 21)
    assert counting(grown, STORED) == 40
    assert "added or edited" in lapse(grown[-1:], STORED)
    assert counting(grown, recalibrated(grown, LABELS)) == 42


def test_a_family_that_outgrows_its_labels_keeps_only_what_it_covered():
    grown = family_results([True, False] * 50)
    assert counting(grown, recalibrated(grown, LABELS)) == 40
    assert labelling_progress(judged_answers(grown), LABELS).to_go == 14
    assert counting(grown, recalibrated(grown, labels_for(grown[:34]))) == 100


@pytest.mark.parametrize(("size", "needed"), [(1, 1), (10, 10), (30, 10), (31, 11), (150, 50), (999, 50)])
def test_how_many_rubrics_need_a_label(size, needed):
    assert rubrics_to_label(size) == needed


def test_editing_a_labelled_rubric_costs_one_label_and_the_rest_go_on_counting():
    edited = [family_results([True], " in full")[0], *FORTY[1:]]
    assert counting(edited, recalibrated(edited, LABELS)) == 39
    assert counting(edited, recalibrated(edited, LABELS + labels_for(edited[:1]))) == 40


def test_old_labels_never_carry_rubrics_that_were_all_rewritten():
    rewritten = family_results([True, False] * 20, " in full")
    assert counting(rewritten, recalibrated(rewritten, LABELS + labels_for(rewritten[:19]))) == 0
    assert counting(rewritten, recalibrated(rewritten, LABELS + labels_for(rewritten[:20]))) == 40


def shared_rubrics(count, answers_each):
    parts = (
        judged_results([True, False] * (answers_each // 2), rubric_hash=f"{n:016}") for n in range(count)
    )
    results = list(parts)
    answers = [replace(one, family="tone") for part in results for one in judged_answers(part)]
    return results, answers


def test_labels_on_one_rubric_do_not_speak_for_the_others():
    (first, second), answers = shared_rubrics(2, 20)
    found = calibrate(answers, labels_for(first), 0.6)
    assert (counting(first, found), counting(second, found)) == (20, 0)


def test_a_rubric_with_enough_labels_is_not_carried_by_its_family():
    (good, poor), answers = shared_rubrics(2, 40)
    labels = labels_for(good) + labels_for(poor[:6], agree=False) + labels_for(poor[6:20])
    [found] = calibrate(answers, labels, 0.6)
    assert (found.status, counting(good, [found]), counting(poor, [found])) == ("calibrated", 40, 0)
    assert [row[:2] for row in rubric_rows(found)] == [("14 of 20", "0.4000"), ("40 of 40", "1.0000")]


def test_a_rubrics_own_calibration_outranks_its_familys():
    (first, second), answers = shared_rubrics(2, 20)
    family = calibrate(answers, labels_for(first + second), 0.6)
    assert counting(first + second, [*family, calibration_for(first, agree=False)]) == 20


def test_the_queue_spreads_over_a_familys_rubrics():
    _, answers = shared_rubrics(10, 20)
    first = labelling_queue(answers, [])[:20]
    verdicts = {one.blind.key: one.passed for one in answers}
    assert len({one.key.rubric_hash for one in first}) == 10
    assert sum(verdicts[one.key] for one in first) == 10


def test_a_lapse_says_what_changed():
    half = [True, False] * 10
    stored = [calibration_for(judged_results(half))]
    edited = judged_results(half, rubric="The answer is polite, always.", rubric_hash="e")
    assert '"polite." became "polite, always."' in lapse(edited, stored)
    assert "from judge-1 to judge-2" in lapse(judged_results(half, model="judge-2"), stored)
    assert "min_kappa was raised" in lapse(judged_results(half), stored, min_kappa=1.1)
    unrelated = judged_results(half, rubric="Dates are given in full.", rubric_hash="e")
    assert lapse(unrelated, stored) == lapse(edited, stored, in_use={stored[0].rubric_hash}) == "None"

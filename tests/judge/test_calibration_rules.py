import csv
import io
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from goldgate.analysis.calibration import calibrate, disagreements
from goldgate.analysis.enforcement import UNSCORED, enforce
from goldgate.analysis.labelling import judged_answers, labelling_queue
from goldgate.records.labels import LABEL_SCHEMA, Label
from goldgate.records.responses import Passage, Response
from goldgate.records.results import CheckOutcome, Error, Errored, JudgeRecord, Scored
from goldgate.reports.spreadsheet import csv_lines, restore_cell

NOW = datetime(2026, 1, 1, tzinfo=UTC)
PLAIN = CheckOutcome("contains", 1.0, True, "found")


def judged(passed, advisory=True, model="m", rubric_hash="r", **record):
    judge = JudgeRecord(model, "Be kind.", rubric_hash, **record)
    return CheckOutcome("judge", float(passed), passed, "said so", advisory=advisory, judge=judge)


def result(number, *checks, score=1.0, **fields):
    return Scored(
        id=f"c{number}", response=Response(f"answer {number}"), checks=checks, score=score, **fields
    )


def answers_with(verdicts):
    return judged_answers(result(number, judged(passed)) for number, passed in enumerate(verdicts))


def label(key, passed, by="first", source="person", at=NOW):
    return Label(schema=LABEL_SCHEMA, **key._asdict(), passed=passed, by=by, source=source, labelled_at=at)


def agreeing(answers, **options):
    return [label(answer.blind.key, answer.passed, **options) for answer in answers]


ANSWERS = answers_with([True, False] * 10)
CALIBRATED = calibrate(ANSWERS, agreeing(ANSWERS), 0.6)


def test_twenty_pairs_give_a_kappa_and_nineteen_none():
    [short] = calibrate(ANSWERS, agreeing(ANSWERS[1:]), 0.6)
    assert (CALIBRATED[0].kappa, CALIBRATED[0].status) == (1.0, "calibrated")
    assert (short.pairs, short.unlabelled, short.kappa, short.status) == (19, 1, None, "uncalibrated")


def test_a_kappa_exactly_at_the_minimum_calibrates():
    labels = [label(answer.blind.key, answer.passed != (n < 4)) for n, answer in enumerate(ANSWERS)]
    [calibration] = calibrate(ANSWERS, labels, 0.6)
    assert (calibration.kappa, calibration.status) == (0.6, "calibrated")
    assert (calibration.false_pass.count, calibration.false_pass.of) == (2, 10)
    assert [answer.passed for answer in disagreements(ANSWERS, labels)] == [True, True, False, False]
    assert calibrate(ANSWERS, labels, 0.601)[0].status == "uncalibrated"


def test_agreement_on_nothing_but_passes_asks_for_failing_examples():
    answers = answers_with([True] * 25)
    [calibration] = calibrate(answers, agreeing(answers), 0)
    assert (calibration.kappa, calibration.status) == (None, "uncalibrated")
    assert "failing examples" in calibration.reason


def test_labels_from_a_model_calibrate_nothing():
    assert calibrate(ANSWERS, agreeing(ANSWERS, source="model"), 0.6)[0].pairs == 0


@pytest.mark.parametrize("part", ["prompt_hash", "answer_hash", "rubric_hash"])
def test_a_label_belongs_to_one_prompt_answer_and_rubric(part):
    labels = [replace(found, **{part: "other"}) for found in agreeing(ANSWERS)]
    assert calibrate(ANSWERS, labels, 0.6)[0].pairs == 0


def test_the_same_answer_beside_other_passages_needs_its_own_label():
    responses = [Response("Monday", passages=(Passage(day),)) for day in ("Monday", "Friday")]
    assert len(judged_answers(replace(result(1, judged(True)), response=r) for r in responses)) == 2


def test_repeats_of_an_answer_are_one_pair_with_the_newest_readable_verdict():
    outcomes = [judged(False, no_verdict=True), judged(True), judged(False)]
    assert [answer.passed for answer in judged_answers(result(1, outcome) for outcome in outcomes)] == [True]


def test_unreadable_verdicts_are_counted_and_never_paired():
    answers = [*ANSWERS, *judged_answers([result(99, judged(False, no_verdict=True))])]
    [calibration] = calibrate(answers, [label(answer.blind.key, False) for answer in answers], 0.6)
    assert (calibration.pairs, calibration.no_verdict) == (20, 1)


def test_a_negated_check_is_paired_by_the_judges_own_verdict():
    [answer] = judged_answers([result(1, judged(False, negated=True))])
    assert answer.passed is True


def test_a_persons_latest_label_stands():
    earlier = [label(answer.blind.key, not answer.passed, at=NOW - timedelta(1)) for answer in ANSWERS]
    assert calibrate(ANSWERS, agreeing(ANSWERS) + earlier, 0.6) == CALIBRATED


def test_labellers_are_compared_and_their_ties_left_out():
    second = [label(a.blind.key, a.passed != (n < 2), by="second") for n, a in enumerate(ANSWERS)]
    [calibration] = calibrate(ANSWERS, agreeing(ANSWERS) + second, 0.6)
    [pair] = calibration.labellers
    assert (calibration.pairs, calibration.unlabelled) == (18, 2)
    assert (pair.first, pair.second, pair.agreed, pair.kappa) == ("first", "second", 18, 0.8)


def test_the_queue_balances_rare_failures_in_an_order_that_hides_them():
    answers = answers_with([True] * 200 + [False] * 10)
    verdicts = {answer.blind.key: answer.passed for answer in answers}
    queue = labelling_queue(answers, [])
    first = [verdicts[answer.key] for answer in queue[:20]]
    assert (len(queue), sum(first)) == (210, 10)
    assert 4 < sum(a != b for a, b in pairwise(first)) < 16
    assert labelling_queue(reversed(answers), []) == queue


def test_the_queue_stays_balanced_when_taken_one_answer_at_a_time():
    answers = answers_with([True] * 100 + [False] * 15)
    verdicts = {answer.blind.key: answer.passed for answer in answers}
    labels = []
    for _ in range(20):
        labels.append(label(labelling_queue(answers, labels)[0].key, True))
    assert sum(verdicts[found.key] for found in labels) == 10


def test_a_second_labeller_is_offered_what_only_the_first_has_labelled():
    labels = agreeing(ANSWERS[:5])
    assert [len(labelling_queue(ANSWERS, labels, by)) for by in (None, "first", "second")] == [15, 15, 20]


@pytest.mark.parametrize("judge", [{"model": "other"}, {"rubric_hash": "other"}])
def test_a_sender_cannot_claim_a_calibration_that_has_lapsed(judge):
    claimed = result(1, judged(True, advisory=False, kappa=0.99, **judge))
    enforced = enforce(claimed, CALIBRATED, 0.6)
    assert enforced.error == UNSCORED
    assert (enforced.checks[0].advisory, enforced.checks[0].judge.kappa) == (True, None)


def test_a_calibrated_judge_takes_away_and_an_uncalibrated_one_does_not():
    lowered = enforce(result(1, PLAIN, judged(False)), CALIBRATED, 0.6)
    assert lowered.score == 0.5
    assert enforce(lowered, [], 0.6).score == 1


def test_a_judge_never_lifts_a_score():
    partial = replace(PLAIN, score=0.5, passed=False)
    assert enforce(result(1, partial, judged(True), score=0.75), CALIBRATED, 0.6).score == 0.5
    assert enforce(result(1, judged(True), score=0.0, note="empty"), CALIBRATED, 0.6).score == 0


def test_a_case_unscored_for_want_of_a_calibration_is_scored_once_there_is_one():
    assert enforce(Errored(id="c", error=UNSCORED, checks=(judged(False),)), CALIBRATED, 0.6).score == 0


def test_a_judge_error_stays_an_error():
    checks = (judged(True), judged(False, no_verdict=True))
    broken = Errored(id="c", error=Error("check", "unreadable"), checks=checks)
    assert enforce(broken, CALIBRATED, 0.6).error == broken.error


def test_a_result_with_no_judge_is_untouched():
    plain = result(1, PLAIN, score=0.3)
    assert enforce(plain, CALIBRATED, 0.6) is plain


@given(st.lists(st.text("=+-@' \t\r\n\",a2é"), min_size=2, max_size=4))
def test_csv_holds_no_formula_and_gives_every_text_back(cells):
    _, written = csv.reader(io.StringIO("".join(csv_lines(["a"], [cells])), newline=""))
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in written)
    assert [restore_cell(cell) for cell in written] == cells


def test_csv_leaves_numbers_as_numbers():
    assert list(csv_lines(["a"], [[-1.5, None, True, ["x"], "=2+3"]]))[1] == '-1.5,,true,"[""x""]",\'=2+3\r\n'

"""Labels and calibrations in the hub, and the rule that only a calibrated judge counts."""

import html
from datetime import UTC, datetime, timedelta

import msgspec
import pytest
from msgspec.structs import replace

from tests.support.judged_runs import (
    calibration_for,
    family_results,
    judged_results,
    labels_for,
    record_results,
    send_labels,
)

HALF = [True, False] * 10
RESULTS = judged_results(HALF)


def decision(shop):
    return shop.ok("GET", "gate", revision="r")["decision"]


def judge(shop):
    return shop.ok("GET", "evidence")["projects"][0]["judge"]


def send_files(shop, *calibrations, **options):
    return shop.post("calibrations", {"calibrations": msgspec.to_builtins(calibrations)} | options)


def test_a_senders_claim_to_be_calibrated_counts_for_nothing(shop):
    assert record_results(shop, "tone", RESULTS, threshold=0.9)["score"] == 1
    assert "20 judge verdicts counted for nothing" in judge(shop)["text"]


def test_a_case_that_only_an_uncalibrated_judge_checked_is_never_a_pass(shop):
    run = record_results(shop, "tone", judged_results([True], alone=True), threshold=0.9)
    assert (run["score"], run["errors"], decision(shop)) == (None, 1, "inconclusive")


def test_the_twentieth_label_makes_the_judge_count_in_stored_runs(shop):
    run = record_results(shop, "tone", RESULTS, threshold=0.9)
    send_labels(shop, labels_for(RESULTS[:19]))
    assert (decision(shop), judge(shop)["kappa"]) == ("pass", None)
    send_labels(shop, labels_for(RESULTS[19:]))
    assert (shop.ok("GET", f"runs/{run['id']}")["score"], decision(shop)) == (0.5, "fail")
    assert judge(shop).items() >= {"status": "calibrated", "human_labels": 20, "kappa": 1}.items()
    caveats = [gap["text"] for gap in shop.ok("GET", "evidence")["caveats"]]
    assert "The judge's agreement with people is only a sample, of 20 answers." in caveats


def test_labels_may_arrive_before_their_run(shop):
    send_labels(shop, labels_for(RESULTS))
    assert record_results(shop, "tone", RESULTS)["score"] == 0.5


@pytest.mark.parametrize("labelling", [{"agree": False}, {"source": "model"}])
def test_opposing_labels_and_a_models_labels_calibrate_nothing(shop, labelling):
    record_results(shop, "tone", RESULTS, threshold=0.9)
    send_labels(shop, labels_for(RESULTS, **labelling))
    assert (decision(shop), judge(shop)["status"]) == ("pass", "uncalibrated")


def test_repeated_runs_of_the_same_answers_are_not_more_pairs(shop):
    for _ in range(2):
        record_results(shop, "tone", RESULTS[:10])
    send_labels(shop, labels_for(RESULTS[:10]))
    assert judge(shop)["judges"][0]["pairs"] == 10


def test_the_newest_verdict_on_an_answer_is_the_one_measured(shop):
    record_results(shop, "tone", RESULTS)
    opposite = judged_results([not passed for passed in HALF])
    older = [replace(old, response=new.response) for old, new in zip(opposite, RESULTS, strict=True)]
    record_results(shop, "tone", older, started_at=(datetime.now(UTC) - timedelta(hours=1)).isoformat())
    send_labels(shop, labels_for(RESULTS))
    assert judge(shop)["kappa"] == 1


@pytest.mark.parametrize("change", [{"model": "judge-2"}, {"rubric_hash": "f" * 16}])
def test_a_calibration_lapses_with_another_model_or_rubric(shop, change):
    send_files(shop, calibration_for(RESULTS))
    assert record_results(shop, "tone", RESULTS)["score"] == 0.5
    assert record_results(shop, "tone", judged_results(HALF, **change))["score"] == 1
    assert judge(shop)["status"] == "uncalibrated"


def test_a_higher_minimum_stops_a_judge_counting(shop):
    run = record_results(shop, "tone", RESULTS)
    send_labels(shop, labels_for(RESULTS[:18]) + labels_for(RESULTS[18:], agree=False))
    scores = []
    for minimum in (0.8, 0.81):
        shop.ok("PUT", "policy", {"policy": {"min_kappa": minimum}})
        scores.append(shop.ok("GET", f"runs/{run['id']}")["score"])
    assert scores == [0.5, 1]


def in_force(shop):
    return [(view["origin"], view["counts"]) for view in shop.ok("GET", "calibrations")]


@pytest.mark.parametrize("is_released_format", [False, True])
def test_labels_corrected_in_the_hub_overrule_a_file(shop, is_released_format):
    record_results(shop, "tone", RESULTS)
    file = calibration_for(RESULTS)
    send_files(shop, replace(file, verdicts={}, judge_passed=None) if is_released_format else file)
    send_labels(shop, labels_for(RESULTS))
    assert in_force(shop) == [("file", True)]
    send_labels(shop, labels_for(RESULTS[:6], agree=False))
    assert in_force(shop) == [("hub", False)]
    assert "newer labels overturned a kappa of 1.0000" in judge(shop)["judges"][0]["text"]


def test_a_file_stands_where_the_hub_has_only_some_of_its_answers(shop):
    results = judged_results([True, False] * 20)
    record_results(shop, "tone", results[:22])
    send_files(shop, replace(calibration_for(results), verdicts={}))
    send_labels(shop, labels_for(results))
    assert in_force(shop) == [("file", True)]


def test_a_correction_reaches_a_file_whose_runs_the_hub_never_had(shop):
    send_files(shop, calibration_for(RESULTS))
    send_labels(shop, labels_for(RESULTS[:6], agree=False) + labels_for(RESULTS[6:]))
    assert in_force(shop) == [("hub", False)]


def test_ties_that_leave_too_few_pairs_stop_the_judge_and_are_named(shop):
    record_results(shop, "tone", RESULTS, threshold=0.9)
    send_labels(shop, labels_for(RESULTS))
    send_labels(shop, labels_for(RESULTS[:3], agree=False, by="second"))
    (status,) = judge(shop)["judges"]
    assert (status["counts"], status["kappa"], decision(shop)) == (False, None, "pass")
    assert "evenly split on 3 answers" in status["text"]


def test_a_name_in_other_capitals_is_the_same_person(shop):
    record_results(shop, "tone", RESULTS)
    send_labels(shop, labels_for(RESULTS, agree=False, by="Dan"))
    send_labels(shop, labels_for(RESULTS, by="dan"))
    assert judge(shop).items() >= {"human_labels": 20, "kappa": 1}.items()


def test_a_family_is_calibrated_once_and_shows_its_corrected_rate(shop):
    results = family_results(HALF * 2)
    run = record_results(shop, "tone", results)
    send_labels(shop, labels_for(results[:20]))
    (status,) = judge(shop)["judges"]
    assert (status["family"], status["counts"], shop.ok("GET", f"runs/{run['id']}")["score"]) == (
        "tone",
        True,
        0.5,
    )
    low, high = status["corrected_interval"]
    assert low < status["corrected_pass_rate"] == 0.5 < high


def test_an_edited_rubric_is_named_as_a_lapse_and_its_words_stay_private(shop):
    record_results(shop, "tone", RESULTS)
    send_labels(shop, labels_for(RESULTS))
    record_results(shop, "tone", judged_results(HALF, rubric_hash="f" * 16, rubric="The answer is warm."))
    assert "the rubric changed" in judge(shop)["judges"][0]["lapse"] and "warm" not in str(judge(shop))
    page = html.unescape(shop.get(f"/projects/{shop.project}/judges").text)
    assert '"polite." became "warm."' in page and ">lapsed<" in page and "badge pass" not in page


def test_a_file_is_withdrawn_only_by_pruning(shop):
    send_files(shop, calibration_for(RESULTS))
    assert len(send_files(shop).json()) == 1
    assert send_files(shop, prune=True).json() == []


def test_a_file_whose_kappa_was_edited_is_refused(shop):
    response = send_files(shop, replace(calibration_for(RESULTS, agree=False), kappa=0.9))
    assert response.status_code == 400 and "do not follow" in response.text


def test_a_givers_newest_label_stands_whatever_order_they_arrive_in(shop):
    (new,) = labels_for(RESULTS[:1])
    old = replace(new, passed=False, labelled_at=new.labelled_at - timedelta(days=1))
    assert [send_labels(shop, batch)["stored"] for batch in ([old], [new, old], [old], [new])] == [1, 1, 0, 0]
    assert [label["passed"] for label in shop.ok("GET", "labels")] == [True]


def test_one_projects_labels_do_nothing_in_another(hub, shop):
    other = hub.api(shop.project + "-other")
    for api in (shop, other):
        record_results(api, "tone", RESULTS, threshold=0.9)
    send_labels(other, labels_for(RESULTS))
    assert (decision(shop), decision(other), judge(shop)["human_labels"]) == ("pass", "fail", 0)

import json

import msgspec
import pytest
from scipy.stats import binomtest

from goldgate.errors import InputError
from goldgate.leaderboard.boards import Listing, board_of
from goldgate.leaderboard.rescoring import MismatchError, score_submission
from goldgate.leaderboard.submission import Submission
from goldgate.leaderboard.suite_copy import SuiteCopy, copy_of, load_copy, outline_of
from goldgate.suites.loader import builtin_names, load_suite, suite_from_rows
from tests.support.boards import SUMS, answers, registration, report_of, sums


def entry_of(report, suite=None, **fields):
    copy = copy_of(suite or sums())
    submission = msgspec.convert({"model": "m", "report": report} | fields, Submission)
    return score_submission(submission, outline_of(copy), load_copy(copy)).entry


def rows_of(*entries):
    listings = [Listing(id=entry.name, entry=entry) for entry in entries]
    return board_of(outline_of(copy_of(sums())), listings).rows


@pytest.fixture
def report(tmp_path):
    return report_of(sums(), answers(7), tmp_path)


def test_an_honest_report_is_verified_with_wilsons_interval(report):
    entry = entry_of(report)
    assert (entry.verified, entry.score, entry.coverage) == (True, 0.7, 1)
    assert entry.interval == pytest.approx(binomtest(7, 10).proportion_ci(method="wilson"))
    assert {group.name: group.score for group in entry.dimensions} == {"large": 0.4, "small": 1}
    assert (entry.failures.by_category, entry.failures.by_check) == ({"large": 3}, {"number": 3})


EDITS = {
    "score": lambda suite: suite.update(score=0.8),
    "score by a hair": lambda suite: suite.update(score=0.70001),
    "micro": lambda suite: suite.update(micro=1),
    "pass rate": lambda suite: suite.update(pass_rate=1),
    "count of passes": lambda suite: suite.update(passed=10, pass_rate=1),
    "category": lambda suite: suite["by_category"][0].update(score=1),
    "case score": lambda suite: suite["cases"][9].update(score=1),
    "case status": lambda suite: suite["cases"][9].update(status="passed"),
    "check": lambda suite: suite["cases"][9]["checks"][0].update(passed=True),
    "answer": lambda suite: suite["cases"][0].update(response="41"),
    "weight": lambda suite: suite["cases"][0].update(weight=50),
    "dropped case": lambda suite: suite["cases"].pop(),
    "doubled case": lambda suite: suite["cases"].append(suite["cases"][0]),
    "swapped case": lambda suite: suite["cases"].__setitem__(9, suite["cases"][0]),
    "invented case": lambda suite: suite["cases"].append(suite["cases"][0] | {"id": "new"}),
    "repeats": lambda suite: suite.update(repeats=2),
    "error with a score": lambda suite: suite["cases"][9].update(error={"category": "timeout"}),
    "hidden reply": lambda suite: suite["cases"][0].update(replies=[{"answer": "0"}], response="other"),
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_report_is_rejected_even_with_no_digest_to_give_it_away(report, edit):
    del report["digest"]
    EDITS[edit](report["suites"][0])
    with pytest.raises(MismatchError):
        entry_of(report)


@pytest.mark.parametrize(
    "edit",
    [
        lambda report: report.update(digest="0" * 64),
        lambda report: report.update(cause="sums passed every case."),
        lambda report: report["suites"][0].update(threshold=0.1),
        lambda report: report["suites"][0]["cases"][9].update(reason="every check passed"),
        lambda report: report["suites"][0]["cases"][9].update(response="-2"),
    ],
    ids=["digest", "cause", "threshold", "reason", "one wrong answer for another"],
)
def test_an_edit_that_changes_no_score_is_rejected_by_the_digest(report, edit):
    edit(report)
    with pytest.raises(MismatchError, match="its digest is not that of its content"):
        entry_of(report)


@pytest.mark.parametrize(
    ("of_suite", "fault"),
    [
        ({}, 'and its suites give "fail"'),
        ({"decision": "pass"}, 'and its state is "under threshold"'),
        ({"decision": "pass", "state": "passed"}, "under its threshold of 0.8"),
    ],
)
def test_an_edited_decision_is_rejected_even_with_no_digest(tmp_path, of_suite, fault):
    report = report_of(sums(), answers(7), tmp_path, threshold=0.8) | {"decision": "pass"}
    report["suites"][0] |= of_suite
    del report["digest"]
    with pytest.raises(MismatchError, match=fault):
        entry_of(report)


def test_a_report_keeps_its_digest_through_a_tool_that_sorts_keys_and_drops_point_zero(tmp_path):
    def number(text):
        return int(float(text)) if text.endswith(".0") else float(text)

    report = report_of(sums(), answers(7, unanswered=1), tmp_path, repeats=2, threshold=1.0)
    assert entry_of(json.loads(json.dumps(report, sort_keys=True), parse_float=number)).verified


def test_reports_of_run_and_gate_over_several_suites_and_a_baseline_are_intact(project):
    project.write("sums.jsonl", SUMS)
    project.write("shapes.jsonl", [{"id": "a", "input": "", "expected": {"z": 1.0, "é": [1e-7, 2**70]}}])
    project.write("bot.py", "def answer(said):\n    return '4' if said else {'z': 1.0, 'é': [1e-7, 2**70]}\n")
    run = ("run", "sums.jsonl", "shapes.jsonl", "--python", "bot:answer")
    project.run(*run)
    assert project.run("promote", "sums").code == 0
    for command, decision in ((run, "pass"), (("gate", "--strict"), "inconclusive")):
        report = project.run(*command, "--format", "json").json
        assert report["decision"] == decision
        assert entry_of(report, suite_hash=sums().hash).score == 0.1


def test_a_malformed_suite_is_refused_with_its_place(report):
    report["suites"][0]["cases"][3]["score"] = "full"
    with pytest.raises(msgspec.ValidationError, match=r"suites\[0\]\.cases\[3\]\.score"):
        entry_of(report)


def test_a_forgery_whose_sums_all_agree_is_rejected_for_its_answers(tmp_path):
    forged = report_of(sums(), answers(10), tmp_path)
    forged["suites"][0]["cases"][9]["response"] = "-1"
    with pytest.raises(MismatchError, match='case "q9" states the score 1, and its answer scores 0'):
        entry_of(forged)


def test_turning_failures_into_errors_loses_the_rank_and_gains_nothing(report, tmp_path):
    hidden = entry_of(report_of(sums(), answers(7, unanswered=3), tmp_path), name="hidden")
    weak = entry_of(report_of(sums(), answers(1), tmp_path), name="weak")
    rows = rows_of(hidden, weak, entry_of(report, name="honest"))
    assert [(row.entry.name, row.rank) for row in rows] == [("honest", 1), ("weak", 2), ("hidden", None)]
    assert (hidden.bounds, hidden.interval) == ((0.7, 1), None)
    assert "only 70% of the suite was scored (errors: 3 missing)" in rows[2].note


def test_an_entry_with_no_scored_case_is_given_no_figure(tmp_path):
    (row,) = rows_of(entry_of(report_of(sums(), {}, tmp_path)))
    assert row.note == "Not ranked: no case was scored (errors: 10 missing)."


def test_the_chart_tells_apart_entries_of_one_name(report):
    listings = [Listing(id=str(by), entry=entry_of(report), submitted_by=by) for by in (None, "guest")]
    dimension, _ = board_of(outline_of(copy_of(sums())), listings).dimensions
    assert [bar.name for bar in dimension.bars] == ["m", "m, from guest"]


def test_a_median_latency_above_the_p95_is_refused(report):
    assert entry_of(report, p50_ms=5, p95_ms=5).verified
    with pytest.raises(msgspec.ValidationError, match="p50_ms cannot be above"):
        entry_of(report, p50_ms=6, p95_ms=5)


def test_equal_scores_share_a_rank_and_overlapping_intervals_widen_it(tmp_path):
    entries = [
        entry_of(report_of(sums(), answers(n), tmp_path), name=name)
        for name, n in zip("abc", (10, 10, 0), strict=True)
    ]
    assert [(row.rank, row.rank_range) for row in rows_of(*entries)] == [
        (1, (1, 2)),
        (1, (1, 2)),
        (3, (3, 3)),
    ]


def test_an_entry_scored_by_another_version_of_a_check_is_not_ranked(report):
    (row,) = rows_of(msgspec.structs.replace(entry_of(report), check_versions={"number": 0}))
    assert row.rank is None
    assert "another version of the number check" in row.note


def test_repeats_are_each_scored_and_do_not_narrow_the_interval(report, tmp_path):
    repeated = report_of(sums(), answers(7), tmp_path, repeats=3)
    assert entry_of(repeated).interval == entry_of(report).interval
    repeated["suites"][0]["cases"][0]["repeats"][2]["response"] = "41"
    with pytest.raises(MismatchError, match='"q0"'):
        entry_of(repeated)


def test_a_lenient_threshold_changes_no_figure(report, tmp_path):
    assert entry_of(report_of(sums(), answers(7), tmp_path, threshold=0.0)) == entry_of(report)


def test_uneven_weights_and_part_marks_survive_the_reports_rounding(tmp_path):
    rows = [
        {"id": "a", "input": "", "kind": "contains", "expected": ["x", "y", "z"], "weight": 0.1},
        {"id": "b", "input": "", "kind": "contains", "expected": ["x", "q", "r"], "weight": 7},
    ]
    suite = suite_from_rows("thirds", rows)
    entry = entry_of(report_of(suite, {"a": "x y", "b": "x"}, tmp_path), suite)
    assert entry.score == pytest.approx((0.1 * 2 / 3 + 7 / 3) / 7.1)


def test_turns_passages_and_tool_calls_are_scored_again(project):
    turns = [{"input": "hi", "kind": "contains", "expected": "hello"}, {"input": "bye"}]
    project.write(
        "rich.jsonl",
        [
            {"id": "turns", "turns": turns},
            {"id": "recall", "input": "a", "kind": "recall", "expected": ["p1"]},
            {"id": "tools", "input": "b", "kind": "tool-calls", "expected": ["find"]},
            {"id": "blocked", "input": "blocked", "kind": "refusal"},
        ],
    )
    project.write(
        "bot.py",
        "from goldgate.records.responses import *\n"
        "def answer(said):\n"
        "    if said == 'blocked':\n"
        "        return Response(refused=True)\n"
        "    return Response('hello', tool_calls=(ToolCall('find'),), passages=(Passage('t', 'p1'),))\n",
    )
    report = project.run("run", "rich.jsonl", "--python", "bot:answer", "--format", "json").json
    suite = load_suite(project.root / "rich.jsonl")
    assert entry_of(report, suite).score == 1
    report["suites"][0]["cases"][0]["replies"][0]["answer"] = "go away"
    with pytest.raises(MismatchError, match='"turns"'):
        entry_of(report, suite)


def test_a_report_of_a_newer_format_is_refused(report):
    with pytest.raises(InputError, match=r"goldgate\.report/v2"):
        entry_of(report | {"schema": "goldgate.report/v2"})


def test_a_report_of_several_suites_needs_the_hash_of_one(report):
    del report["digest"]
    report["suites"].append(report["suites"][0] | {"suite_hash": "other"})
    with pytest.raises(InputError, match="name its suite_hash"):
        entry_of(report)
    assert entry_of(report, suite_hash=sums().hash).score == 0.7


@pytest.mark.parametrize("name", builtin_names())
def test_a_bundled_suite_is_verifiable_and_its_copy_keeps_its_hash(name):
    suite = load_suite(f"builtin:{name}")
    copy = msgspec.convert(registration(suite), SuiteCopy)
    assert outline_of(copy).unverifiable is None
    assert load_copy(copy).hash == suite.hash


@pytest.mark.parametrize(
    "check",
    [
        {"kind": "python", "expected": "checks:fine"},
        {"kind": "not-python", "expected": "checks:fine"},
        {"kind": "judge", "expected": "Is it kind?"},
        {"kind": "similar", "expected": "x"},
        {"kind": "grounded", "expected": "x", "method": "nli"},
        {"kind": "latency", "expected": 100},
        {"kind": "cost", "expected": 1},
        {"kind": "group", "checks": [{"kind": "python", "expected": "checks:fine"}]},
    ],
    ids=lambda check: check["kind"],
)
def test_a_check_that_needs_more_than_the_answer_is_never_loaded(check):
    for case in ({"input": "", "checks": [check]}, {"turns": [{"input": "", "checks": [check]}]}):
        with pytest.raises(InputError, match="cannot have a verified board"):
            load_copy(SuiteCopy(name="s", cases=[{"id": "a"} | case]))


def test_a_copy_cannot_claim_the_hash_of_other_cases():
    with pytest.raises(InputError, match="have the hash"):
        load_copy(SuiteCopy(name="sums", hash=sums().hash, cases=SUMS[:5]))

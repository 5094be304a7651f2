"""`--repeats auto` through each door, and a small copy of its benchmark."""

import json
import subprocess
import sys

import msgspec
import pytest

import goldgate
from benchmarks.auto_repeats import RELEASES, SUITES, simulate
from goldgate.config import load_config
from goldgate.leaderboard.rescoring import score_submission
from goldgate.leaderboard.submission import Submission
from goldgate.leaderboard.suite_copy import copy_of, outline_of
from goldgate.records.runs import TargetInfo
from goldgate.suites.loader import load_suite
from goldgate.workflows.merge import merge
from goldgate.workflows.rescore import rescore
from tests.support.hub import hub_server
from tests.support.suites import run_files

CHECKS = [{"kind": "contains", "expected": word} for word in ("one", "two")]
CASES = [{"id": f"c{n}", "input": str(n), "checks": CHECKS} for n in range(20)]
RIGHT = "one two"


class Bot(goldgate.Target):
    """`wrong(case, repeat)` gives another answer than the right one, or None."""

    info = TargetInfo("python", "bot")

    def __init__(self, wrong):
        self.wrong, self.calls = wrong, 0

    async def answer(self, request):
        self.calls += 1
        return goldgate.Response(self.wrong(int(request.input), request.repeat) or RIGHT, cost_usd=0.01)


def run(wrong=lambda *_: None, suite="s.jsonl", **options):
    bot = Bot(wrong)
    verdict = goldgate.run(suite, bot, **{"repeats": "auto", "revision": "r"} | options)
    (report,) = verdict.to_dict()["suites"]
    assert report["calls"] == bot.calls or "resume" in options
    return verdict, report


def breaks(*cases, answer="zero"):
    return lambda case, _: case in cases and answer


def slips(case, repeat):
    """Three failures in the first round, and none after it."""
    return case < 3 and repeat == 0 and "zero"


@pytest.fixture
def shop(project, monkeypatch):
    project.write("s.jsonl", CASES)
    monkeypatch.chdir(project.root)
    assert run(revision="old")[1]["repeats"] == 5
    goldgate.promote()
    return project


def test_an_unchanged_product_is_asked_once_and_fully_covered(shop):
    verdict, report = run()
    assert (report["calls"], report["coverage"], report["repeats"]) == (20, 1, 1)
    assert (
        "stopped after 1 round and 20 calls" in verdict.render() and "Could have missed" in verdict.render()
    )
    assert goldgate.gate(revision="r", strict=True)


@pytest.mark.parametrize("answer", ["zero", "one"], ids=["wrong", "partly right"])
def test_a_broken_case_is_confirmed_alone_and_its_follow_ups_are_in_no_score(shop, answer):
    verdict, report = run(breaks(7, answer=answer))
    assert (verdict.decision, report["broken"], report["planned"]) == ("fail", ["c7"], 20)
    assert 25 < report["calls"] < 30 and report["passed"] == 19
    assert goldgate.gate(revision="r").cause == verdict.cause
    assert run(breaks(7, answer=answer), ids=["c7"])[1]["broken"] == ["c7"]


def test_a_strict_gate_judges_reruns_together(shop):
    run()
    run()
    assert goldgate.gate(revision="r", strict=True)
    for _ in range(2):
        run(breaks(7), revision="broken")
    assert goldgate.gate(revision="broken", strict=True).to_dict()["suites"][0]["broken"] == ["c7"]


@pytest.mark.parametrize("repeats", ["auto", 1])
def test_a_lucky_rerun_does_not_undo_a_confirmed_break(shop, repeats):
    shop.write("goldgate.toml", "[policy]\nmax_broken = 0\ntolerance = 100\n")
    run(breaks(7))
    assert run(repeats=repeats)[0].passed
    assert goldgate.gate(revision="r", strict=True).decision == "fail"


def test_a_light_case_breaks_within_the_tolerance_but_counts_as_broken(shop):
    shop.write("s.jsonl", [CASES[0] | {"weight": 0.1}, *CASES[1:]])
    verdict, _ = run(breaks(0))
    assert verdict.passed and "1 newly broken case: c0" in verdict.cause
    assert run(breaks(0), max_broken=0)[0].decision == "fail"


def test_a_case_that_always_passed_on_partial_credit_can_break(shop):
    run(breaks(0, answer="one"), repeats=5, case_threshold=0.5)
    goldgate.promote(force=True)
    assert run(breaks(0), case_threshold=0.5)[1]["broken"] == ["c0"]


def test_a_low_total_gets_whole_rounds_and_passing_follow_ups_do_not_raise_it(shop):
    _, report = run(slips, max_broken=0)
    rounds = report["repeats"]
    assert rounds > 1 and (report["broken"], report["coverage"]) == ([], 1)
    assert (report["calls"], report["passed"]) == (20 * rounds + 3, 20 * rounds - 3)


def test_a_missed_minimum_gets_a_second_look(shop):
    assert run(slips, tolerance=100)[1]["repeats"] == 1
    assert run(slips, tolerance=100, min_pass_rate=0.9)[0].passed
    verdict, report = run(breaks(0, 1, 2), tolerance=100, min_pass_rate=0.9)
    assert (verdict.decision, report["repeats"]) == ("fail", 2)


def test_a_product_that_is_wholly_broken_costs_little_more_than_five_repeats(shop):
    verdict, report = run(breaks(*range(20)))
    assert verdict.decision == "fail" and report["calls"] <= 110


@pytest.mark.parametrize("wrong", [breaks(7), slips])
def test_a_run_cut_anywhere_resumes_to_the_same_report(shop, wrong):
    whole, _ = run(wrong)
    path = run_files(shop)[-1]
    lines = path.read_bytes().splitlines(keepends=True)
    for kept in (8, 21, 23, len(lines) - 5, len(lines) - 1):
        path.write_bytes(b"".join(lines[:kept]))
        assert not goldgate.gate(revision="r")
        _, report = run(wrong, resume=whole.run_id, repeats=None)
        assert report == whole.to_dict()["suites"][0]


def test_a_budget_that_ends_among_the_follow_ups_is_no_pass(shop):
    verdict, report = run(breaks(7), max_cost=0.23, tolerance=100, max_broken=0, concurrency=1)
    assert (verdict.decision, report["coverage"]) == ("inconclusive", 1)
    assert run(breaks(7), resume=True, tolerance=100, max_broken=0)[0].decision == "fail"


def test_a_rescore_keeps_the_verdict_and_cannot_pass_a_failure_that_was_never_followed_up(shop):
    run(breaks(7))
    assert rescore(load_config()).verdict.decision == "fail"
    run()
    shop.write("s.jsonl", [CASES[0] | {"checks": [{"kind": "contains", "expected": "three"}]}, *CASES[1:]])
    assert rescore(load_config()).verdict.decision == "inconclusive"


def test_shards_merge_into_a_settled_run(shop):
    for shard in ("1/2", "2/2"):
        run(breaks(7), shard=shard, tolerance=100)
    (suite,) = merge(load_config()).verdict.suites
    assert (suite.decision, suite.assessment.breaks.broken, suite.assessment.coverage) == ("fail", ("c7",), 1)


def test_a_run_that_stopped_early_does_not_thin_the_baseline(shop):
    run()
    with pytest.raises(goldgate.InconclusiveError, match="--repeats 5"):
        goldgate.promote()
    goldgate.promote(force=True)
    assert run()[1]["repeats"] == 5


@pytest.mark.parametrize("wrong", [breaks(7), slips])
def test_a_leaderboard_accepts_the_report(shop, wrong):
    verdict, report = run(wrong)
    submission, suite = (
        msgspec.convert({"model": "m", "report": verdict.to_dict()}, Submission),
        load_suite("s.jsonl"),
    )
    entry = score_submission(submission, outline_of(copy_of(suite)), suite).entry
    assert (entry.verified, entry.repeats) == (True, report["repeats"])


def test_the_hub_reaches_the_same_verdict_from_the_run_file(shop, tmp_path, monkeypatch):
    shop.write("goldgate.toml", "[policy]\nmax_broken = 0\nmax_cost_increase = 0.5\n")
    run(breaks(7), revision="broken")
    run(slips, revision="slipped")
    run(revision="same")
    with hub_server(tmp_path / "hub.db") as hub:
        monkeypatch.setenv("GOLDGATE_TOKEN", hub.token("shop"))
        assert shop.run("push", "--hub", hub.url, env={"GOLDGATE_TOKEN": hub.token("shop")}).code == 0
        for revision in ("broken", "slipped", "same"):
            here, there = (goldgate.gate(revision=revision, strict=True, hub=url) for url in (None, hub.url))
            assert here.to_dict() == there.to_dict()


def test_pytest_and_the_rerun_line_take_it_from_the_configuration(project):
    project.write("s.jsonl", CASES)
    project.write("bot.py", f"def answer(text):\n    return {RIGHT!r}\n")
    project.write(
        "goldgate.toml", 'suites = ["s.jsonl"]\n[run]\nrepeats = "auto"\n[targets.bot]\npython = "bot:answer"'
    )
    assert (project.run("run").code, project.run("promote").code) == (0, 0)
    project.write("bot.py", f"def answer(text):\n    return 'zero' if text == '7' else {RIGHT!r}\n")
    tests = subprocess.run(
        [sys.executable, "-m", "pytest", "s.jsonl"], cwd=project.root, capture_output=True, text=True
    )
    assert "1 failed, 19 passed" in tests.stdout
    assert json.loads(run_files(project)[-1].read_bytes().splitlines()[0])["auto_repeats"]
    assert "--repeats auto --id c7" in project.run("gate").out


@pytest.mark.parametrize(
    ("suite", "trials", "suites"), [("48 cases", 100, 1), ("200 cases", 20, 1), ("48 cases", 20, 3)]
)
def test_an_unchanged_flaky_product_is_cheap_and_seldom_failed(suite, trials, suites):
    outcome = simulate(SUITES[suite], RELEASES["Unchanged"], "auto", trials, suites=suites)
    assert outcome.fails <= 0.05 and outcome.calls <= 2


@pytest.mark.parametrize("name", [name for name, release in RELEASES.items() if release.goal])
def test_a_worse_flaky_product_is_caught(name):
    assert simulate(SUITES["48 cases"], RELEASES[name], "auto", 50).fails >= RELEASES[name].goal

"""A judge can only take away, so a run with a milder judge, or none that counts, must not win by it."""

import pytest

from goldgate.compare.comparison import compare_runs
from goldgate.compare.runs import read_for_comparison
from goldgate.config import Config
from goldgate.records.results import CheckOutcome, JudgeRecord, Scored
from goldgate.records.runs import RunFooter
from goldgate.store.run_writer import save_run
from tests.support.evidence import NOW, header_of
from tests.support.hub import hub_in_process
from tests.support.judged_runs import record_results


def judged(model="judge", rubric_hash="r1", counts=True):
    """One case that passes its own check, and that the judge turns down."""
    record = JudgeRecord(model, "tone", rubric_hash, kappa=0.9 if counts else None)
    verdict = CheckOutcome("judge", 0, False, "curt", advisory=not counts, judge=record)
    return Scored(
        id="c0", score=0.5 if counts else 1, checks=(CheckOutcome("contains", 1, True, ""), verdict)
    )


def compared(*results):
    sides = [
        read_for_comparison(header_of(1), [result, RunFooter(NOW)], lambda ids: {}) for result in results
    ]
    return compare_runs(sides, lambda kind, ids: ())


@pytest.mark.parametrize("other", [judged(counts=False), judged(model="milder"), judged(rubric_hash="r2")])
def test_runs_that_were_judged_differently_are_not_ranked(other):
    comparison = compared(judged(), other)
    assert not comparison.ranked
    assert "A and B were judged differently on c0" in comparison.cause


def test_the_same_judge_or_judges_that_do_not_count_allow_a_ranking():
    assert compared(judged(), judged()).ranked
    assert compared(judged(counts=False), judged(model="milder", counts=False)).ranked


def test_a_calibration_that_has_lapsed_counts_in_neither_run(project):
    for run_id, counts in (("earlier", True), ("later", False)):
        save_run(Config(project.root), header_of(1, id=run_id), [judged(counts=counts)], RunFooter(NOW))
    finished = project.run("compare", "earlier", "later")
    assert finished.code == 0
    assert "A and B tie at 100.00" in finished.out


def test_a_hub_compares_under_its_own_calibrations(tmp_path):
    with hub_in_process(tmp_path / "hub.db") as hub:
        shop = hub.api("shop")
        ids = [record_results(shop, "s", [judged(counts=counts)])["id"] for counts in (True, False)]
        assert shop.ok("GET", "comparison", run=ids)["cause"] == "A and B tie at 100.00."

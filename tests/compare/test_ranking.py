from math import sqrt

import pytest
from scipy.stats import multinomial, norm

from goldgate.analysis.noise import interval_over_cases
from goldgate.analysis.permutation import PairedCase
from goldgate.compare.comparison import compare_runs
from goldgate.compare.plot import cost_quality_plot
from goldgate.compare.runs import read_for_comparison
from goldgate.records.responses import Response
from goldgate.records.results import Attempt, Error, Errored, Scored
from goldgate.records.runs import RunFooter
from tests.support.evidence import NOW, header_of


def side(scores, cost=None, finished=True, hashes=(), extra=(), **fields):
    """A score may be None for an error, or a tuple of repeats. `cost` may be a list, one for each case."""
    results = []
    for n, given in enumerate(scores):
        for repeat, score in enumerate(given if isinstance(given, tuple) else (given,)):
            place = {"id": f"c{n}", "index": n, "repeat": repeat, "case_hash": dict(hashes).get(n, "")}
            place["attempts"] = (Attempt(cost_usd=cost[n] if isinstance(cost, list) else cost),)
            if score is None:
                results.append(Errored(error=Error("timeout", "late"), **place))
            else:
                results.append(Scored(score=score, response=Response(str(score)), **place))
    header = header_of(fields.pop("case_count", len(scores)), repeats=len(results) // len(scores), **fields)
    return read_for_comparison(header, [*results, *extra, *[RunFooter(NOW)] * finished], lambda ids: {})


def compared(*sides):
    return compare_runs(sides, lambda kind, ids: ())


def pairs(fixed, broken, same):
    return [
        PairedCase(1, (b,), (a,))
        for b, a, n in ((0, 1, fixed), (1, 0, broken), (1, 1, same))
        for _ in range(n)
    ]


def test_fixed_and_broken_cases_and_the_paired_difference():
    (difference,) = compared(side([1, 0, 0, 1]), side([0, 1, 0.5, 1])).differences
    assert (difference.fixed, difference.broken, difference.changed) == (("c1", "c2"), ("c0",), ())
    assert (difference.paired.delta, difference.paired.method) == (0.125, "over_cases")


def test_equal_scores_share_a_rank_by_exact_arithmetic():
    comparison = compared(side([0.1, 0.2]), side([0, 0]), side([0.3, 0]))
    assert [run.rank for run in comparison.runs] == [1, 3, 1]
    assert comparison.cause == "A and C tie at 15.00."


def test_a_lead_is_called_chance_only_while_the_gates_test_allows_it():
    assert "could be chance" in compared(side([0, 1, 1]), side([1, 1, 1])).cause
    assert "could be chance" not in compared(side([1] * 40), side([0, 1] * 20)).cause


def test_the_lead_is_the_same_whichever_run_comes_first():
    better, worse, worst = side([1, 1, 1]), side([1, 1, 0]), side([0, 0, 0])
    orders = [(better, worse), (worse, better), (worst, better, worse)]
    assert {compared(*runs).cause.partition(" by ")[2] for runs in orders} == {
        "33.33 points (95% interval -45.59 to +85.59, p = 0.5), which could be chance."
    }


def test_the_interval_is_that_of_bonett_and_price():
    up, down, size = (12 + 1) / 52, (4 + 1) / 52, 52
    reach = norm.ppf(0.975) * sqrt((up + down - (up - down) ** 2) / size)
    assert interval_over_cases(pairs(12, 4, 34)) == pytest.approx((up - down - reach, up - down + reach))


@pytest.mark.parametrize(
    ("size", "up", "down"), [(10, 0.1, 0.1), (20, 0.3, 0.02), (30, 0.02, 0), (30, 0.3, 0.4)]
)
def test_the_interval_holds_the_truth_about_95_times_in_100(size, up, down):
    held = 0
    for fixed in range(size + 1):
        for broken in range(size + 1 - fixed):
            low, high = interval_over_cases(pairs(fixed, broken, same := size - fixed - broken))
            if low <= up - down <= high:
                held += multinomial.pmf([fixed, broken, same], size, [up, down, 1 - up - down])
    assert held > 0.94


def test_no_change_is_not_certainty():
    low, high = interval_over_cases(pairs(0, 0, 40))
    assert low == -high < -0.05


def test_one_heavy_case_is_little_evidence():
    low, high = interval_over_cases([PairedCase(1000, (0,), (1,)), *pairs(0, 0, 100)])
    assert low < 0 < 1000 / 1100 < high


def test_runs_with_repeats_get_the_interval_within_cases():
    paired = compared(side([(0,) * 5] * 4), side([(1,) * 5] * 4)).differences[0].paired
    assert paired.method == "within_cases"
    assert paired.interval[0] > 0


def test_a_different_number_of_repeats_is_like_coverage():
    assert compared(side([1, 0]), side([(1, 1), (1, 0)])).ranked


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        (side([1, 1], suite_hash="new"), "different suite versions"),
        (side([1, 1], hashes={1: "edited"}), "edited: c1"),
        (side([1, 1], suite="other", suite_hash="new"), "different suites"),
        (
            side([1, None]),
            "unlike coverage (A scored 2 of 2 results, B scored 1 of 2 results; they differ on c1)",
        ),
        (side([(1, 1), (1, None)]), "unlike coverage"),
        (side([1]), "unlike coverage"),
        (side([1, 1], case_count=3), "unlike coverage"),
        (side([1, 1], finished=False), "B is unfinished"),
        (side([None, None]), "B scored no case"),
        (side([1, 1], check_versions={"regex": 2}), "different versions of regex"),
    ],
)
def test_unlike_runs_are_not_ranked(other, reason):
    comparison = compared(side([1, 0], cost=1, check_versions={"regex": 1}), other)
    assert not comparison.ranked
    assert reason in comparison.cause
    assert [run.rank for run in comparison.runs] == [None, None]
    assert cost_quality_plot(comparison.runs) is None


def test_the_same_share_of_other_cases_is_unlike_coverage():
    comparison = compared(side([None, 1, 0]), side([1, None, 1]))
    assert not comparison.ranked
    assert (comparison.differences[0].paired.cases, comparison.differences[0].unpaired) == (1, ("c0", "c1"))


def test_runs_that_lack_the_very_same_cases_are_ranked_with_a_caveat():
    comparison = compared(side([None, 0]), side([None, 1]))
    assert comparison.ranked
    assert comparison.caveats[0].text == "Not every case of A, B was scored."


def test_an_edited_case_counts_and_is_named():
    (difference,) = compared(side([0, 1]), side([1, 1], hashes={0: "easier"})).differences
    assert (difference.fixed, difference.edited, difference.paired.delta) == (("c0",), ("c0",), 0.5)


@pytest.mark.parametrize(("generation", "changed"), [(1, ("c0",)), (-1, ())])
def test_only_the_latest_try_at_a_case_counts(generation, changed):
    again = Scored(id="c0", generation=generation, score=1, response=Response("reworded"))
    assert compared(side([1]), side([1], extra=[again])).differences[0].changed == changed


def test_an_unknown_cost_is_named_and_not_plotted():
    plot = cost_quality_plot(compared(side([1], cost=0.002), side([1]), side([0], cost=0)).runs)
    assert [(dot.label, dot.x) for dot in plot.dots] == [("C", 0), ("A", 100)]
    assert plot.unplotted == ["B"]


def test_the_frontier_leaves_out_beaten_runs_and_lower_bounds():
    runs = side([1, 0], cost=1), side([0, 0], cost=2), side([1, 1], cost=3), side([1, 1], cost=[0.5, None])
    plot = cost_quality_plot(compared(*runs).runs)
    assert [dot.label for dot in plot.frontier] == ["A", "C"]
    assert [dot.label for dot in plot.dots if dot.at_least] == ["D"]


def test_repeats_do_not_make_a_run_look_dearer():
    runs = compared(side([1], cost=0.002), side([(1, 1, 1)], cost=0.002)).runs
    assert [run.cost_usd_per_1000 for run in runs] == pytest.approx([2, 2])

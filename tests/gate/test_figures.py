import random
import statistics
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldgate.analysis.cases import case_score
from goldgate.analysis.exact import exact
from goldgate.analysis.statistics import spread
from goldgate.analysis.tally import summarise
from goldgate.records.responses import Usage
from goldgate.records.results import Attempt, CheckOutcome, Error, Errored, JudgeRecord, Scored
from tests.support.evidence import header_of, summary_of


@given(st.fractions(0, 1, max_denominator=100_000))
def test_a_stored_score_gives_back_its_fraction(fraction):
    assert exact(float(fraction)) == fraction


def test_a_long_decimal_is_taken_as_typed():
    assert exact(0.123456789012) == Fraction("0.123456789012")


@given(st.lists(st.integers(0, 10_000).map(float), min_size=2, max_size=60))
def test_spread_agrees_with_the_standard_library(sample):
    found = spread(sample)
    assert [found.q1, found.median, found.q3] == pytest.approx(
        statistics.quantiles(sample, method="inclusive")
    )
    assert found.stdev == pytest.approx(statistics.pstdev(sample), abs=1e-9)


def test_percentiles_are_times_that_a_case_really_took():
    found = spread(float(n) for n in range(1, 21))
    assert (found.p50, found.p95, found.p99, found.n) == (10, 19, 20, 20)


def test_nothing_scored_gives_no_figures_rather_than_zeros():
    figures = summary_of([None, None]).figures
    assert (figures.score, figures.micro, figures.pass_rate, figures.latency_ms) == (None, None, None, None)
    assert (figures.coverage, figures.spending.cost_usd) == (0, None)


def test_totals_do_not_depend_on_the_order_of_results():
    results = [
        Scored(id=f"c{n}", index=n, repeat=r, score=(n * r % 7) / 7) for n in range(30) for r in range(3)
    ]
    ordered = summarise(header_of(30, repeats=3), results, None)
    random.Random(1).shuffle(results)
    shuffled = summarise(header_of(30, repeats=3), results, None)
    assert (shuffled.figures, list(shuffled.cases)) == (ordered.figures, list(ordered.cases))


@pytest.mark.parametrize("step", [1, -1])
def test_a_later_generation_replaces_an_error_but_keeps_its_cost(step):
    cut = Error("truncated", "cut off")
    first = Errored(id="a", error=cut, attempts=(Attempt(5, Usage(10, 32), 0.25, cut),))
    second = Scored(id="a", generation=1, score=1, attempts=(Attempt(7, Usage(10, 5), 0.5),))
    figures = summarise(header_of(1), [first, second][::step], None).figures
    assert (figures.scored, figures.errors, figures.spending.cost_usd, figures.spending.output_tokens) == (
        1,
        0,
        0.75,
        37,
    )


def test_repeats_give_pass_at_k_and_pass_all_k():
    last = summary_of([(1, 1), (1, 0), (0, 0), (1, 0)]).figures.reliability[-1]
    assert (last.k, last.pass_at_k, last.pass_all_k) == (2, 0.75, 0.25)


def test_repeats_of_the_same_cases_do_not_narrow_the_interval_on_a_rate():
    once, often = summary_of([1] * 40), summary_of([(1,) * 5] * 40)
    assert once.figures.pass_rate_interval == often.figures.pass_rate_interval
    assert once.figures.pass_rate_interval[0] == pytest.approx(0.912, abs=0.001)


def test_a_category_with_no_failure_does_not_read_as_certain():
    results = [Scored(id=f"c{n}", index=n, score=1, category="privacy") for n in range(12)]
    (privacy,) = summarise(header_of(12), results, None).figures.by_category
    assert privacy.pass_rate_interval == pytest.approx((0.7575, 1), abs=0.001)


def test_a_passing_judge_cannot_lift_a_score():
    judged = CheckOutcome("judge", 1, True, "", judge=JudgeRecord("m", "rubric", "h"))
    assert case_score([CheckOutcome("similar", 0.8, True, ""), judged]) == 0.8


def test_the_price_of_a_stream_that_broke_off_is_a_lower_bound():
    cut = Attempt(cost_usd=0.25, error=Error("transport", "the stream ended"))
    result = Scored(id="a", index=0, score=1.0, attempts=(cut, Attempt(cost_usd=1.0)))
    spending = summarise(header_of(1), [result], None).figures.spending
    assert (spending.cost_usd, spending.unpriced_calls) == (1.25, 1)

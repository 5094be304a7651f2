from itertools import combinations, product
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from benchmarks.gate_noise import Scenario, failure_rates
from goldgate.analysis import permutation
from goldgate.analysis.noise import SIGNIFICANCE, assess_noise, holm
from goldgate.analysis.permutation import PairedCase

TOLERANCE = 0.01
SCORES = st.sampled_from([0.0, 0.25, 1 / 3, 0.6, 2 / 3, 1.0])


def repeats_of(scores, fewest, most):
    return st.lists(scores, min_size=fewest, max_size=most).map(tuple)


def steady(count, repeats, before=1.0, after=1.0):
    return [PairedCase(1.0, (before,) * repeats, (after,) * repeats)] * count


def sampled(chances_before, chances_after, repeats, random):
    def draw(chance):
        return tuple(float(random.random() < chance) for _ in range(repeats))

    return [PairedCase(1.0, draw(a), draw(b)) for a, b in zip(chances_before, chances_after, strict=True)]


def p_value(cases):
    return assess_noise(cases, TOLERANCE).p_value


@settings(max_examples=40)
@given(repeats_of(SCORES, 2, 5), repeats_of(SCORES, 2, 5))
def test_one_case_matches_scipys_permutation_test(before, after):
    # Whole numbers, so that SciPy sees ties as ties.
    samples = [np.round(np.array(scores) * 60) for scores in (before, after)]
    expected = stats.permutation_test(
        samples, lambda a, _: np.sum(a), alternative="greater", n_resamples=np.inf, vectorized=False
    )
    assert p_value([PairedCase(1.0, before, after)]) == pytest.approx(expected.pvalue)


@given(st.integers(0, 40), st.integers(1, 40), st.integers(1, 40), st.integers(0, 40))
def test_many_repeats_of_one_case_match_fishers_exact_test(passed, failed, passes, fails):
    case = PairedCase(1.0, (1.0,) * passed + (0.0,) * failed, (1.0,) * passes + (0.0,) * fails)
    expected = stats.fisher_exact([[passed, failed], [passes, fails]], alternative="greater")
    assert p_value([case]) == pytest.approx(expected.pvalue)


WEIGHTED_CASES = st.builds(
    PairedCase, st.sampled_from([0.1, 1.0, 2.5]), repeats_of(SCORES, 1, 3), repeats_of(SCORES, 1, 3)
)


@given(st.lists(WEIGHTED_CASES, min_size=1, max_size=3))
def test_weights_partial_credit_and_unequal_repeats_match_a_count_of_every_shuffle(cases):
    def drops(case):
        scores = case.before + case.after
        for before in combinations(scores, len(case.before)):
            yield case.weight * (sum(before) / len(before) - (sum(scores) - sum(before)) / len(case.after))

    totals = [sum(choice) for choice in product(*map(drops, cases))]
    assert p_value(cases) == pytest.approx(sum(total >= totals[0] - 1e-9 for total in totals) / len(totals))


@pytest.mark.parametrize(("size", "after"), [(30, 0.38), (250, 0.46)])
def test_sampling_agrees_with_counting(monkeypatch, size, after):
    cases = sampled([0.5] * size, [after] * size, 4, Random(2))
    counted = p_value(cases)
    monkeypatch.setattr(permutation, "_MAX_EXACT_STEPS", 0)
    assert p_value(cases) != counted
    assert p_value(cases) == pytest.approx(counted, abs=0.012)


def test_scores_with_too_many_shuffles_to_list_agree_with_scipy():
    random = Random(3)
    before, after = (tuple(random.random() * top for _ in range(15)) for top in (1.0, 0.8))
    expected = stats.permutation_test(
        (before, after), lambda a, _, axis: np.sum(a, axis=axis), alternative="greater", rng=0
    )
    assert p_value([PairedCase(1.0, before, after)]) == pytest.approx(expected.pvalue, abs=0.02)


def test_a_sampled_result_does_not_depend_on_the_order_of_cases_or_repeats():
    cases = sampled([0.5] * 600, [0.49] * 600, 3, Random(4))
    reordered = [PairedCase(case.weight, case.before[::-1], case.after[::-1]) for case in reversed(cases)]
    assert assess_noise(reordered, TOLERANCE) == assess_noise(cases, TOLERANCE)


def test_cases_that_never_vary_leave_the_p_value_exact():
    assert p_value(steady(100_000, 3) + steady(1, 3, after=0.0)) == SIGNIFICANCE


def test_an_improvement_is_never_significant():
    assert p_value(steady(5, 5, before=0.0)) == 1


def test_repeats_that_never_varied_still_have_an_interval():
    low, high = assess_noise(steady(48, 5), TOLERANCE).interval
    assert -low == high == pytest.approx(0.016, abs=1e-3)


def test_the_interval_covers_the_true_change():
    random = Random(5)
    noises = [assess_noise(sampled([0.7] * 12, [0.6] * 12, 5, random), TOLERANCE) for _ in range(1000)]
    assert 0.93 <= sum(noise.interval[0] <= -0.1 <= noise.interval[1] for noise in noises) / 1000 <= 0.98


@pytest.mark.parametrize(
    "cases",
    [steady(1, 2), steady(4, 1), steady(48, 5, before=0.0, after=0.0), []],
    ids=["1x2", "4x1", "zero", "none"],
)
def test_no_drop_is_detectable_where_even_a_fall_to_zero_would_pass(cases):
    assert assess_noise(cases, TOLERANCE).detectable_drop is None


def test_the_detectable_drop_is_never_within_the_tolerance():
    assert assess_noise(steady(1000, 5), 0.1).detectable_drop == 0.1


def caught(drop, repeats):
    """How often a drop, spread over the 42 steady cases of 48, is significant."""
    random = Random(6)
    before, after = [0.5] * 6 + [1.0] * 42, [0.5] * 6 + [1 - drop * 48 / 42] * 42
    return sum(p_value(sampled(before, after, repeats, random)) <= SIGNIFICANCE for _ in range(150)) / 150


UNCHANGED = steady(42, 5) + [PairedCase(1.0, (1.0, 1.0, 1.0, 0.0, 0.0), (0.0, 1.0, 1.0, 0.0, 0.0))] * 6


def repeats_for(drop):
    """With no drop to be seen, the advice is for one of the tolerance."""
    return assess_noise(
        [PairedCase(weight, after, before) for weight, before, after in UNCHANGED], drop
    ).repeats_needed


def test_the_detectable_drop_is_caught_about_four_times_in_five():
    drop = assess_noise(UNCHANGED, TOLERANCE).detectable_drop
    assert 0.72 <= caught(drop, 5) <= 0.95
    assert caught(drop / 2, 5) < 0.5


def test_the_repeats_needed_catch_the_drop_about_four_times_in_five():
    assert 0.72 <= caught(0.04, repeats_for(0.04)) <= 0.95


def test_breaks_hidden_by_fixes_ask_for_more_repeats_than_were_run():
    noise = assess_noise(steady(39, 5) + steady(5, 5, after=0.0) + steady(4, 5, before=0.0), TOLERANCE)
    assert noise.p_value > SIGNIFICANCE
    assert noise.repeats_needed > 5


def test_no_number_of_repeats_detects_a_drop_of_nothing():
    assert repeats_for(0) is None


def test_holm_keeps_the_order_and_never_lets_a_larger_p_value_overtake():
    assert holm([0.04, 0.01, 0.03, 0.9]) == [0.09, 0.04, 0.09, 0.9]
    assert holm([1 / 60, 0.6, 0.7]) == [SIGNIFICANCE, 1.0, 1.0]
    assert holm([]) == []


def test_the_gate_rarely_fails_an_unchanged_product_which_the_fixed_rule_often_does():
    rates = failure_rates(Scenario(repeats=5, broken=0), trials=300, seed=0)
    assert rates.gate <= 0.05
    assert rates.fixed_rule > 0.15


def test_the_gate_catches_three_broken_cases_at_five_repeats():
    assert failure_rates(Scenario(repeats=5, broken=3), trials=300, seed=0).gate >= 0.9

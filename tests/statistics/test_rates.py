from itertools import combinations
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from goldgate.analysis.statistics import pass_all_k, pass_at_k, wilson


@given(st.integers(0, 500), st.integers(0, 500))
def test_wilson_matches_scipy(successes, failures):
    trials = successes + failures or 1
    expected = binomtest(successes, trials).proportion_ci(method="wilson")
    assert wilson(successes, trials) == pytest.approx(tuple(expected))


def test_no_findings_in_forty_probes_is_not_certainty():
    assert wilson(0, 40) == (0.0, pytest.approx(0.0876, abs=1e-4))


def test_a_rate_of_nothing_has_no_interval():
    assert wilson(0, 0) is None


@given(st.lists(st.booleans(), min_size=1, max_size=8), st.data())
def test_pass_rates_over_k_tries_average_every_choice_of_k(tries, data):
    k = data.draw(st.integers(1, len(tries)))
    choices = list(combinations(tries, k))
    assert pass_at_k(len(tries), sum(tries), k) == pytest.approx(mean(map(any, choices)))
    assert pass_all_k(len(tries), sum(tries), k) == pytest.approx(mean(map(all, choices)))

from random import Random

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from goldgate.analysis.agreement import cohen_kappa, kappa_band, kappa_interval

LABELS = st.sampled_from(["pass", "fail", "partial", "other"])


@given(st.lists(st.tuples(LABELS, LABELS), min_size=2, max_size=60))
def test_kappa_matches_scikit_learn_and_lies_in_its_interval(pairs):
    assume(len({label for pair in pairs for label in pair}) > 1)
    kappa = cohen_kappa(pairs)
    assert kappa == pytest.approx(cohen_kappa_score(*zip(*pairs, strict=True)), abs=1e-12)
    low, high = kappa_interval(pairs)
    assert -1 <= low <= kappa <= high <= 1


@pytest.mark.parametrize("pairs", [[], [("pass", "pass")] * 25])
def test_kappa_is_undefined_without_two_labels(pairs):
    assert cohen_kappa(pairs) is None
    assert kappa_interval(pairs) is None


def test_perfect_agreement_on_few_pairs_is_not_certainty():
    low, high = kappa_interval([(True, True), (False, False)] * 10)
    assert (low, high) == (pytest.approx(0.678, abs=1e-3), 1.0)


@pytest.mark.parametrize("size", [20, 200])
def test_the_interval_covers_the_true_kappa_without_being_much_wider_than_needed(size):
    random = Random(size)
    cells, chances = [(1, 1), (1, 0), (0, 1), (0, 0)], [62, 8, 4, 26]
    truth = cohen_kappa(cell for cell, count in zip(cells, chances, strict=True) for _ in range(count))
    intervals = [kappa_interval(random.choices(cells, chances, k=size)) for _ in range(1000)]
    assert 0.94 <= sum(low <= truth <= high for low, high in filter(None, intervals)) / 1000 <= 0.995


@pytest.mark.parametrize(
    ("kappa", "band"),
    [
        (-0.01, "poor"),
        (0, "slight"),
        (0.21, "fair"),
        (0.6, "moderate"),
        (0.61, "substantial"),
        (1, "almost perfect"),
    ],
)
def test_bands_have_their_usual_names(kappa, band):
    assert kappa_band(kappa) == band

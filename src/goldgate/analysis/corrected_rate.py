"""A judged pass rate, corrected for the errors that people's labels showed the judge to make.

The labelling queue draws on the judge's passes and failures equally, so the labels are no sample of the
answers. They do measure how often people pass what the judge passed, and what it failed. Those two shares
are weighted by how often the judge gave each verdict where the labels were drawn. A run whose judged rate
differs from that one moves the estimate by the difference over Youden's J, as Rogan and Gladen's does.
"""

from functools import lru_cache
from itertools import product
from math import sqrt
from random import Random

from goldgate.records.calibration import MIN_PAIRS, Agreement, CorrectedRate

_DRAWS = 2000
_TAIL = _DRAWS // 40


def corrected_rate(
    agreement: Agreement, passed: int, judged: int, passing: str = "pass"
) -> CorrectedRate | None:
    """What share people would pass, of `judged` answers of which the judge passed `passed`.

    None without 20 pairs, and where the labels cannot tell how this judge's verdicts follow people's.
    """
    pool = agreement.judge_passed
    if pool is None or agreement.pairs < MIN_PAIRS or not judged or passing not in agreement.confusion:
        return None
    strata = [_people_passing(agreement, passing, judge_passed) for judge_passed in (True, False)]
    is_pool = (passed, judged) == (pool.count, pool.of)
    # A verdict that was never given needs no labels.
    if any(
        not of and given for (_, of), given in zip(strata, (pool.count, pool.of - pool.count), strict=True)
    ):
        return None

    def estimate(of_passes: float, of_failures: float, noise: float = 0.0) -> float | None:
        base = pool.rate * of_passes + (1 - pool.rate) * of_failures
        if is_pool:
            return base
        if not (of_passes > of_failures and 0 < pool.rate < 1):
            return None
        sensitivity, false_pass = pool.rate * of_passes / base, pool.rate * (1 - of_passes) / (1 - base)
        youden, shift = sensitivity - false_pass, passed / judged - pool.rate
        if youden <= 0:
            return None
        rate = _share(base + shift / youden)
        # On other answers the judge errs more or less often by chance.
        variance = rate * sensitivity * (1 - sensitivity) + (1 - rate) * false_pass * (1 - false_pass)
        return _share(base + (shift + noise * sqrt(max(variance, 0) / judged)) / youden)

    of_passes, of_failures = (count / (of or 1) for count, of in strata)
    if (rate := estimate(of_passes, of_failures)) is None:
        return None
    # Each share is drawn from its lower and from its upper exact confidence distribution, and the
    # widest outcome stands (Fay, Proschan and Brittain's melding). So 10 of 10 is not taken as certain.
    low = high = rate
    for first, second in product(_bounds(*strata[0], seed=1), _bounds(*strata[1], seed=2)):
        found = sorted(one for one in map(estimate, first, second, _noise()) if one is not None)
        # A draw in which the judge tells nothing could mean any rate, so it lies in both tails.
        tail = _TAIL - (_DRAWS - len(found))
        low, high = (min(low, found[tail]), max(high, found[-1 - tail])) if tail >= 0 else (0.0, 1.0)
    return CorrectedRate(rate, (low, high))


def _people_passing(agreement: Agreement, passing: str, judge_passed: bool) -> tuple[int, int]:
    """Among the pairs with one verdict of the judge: how many people passed, and how many there are."""
    cells = [
        (human, count)
        for human, row in agreement.confusion.items()
        for judge, count in row.items()
        if (judge == passing) == judge_passed
    ]
    return sum(count for human, count in cells if human == passing), sum(count for _, count in cells)


@lru_cache(maxsize=128)
def _bounds(count: int, of: int, seed: int) -> tuple[list[float], list[float]]:
    """Draws from the two beta distributions behind Clopper and Pearson's interval."""
    beta = Random(seed).betavariate
    lower = [beta(count, of - count + 1) if count else 0.0 for _ in range(_DRAWS)]
    return lower, [beta(count + 1, of - count) if count < of else 1.0 for _ in range(_DRAWS)]


@lru_cache(maxsize=1)
def _noise() -> list[float]:
    random = Random(0)
    return [random.gauss() for _ in range(_DRAWS)]


def _share(value: float) -> float:
    return min(max(value, 0.0), 1.0)

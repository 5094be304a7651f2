"""When `--repeats auto` has asked enough. The schedule and the verdict read the same rules.

A run is looked at after each whole round. Every look is a chance of a false alarm, so the early ones get
little of the error rate, and a drop that is not plain waits for the last.
"""

from collections import Counter
from collections.abc import Collection

from goldgate.analysis.exact import mean
from goldgate.analysis.noise import SIGNIFICANCE, STREAK_SIGNIFICANCE, Noise
from goldgate.analysis.permutation import PairedCase, drop_p_value
from goldgate.records.runs import FULL_REPEATS

_EARLY_LOOK = 0.001
_LAST_LOOK = SIGNIFICANCE - STREAK_SIGNIFICANCE - _EARLY_LOOK * (FULL_REPEATS - 1)
# After each early look, the p-values up to which another round is worth its calls.
_LOW_TOTAL = (0.35, 0.3, 0.2, 0.15)
_LOW_STEADY = (0.2, 0.1, 0.05, 0.05)
_STEADY = 0.75


def allowing_for_looks(p_value: float, rounds: int) -> float:
    """The p-value of the look after `rounds`, scaled so that it can be held to SIGNIFICANCE."""
    return min(1.0, p_value * SIGNIFICANCE / (_EARLY_LOOK if rounds < FULL_REPEATS else _LAST_LOOK))


def looks_low(
    pairs: Collection[PairedCase], noise: Noise, beyond_tolerance: bool, tolerance: float, rounds: int
) -> bool:
    """Whether further rounds might show a regression. `tolerance` is in points."""
    if not 0 < rounds < FULL_REPEATS or -noise.interval[0] * 100 <= tolerance:
        return False
    if beyond_tolerance and noise.p_value <= _LOW_TOTAL[rounds - 1]:
        return True
    # A few lucky coin flips can hide, in the total, failures among cases that seldom fail.
    steady = Counter(pair for pair in pairs if mean(pair.before + pair.after) >= _STEADY)
    return drop_p_value(steady) <= _LOW_STEADY[rounds - 1]

"""Rates with their uncertainty, and the chance of passing over several tries."""

from math import comb, sqrt

Z_95 = 1.959963984540054
"""The normal quantile behind every two-sided 95% interval."""


def wilson(successes: float, trials: float) -> tuple[float, float] | None:
    """The 95% Wilson interval, which keeps its width at 0 and at `trials`. None without trials."""
    if trials == 0:
        return None
    squared = Z_95**2
    centre = (successes + squared / 2) / (trials + squared)
    reach = Z_95 * sqrt(successes * (trials - successes) / trials + squared / 4) / (trials + squared)
    return 0.0 if successes == 0 else centre - reach, 1.0 if successes == trials else centre + reach


def pass_at_k(n: int, passes: int, k: int) -> float:
    """The unbiased estimate, from `n` tries, that at least one of `k` passes. Needs k <= n."""
    return (comb(n, k) - comb(n - passes, k)) / comb(n, k)


def pass_all_k(n: int, passes: int, k: int) -> float:
    """pass^k: the unbiased estimate, from `n` tries, that all of `k` pass. Needs k <= n."""
    return comb(passes, k) / comb(n, k)

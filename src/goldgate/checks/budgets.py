"""Limits on the time and money that one answer took. What was not measured never passes."""

import re
from fractions import Fraction

from goldgate.checks.base import Check, CheckError, Context, Finding
from goldgate.checks.number import Written, exact_setting
from goldgate.phrasing import quote
from goldgate.records.responses import Response

_MILLISECONDS_IN = {"": 1, "ms": 1, "s": 1000}
_COST_PLACES = 12


class LatencyBudget(Check, frozen=True, kw_only=True):
    expected: Written
    """Milliseconds, or text such as "1.5 s"."""

    def __post_init__(self) -> None:
        if self._limit_ms() <= 0:
            raise ValueError("expected must be above 0. Give the limit in milliseconds")

    def evaluate(self, response: Response, context: Context) -> Finding:
        _refuse_replay(context)
        if context.latency_ms is None:
            raise CheckError(
                "no latency was measured. Run a live target, or record latency_ms with the answer"
            )
        within = context.latency_ms <= float(self._limit_ms())
        if within != self.negate:
            # A time here would make the reports of two passing runs differ.
            return Finding(float(within), f"it came {'within' if within else 'after'} the limit")
        return Finding(float(within), f"it took {round(context.latency_ms, 3):,.10g} ms")

    def expectation(self) -> str:
        return f"to come within {float(self._limit_ms()):,.10g} ms"

    def _limit_ms(self) -> Fraction:
        unit = re.sub(r"[\d\s.,+-]", "", self.expected) if isinstance(self.expected, str) else ""
        if unit not in _MILLISECONDS_IN:
            raise ValueError(
                f'expected must be milliseconds or a time such as "1.5 s", not {quote(self.expected)}'
            )
        return exact_setting("expected", self.expected) * _MILLISECONDS_IN[unit]


class CostBudget(Check, frozen=True, kw_only=True):
    expected: Written
    """US dollars."""

    def __post_init__(self) -> None:
        if self._limit_usd() < 0:
            raise ValueError("expected cannot be negative. Give the limit in US dollars")

    def evaluate(self, response: Response, context: Context) -> Finding:
        _refuse_replay(context)
        cost = response.cost_usd if context.cost_usd is None else context.cost_usd
        if cost is None:
            raise CheckError(
                f"the cost is unknown: {response.trace.gap}"
                if response.trace and response.trace.partial
                else "the cost is unknown. Price the model in [prices], or have the target give cost_usd"
            )
        # A cost is a sum of floats: 0.1 + 0.2 must meet a limit of 0.3.
        return Finding(
            float(round(cost, _COST_PLACES) <= float(self._limit_usd())), f"it cost {_dollars(cost)}"
        )

    def expectation(self) -> str:
        return f"to cost at most {_dollars(float(self._limit_usd()))}"

    def _limit_usd(self) -> Fraction:
        return exact_setting("expected", self.expected)


def _refuse_replay(context: Context) -> None:
    if context.cached:
        raise CheckError(
            "the answer was replayed from the cache, so nothing was measured. Run without the cache"
        )


def _dollars(amount: float) -> str:
    return "$" + f"{amount:.{_COST_PLACES}f}".rstrip("0").rstrip(".")

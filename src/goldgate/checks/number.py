"""The answer's final number."""

import math
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from goldgate.checks.base import Check, Context, Finding
from goldgate.checks.number_reading import Value, final_number, read_numbers
from goldgate.phrasing import quote, shorten
from goldgate.records.responses import Response

Written = int | float | str
"""A number, or a spreadsheet cell's text for one."""

_MAX_DIGITS = 1000


class Number(Check, frozen=True, kw_only=True):
    expected: Written
    tolerance: Written = 0
    relative_tolerance: Written = 0
    """A share of `expected`. The wider of the two tolerances applies."""
    decimal_comma: bool = False

    def __post_init__(self) -> None:
        self.bounds()

    def bounds(self) -> tuple[Fraction | int, Fraction | int]:
        """The lowest and highest numbers that pass."""
        if isinstance(self.expected, int) and self.tolerance == 0 and self.relative_tolerance == 0:
            return self.expected, self.expected
        return _bounds(self.expected, self.tolerance, self.relative_tolerance, self.decimal_comma)

    def evaluate(self, response: Response, context: Context) -> Finding:
        reading = final_number(response.text, decimal_comma=self.decimal_comma)
        if reading is None:
            return Finding(0.0, f"found no number in {quote(response.text)}")
        low, high = self.bounds()
        return Finding(
            float(low <= reading.value <= high), f"read {_shown(reading.value)} from {quote(reading.text)}"
        )

    def expectation(self) -> str:
        margins = [f" ± {self.tolerance}"] if self.tolerance else []
        if self.relative_tolerance:
            margins.append(f" ± {self.relative_tolerance} of it")
        return f"to end on the number {self.expected}{' or'.join(margins)}"


@lru_cache(maxsize=4096)
def _bounds(
    expected: Written, tolerance: Written, relative: Written, decimal_comma: bool
) -> tuple[Fraction, Fraction]:
    centre = exact_setting("expected", expected, decimal_comma)
    margin = exact_setting("tolerance", tolerance, decimal_comma)
    share = exact_setting("relative_tolerance", relative, decimal_comma)
    if margin < 0 or share < 0:
        raise ValueError("a tolerance cannot be negative. Give the distance allowed on either side")
    if "%" in str(relative):
        share /= 100
    if "%" in str(tolerance) and "%" not in str(expected):
        raise ValueError(
            f"tolerance is an absolute distance. Write relative_tolerance for {quote(tolerance)}"
        )
    margin = max(margin, share * abs(centre))
    return centre - margin, centre + margin


@lru_cache(maxsize=4096)
def exact_setting(name: str, written: Written, decimal_comma: bool = False) -> Fraction:
    if isinstance(written, int):
        return Fraction(written)
    if isinstance(written, float):
        if math.isfinite(written):
            return Fraction(repr(written))
    elif len(readings := read_numbers(written, decimal_comma=decimal_comma)) == 1 and not readings[0].in_name:
        value = readings[0].value
        if isinstance(value, Fraction) or abs(value.adjusted()) <= _MAX_DIGITS:
            return Fraction(value)
    raise ValueError(f"{name} must be one finite number, such as 1250 or -0.5, not {quote(str(written))}")


def _shown(value: Value) -> str:
    if isinstance(value, Fraction):
        value = Decimal(value.numerator) / value.denominator
    return shorten(f"{value:f}" if abs(value.adjusted()) < 30 else str(value), 40)

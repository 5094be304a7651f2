"""The `number` check: an answer's result against the expected one."""

import math
import re
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from goldgate.checks.base import Check, Context, Finding
from goldgate.checks.number_reading import SCALES, ParsedNumber, Value, final_number, read_numbers, shifted
from goldgate.phrasing import quote, shorten
from goldgate.records.responses import Response

Written = int | float | str
"""A number, or a spreadsheet cell's text for one."""

_MAX_DIGITS = 1000
_SPREADSHEET_ERROR = re.compile(r"#\D|Err:")


class Number(Check, frozen=True, kw_only=True):
    expected: Written
    tolerance: Written = 0
    relative_tolerance: Written = 0
    """A share of `expected`. The wider of the two tolerances applies."""
    decimal_comma: bool = False
    scale: str | None = None
    """Such as "million": what `expected` and `tolerance` are counted in."""
    percent: bool = False
    """Whether 15% is read as 0.15."""

    version = 2

    def __post_init__(self) -> None:
        if self.scale and not self.scale_places:
            raise ValueError(f"scale must be thousand, million, billion or trillion, not {quote(self.scale)}")
        self.bounds()

    def bounds(self) -> tuple[Fraction | int, Fraction | int]:
        """The lowest and highest numbers that pass."""
        if isinstance(self.expected, int) and self.tolerance == 0 and self.relative_tolerance == 0:
            return self.expected, self.expected
        settings = (self.expected, self.tolerance, self.relative_tolerance)
        return _bounds(*settings, self.decimal_comma, self.scale_places, self.percent)

    def evaluate(self, response: Response, context: Context) -> Finding:
        reading = final_number(response.text, decimal_comma=self.decimal_comma, fits=self._fits)
        if reading is None:
            has_any = any(not number.is_reference for number in read_numbers(response.text))
            found = "only part of an expression at the end" if has_any else "no number"
            return Finding(0.0, f"found {found} in {quote(response.text)}")
        low, high = self.bounds()
        values = [_in_units(reading, self.scale_places, self.percent)]
        if self.scale_places and not reading.is_scaled:
            values.append(shifted(values[0], -self.scale_places))  # Written out in full.
        value = next((value for value in values if low <= value <= high), values[0])
        unit = f" {self.scale}" if self.scale else ""
        return Finding(float(low <= value <= high), f"read {_shown(value)}{unit} from {quote(reading.text)}")

    def expectation(self) -> str:
        margins = [f" ± {self.tolerance}"] if self.tolerance else []
        if self.relative_tolerance:
            margins.append(f" ± {self.relative_tolerance} of it")
        unit = f" {self.scale}" if self.scale else ""
        return f"to end on the number {self.expected}{unit}{' or'.join(margins)}"

    @property
    def scale_places(self) -> int:
        """The power of ten that `scale` stands for."""
        return SCALES.get(self.scale.strip().lower().removesuffix("s"), 0) if self.scale else 0

    def _fits(self, number: ParsedNumber) -> bool:
        """Whether it is the kind of number that was asked for. Its value plays no part."""
        if self.percent:
            return number.is_percent
        if self.scale:
            return number.is_money or (number.is_scaled and not number.text[-1].isupper())
        return number.is_year and str(self.expected).isdecimal() and 1900 <= int(self.expected) < 2100


def _in_units(reading: ParsedNumber, places: int, percent: bool) -> Value:
    if percent and reading.is_percent:
        return shifted(reading.value, -2)
    return shifted(reading.value, -places) if reading.is_scaled else reading.value


@lru_cache(maxsize=4096)
def _bounds(
    expected: Written, tolerance: Written, relative: Written, decimal_comma: bool, places: int, percent: bool
) -> tuple[Fraction, Fraction]:
    centre = exact_setting("expected", expected, decimal_comma, places, percent)
    margin = exact_setting("tolerance", tolerance, decimal_comma, places, percent)
    share = exact_setting("relative_tolerance", relative, decimal_comma)
    if margin < 0 or share < 0:
        raise ValueError("a tolerance cannot be negative. Give the distance allowed on either side")
    if "%" in str(relative):
        share /= 100
    if "%" in str(tolerance) and "%" not in str(expected) and not percent:
        raise ValueError(
            f"tolerance is an absolute distance. Write relative_tolerance for {quote(tolerance)}"
        )
    margin = max(margin, share * abs(centre))
    return centre - margin, centre + margin


@lru_cache(maxsize=4096)
def exact_setting(
    name: str, written: Written, decimal_comma: bool = False, places: int = 0, percent: bool = False
) -> Fraction:
    if isinstance(written, int):
        return Fraction(written)
    if isinstance(written, float):
        if math.isfinite(written):
            return Fraction(repr(written))
    elif len(readings := read_numbers(written, decimal_comma=decimal_comma)) == 1 and not (
        readings[0].in_name or readings[0].in_expression or _SPREADSHEET_ERROR.match(written)
    ):
        value = _in_units(readings[0], places, percent)
        if isinstance(value, Fraction) or abs(value.adjusted()) <= _MAX_DIGITS:
            return Fraction(value)
    raise ValueError(f"{name} must be one finite number, such as 1250 or -0.5, not {quote(str(written))}")


def _shown(value: Value) -> str:
    if isinstance(value, Fraction):
        value = Decimal(value.numerator) / value.denominator
    return shorten(f"{value:f}" if abs(value.adjusted()) < 30 else str(value), 40)

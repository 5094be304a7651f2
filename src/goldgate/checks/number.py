"""The `number` check, and how numbers are read from prose."""

import math
import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from goldgate.checks.base import Check, Context, Finding
from goldgate.phrasing import quote, shorten
from goldgate.records.responses import Response

Value = Decimal | Fraction
"""The two compare exactly with each other. A Decimal holds 1e999999 without spelling it out."""

Written = int | float | str
"""A number, or a spreadsheet cell's text for one."""

_MAX_DIGITS = 1000


class ParsedNumber(NamedTuple):
    value: Value
    text: str
    """As written, with its sign, currency and percent sign, but without LaTeX."""
    in_name: bool = False
    """Part of a name, unit or citation mark, such as CO2, COVID-19, m^2 or [1]."""


_SCALES = {
    "hundred": 2, "thousand": 3, "million": 6, "billion": 9, "trillion": 12,
    "tausend": 3, "millionen": 6, "mio": 6, "milliarde": 9, "milliarden": 9, "mrd": 9,
}  # fmt: skip
_CURRENCY = "[$€£¥₹₩₽]"
_NUMBER = re.compile(
    rf"""
    (?=[\d.])  # Lets the search pass quickly over everything else.
    (?:
        (?: (?P<whole>\d{{1,15}})[ ] (?=\d{{1,2}}/\d) )?
        (?<![\d/]) (?P<numerator>\d{{1,30}}) / (?P<denominator>[1-9]\d{{0,29}}) (?![\d/]|[.,]\d)
      | (?P<digits>
            [1-9]\d{{0,2}} (?P<gap>[ '’_\xa0\u2009\u202f]) \d{{3}} (?:(?P=gap)\d{{3}})* (?![\d/]) (?:[.,]\d+)?
          | \d++ (?:[.,]\d++)*+
          | (?<![\w.,)\]%]) \.\d++
        )
        (?: (?:[eE]|[ ]?[x×*·][ ]?10\^) (?P<exponent>[-+]?\d++) | \^(?P<power>-?\d{{1,3}})(?!\d) )?
        (?: [ \xa0](?P<scale>(?i:{"|".join(_SCALES)}))\b )?
    )
    """,
    re.VERBOSE,
)
# These read the few characters before a number. A hyphen that follows a word or a number joins or subtracts.
_MINUS = re.compile(
    rf"""
    (?=[-–mnMN])
    (?: (?: (?<![\w)\]%°-]) | (?<=[\u3000-\u9fff]) ) [-–] [*_]*  # Chinese and Japanese leave no space.
      | (?<==[ ]) [-–][ ]
      | (?<![\d%)][ ]) \b(?i:minus|negative)[ ]
    )
    (?:{_CURRENCY}[ ]?)? \Z
    """,
    re.VERBOSE,
)
_CURRENCY_BEFORE = re.compile(rf"{_CURRENCY}\Z")
_NAME_BEFORE = re.compile(r"(?:(?<!USD|EUR|GBP|CHF|INR|JPY)(?<!Rs)(?<=[A-Za-z])[-_]?|\^-?)\Z")
_CITATION_BEFORE = re.compile(r"[^\s=:] ?\[\^?\Z")
_PERCENT = re.compile(r"[ \xa0\u202f]?%")
_LOOK_BACK = 16
_MAX_EXPONENT = 10**9

_POINT_STYLE = r"\d*\.\d+|\d+|(?!0)\d{1,3}(?:,\d{2})*(?:,\d{3})+(?:\.\d+)?"
_COMMA_STYLE = r"\d+,\d+|\d+|(?!0)\d{1,3}(?:\.\d{3})+(?:,\d+)?"
_NOTATIONS = (
    (re.compile(_POINT_STYLE), str.maketrans("", "", ",")),
    (re.compile(_COMMA_STYLE), str.maketrans(",", ".", ".")),
)


def read_numbers(text: str, *, decimal_comma: bool = False) -> list[ParsedNumber]:
    """Every number in `text`, in order. `decimal_comma` decides only "1,250" and "1.250"."""
    text = _plain(text)
    return [reading for found in _NUMBER.finditer(text) for reading in _readings(found, decimal_comma)]


def final_number(text: str, *, decimal_comma: bool = False) -> ParsedNumber | None:
    """The last number that stands on its own, or failing that the last one inside a name."""
    fallback = None
    for line in reversed(text.splitlines()):
        for found in reversed(list(_NUMBER.finditer(_plain(line)))):
            reading = _readings(found, decimal_comma)[-1]
            if not reading.in_name:
                return reading
            fallback = fallback or reading
    return fallback


def _readings(found: re.Match[str], decimal_comma: bool) -> list[ParsedNumber]:
    text = found.string
    before = text[max(0, found.start() - _LOOK_BACK) : found.start()]
    is_citation = text.startswith("]", found.end()) and _CITATION_BEFORE.search(before)
    in_name = bool(is_citation or (not before.endswith(" ") and _NAME_BEFORE.search(before)))
    value = _value(found, decimal_comma)
    if value is None:
        return list(_list_items(found["digits"]))
    minus = _MINUS.search(before)
    if minus:
        value = value.copy_negate() if isinstance(value, Decimal) else -value
    prefix = minus or _CURRENCY_BEFORE.search(before)
    percent = _PERCENT.match(text, found.end())
    written = (prefix[0] if prefix else "") + found[0] + (percent[0] if percent else "")
    return [ParsedNumber(value, written, in_name)]


def _value(found: re.Match[str], decimal_comma: bool) -> Value | None:
    if found["numerator"]:
        numerator, denominator = int(found["numerator"]), int(found["denominator"])
        return int(found["whole"] or 0) + Fraction(numerator, denominator)
    digits = found["digits"]
    if found["gap"]:
        digits = digits.replace(found["gap"], "").replace(",", ".")
    for notation, to_plain in reversed(_NOTATIONS) if decimal_comma else _NOTATIONS:
        if notation.fullmatch(digits):
            return _scaled(digits.translate(to_plain), found)
    return None


def _scaled(digits: str, found: re.Match[str]) -> Value:
    exponent = int(max(-_MAX_EXPONENT, min(_MAX_EXPONENT, float(found["exponent"] or 0))))
    if found["scale"]:
        exponent += _SCALES.get(found["scale"].casefold(), 0)
    value = Decimal(f"{digits}e{exponent}")
    if found["power"] and value and len(digits) <= 30:
        return Fraction(value) ** int(found["power"])
    return value


def _list_items(digits: str) -> Iterator[ParsedNumber]:
    """Digits that make no one number: a list such as 1,2,3, or a version or date such as 3.11.7."""
    for item in digits.split(","):
        parts = item.split(".")
        if len(parts) <= 2:
            yield ParsedNumber(Decimal(item), item)
        else:
            yield from (ParsedNumber(Decimal(part), part, in_name=True) for part in parts)


def _plain(text: str) -> str:
    """Rewrites LaTeX and typographic forms as what someone would type."""
    if "\\" in text or "{" in text:
        text = re.sub(r"(?<=\d) ?(?=\\[dt]?frac)", " ", text)
        text = re.sub(r"\\[dt]?frac\{(-?\d+)\}\{(\d+)\}", r"\1/\2", text)
        text = re.sub(r"\^\{([-−+]?\d+)\}", r"^\1", text)
        text = re.sub(r"\\(?:times|cdot)", "×", text)
        text = re.sub(r"\\(?=[$%])|\\!", "", text).replace("{,}", ",").replace("\\,", "\u202f")
        text = re.sub(r"\\[a-zA-Z]+(?=[-\d])", " ", text)
    if not text.isascii():
        text = re.sub("[⁻⁰¹²³⁴-⁹]+", lambda found: "^" + normalize("NFKC", found[0]), text)
        text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text)
        text = re.sub("[０-９．％¼-¾⅐-⅞]+", lambda found: normalize("NFKC", found[0]), text)
        text = re.sub("[−‑‐－]", "-", text).replace("⁄", "/")
    return text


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

"""How numbers are read from prose, and which of them is an answer's result."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple
from unicodedata import decimal, normalize

Value = Decimal | Fraction
"""The two compare exactly with each other. A Decimal holds 1e999999 without spelling it out."""


class ParsedNumber(NamedTuple):
    value: Value
    text: str
    """As written, with its sign, currency and percent sign, but without LaTeX."""
    in_name: bool = False
    """Part of a name, unit, link or citation mark, such as CO2, COVID-19, m^2 or [1]."""
    is_reference: bool = False
    """In a link or a citation mark, and so never a result."""
    is_percent: bool = False
    is_scaled: bool = False
    """Written with its scale, as in 1.2M."""
    is_money: bool = False
    in_expression: bool = False
    is_aside: bool = False
    """Not the point of its sentence: a day, a page, decimal places, last year's figure."""
    is_year: bool = False


SCALES = {
    "hundred": 2, "thousand": 3, "lakh": 5, "million": 6, "crore": 7, "billion": 9, "trillion": 12,
    "tausend": 3, "millionen": 6, "mio": 6, "milliarde": 9, "milliarden": 9, "mrd": 9,
    "mn": 6, "mln": 6, "bn": 9, "bln": 9, "tn": 12,
}  # fmt: skip
_SUFFIXES = {"k": 3, "m": 6, "mm": 6, "b": 9, "t": 12}
"""Of money. On any other number only k, K, M and B count, and only if they touch it: 5m is a length."""
_MYRIADS = {
    "百": 2, "千": 3, "万": 4, "萬": 4, "亿": 8, "億": 8, "兆": 12, "천": 3, "만": 4, "억": 8,
}  # fmt: skip
_CURRENCY = r"(?:(?:\b[A-Z]{1,3}[ ]?)?[$€£¥₹₩₽]|\b(?:USD|EUR|GBP|CHF|INR|JPY|CAD|AUD|CNY|Rs\.?))"
_NUMBER = re.compile(
    r"""
    (?=[\d.])  # Lets the search pass quickly over everything else.
    (?:
        (?: (?P<whole>\d{1,15})[ ] (?=\d{1,2}/\d) )?
        (?<![\d/]) (?P<numerator>\d{1,30}) / (?P<denominator>[1-9]\d{0,29}) (?![\d/]|[.,]\d)
      | (?P<digits>
            [1-9]\d{0,2} (?P<gap>[ '’_\xa0\u2009\u202f]) \d{3} (?:(?P=gap)\d{3})* (?![\d/]) (?:[.,]\d+)?
          | \d++ (?:[.,]\d++)*+
          | (?<![\w.,)\]%]) \.\d++
        )
        (?: (?:[eE]|[ ]?[x×*·][ ]?10\^) (?P<exponent>[-+]?\d++) | \^(?P<power>-?\d{1,3})(?!\d) )?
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
_CURRENCY_BEFORE = re.compile(rf"{_CURRENCY} ?(\()?-?\Z")
_NAME_BEFORE = re.compile(r"(?:(?<=[A-Za-z])[-_]?|\^-?)\Z")
_PERCENT = re.compile(r"[ \xa0\u202f]?(?:%|(?i:per ?cent|prozent)\b)")
_SCALE = re.compile(rf"\)?[ \xa0]?(?i:({'|'.join([*SCALES, *_SUFFIXES])})s?)(?![A-Za-z\d])")
_LINK = re.compile(r"(?:https?://|www\.)[^\s)\]>]*+")
_CITATION = re.compile(r"[\[【]\^?\d{1,3}(?: ?[-–,;] ?\d{1,3}){0,30}(?:†\w{0,20})?[\]】]")
_INTRODUCES = re.compile(r"(?i)(?:^|[=:]|\b(?:is|are|was|were|be|of|equals?|gives?|totals?|makes?))\s*\Z")
_OPERATOR = r"(?: ?[+×*÷/] ?| (?:[-–x]|plus|minus|times|divided by) )"
_OPERAND_BEFORE = re.compile(
    rf"(?:(?:[\d)%}}]|\b[xy]){_OPERATOR}\(*{_CURRENCY}?"
    r"|(?:√|\\(?:sqrt|log|ln|sin|cos|tan)) ?[{(]?|(?:frac|})\{[^{}]*)\Z"
)
_OPERAND_AFTER = re.compile(
    rf"%?(?:{_OPERATOR}(?:\(*{_CURRENCY}?\d|[xy]\b|\\)| ?(?:[π√]|\\(?:pi|sqrt)\b)|[ )]*+[-+×*÷/=] *+\Z)"
)
_WORKINGS = re.compile(r"(?<=[\w%] )\([^()=]{0,80}\d ?[-+×*÷/] ?\$?\d[^()=]{0,80}\)(?! ?[-+×*÷/=])")
"""A sum in brackets behind its result, as in "18 (9 * 2)"."""
_COMPARED = re.compile(rf"\b(?:(?:up|down) from|compared (?:to|with)|versus|vs\.?) {_CURRENCY}?\Z")
_MONTH = (
    "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\\.?"
)
_ASIDE_BEFORE = re.compile(rf"(?i)\b(?:{_MONTH}|pages?|p\.|note|section|table|figure|passage|source) \Z")
_ASIDE_AFTER = re.compile(
    rf"(?i)[ -](?:decimal|d\.?p\b|significant)|-[kq]\b|(?:st|nd|rd|th)? {_MONTH} \d{{4}}"
)
_DATED = re.compile(rf"(?i)\b(?:in|since|during|fiscal|fy|year|years|q[1-4]|{_MONTH}(?: \d\d?,?)?) \(?\Z")
_EXPLANATION = re.compile(
    r"(?i)\W*(?:(?:please )?note\b|sources?:"
    r"|this (?:\w+ ){0,2}(?:is|was|can be) (?:calculated|computed|derived|obtained|found|based|taken))"
)
_DECLARED = re.compile(r"\\boxed\b|(?i:final answer)")
_RETRACTION = re.compile(r"(?i)\b(?:wait|actually|correction|mistake|sorry)\b")
_MYRIAD_PART = re.compile(rf"(\d[\d,]{{0,20}}(?:\.\d{{1,9}})?)?([{''.join(_MYRIADS)}])?")
_IN_MYRIADS = re.compile(
    rf"(?<![\d.,])(?:\d[\d,]{{0,20}}(?:\.\d{{1,9}})?[{''.join(_MYRIADS)}]{{1,2}}){{1,6}}(?![米克瓦卡帕赫])\d{{0,4}}"
)
"""Not in 5千米, where 千 is the kilo of a unit."""
_LOOK_BACK = 24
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
    marks = [*_LINK.finditer(text), *filter(_is_citation, _CITATION.finditer(text))]
    marked = {place for mark in marks for place in range(*mark.span())}
    return [
        reading._replace(in_name=True, is_reference=True) if found.start() in marked else reading
        for found in _NUMBER.finditer(text)
        for reading in _readings(found, decimal_comma)
    ]


def final_number(
    text: str, *, decimal_comma: bool = False, fits: Callable[[ParsedNumber], bool] = lambda _: False
) -> ParsedNumber | None:
    """The result: the last number that stands on its own, in the sentence that declares one if any does.

    Within that sentence, a number that `fits` the question goes before others. Failing all that, it is the
    last number in a name or an aside. None if there is no number, or the answer ends on an expression.
    """
    sentences = [
        sentence for line in text.splitlines() for sentence in re.split(r"(?<=[.!?]) +(?=[A-Z])", line)
    ]
    declaring = [sentence for sentence in sentences if _DECLARED.search(sentence)][-1:]
    if declaring and _RETRACTION.search(text, text.rindex(declaring[0]) + len(declaring[0])):
        declaring = []
    fallback = None
    for sentence in reversed(sentences + declaring):
        numbers = read_numbers(_WORKINGS.sub("", sentence), decimal_comma=decimal_comma)
        numbers = [number for number in numbers if not number.is_reference]
        own = [number for number in numbers if not (number.in_name or number.is_aside)]
        fitting = [number for number in own if fits(number) and not number.in_expression]
        results = [number for number in own if not number.is_year]
        if (fitting or results) and (not _EXPLANATION.match(sentence) or "=" in sentence):
            return None if results and results[-1].in_expression else (fitting or results)[-1]
        if last := (own or numbers)[-1:]:
            fallback = last[0] if fallback is None or (own and fallback.in_name) else fallback
    return None if fallback and fallback.in_expression else fallback


def _is_citation(mark: re.Match[str]) -> bool:
    """Not so in "the total is [64]"."""
    return not _INTRODUCES.search(mark.string[max(0, mark.start() - _LOOK_BACK) : mark.start()])


def _readings(found: re.Match[str], decimal_comma: bool) -> list[ParsedNumber]:
    value = _value(found, decimal_comma)
    if value is None:
        return list(_list_items(found["digits"]))
    text, end = found.string, found.end()
    before = text[max(0, found.start() - _LOOK_BACK) : found.start()]
    minus, currency = _MINUS.search(before), _CURRENCY_BEFORE.search(before)
    # Accountants write a loss as $(1,577).
    if minus or (currency and currency[1] and text.startswith(")", end)):
        value = value.copy_negate() if isinstance(value, Decimal) else -value
    scale, percent = _scale_after(text, end, bool(currency)), _PERCENT.match(text, end)
    if scale:
        value = shifted(value, (SCALES | _SUFFIXES)[scale[1].lower()])
    prefix, suffix = minus or currency, scale or percent
    says_where = _ASIDE_BEFORE.search(before) or _ASIDE_AFTER.match(text, end)
    is_bare = not (prefix or suffix) and found[0].isdigit()
    return [
        ParsedNumber(
            value,
            (prefix[0] if prefix else "") + found[0] + (suffix[0] if suffix else ""),
            in_name=not (currency or before.endswith(" ")) and bool(_NAME_BEFORE.search(before)),
            is_percent=bool(percent),
            is_scaled=bool(scale),
            is_money=bool(currency),
            in_expression=bool(
                _OPERAND_BEFORE.search(before) or _OPERAND_AFTER.match(text, suffix.end() if suffix else end)
            ),
            is_aside=bool(_COMPARED.search(before) or (is_bare and value < 1000 and says_where)),
            is_year=is_bare and _is_year(found[0], before),
        )
    ]


def _scale_after(text: str, end: int, is_money: bool) -> re.Match[str] | None:
    found = _SCALE.match(text, end)
    if found is None or found[1].lower() in SCALES:
        return found
    return found if found[0].endswith(found[1]) and (is_money or found[0] in ("k", "K", "M", "B")) else None


def _is_year(digits: str, before: str) -> bool:
    """One of our own time needs no "in" before it, unless it is as round as a quantity."""
    if len(digits) != 4:
        return False
    if 1900 <= int(digits) < 2100 and _DATED.search(before):
        return True
    return 2001 <= int(digits) < 2040 and bool(
        re.search(r"(?i)(?:\b(?:for|of|from|to|and|vs\.?|than) |\d[-–]|\()\Z", before)
    )


def shifted(value: Value, places: int) -> Value:
    """Times a power of ten, exactly."""
    if isinstance(value, Fraction):
        return value * Fraction(10) ** places
    sign, digits, exponent = value.as_tuple()
    return Decimal((sign, digits, int(exponent) + places))


def _value(found: re.Match[str], decimal_comma: bool) -> Value | None:
    if found["numerator"]:
        numerator, denominator = int(found["numerator"]), int(found["denominator"])
        return int(found["whole"] or 0) + Fraction(numerator, denominator)
    digits = found["digits"]
    if found["gap"]:
        digits = digits.replace(found["gap"], "").replace(",", ".")
    for notation, to_plain in reversed(_NOTATIONS) if decimal_comma else _NOTATIONS:
        if notation.fullmatch(digits):
            return _with_exponent(digits.translate(to_plain), found)
    return None


def _with_exponent(digits: str, found: re.Match[str]) -> Value:
    exponent = int(max(-_MAX_EXPONENT, min(_MAX_EXPONENT, float(found["exponent"] or 0))))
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
    text = re.sub(r"(?<![\d*])\*\*(?=\S)|(?<=\S)\*\*(?![\d*])", "", text)
    if "\\" in text or "{" in text:
        text = re.sub(r"(?<=\d) ?(?=\\[dt]?frac)", " ", text)
        text = re.sub(r"\\[dt]?frac ?(?:\{(-?\d+)\}|(\d))(?:\{(\d+)\}|(\d))", r"\1\2/\3\4", text)
        text = re.sub(r"\\(?:text|mathrm|textbf|mathbf)\{([^{}]{0,80})\}", r"\1", text)
        text = re.sub(r"\^\{([-−+]?\d+)\}", r"^\1", text)
        text = re.sub(r"\\(?:times|cdot)", "×", text)
        text = re.sub(r"\\(?=[$%])|\\!", "", text).replace("{,}", ",").replace("\\,", "\u202f")
        text = re.sub(r"\\(?!sqrt|log|ln|sin|cos|tan)[a-zA-Z]+(?=[-\d])", " ", text)
    if not text.isascii():
        text = re.sub("[⁻⁰¹²³⁴-⁹]+", lambda found: "^" + normalize("NFKC", found[0]), text)
        text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text)
        text = re.sub(r"[^\D0-9]", lambda found: str(decimal(found[0])), text)
        text = re.sub(r"(?<=\d)[，٬](?=\d{3}(?!\d))", ",", text).replace("٫", ".").replace("٪", "%")
        text = re.sub("[．％＄￥¼-¾⅐-⅞]+", lambda found: normalize("NFKC", found[0]), text)
        text = _IN_MYRIADS.sub(_without_myriads, text)
        text = re.sub("[−‑‐－]", "-", text).replace("⁄", "/")
    return text


def _without_myriads(found: re.Match[str]) -> str:
    """1億2千万 as 120000000."""
    parts: list[tuple[Decimal, int]] = []
    for digits, unit in _MYRIAD_PART.findall(found[0]):
        amount, places = Decimal(digits.replace(",", "") or 0), _MYRIADS.get(unit, 0)
        while parts and parts[-1][1] < places:  # A larger unit takes in the smaller ones before it.
            amount += parts.pop()[0]
        parts.append((amount.scaleb(places), places))
    return f"{sum(amount for amount, _ in parts):f}".removesuffix(".0")

"""One spelling for each number, date and time, so that "2,000,000", "2m" and "two million" are equal."""

import re
from decimal import Decimal
from fractions import Fraction

from goldgate.checks.grounding.vocabulary import GERMAN, Vocabulary
from goldgate.checks.number_reading import read_numbers


def _counting(words: str, start: int, step: int = 1) -> dict[str, int]:
    return {word: start + step * place for place, word in enumerate(words.split())}


_SMALL = {
    **_counting("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen", 0),
    **_counting("fifteen sixteen seventeen eighteen nineteen", 15),
    **_counting("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth", 1),
    **_counting("thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth", 13),
}
_TENS = _counting("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
_LARGE = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_GERMAN_SMALL = {
    **_counting("ein zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn", 1),
    **_counting("fünfzehn sechzehn siebzehn achtzehn neunzehn", 15),
    **_counting("zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig", 20, 10),
    "eins": 1,
}
_GERMAN_LARGE = {"tausend": 10**3, "million": 10**6, "milliarde": 10**9}
_MULTIPLES = {"hundred": 100, "hundert": 100, "dozen": 12}
_VALUES = _SMALL | _TENS | _LARGE | _GERMAN_SMALL | _GERMAN_LARGE | _MULTIPLES
_SUFFIXES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9, "tn": 10**12}


def _any_of(words: dict[str, int]) -> str:
    return "(?:" + "|".join(sorted(words, key=len, reverse=True)) + ")"


_UNDER_100 = rf"(?:{_any_of(_TENS)}(?:[ -]{_any_of(_SMALL)}\b)?|{_any_of(_SMALL)})\b"
_UNDER_1000 = rf"(?:(?:{_UNDER_100}[ -])?(?:hundred\b(?: (?:and )?{_UNDER_100})?|dozen\b)|{_UNDER_100})"
_GERMAN_PART = _any_of(_GERMAN_SMALL | {"hundert": 100, "tausend": 1000})
_NUMBER_WORD = re.compile(_any_of(_VALUES))

IN_ENGLISH_WORDS = (
    rf"(?:{_UNDER_1000}|(?<=\ba ){_any_of(_LARGE)}\b)"
    rf"(?: {_any_of(_LARGE)}\b(?: (?:and )?{_UNDER_1000})?){{0,4}}"
)
IN_GERMAN_WORDS = (
    rf"(?:eine(?= Milli)|(?!ein\b){_GERMAN_PART}(?:(?:und)?{_GERMAN_PART}){{0,8}})\b"
    r"(?: Milli(?:on|arde)e?n?\b)?"
)
IN_DIGITS = r"""
    (?:(?<![\w)%.,/-])-)?
    (?: (?<![\d/])[1-9]/[2-9](?![\d/]) | \d{1,3}(?:[ '_]\d{3})+(?!\d)(?:[.,]\d+)? | \d+(?:[.,]\d+)* )
    (?: [ -]?(?:hundred|thousand|[mb]illion|trillion|tausend|millionen|milliarden?)\b | [ ](?:mio|mrd)\b\.?
      | (?:k|m|mn|b|bn|tn|st|nd|rd|th|'?s|er)\b )?
"""
TIME = r"\d{1,2}(?:[:.]\d\d)?[ ]?[ap]\.?m\b\.?|\d{1,2}:(?:\d\d|0)(?!\d)|\d{1,2}\.\d\d(?=[ ]Uhr)"

_ISO_DATE = re.compile(r"\b(?P<year>\d{4})-(?P<month>0[1-9]|1[0-2])-(?P<day>[0-3]\d)\b")
_DOTTED_DATE = re.compile(r"(?<![\d.])(?P<day>[0-3]?\d)\.(?P<month>0?[1-9]|1[0-2])\.(?P<year>\d{4})\b")
_MAX_DIGITS = 60


def spell_dates(text: str, language: Vocabulary) -> str:
    """Rewrites 2024-03-05 and 05.03.2024 as 5 March 2024."""
    months = language.months.split()

    def spelled(date: re.Match[str]) -> str:
        return f"{int(date['day'])} {months[int(date['month']) - 1]} {date['year']}"

    return _DOTTED_DATE.sub(spelled, _ISO_DATE.sub(spelled, text))


def key_of_words(text: str) -> str:
    total = group = 0
    for word in _NUMBER_WORD.findall(text.lower()):
        value = _VALUES[word]
        if value >= 1000:
            total, group = total + (group or 1) * value, 0
        elif word in _MULTIPLES:
            group = (group or 1) * value
        else:
            group += value
    return str(total + group)


def keys_of_digits(text: str, language: Vocabulary) -> tuple[str, str | None]:
    """The value, and the other one that a suffix leaves open: "5m" may be five million or five metres."""
    text = re.sub(r"(?<=\d)[ -]?(?=[a-z]{3})", " ", text.lower())
    suffix = text.lstrip("-0123456789.,'_ ")
    bare = text.removesuffix(suffix) if suffix in _SUFFIXES else text
    readings = read_numbers(bare, decimal_comma=language is GERMAN) if len(text) <= _MAX_DIGITS else []
    if len(readings) != 1:
        return text, None
    value = Fraction(readings[0].value)
    if scale := _SUFFIXES.get(suffix):
        return str(value * scale), str(value)
    return str(value), None


def keys_of_time(text: str) -> tuple[str, str | None]:
    """The time on a 24-hour clock, and the way to write it that leaves out the half of the day."""
    hour, minute = map(int, [*re.findall(r"\d+", text), "0"][:2])
    short = f"{hour}:{minute:02}" if minute else str(hour)
    if half := re.search("[ap]", text.lower()):
        hour = hour % 12 + (12 if half[0] == "p" else 0)
    return f"{hour}:{minute:02}", short


def roundings(key: str) -> list[str]:
    """What a writer may call "about" this number: its first few digits, within a twentieth of it."""
    if not re.fullmatch(r"\d+(?:/\d+)?", key) or len(key) > _MAX_DIGITS:
        return []
    value = Fraction(key)
    rounded = (Fraction(Decimal(f"{float(value):.{digits}g}")) for digits in (1, 2, 3))
    return [str(near) for near in rounded if near != value and abs(near - value) * 20 <= value]

"""Numbers as people type them in cells: 1,5 and 1.234,5 and 85%."""

import re
from collections.abc import Iterable
from decimal import Decimal

_SPACES = re.compile(r"(?<=\d)[ \xa0\u202f\u2009'’](?=\d{3}(?!\d))")
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_FORMS = {
    ".": re.compile(r"[-+]?(\d+|[1-9]\d{0,2}(,\d{2,3})*,\d{3}|(?=\.\d))(\.\d*)?([eE][-+]?\d{1,2})?"),
    ",": re.compile(r"[-+]?(\d+|[1-9]\d{0,2}(\.\d{3})+|(?=,\d))(,\d+)?([eE][-+]?\d{1,2})?"),
}
_MAX_DIGITS = 100


class AmbiguousNumberError(ValueError):
    pass


def read_number(text: str, decimal_mark: str | None) -> int | float | None:
    """None for what is no number. `decimal_mark` only decides those that could be read both ways."""
    text = _tidied(text)
    is_percent = text.endswith("%")
    text = text.removesuffix("%").rstrip()
    if not _EITHER.fullmatch(text):
        decimal_mark = next((mark for mark, form in _FORMS.items() if form.fullmatch(text)), None)
    elif decimal_mark is None:
        whole, fraction = re.split("[.,]", text)
        raise AmbiguousNumberError(
            f"{text} could be a fraction or thousands. Write {whole}.{fraction}0 or {whole}{fraction}."
        )
    if decimal_mark is None or len(text) > _MAX_DIGITS:
        return None
    number = Decimal(text.replace("," if decimal_mark == "." else ".", "").replace(",", "."))
    if is_percent:
        number = number.scaleb(-2)
    return int(number) if number == number.to_integral_value() else float(number)


def marks_shown(cells: Iterable[str]) -> set[str]:
    """The decimal marks of those cells that are numbers and can be read in only one way."""
    shown = set()
    for text in map(_tidied, cells):
        marks = [mark for mark, form in _FORMS.items() if form.fullmatch(text)]
        if len(marks) == 1:
            shown.add(marks[0])
    return shown


def _tidied(text: str) -> str:
    return _SPACES.sub("", text.strip().replace("−", "-"))

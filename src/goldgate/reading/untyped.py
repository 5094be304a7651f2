"""Values whose type the file does not state. Each stays as typed unless its field wants something else."""

import ast
import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from functools import cache
from json import JSONDecodeError
from typing import Any

import msgspec
from msgspec import inspect

from goldgate.phrasing import quote
from goldgate.reading.strict_json import RefusedValueError, parse_json, syntax_message

NULLS = frozenset({"", "~", "null", "Null", "NULL"})

_CONSTANTS = {"true": True, "True": True, "TRUE": True, "false": False, "False": False, "FALSE": False}
_JSON_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,999})(?P<fraction>(\.[0-9]+)?([eE][-+]?[0-9]+)?)")
# Spreadsheets write TRUE and FALSE in the language that they are set to.
_BOOLEANS = {
    **dict.fromkeys(("true", "yes", "y", "on", "1", "x", "wahr", "vrai", "verdadero", "vero", "waar"), True),
    **dict.fromkeys(("false", "no", "n", "off", "0", "falsch", "faux", "falso", "onwaar"), False),
}
_TYPE_FORMS = {
    inspect.StrType: "text",
    inspect.BoolType: "boolean",
    inspect.IntType: "number",
    inspect.FloatType: "number",
    inspect.NoneType: "null",
    inspect.AnyType: "any",
    inspect.ListType: "list",
    inspect.VarTupleType: "list",
    inspect.DictType: "object",
    inspect.StructType: "object",
}
_SPACES = re.compile(r"(?<=\d)[ \xa0\u202f\u2009'’](?=\d{3}(?!\d))")
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_NUMBER_FORMS = {
    ".": re.compile(r"[-+]?(\d+|[1-9]\d{0,2}(,\d{2,3})*,\d{3}|(?=\.\d))(\.\d*)?([eE][-+]?\d{1,2})?"),
    ",": re.compile(r"[-+]?(\d+|[1-9]\d{0,2}(\.\d{3})+|(?=,\d))(,\d+)?([eE][-+]?\d{1,2})?"),
}
_MAX_DIGITS = 100


class Untyped(str):
    __slots__ = ()


class CellText(Untyped):
    """A table's cell. It may hold a JSON list or object."""

    __slots__ = ()


class Unquoted(Untyped):
    """A YAML scalar written without quotes."""

    __slots__ = ()


def settled(value: Any) -> Any:
    """Plain data. Unquoted YAML is a number, boolean or null only where JSON would read it as one."""
    if isinstance(value, dict):
        return {key: settled(item) for key, item in value.items()}
    if isinstance(value, list):
        return [settled(item) for item in value]
    if not isinstance(value, Unquoted):
        return str(value) if isinstance(value, CellText) else value
    if value in NULLS:
        return None
    if number := _JSON_NUMBER.fullmatch(value):
        if not number["fraction"]:
            return int(value)
        if math.isfinite(float(value)):
            return float(value)
    return _CONSTANTS.get(value, str(value))


def as_typed(value: Any) -> Any:
    """Like `settled`, but a lone number that would print differently, such as 1.10, stays text."""
    plain = settled(value)
    is_number = type(plain) in (int, float)
    return str(value) if isinstance(value, Unquoted) and is_number and str(plain) != value else plain


def structure_in(cell: str) -> Any:
    """The JSON list or object that a cell holds, or None."""
    if not cell.lstrip().startswith(("[", "{")):
        return None
    try:
        return parse_json(cell)
    except JSONDecodeError:
        return None


def python_structure_in(cell: str) -> Any:
    """A list, tuple, set or dict as Python prints it, which is how pandas saves one. Or None."""
    # Python would join the texts of ['a' 'b'], which is how NumPy prints an array.
    if not cell.startswith(("[", "(", "{")) or re.search(r"""['"]\s+['"]""", cell):
        return None
    try:
        value = ast.literal_eval(cell)
        return structure_in(json.dumps(sorted(value) if isinstance(value, set) else value))
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        return None


class FieldReader:
    """Reads untyped values as the type of their field. What does not fit is left for validation to name."""

    def __init__(self, decimal_mark: str | None) -> None:
        self.decimal_mark = decimal_mark

    def read_all(
        self, values: Mapping[str, Any], types: Mapping[str, Any], faults: list[str]
    ) -> dict[str, Any]:
        """A value that cannot be read is left out, and explained in `faults`."""
        fields = {}
        for key, value in values.items():
            try:
                fields[key] = self.read(value, types.get(key, Any))
            except JSONDecodeError as error:
                faults.append(f"{quote(key)} is {syntax_message(error)}")
            except (AmbiguousNumberError, RefusedValueError) as error:
                faults.append(f"{quote(key)}: {error}")
        return fields

    def read(self, value: Any, wanted: Any) -> Any:
        forms = _forms_of(wanted)
        if "any" in forms:
            structure = structure_in(value) if isinstance(value, CellText) else None
            return as_typed(value) if structure is None else structure
        if isinstance(value, list) and "list of text" in forms:
            return [str(item) if isinstance(item, str) else settled(item) for item in value]
        if not isinstance(value, Untyped):
            return settled(value)
        if isinstance(value, Unquoted) and value in NULLS and not (value and forms == {"text"}):
            return None
        if isinstance(value, CellText) and forms & {"list", "object"}:
            if (structure := structure_in(value)) is None:
                structure = python_structure_in(value)
            if structure is not None and ("text" not in forms or _fits(structure, wanted)):
                return structure
            if "text" not in forms and value.lstrip().startswith(("[", "{")):
                return parse_json(value)
        return self._scalar(str(value), forms)

    def _scalar(self, text: str, forms: frozenset[str]) -> Any:
        if "boolean" in forms and (word := text.strip().lower()) in _BOOLEANS:
            return _BOOLEANS[word]
        if "number" in forms and "text" not in forms:
            number = read_number(text, self.decimal_mark)
            if number is not None and math.isfinite(number):
                return number
        return text


def _fits(value: Any, wanted: Any) -> bool:
    try:
        msgspec.convert(value, wanted)
    except msgspec.ValidationError:
        return False
    return True


@cache
def _forms_of(wanted: Any) -> frozenset[str]:
    return frozenset(_forms(inspect.type_info(wanted)))


def _forms(shape: inspect.Type) -> Iterator[str]:
    if isinstance(shape, inspect.UnionType):
        for option in shape.types:
            yield from _forms(option)
    elif isinstance(shape, inspect.Metadata):
        yield from _forms(shape.type)
    else:
        yield _TYPE_FORMS.get(type(shape), "text")
        if isinstance(shape, inspect.CollectionType) and "text" in _forms(shape.item_type):
            yield "list of text"


class AmbiguousNumberError(ValueError):
    pass


def read_number(text: str, decimal_mark: str | None) -> int | float | None:
    """Reads 1,5 and 1.234,5 and 85%, or gives None. `decimal_mark` only decides what reads both ways."""
    text = _tidied(text)
    is_percent = text.endswith("%")
    text = text.removesuffix("%").rstrip()
    if not _EITHER.fullmatch(text):
        decimal_mark = next((mark for mark, form in _NUMBER_FORMS.items() if form.fullmatch(text)), None)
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
        marks = [mark for mark, form in _NUMBER_FORMS.items() if form.fullmatch(text)]
        if len(marks) == 1:
            shown.add(marks[0])
    return shown


def _tidied(text: str) -> str:
    return _SPACES.sub("", text.strip().replace("−", "-"))

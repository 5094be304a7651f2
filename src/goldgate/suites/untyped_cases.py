"""Cases from YAML and tables, where only the field can say whether 007 is text and `no` is false."""

import re
from collections.abc import Collection
from typing import Any

import msgspec

from goldgate.checks.building import NEGATION, CaseError, settings_of
from goldgate.phrasing import quote
from goldgate.reading.entries import Contents
from goldgate.reading.untyped import (
    AmbiguousNumberError,
    CellText,
    FieldReader,
    Unquoted,
    Untyped,
    as_typed,
    read_number,
    settled,
)
from goldgate.records.cases import Case

_CASE_TYPES = {field.name: field.type for field in msgspec.structs.fields(Case)} | {"kind": str | None}
_TEXTS = str | list[str]
# These checks accept any value in order to explain a wrong one, so their type does not show what is meant.
_EXPECTED_TYPES: dict[str, Any] = {
    **dict.fromkeys(("contains", "contains-any", "excludes", "starts-with", "ends-with"), _TEXTS),
    **dict.fromkeys(("json-shape", "no-entity", "forbidden-tools", "recall", "citations"), _TEXTS),
}
_NUMBER_SETTINGS = ("expected", "tolerance", "relative_tolerance")
_BANS = ("excludes", "no-entity", "forbidden-tools")
# Brackets around several items or a quoted one. [REDACTED] and {"error": 1} are plain text.
_LIST_LIKE = re.compile(r"""(?s)\[(?=\s*['"‘“„«]|.*[,;]).*\]|\(\s*['"‘“„«](?=.*,).*\)|\{\s*['"‘“„«][^:]*\}""")
_INPUTS = ("input", "prompt")
_BLANK_INPUT = 'the "input" cell is blank. Fill it in. To send empty text, write "" in a column "input:json".'
_GROUPED = ("vars", "metadata")


class UntypedCases:
    def __init__(self, contents: Contents, allowed_kinds: Collection[str] | None = None) -> None:
        self._reader = FieldReader(contents.decimal_mark)
        self._has_input_column = not {"input", "prompt"}.isdisjoint(contents.columns)
        self._is_table = bool(contents.columns)
        self._allowed_kinds = allowed_kinds

    def typed(self, values: dict[str, Any]) -> dict[str, Any]:
        """The case as JSON would hold it. Raises CaseError."""
        faults: list[str] = []
        if self._is_table:
            values = _grouped(values, faults)
            if self._has_input_column and values.keys().isdisjoint(("input", "prompt", "turns", "vars")):
                faults.append(_BLANK_INPUT)
        fields: dict[str, Any] = self._typed(values, _CASE_TYPES, faults)
        if faults:
            raise CaseError(*faults)
        return fields

    def typed_checks(self, specs: list[dict[str, Any]]) -> list[Any]:
        faults: list[str] = []
        typed = [self._typed(spec, {}, faults) for spec in specs]
        if faults:
            raise CaseError(*faults)
        return typed

    def _typed(self, values: Any, own_types: dict[str, Any], faults: list[str]) -> Any:
        """A case, a turn or a check: each may hold a check's settings, and the first two more of the rest."""
        if not isinstance(values, dict):
            return as_typed(values)
        blank = {key for key in _INPUTS if isinstance(values.get(key), Unquoted) and not values[key]}
        if blank and values.keys().isdisjoint({*_INPUTS, "turns", "vars"} - blank):
            faults.append('"input" is blank. Fill it in, or write "" to send empty text.')
        kind = self._kind(values)
        types = self._setting_types(kind) | own_types
        nested: dict[str, Any] = {}
        for key in ("checks", "turns"):
            if isinstance(inner := values.get(key), list | dict):
                items = inner if isinstance(inner, list) else [inner]
                nested[key] = [self._typed(item, {}, faults) for item in items]
        if isinstance(values.get("vars"), dict):
            nested["vars"] = {name: as_typed(value) for name, value in values["vars"].items()}
        if kind:
            nested["kind"] = kind
        if kind.removeprefix(NEGATION) == "number":
            nested |= self._numbers(values, faults)
        rest = {key: value for key, value in values.items() if key not in nested}
        fields = self._reader.read_all(rest, types, faults) | nested
        if isinstance(values.get("expected"), CellText) and _bans_unread_list(kind, fields):
            faults.append(
                f'"expected" looks like a list, but {quote(fields["expected"], 60)} cannot be read as one of'
                ' texts. Write it as ["a", "b"]. To ban this very text, make it the only item.'
            )
        return fields

    def _kind(self, values: dict[str, Any]) -> str:
        kind = values.get("kind")
        if isinstance(kind, CellText):
            # Spreadsheets capitalise what is typed into them.
            return re.sub(r"[\s_]+", "-", kind.lower())
        return kind if isinstance(kind := settled(kind), str) else ""

    def _setting_types(self, kind: str) -> dict[str, Any]:
        kind = kind.removeprefix(NEGATION) or "equals"
        if self._allowed_kinds is not None and kind not in self._allowed_kinds:
            return {}
        return settings_of(kind) | ({"expected": _EXPECTED_TYPES[kind]} if kind in _EXPECTED_TYPES else {})

    def _numbers(self, values: dict[str, Any], faults: list[str]) -> dict[str, Any]:
        """The `number` check reads text too, but does not know this file's decimal mark."""
        says_comma = self._reader.read(values.get("decimal_comma"), bool) is True
        numbers = {}
        for key in _NUMBER_SETTINGS:
            if isinstance(text := values.get(key), Untyped) and "%" not in text:
                try:
                    number = read_number(text, "," if says_comma else self._reader.decimal_mark)
                except AmbiguousNumberError as error:
                    faults.append(f'"{key}": {error}')
                else:
                    numbers[key] = str(text) if number is None else number
        return numbers


def _bans_unread_list(kind: str, fields: dict[str, Any]) -> bool:
    """Taken as one text, such a list would be in no answer, and the ban would always pass."""
    is_negated = kind.startswith(NEGATION) or fields.get("negate") is True
    is_ban = kind.removeprefix(NEGATION) in _EXPECTED_TYPES and (is_negated or kind in _BANS)
    return is_ban and isinstance(text := fields.get("expected"), str) and bool(_LIST_LIKE.fullmatch(text))


def _grouped(values: dict[str, Any], faults: list[str]) -> dict[str, Any]:
    """Gathers columns such as vars.plan and metadata.owner."""
    grouped: dict[str, Any] = {}
    for column, value in values.items():
        group, _, key = column.partition(".")
        if not (key and group in _GROUPED):
            grouped[column] = value
        elif group in values:
            faults.append(f'has both "{group}" and "{column}". Keep one form.')
        else:
            grouped.setdefault(group, {})[key] = value
    return grouped

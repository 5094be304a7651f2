"""Answers as JSON values, and how two such values differ."""

import re
from typing import Any, NamedTuple

import msgspec

from goldgate.checks.folding import fold
from goldgate.phrasing import quote

_FENCED = r"(?s)(`{3,}+|~{3,}+)[ \t]*+(?i:json[c5]?)?+(.*)\1"


class NotJsonError(ValueError):
    """Its message says what arrived instead."""


class Parsed(NamedTuple):
    value: Any
    note: str = ""
    """To append to a reason: says that a fence was removed."""


def parse_answer(answer: Any, strict: bool) -> Parsed:
    """Unless `strict`, a Markdown fence around the whole answer is removed. Prose around JSON never is."""
    if not isinstance(answer, str):
        return Parsed(answer)
    text = answer.strip().removeprefix("\ufeff")
    fenced = re.fullmatch(_FENCED, text) if text.startswith(("```", "~~~")) else None
    if fenced and strict:
        raise NotJsonError(f"got a code fence, not bare JSON: {quote(answer)}")
    try:
        value = msgspec.json.decode(fenced[2] if fenced else text)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        cause = str(error).removeprefix("JSON is malformed: ")
        raise NotJsonError(f"got {quote(answer)}, which is not valid JSON ({cause})") from error
    return Parsed(value, " (after removing a code fence)" if fenced else "")


def parse_setting(setting: Any) -> Any:
    """A spreadsheet cell holds a structure as its JSON text."""
    if not isinstance(setting, str):
        return setting
    try:
        return msgspec.json.decode(setting)
    except msgspec.DecodeError as error:
        raise ValueError(f"expected is not valid JSON: {error}") from error


def difference(
    expected: Any, actual: Any, *, case_sensitive: bool = True, subset: bool = False, path: str = ""
) -> str | None:
    """The first place where `actual` departs from `expected`, or None.

    1 equals 1.0, but true is not 1 and "7" is not 7. With `subset`, objects may hold more keys.
    """
    if isinstance(expected, dict) and isinstance(actual, dict):
        prefix = f"{path}." if path else ""
        if missing := [key for key in expected if key not in actual]:
            return f"{quote(f'{prefix}{missing[0]}')} is missing"
        if not subset and len(actual) > len(expected):
            extra = next(key for key in actual if key not in expected)
            return f"{quote(f'{prefix}{extra}')} is not expected"
        parts = [(f"{prefix}{key}", value, actual[key]) for key, value in expected.items()]
    elif (
        isinstance(expected, list | tuple)
        and isinstance(actual, list | tuple)
        and len(expected) == len(actual)
    ):
        parts = [(f"{path}[{index}]", value, actual[index]) for index, value in enumerate(expected)]
    elif _same_scalar(expected, actual, case_sensitive):
        return None
    else:
        return f"{quote(path) if path else 'it'} is {quote(actual)}, not {quote(expected)}"
    for place, wanted, got in parts:
        if found := difference(wanted, got, case_sensitive=case_sensitive, subset=subset, path=place):
            return found
    return None


def _same_scalar(expected: Any, actual: Any, case_sensitive: bool) -> bool:
    if isinstance(expected, str) and isinstance(actual, str):
        return fold(expected, case_sensitive) == fold(actual, case_sensitive)
    return isinstance(expected, bool) == isinstance(actual, bool) and bool(expected == actual)

"""JSON in which nothing is lost quietly: a repeated key, NaN or deep nesting is refused."""

import json
import math
import re
from typing import Any

from goldgate.limits import MAX_NESTING
from goldgate.phrasing import quote

TOO_DEEP = f"is nested more than {MAX_NESTING} levels deep, which is the limit."


class RefusedValueError(ValueError):
    """Well-formed, but not to be accepted."""


def repeated_key(key: str) -> str:
    return f"the key {quote(key)} is given twice in one object. Keep one."


def parse_json(text: str, *, lenient: bool = False) -> Any:
    """Raises JSONDecodeError or RefusedValueError. `lenient` lets NaN and broken Unicode through."""
    value, end = parse_json_at(text, len(text) - len(text.lstrip()), lenient=lenient)
    if text[end:].strip():
        raise json.JSONDecodeError("Extra data", text, end)
    return value


def parse_json_at(text: str, start: int, *, lenient: bool = False) -> tuple[Any, int]:
    """The value that begins at `start`, and where it ends."""
    try:
        value, end = _DECODER.raw_decode(text, start)
    except RecursionError:
        raise RefusedValueError(TOO_DEEP) from None
    except (json.JSONDecodeError, RefusedValueError):
        raise
    except ValueError:
        raise RefusedValueError("holds a number with too many digits. Put it in quotes.") from None
    check_value(value, lenient=lenient)
    return value, end


def check_value(value: Any, *, lenient: bool = False, depth: int = 0) -> None:
    """Raises RefusedValueError for what could not be stored as JSON and read back the same."""
    if isinstance(value, str):
        if not (lenient or value.isascii()) and (half := re.search("[\ud800-\udfff]", value)):
            raise RefusedValueError(
                f"{quote(half[0])} is half of a Unicode character. Complete or remove it."
            )
    elif isinstance(value, float):
        if not (lenient or math.isfinite(value)):
            raise RefusedValueError("holds NaN or Infinity, which JSON does not have. Use a number or null.")
    elif isinstance(value, dict | list | tuple):
        if depth >= MAX_NESTING:
            raise RefusedValueError(TOO_DEEP)
        for item in (*value, *value.values()) if isinstance(value, dict) else value:
            check_value(item, lenient=lenient, depth=depth + 1)


def syntax_message(error: json.JSONDecodeError) -> str:
    found = error.doc[error.pos : error.pos + 1]
    hint = ""
    if error.msg == "Extra data":
        hint = " Put each object on a line of its own, with no comma after it."
    elif found and found in "'“”":
        hint = ' JSON needs straight double quotes (").'
    elif found and found in "/#":
        hint = " JSON has no comments; YAML does."
    elif found and found in "]}" and error.doc[: error.pos].rstrip().endswith(","):
        hint = " Remove the comma before it."
    elif "escape" in error.msg:
        hint = " Write a backslash twice, as in \\\\d."
    elif not found:
        hint = " It ends before the object does."
    return f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}.{hint}"


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in pairs:
        if key in values:
            raise RefusedValueError(repeated_key(key))
        values[key] = value
    return values


_DECODER = json.JSONDecoder(object_pairs_hook=_unique_keys)

"""JavaScript's ways with text, on which promptfoo's verdicts depend."""

import json
import re
from typing import Any

from goldgate.importers.conversion import NotCarriedError
from goldgate.phrasing import quote

_SPACES = r"\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"
_TOKEN = r"(?s)\\.|\[(?:\\.|[^\]\\])*\]|\(\?<?.|\{,|."
_OUTSIDE_CLASS = {
    "$": r"\Z",
    ".": r"[^\n\r\u2028\u2029]",
    r"\s": r"(?u:[\s\ufeff])",
    r"\S": r"(?u:[^\s\ufeff])",
    "[]": "(?!)",
    "[^]": r"[\s\S]",
    "{,": r"\{,",
}
_SHARED_ESCAPES = frozenset("bBdDsSwWfnrtvxuk")


def to_string(value: Any) -> str:
    """What String(value) gives, except that null is empty, as in a template."""
    if isinstance(value, dict):
        return "[object Object]"
    if isinstance(value, list):
        return ",".join(map(to_string, value))
    if value is None or isinstance(value, str):
        return value or ""
    return stringify(value)


def stringify(value: Any, indent: int | None = None) -> str:
    separators = (",", ": ") if indent else (",", ":")
    return json.dumps(_whole_numbers(value), ensure_ascii=False, indent=indent, separators=separators)


def python_pattern(source: str) -> str:
    """A pattern that matches what `new RegExp(source)` does: ASCII classes, and $ only at the very end."""
    tokens = re.findall(_TOKEN, source)
    translated = "".join(_translated(token, source) for token in tokens)
    if translated.startswith("/"):
        translated = f"\\{translated}"
    return f"(?a){translated}" if re.search(r"\\[bBdDwW]", source) else translated


def _translated(token: str, source: str) -> str:
    if token in _OUTSIDE_CLASS:
        return _OUTSIDE_CLASS[token]
    if token.startswith("(?") and token[2] not in ":=!<":
        raise NotCarriedError(
            f"the pattern {quote(source)} has flags or syntax that JavaScript reads otherwise"
        )
    if token.startswith("["):
        return "[" + re.sub(r"(?s)\\.|\[", lambda found: _within_class(found[0]), token[1:])
    return _without_foreign_escape(token)


def _within_class(token: str) -> str:
    return {r"\s": _SPACES, "[": r"\["}.get(token) or _without_foreign_escape(token)


def _without_foreign_escape(token: str) -> str:
    r"""To JavaScript, \A, \Z and \p are just letters."""
    is_letter = token[0] == "\\" and token[1:].isalpha()
    return token[1] if is_letter and token[1] not in _SHARED_ESCAPES else token


def _whole_numbers(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _whole_numbers(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_whole_numbers(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e21 else value

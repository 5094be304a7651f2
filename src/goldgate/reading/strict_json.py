"""JSON values and files in which nothing is lost quietly: a repeated key, NaN or deep nesting is refused."""

import json
import math
import re
from collections.abc import Iterator
from json import JSONDecodeError, JSONDecoder
from typing import Any

from goldgate.errors import Problem
from goldgate.limits import MAX_NESTING
from goldgate.phrasing import quote
from goldgate.reading.entries import Entry, Heading, SourceRow, row_or_problem

TOO_DEEP = f"is nested more than {MAX_NESTING} levels deep, which is the limit."
_SPACE = re.compile(r"[\s\x1a]*")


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


def read_json_document(text: str, name: str, list_key: str, lenient: bool) -> Iterator[Entry]:
    """A list of rows, or a mapping that holds one. Rows are parsed singly, to know their lines."""
    document = _JsonScanner(text, name, lenient)
    try:
        # Several values in a row are JSON Lines under another name.
        while start := document.peek():
            yield from document.mapping(list_key) if start == "{" else document.rows()
    except JSONDecodeError as error:
        yield Problem(name, error.lineno, syntax_message(error))
    except RefusedValueError as error:
        yield Problem(name, document.line, str(error))


class _JsonScanner:
    def __init__(self, text: str, name: str, lenient: bool) -> None:
        self._text = text
        self._name = name
        self._lenient = lenient
        self._position = 0
        self.line = 1

    def peek(self) -> str:
        """Moves to the next character that is not a space, and returns it. Empty at the end."""
        space = _SPACE.match(self._text, self._position)
        self._move_to(space.end() if space else self._position)
        return self._text[self._position : self._position + 1]

    def rows(self) -> Iterator[Entry]:
        for _ in self._members("[", "]"):
            line = self.line
            try:
                yield row_or_problem(self._name, line, self._value())
            except RefusedValueError as error:
                self._skip_value()
                yield Problem(self._name, line, str(error))

    def mapping(self, list_key: str) -> Iterator[Entry]:
        """With `list_key`, its rows and a heading. Without, the mapping is itself a row."""
        line = self.line
        values: dict[str, Any] = {}
        has_rows = False
        for _ in self._members("{", "}"):
            if self.peek() != '"':
                raise self._expected("a key in double quotes")
            key = self._value()
            self._take(":")
            if key in values or (has_rows and key == list_key):
                raise RefusedValueError(repeated_key(key))
            if key == list_key:
                has_rows = True
                yield from self.rows()
            else:
                values[key] = self._value()
        check_value(values, lenient=self._lenient)
        yield Heading(line, values) if has_rows else SourceRow(line, values)

    def _members(self, opening: str, closing: str) -> Iterator[None]:
        """Stops before each member, for the caller to read it."""
        self._take(opening)
        if self.peek() != closing:
            yield
            while self.peek() != closing:
                self._take(",")
                yield
        self._take(closing)

    def _take(self, character: str) -> None:
        if self.peek() != character:
            raise self._expected(f"'{character}'")
        self._position += 1
        self.peek()

    def _value(self) -> Any:
        value, end = parse_json_at(self._text, self._position, lenient=self._lenient)
        self._move_to(end)
        return value

    def _skip_value(self) -> None:
        try:
            self._move_to(JSONDecoder(parse_int=str).raw_decode(self._text, self._position)[1])
        except RecursionError:
            raise RefusedValueError(TOO_DEEP) from None

    def _move_to(self, position: int) -> None:
        self.line += self._text.count("\n", self._position, position)
        self._position = position

    def _expected(self, what: str) -> JSONDecodeError:
        return JSONDecodeError(f"Expecting {what}", self._text, self._position)

"""A JSON file: a list of rows, or a mapping that holds one. Rows are parsed singly, to know their lines."""

import re
from collections.abc import Iterator
from json import JSONDecodeError, JSONDecoder
from typing import Any

from goldgate.errors import Problem
from goldgate.reading.entries import Entry, Heading, Row, row_or_problem
from goldgate.reading.strict_json import (
    TOO_DEEP,
    RefusedValueError,
    check_value,
    parse_json_at,
    repeated_key,
    syntax_message,
)

_SPACE = re.compile(r"[\s\x1a]*")


def read_json_document(text: str, name: str, list_key: str, lenient: bool) -> Iterator[Entry]:
    document = _Document(text, name, lenient)
    try:
        # Several values in a row are JSON Lines under another name.
        while start := document.peek():
            yield from document.mapping(list_key) if start == "{" else document.rows()
    except JSONDecodeError as error:
        yield Problem(name, error.lineno, syntax_message(error))
    except RefusedValueError as error:
        yield Problem(name, document.line, str(error))


class _Document:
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
        yield Heading(line, values) if has_rows else Row(line, values)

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

"""CSV and TSV, with whichever separator the header shows."""

import csv
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import BinaryIO

from goldgate.errors import Problem
from goldgate.limits import MAX_LINE_BYTES
from goldgate.reading.entries import Contents
from goldgate.reading.json_lines import LINE_TOO_LONG
from goldgate.reading.numbers import marks_shown
from goldgate.reading.table import HEADER_WITHIN, Line, columns_of, find_header, key_columns, table_rows

_SEPARATORS = ",;\t|"
_AFTER_QUOTE = "a cell goes on after its closing quote. Quote the whole cell, and double the quotes in it."
_MAY_BE_NUMBER = re.compile(r"\s*[-+−]?[\d.,\s'’]{3,30}")


class _LineTooLongError(Exception):
    pass


def read_delimited(file: BinaryIO, name: str) -> Contents:
    # The limit is the whole process's, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_BYTES))
    lines_in = partial(_lines, file, file.tell(), name)
    headers = [(_header(lines_in(separator)), separator) for separator in _SEPARATORS]
    header, separator = max(headers, key=lambda found: _likelihood(found[0]))
    if header is None:
        return Contents(line for line in lines_in(separator) if isinstance(line, Problem))
    mark = "." if separator == "," else _decimal_mark(lines_in(separator), header, separator)
    return Contents(table_rows(lines_in(separator), header, name), True, mark, columns_of(header, name))


def _header(lines: Iterator[Line | Problem]) -> Line | None:
    return find_header([line for line in islice(lines, HEADER_WITHIN) if isinstance(line, Line)])


def _likelihood(header: Line | None) -> tuple[int, ...]:
    return () if header is None else (key_columns(header.cells), len(header.cells))


def _decimal_mark(lines: Iterator[Line | Problem], header: Line, separator: str) -> str | None:
    """Told from the file's other numbers. Semicolons alone do not show it."""
    numeric = [position for position, cell in enumerate(header.cells) if not _holds_text(cell)]
    cells = (
        line.cells[position]
        for line in lines
        if isinstance(line, Line)
        for position in numeric
        if position < len(line.cells)
    )
    shown = marks_shown(cell for cell in cells if not cell.isdigit() and _MAY_BE_NUMBER.fullmatch(cell))
    if len(shown) == 1:
        return shown.pop()
    return "." if separator == "\t" and not shown else None


def _holds_text(column: str) -> bool:
    """An id such as 1.2 says nothing about numbers."""
    return column.strip().lower() in ("id", "input", "prompt", "tags", "category")


def _lines(file: BinaryIO, start: int, name: str, separator: str) -> Iterator[Line | Problem]:
    file.seek(start)
    source: list[str] = []
    cells_in = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    reader = cells_in(_text_lines(file, source), strict=True)
    while True:
        number = reader.line_num + 1
        source.clear()
        try:
            yield Line(number, next(reader))
        except StopIteration:
            return
        except _LineTooLongError:
            yield Problem(name, number, LINE_TOO_LONG)
            return
        except csv.Error as error:
            if "expected after" in str(error):
                yield Line(number, next(cells_in(source)), _AFTER_QUOTE)
            else:
                yield Problem(name, number, "a double quote opens a cell and is never closed.")


def _text_lines(file: BinaryIO, copies: list[str]) -> Iterator[str]:
    for line in iter(partial(file.readline, MAX_LINE_BYTES + 1), b""):
        if len(line) > MAX_LINE_BYTES:
            raise _LineTooLongError
        # Every kind of line ending is one newline, inside a cell too.
        for part in line.removesuffix(b"\x1a").rstrip(b"\r\n").decode().split("\r"):
            copies.append(part + "\n")
            yield copies[-1]

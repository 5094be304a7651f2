"""A grid of cells as rows, and CSV and TSV as such a grid. Finds the header and never shifts a column."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from json import JSONDecodeError
from typing import Any, BinaryIO, NamedTuple

from goldgate.errors import LoadError, Problem
from goldgate.limits import MAX_LINE_BYTES
from goldgate.phrasing import quote
from goldgate.reading.entries import Contents, Entry, SourceRow
from goldgate.reading.json_lines import LINE_TOO_LONG
from goldgate.reading.strict_json import RefusedValueError, parse_json, syntax_message
from goldgate.reading.untyped import CellText, marks_shown

HEADER_WITHIN = 50
"""How many rows may stand above the header."""
JSON_COLUMN = ":json"
"""Every cell of a column whose name ends with this is a JSON value."""

_KEY_COLUMNS = frozenset({"id", "input", "prompt", "answer", "expected"})
_TEXT_COLUMNS = _KEY_COLUMNS - {"id"} | {"system"}
_SEPARATORS = ",;\t|"
_AFTER_QUOTE = "a cell goes on after its closing quote. Quote the whole cell, and double the quotes in it."
_MAY_BE_NUMBER = re.compile(r"\s*[-+−]?[\d.,\s'’]{3,30}")


class Line(NamedTuple):
    number: int
    cells: Sequence[str]
    fault: str | None = None
    """Why the cells are only a guess."""


def column_name(cell: str) -> str:
    """In lower_snake_case. What follows a dot, as in vars.Plan, is the user's own key and is kept."""
    name, dot, key = cell.replace("\ufeff", "").replace("\u200b", "").strip().partition(".")
    return re.sub(r"[\s-]+", "_", name.strip().lower()) + dot + key.strip()


def key_columns(cells: Sequence[str]) -> int:
    """How many cells are names that only a header would have."""
    return len(
        {column_name(cell).removesuffix(JSON_COLUMN) for cell in cells if len(cell) < 40} & _KEY_COLUMNS
    )


def find_header(top: Sequence[Line]) -> Line | None:
    """The first line that names a key column, or else the first that is as wide as the table."""
    filled = [(sum(bool(cell.strip()) for cell in line.cells), line) for line in top]
    widest = max((count for count, _ in filled), default=0)
    named = (line for count, line in filled if count >= min(2, widest) and key_columns(line.cells))
    wide = (line for count, line in filled if count and count + _has_index(line) >= min(3, widest))
    return next(named, None) or next(wide, None)


def _has_index(header: Line) -> bool:
    """pandas writes its row numbers first, under no name."""
    return len(header.cells) > 2 and not header.cells[0] and all(header.cells[1:])


def columns_of(header: Line, name: str) -> tuple[str, ...]:
    columns = tuple(map(column_name, header.cells))
    keys = [column.removesuffix(JSON_COLUMN) for column in columns if column]
    if twice := sorted({key for key in keys if keys.count(key) > 1}):
        messages = (f"two columns are named {quote(key)}. Keep one." for key in twice)
        raise LoadError([Problem(name, header.number, message) for message in messages])
    return columns


def table_rows(lines: Iterable[Line | Problem], header: Line, name: str) -> Iterator[Entry]:
    columns = columns_of(header, name)
    for line in lines:
        if isinstance(line, Problem):
            yield line
        elif line.number > header.number and line.cells != header.cells and "".join(line.cells).strip():
            yield _row(line, columns, name)


def _is_verbatim(column: str, cell: str) -> bool:
    """Spaces around a cell are strays, except in text that took quotes to write."""
    return column in _TEXT_COLUMNS and (cell.startswith(" ") or "\n" in cell)


def _row(line: Line, columns: tuple[str, ...], name: str) -> Entry:
    if len(line.cells) > len(columns):
        return Problem(
            name,
            line.number,
            f"has {len(line.cells)} cells under {len(columns)} headers. Put double quotes around a cell that"
            ' holds the separator or JSON, and double the quotes inside it: "{""n"":2}".',
        )
    if line.fault:
        return Problem(name, line.number, line.fault)
    values: dict[str, Any] = {}
    for position, (column, cell) in enumerate(zip(columns, line.cells, strict=False), 1):
        if not cell.strip() or (position == 1 and not column and cell.isdecimal()):
            continue
        if not column:
            return Problem(name, line.number, f"column {position} has a value but no name. Give it a header.")
        if not column.endswith(JSON_COLUMN):
            values[column] = CellText(cell if _is_verbatim(column, cell) else cell.strip())
            continue
        try:
            values[column.removesuffix(JSON_COLUMN)] = parse_json(cell)
        except JSONDecodeError as error:
            return Problem(name, line.number, f"{quote(column)} is {syntax_message(error)}")
        except RefusedValueError as error:
            return Problem(name, line.number, f"{quote(column)}: {error}")
    return SourceRow(line.number, values)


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
    rows = table_rows(lines_in(separator), header, name)
    return Contents(rows, True, mark, columns_of(header, name), separator=separator)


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

"""A grid of cells as rows: finds the header, names the columns and never shifts one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from json import JSONDecodeError
from typing import Any, NamedTuple

from goldgate.errors import LoadError, Problem
from goldgate.phrasing import quote
from goldgate.reading.entries import Entry, Row
from goldgate.reading.strict_json import RefusedValueError, parse_json, syntax_message
from goldgate.reading.untyped import Cell

HEADER_WITHIN = 50
"""How many rows may stand above the header."""
JSON_COLUMN = ":json"
"""Every cell of a column whose name ends with this is a JSON value."""

_KEY_COLUMNS = frozenset({"id", "input", "prompt", "answer", "expected"})
_TEXT_COLUMNS = _KEY_COLUMNS - {"id"} | {"system"}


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
    wide = (line for count, line in filled if count and count >= min(3, widest))
    return next(named, None) or next(wide, None)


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
        if not cell.strip():
            continue
        if not column:
            return Problem(name, line.number, f"column {position} has a value but no name. Give it a header.")
        if not column.endswith(JSON_COLUMN):
            values[column] = Cell(cell if _is_verbatim(column, cell) else cell.strip())
            continue
        try:
            values[column.removesuffix(JSON_COLUMN)] = parse_json(cell)
        except JSONDecodeError as error:
            return Problem(name, line.number, f"{quote(column)} is {syntax_message(error)}")
        except RefusedValueError as error:
            return Problem(name, line.number, f"{quote(column)}: {error}")
    return Row(line.number, values)

"""CSV in which a spreadsheet runs no text as a formula, and from which every cell can be restored."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from goldgate.records.responses import as_text

BYTE_ORDER_MARK = "\ufeff"
"""Put it before a file meant for Excel, which otherwise reads UTF-8 in the local code page."""

# Text that only looks guarded gets a guard too, so that taking one off always gives the original.
_NEEDS_GUARD = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")


def csv_lines(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    """One record at a time, with its line ending. None is an empty cell; other values are JSON."""
    for row in chain([header], rows):
        record = io.StringIO()
        csv.writer(record).writerow(map(_cell, row))
        yield record.getvalue()


def restore_cell(cell: str) -> str:
    """The text that `csv_lines` was given."""
    return cell[1:] if cell.startswith("'") and _NEEDS_GUARD.match(cell) else cell


def _cell(value: Any) -> str:
    if isinstance(value, str) and _NEEDS_GUARD.match(value):
        return "'" + value
    return as_text(value)

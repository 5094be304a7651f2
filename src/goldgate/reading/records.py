"""Rows that arrive as Python objects: dicts, a DataFrame, or the contents of a Parquet file."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from goldgate.errors import LoadError, Problem
from goldgate.phrasing import quote
from goldgate.reading.entries import Entry, row_or_problem


def python_entries(name: str, rows: Any) -> Iterator[Entry]:
    """A blank cell is left out, as it is of a table's row."""
    is_frame = hasattr(rows, "columns") and hasattr(rows, "itertuples")
    for number, row in enumerate(_frame_rows(name, rows) if is_frame else rows, 1):
        if isinstance(row, Mapping):
            row = {
                key: cell for key, cell in row.items() if not (_is_blank(cell) or (is_frame and cell is None))
            }
        try:
            entry = row_or_problem(name, number, _json_copy(row))
        except ValueError as error:
            entry = Problem(name, number, str(error))
        yield entry


def parquet_entries(file: BinaryIO, name: str) -> Iterator[Entry]:
    try:
        import pyarrow
        from pyarrow.parquet import read_table
    except ModuleNotFoundError as error:
        advice = 'Parquet needs the parquet extra. In a clone: pip install ".[parquet]"'
        raise LoadError([Problem(name, None, advice)]) from error
    try:
        rows = read_table(file).to_pylist()
    except (pyarrow.ArrowException, OSError) as error:
        raise LoadError([Problem(name, None, f"cannot be read as Parquet: {error}")]) from error
    # pandas saves its index as a column, which would change with the rows' order.
    kept = (
        {k: v for k, v in row.items() if v is not None and not k.startswith("__index_level_")} for row in rows
    )
    return python_entries(name, kept)


def _frame_rows(name: str, frame: Any) -> Any:
    """An index with a name is a column, as after `set_index("id")`."""
    if twice := frame.columns[frame.columns.duplicated()].tolist():
        raise LoadError([Problem(name, None, f"two columns are named {quote(twice[0])}. Keep one.")])
    named = [level for level in frame.index.names if level is not None and level not in frame.columns]
    return (frame.reset_index(named) if named else frame).to_dict("records")


def _is_blank(cell: Any) -> bool:
    """pandas spells it NaN, NA or NaT."""
    return math.isnan(cell) if isinstance(cell, float) else type(cell).__name__ in ("NAType", "NaTType")


def _json_copy(row: Any) -> Any:
    """A copy that later changes to `row` cannot reach. Functions are kept as they are."""
    from goldgate.reading.strict_json import TOO_DEEP, check_value

    def copy(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {str(key): copy(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [copy(item) for item in value]
        if hasattr(value, "tolist"):  # NumPy's arrays and numbers.
            return copy(value.tolist())
        if hasattr(value, "to_pydatetime"):
            return copy(value.to_pydatetime())
        if isinstance(value, Path):
            return str(value)
        return value if callable(value) else msgspec.to_builtins(value, str_keys=True, order="deterministic")

    try:
        copied = copy(row)
    except RecursionError:
        raise ValueError(TOO_DEEP) from None
    except TypeError as error:
        raise ValueError(f"holds something that is not a JSON value: {error}.") from error
    check_value(copied)
    return copied

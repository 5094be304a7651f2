"""Writes cases so that loading the file gives the same cases back."""

import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from goldgate.checks.building import CaseError
from goldgate.errors import InputError
from goldgate.reading.entries import Contents
from goldgate.reading.tables import JSON_COLUMN
from goldgate.reading.untyped import CellText
from goldgate.records.responses import as_text
from goldgate.suites.untyped_cases import UntypedCases

Rows = list[dict[str, Any]]

_FORMULA = re.compile(r"\s*(?:[=+@＝＋－＠]|-(?![\d.,]+$))")


def write_suite(path: Path | str, rows: Iterable[Mapping[str, Any]]) -> None:
    """`rows` are cases as users write them. The file's extension chooses the format."""
    path = Path(path)
    content = writer_for(path)(msgspec.json.decode(msgspec.json.encode([dict(row) for row in rows])))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode())
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}.") from error


def writer_for(path: Path) -> Callable[[Rows], str]:
    """Raises InputError for an extension that names no format."""
    if path.suffix.lower() not in _WRITERS:
        raise InputError(f"{path}: a suite is written as one of: {', '.join(_WRITERS)}.")
    return _WRITERS[path.suffix.lower()]


def _json(value: Any, indent: int = 0) -> str:
    return msgspec.json.format(msgspec.json.encode(value), indent=indent).decode()


def _yaml(rows: Rows) -> str:
    import yaml

    class Dumper(yaml.SafeDumper):
        pass

    def text(dumper: Dumper, value: str) -> yaml.Node:
        is_plain = value[:1].isalpha() and value.isprintable()
        return dumper.represent_scalar("tag:yaml.org,2002:str", value, None if is_plain else '"')

    def fraction(dumper: Dumper, value: float) -> yaml.Node:
        return dumper.represent_scalar("tag:yaml.org,2002:float", repr(value))

    Dumper.add_representer(str, text)
    Dumper.add_representer(float, fraction)
    return yaml.dump(rows, Dumper=Dumper, sort_keys=False, allow_unicode=True, width=110)


def _delimited(rows: Rows, separator: str) -> str:
    keys = list(dict.fromkeys(key for row in rows for key in row))
    json_keys = {key for row in rows for key in row if not _survives_as_cell(row, key)}
    columns = [key + JSON_COLUMN * (key in json_keys) for key in keys]
    # Excel reads a CSV file as UTF-8 only when it starts with a byte-order mark.
    return "\ufeff" + _csv([columns, *(_cells(row, columns) for row in rows)], separator)


def table_lines(rows: Rows, columns: Sequence[str], separator: str) -> str:
    """Rows for a table that has its header already. Raises ValueError for what its columns cannot hold."""
    for row in rows:
        for key in row:
            if key + JSON_COLUMN not in columns and not (key in columns and _survives_as_cell(row, key)):
                raise ValueError(f'it has no column "{key + JSON_COLUMN * (key in columns)}"')
    return _csv((_cells(row, columns) for row in rows), separator)


def _cells(row: dict[str, Any], columns: Sequence[str]) -> Iterator[str]:
    for column in columns:
        key = column.removesuffix(JSON_COLUMN)
        yield (as_text if key == column else _json)(row[key]) if key in row else ""


def _csv(lines: Iterable[Iterable[str]], separator: str) -> str:
    import csv

    output = io.StringIO()
    csv.writer(output, delimiter=separator, lineterminator="\n").writerows(lines)
    return output.getvalue()


def is_formula(value: Any) -> bool:
    """Whether a spreadsheet would run it, were it alone in a cell."""
    return isinstance(value, str) and _FORMULA.match(value) is not None


def _survives_as_cell(row: dict[str, Any], key: str) -> bool:
    """Whether the value reads back the same from a plain cell, and no spreadsheet would run it."""
    value = row[key]
    cell = as_text(value)
    if is_formula(value) or not cell or cell != cell.strip() or not cell.replace("\n", "").isprintable():
        return False
    reader = UntypedCases(Contents(iter(()), True, ".", (key,)))
    try:
        read = reader.typed(row | {key: CellText(cell)})[key]
    except CaseError:
        return False
    return bool(read == value) and isinstance(read, bool) == isinstance(value, bool)


_WRITERS: dict[str, Callable[[Rows], str]] = {
    ".jsonl": lambda rows: "".join(_json(row) + "\n" for row in rows),
    ".json": lambda rows: _json(rows, indent=2) + "\n",
    ".yaml": _yaml,
    ".yml": _yaml,
    ".csv": lambda rows: _delimited(rows, ","),
    ".tsv": lambda rows: _delimited(rows, "\t"),
}

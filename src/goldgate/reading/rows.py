"""Opens a file of rows in any format that goldgate reads."""

import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import BytesIO
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import BinaryIO

from goldgate.decoding import as_utf8, read_whole
from goldgate.errors import LoadError, Problem, did_you_mean
from goldgate.reading.entries import Contents, Problems, SourceRow
from goldgate.reading.json_lines import read_json_lines

__all__ = ["FORMATS", "STDIN", "SourceRow", "contents_of", "name_of", "open_contents", "read_rows"]

STDIN = "-"
FORMATS = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".yaml": "yaml",
    ".yml": "yaml",
    ".csv": "csv",
    ".tsv": "csv",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
    ".parquet": "parquet",
}
_HEAD_BYTES = 64 * 1024


def read_rows(path: Path | str) -> Iterator[SourceRow]:
    """The rows of a file, or of stdin for "-". Once the good rows are out, raises LoadError for the others.

    A table's cells are text, its empty cells are absent, and its column names are in lower_snake_case.
    """
    from goldgate.reading.untyped import settled

    problems = Problems(name_of(path))
    with open_contents(path) as contents:
        for entry in contents.entries:
            if isinstance(entry, Problem):
                problems.add(entry.line, entry.message)
            elif isinstance(entry, SourceRow):
                yield SourceRow(entry.line, settled(entry.values)) if contents.has_untyped else entry
    problems.raise_if_any()


def name_of(path: Path | str) -> str:
    return "stdin" if path == STDIN else str(path)


@contextmanager
def open_contents(path: Path | str, list_key: str = "rows", *, lenient: bool = False) -> Iterator[Contents]:
    """`list_key` holds the rows where a document is a mapping. `lenient` admits NaN and broken Unicode."""
    name = name_of(path)
    with ExitStack() as opened:
        try:
            file = sys.stdin.buffer if path == STDIN else opened.enter_context(open(path, "rb"))
        except (OSError, ValueError) as error:
            raise LoadError([Problem(name, None, _why_unreadable(Path(path), error))]) from error
        if path == STDIN or not file.seekable():
            copy = opened.enter_context(TemporaryFile())
            copyfileobj(file, copy)
            copy.seek(0)
            file = copy
        yield contents_of(file, name, list_key, lenient=lenient)


def contents_of(file: BinaryIO, name: str, list_key: str, *, lenient: bool = False) -> Contents:
    """Reads a seekable file in the format that its name gives, or else that its start suggests."""
    form = FORMATS.get(Path(name).suffix.lower())
    start = _peek(file)
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        message = "is an old .xls workbook, or has a password. Save it as a plain .xlsx or as CSV."
        raise LoadError([Problem(name, None, message)])
    if form == "xlsx" or start.startswith(b"PK\x03\x04"):
        from goldgate.reading.workbook import read_workbook

        return read_workbook(file, name, list_key)
    if form == "parquet" or start.startswith(b"PAR1\x15"):
        from goldgate.reading.records import parquet_entries

        return Contents(parquet_entries(file, name))
    file, encoding = as_utf8(file, name)
    return _text_contents(file, name, form, list_key, lenient)._replace(encoding=encoding)


def _text_contents(file: BinaryIO, name: str, form: str | None, list_key: str, lenient: bool) -> Contents:
    start = _peek(file)
    if b"\r" in start.strip() and b"\n" not in start:  # Excel for Mac ends lines with a bare return.
        file = BytesIO(read_whole(file, name).replace(b"\r", b"\n"))
    form = _form_of(_peek(file).lstrip(), form, list_key)
    if form == "jsonl":
        return Contents(read_json_lines(file, name, lenient))
    if form == "csv":
        from goldgate.reading.tables import read_delimited

        return read_delimited(file, name)
    text = read_whole(file, name).decode()
    if form == "json":
        from goldgate.reading.strict_json import read_json_document

        return Contents(
            read_json_document(text, name, list_key, lenient), has_heading=text.lstrip()[:1] == "{"
        )
    from goldgate.reading.yaml_document import read_yaml_document

    return Contents(read_yaml_document(text, name, list_key), has_untyped=True, has_heading=True)


def _peek(file: BinaryIO) -> bytes:
    position = file.tell()
    start = file.read(_HEAD_BYTES)
    file.seek(position)
    return start


def _form_of(start: bytes, named: str | None, list_key: str) -> str:
    if named not in (None, "jsonl"):
        return str(named)
    is_document = rb'\[\s*[{\]]|\{[ \t\r]*\n|\{\s*"%s"\s*:\s*\[' % list_key.encode()
    if re.match(is_document, start):
        return "json"
    if named or not start or start.startswith(b"{"):
        return "jsonl"
    if re.search(rb"\A(#.*\n\s*)*(---|- |-\r?\n|\w+:\s)", start):
        return "yaml"
    # No table's headings end as a JSON object does: this is one that has lost its start.
    first_line = start.partition(b"\n")[0].rstrip()
    return "jsonl" if b'":' in first_line and first_line.endswith(b"}") else "csv"


def _why_unreadable(path: Path, error: Exception) -> str:
    if not isinstance(error, FileNotFoundError):
        return f"cannot be read: {getattr(error, 'strerror', error)}."
    neighbours = {file.name.lower(): file for file in path.parent.glob("*") if file.suffix.lower() in FORMATS}
    hint = did_you_mean(path.name, neighbours)
    return "no such file." + re.sub('"(.*)"', lambda near: f'"{neighbours[near[1]]}"', hint)

"""Adds cases to the end of a suite file, and leaves every byte that is there alone."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from goldgate.atomic import write_atomically
from goldgate.config import Config
from goldgate.errors import InputError, LoadError
from goldgate.reading.rows import open_contents
from goldgate.suites.loader import load_suite, suite_with_lines
from goldgate.suites.writing import table_lines, write_suite, writer_for


def append_cases(path: Path, rows: Sequence[dict[str, Any]], config: Config | None = None) -> None:
    """Makes the file if need be. Unless the result loads, raises InputError and changes nothing."""
    if not path.exists():
        write_suite(path, rows)
        return
    if not rows:
        return
    before, old = load_suite(path, config), path.read_bytes()
    try:
        added = _text_of(path, list(rows), old).encode(before.encoding or "utf-8")
    except UnicodeEncodeError:
        raise _refusal(path, f"its encoding, {before.encoding}, lacks some of their characters") from None
    try:
        after, _ = suite_with_lines(str(path), old + added, before.layout)
    except LoadError as error:
        raise _refusal(path, f"it would not load ({error.problems[0].message.rstrip('.')})") from None
    if after.size + len(after.drafts) != before.size + len(before.drafts) + len(rows):
        raise _refusal(path, "they would not be read as cases")
    write_atomically(path.resolve(), [old, added])


def _text_of(path: Path, rows: list[dict[str, Any]], old: bytes) -> str:
    suffix = path.suffix.lower()
    if suffix in (".csv", ".tsv"):
        with open_contents(path, "cases") as contents:
            columns, separator = contents.columns, contents.separator
        try:
            text = table_lines(rows, columns, separator)
        except ValueError as error:
            raise _refusal(path, str(error)) from None
    elif suffix in (".jsonl", ".yaml", ".yml"):
        text = writer_for(path)(rows)
    else:
        raise _refusal(path, "only JSON Lines, YAML lists, CSV and TSV can grow at their end")
    text = "\n" * (bool(old) and not old.endswith((b"\n", b"\r"))) + text
    return text.replace("\n", "\r\n") if b"\r\n" in old else text


def _refusal(path: Path, why: str) -> InputError:
    return InputError(f"{path}: cases cannot be added, since {why}. Name a .jsonl file for them instead.")

"""What every reader yields."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from goldgate.errors import LoadError, Problem

_MAX_PROBLEMS = 1000
_MAX_ALIKE = 10


class SourceRow(NamedTuple):
    line: int
    values: dict[str, Any]


class Heading(NamedTuple):
    """The keys that stand beside the list of rows in a JSON or YAML document."""

    line: int
    values: dict[str, Any]


Entry = SourceRow | Heading | Problem


class Contents(NamedTuple):
    entries: Iterator[Entry]
    has_untyped: bool = False
    """Whether values may be `Untyped` text, to be read as whatever their field wants."""
    decimal_mark: str | None = "."
    """What the file shows to be its decimal mark. None when it cannot be told."""
    columns: tuple[str, ...] = ()
    """A table's column names. A row leaves out its empty cells."""
    encoding: str | None = None
    """The encoding that the file was taken to have. None for Unicode, which needs no guess."""
    has_heading: bool = False
    """Whether a Heading may be among the entries."""
    separator: str = ","
    """What stands between a table's cells."""


class Problems:
    """Collects one file's problems. A fault that is on every line is not listed for every line."""

    def __init__(self, file: str) -> None:
        self.file = file
        self._listed: list[Problem] = []
        self._counts: dict[str, int] = {}

    def add(self, line: int | None, message: str) -> None:
        self._counts[message] = self._counts.get(message, 0) + 1
        if self._counts[message] <= _MAX_ALIKE:
            self._listed.append(Problem(self.file, line, message))
        if len(self._listed) == _MAX_PROBLEMS:
            self._listed.append(Problem(self.file, None, f"reading stopped at {_MAX_PROBLEMS:,} problems."))
            self.raise_if_any()

    def raise_if_any(self) -> None:
        repeated = [
            Problem(self.file, None, f"and {count - _MAX_ALIKE:,} more like this: {message}")
            for message, count in self._counts.items()
            if count > _MAX_ALIKE
        ]
        if self._listed:
            raise LoadError(self._listed + repeated)


def row_or_problem(name: str, line: int, value: Any) -> SourceRow | Problem:
    if isinstance(value, dict):
        return SourceRow(line, value)
    found = "a list" if isinstance(value, list) else "a single value"
    return Problem(name, line, f'expected an object with keys, such as {{"id": ...}}, but found {found}.')

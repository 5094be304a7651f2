"""The files made from another tool's project, their names, and every way in which they differ from it."""

import re
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct, field

from goldgate.atomic import write_atomically
from goldgate.errors import InputError
from goldgate.phrasing import counted, listed, one_line

IMPORT_SCHEMA = "goldgate.import/v1"

Effect = Literal["not_carried", "looser", "note"]

_HEADINGS: dict[Effect, str] = {
    "not_carried": "Not carried over",
    "looser": "May pass where the original failed",
    "note": "Notes",
}

_SLUG_LENGTH = 60


class NotCarriedError(Exception):
    """Something has no counterpart in goldgate. The message says what."""


class ImportNote(Struct, frozen=True):
    effect: Effect
    message: str
    suite: str | None = None
    case: str | None = None


class Conversion(Struct, frozen=True):
    files: dict[str, str] = field(default_factory=dict)
    """By path from the new project's root."""
    case_counts: dict[str, int] = field(default_factory=dict)
    """By suite."""
    differences: list[ImportNote] = field(default_factory=list)

    @property
    def needs_attention(self) -> bool:
        return any(difference.effect != "note" for difference in self.differences)

    def add_suite(self, name: str, cases: list[dict[str, Any]]) -> str:
        """Returns the suite's path."""
        path = f"suites/{name}.jsonl"
        self.files[path] = json_lines(cases)
        self.case_counts[name] = len(cases)
        return path


def json_lines(rows: list[dict[str, Any]]) -> str:
    return msgspec.json.Encoder().encode_lines(rows).decode()


def write_files(conversion: Conversion, folder: Path, force: bool) -> None:
    """Writes nothing if it would have to replace a file."""
    paths = {folder / name: text for name, text in conversion.files.items()}
    taken = [str(path) for path in paths if path.exists() or path.is_symlink()]
    if taken and not force:
        raise InputError(
            f"{listed(taken)}: already there, so nothing was written. "
            "Choose another folder with --output, or add --force."
        )
    for path, text in paths.items():
        try:
            write_atomically(path, [text.encode()])
        except OSError as error:
            raise InputError(f"{path}: cannot be written: {error.strerror}.") from error


def describe_differences(differences: list[ImportNote]) -> str:
    """Each message once, with every case that it concerns."""
    lines = []
    for effect, heading in _HEADINGS.items():
        cases_by_message: dict[str, dict[str | None, list[str]]] = {}
        for difference in differences:
            if difference.effect == effect:
                by_suite = cases_by_message.setdefault(difference.message, {})
                if difference.case is not None:
                    by_suite.setdefault(difference.suite, []).append(difference.case)
        if cases_by_message:
            lines += ["", heading]
        for message, by_suite in cases_by_message.items():
            lines.append(f"- {one_line(message)}")
            lines += [
                f"    {suite}, {counted(len(cases), 'case')}: {one_line(', '.join(cases))}"
                for suite, cases in by_suite.items()
            ]
    return "\n".join(lines)


def slug(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text.lower()).strip("-")[:_SLUG_LENGTH].rstrip("-")


class UniqueNames:
    """A name's first use keeps it. Later ones are numbered from 2, so that neither hides the other."""

    def __init__(self, separator: str = "-") -> None:
        self._separator = separator
        self._uses: dict[str, int] = {}

    def take(self, wanted: str) -> str:
        name = wanted
        while name in self._uses:
            self._uses[wanted] += 1
            name = f"{wanted}{self._separator}{self._uses[wanted]}"
        self._uses[name] = 1
        return name

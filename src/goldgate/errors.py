"""Exit codes, and the errors that are the user's to fix."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple


class ExitCode(IntEnum):
    PASS = 0
    FAIL = 1
    INCONCLUSIVE = 2
    BAD_INPUT = 3
    BUG = 4


class GoldgateError(Exception):
    """Shown as a message, without a traceback."""

    exit_code = ExitCode.BAD_INPUT


class InputError(GoldgateError):
    """Bad usage or bad input. The message names the place and the fix."""


class InconclusiveError(GoldgateError):
    """The evidence needed for an answer could not be had."""

    exit_code = ExitCode.INCONCLUSIVE


class Problem(NamedTuple):
    file: str
    line: int | None
    message: str

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{place}: {self.message}"


class LoadError(InputError):
    """Every problem found in the user's files, reported at once."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        super().__init__(tuple(problems))
        self.problems = tuple(problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A suggestion to append to a message, or "" when nothing is close."""
    from difflib import get_close_matches

    close = get_close_matches(word.strip().lower(), list(known), n=1)
    return f' Did you mean "{close[0]}"?' if close else ""

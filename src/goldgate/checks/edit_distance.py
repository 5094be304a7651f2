"""The answer is within a few keystrokes of the expected text."""

from goldgate.checks.base import Check, Context, Finding
from goldgate.checks.folding import as_written, fold, fold_verbatim
from goldgate.phrasing import counted, quote
from goldgate.records.responses import Response, as_text


class EditDistance(Check, frozen=True, kw_only=True):
    expected: str | int | float
    max: int
    case_sensitive: bool = True
    verbatim: bool = False

    def __post_init__(self) -> None:
        if self.max < 0:
            raise ValueError("max cannot be negative. Give the number of edits allowed")
        if not as_text(self.expected).strip():
            raise ValueError("expected is empty. Give the text to compare with")

    def evaluate(self, response: Response, context: Context) -> Finding:
        wanted, got = (
            fold_verbatim(as_written(value), self.case_sensitive)
            if self.verbatim
            else fold(as_text(value).strip(), self.case_sensitive)
            for value in (self.expected, response.answer)
        )
        gap = abs(len(wanted) - len(got))
        if gap > self.max:
            return Finding(0.0, f"got {quote(response.text)}, at least {counted(gap, 'edit')} away")
        distance = levenshtein(wanted, got)
        return Finding(
            float(distance <= self.max), f"got {quote(response.text)}, {counted(distance, 'edit')} away"
        )

    def expectation(self) -> str:
        return f"to be within {counted(self.max, 'edit')} of {quote(self.expected)}"


def levenshtein(source: str, target: str) -> int:
    """Myers' bit-parallel method: a column of the usual table is held as its rises and falls."""
    if not source:
        return len(target)
    rows_of: dict[str, int] = {}
    for row, char in enumerate(source):
        rows_of[char] = rows_of.get(char, 0) | 1 << row
    every_row = (1 << len(source)) - 1
    rises, falls = every_row, 0
    for char in target:
        matches = rows_of.get(char, 0) | falls
        same_as_diagonal = (((matches & rises) + rises) ^ rises) | matches
        rises_across = (falls | ~(same_as_diagonal | rises)) << 1 | 1
        falls_across = (rises & same_as_diagonal) << 1
        rises = (falls_across | ~(same_as_diagonal | rises_across)) & every_row
        falls = rises_across & same_as_diagonal & every_row
    return len(target) + rises.bit_count() - falls.bit_count()

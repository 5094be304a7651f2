"""Checks that compare an answer with literal text: equal to it, holding it, or a few edits from it."""

from typing import Any

from goldgate.checks.base import Check, CheckError, Context, Finding
from goldgate.checks.folding import as_written, fold, fold_verbatim, searchable, undisguised, unescaped
from goldgate.checks.json_values import NotJsonError, difference, parse_answer
from goldgate.phrasing import counted, listed, quote
from goldgate.records.responses import Response, as_text
from goldgate.redaction import redact

_EQUAL = Finding(1.0, "it is equal")
_QUOTED_LENGTH = 120


class Equals(Check, frozen=True, kw_only=True):
    expected: Any
    case_sensitive: bool = True
    strict: bool = False
    verbatim: bool = False

    def evaluate(self, response: Response, context: Context) -> Finding:
        expected, answer = self.expected, response.answer
        if type(answer) is str and answer == expected:
            return _EQUAL
        if not isinstance(expected, str):
            return self._compare_values(expected, answer)
        if self.verbatim:
            return self._compare_texts(expected, as_written(answer))
        if isinstance(answer, str) or (answer is None and not expected.strip()):
            return self._compare_texts(expected, answer or "")
        try:
            return self._compare_values(parse_answer(expected, strict=True).value, answer)
        except NotJsonError:
            return Finding(0.0, f"got {quote(answer)}")

    def expectation(self) -> str:
        return f"to equal {quote(self.expected)}"

    def expects_empty(self) -> bool:
        return self.expected is None or (isinstance(self.expected, str) and not self.expected.strip())

    def _comparable(self, text: str) -> str:
        if self.verbatim:
            return fold_verbatim(text, self.case_sensitive)
        return fold(text.strip().replace("\r\n", "\n"), self.case_sensitive)

    def _compare_texts(self, expected: str, answer: str) -> Finding:
        wanted, got = self._comparable(expected), self._comparable(answer)
        if wanted == got:
            return _EQUAL
        if wanted[:_QUOTED_LENGTH] != got[:_QUOTED_LENGTH]:
            return Finding(0.0, f"got {quote(answer)}")
        # The two quotations would look alike.
        pairs = enumerate(zip(wanted, got, strict=False))
        same = next((index for index, (left, right) in pairs if left != right), min(len(wanted), len(got)))
        return Finding(0.0, f"got {quote(answer)}, which first differs at character {same + 1:,}")

    def _compare_values(self, expected: Any, answer: Any) -> Finding:
        try:
            value, note = parse_answer(answer, self.strict)
        except NotJsonError as error:
            return Finding(0.0, str(error))
        found = difference(expected, value, case_sensitive=self.case_sensitive)
        if found is None:
            return Finding(1.0, _EQUAL.observed + note)
        where = f", where {found}" if isinstance(value, dict | list) and not found.startswith("it ") else ""
        return Finding(0.0, f"got {quote(value)}{where}{note}")


class TextCheck(Check, frozen=True, kw_only=True):
    expected: Any
    case_sensitive: bool = False
    verbatim: bool = False

    def __post_init__(self) -> None:
        if type(self.expected) is str and self.expected.isascii() and self.expected.strip(" \0"):
            return
        for needle in self.needles():
            if not (needle if self.verbatim else undisguised(needle).strip(" ")):
                raise ValueError(
                    "expected holds empty text, which is in every answer. Give the text to look for"
                )

    def needles(self) -> list[str]:
        return texts_of(self.expected)

    def comparable(self, text: str) -> str:
        return (fold_verbatim if self.verbatim else fold)(text, self.case_sensitive)

    def subject(self, response: Response) -> str:
        return (as_written if self.verbatim else searchable)(response.answer)

    def found_in(self, response: Response) -> list[str]:
        text = self.subject(response)
        if (
            "\\" in text
            and not self.verbatim
            and isinstance(response.answer, str)
            and text.lstrip().startswith(("{", "[", "```json"))
        ):
            # JSON printed by a command may spell ö as \u00f6.
            text = f"{text}\n{unescaped(text)}"
        haystack = self.comparable(text)
        return [needle for needle in self.needles() if self.comparable(needle) in haystack]


class Contains(TextCheck, frozen=True, kw_only=True):
    partial: bool = True
    """Whether finding some of the texts earns a share of the score."""

    def evaluate(self, response: Response, context: Context) -> Finding:
        needle, answer = self.expected, response.answer
        # The commonest check of all, and nothing needs folding.
        if type(needle) is str and type(answer) is str and needle in answer and answer.isascii():
            return Finding(1.0, f"found {quote(needle)}")
        needles, found = self.needles(), self.found_in(response)
        if len(found) == len(needles):
            return Finding(1.0, f"found {quoted(found)}")
        missing = quoted([needle for needle in needles if needle not in found])
        partly = f"found {quoted(found)}; " if found else ""
        share = len(found) / len(needles) if self.partial else 0.0
        return Finding(share, f"{partly}missing {missing} in {quote(response.text)}")

    def expectation(self) -> str:
        return f"to contain {quoted(self.needles())}"


class ContainsAny(TextCheck, frozen=True, kw_only=True):
    def evaluate(self, response: Response, context: Context) -> Finding:
        if found := self.found_in(response):
            return Finding(1.0, f"found {quoted(found)}")
        return Finding(0.0, f"found none of them in {quote(response.text)}")

    def expectation(self) -> str:
        return f"to contain any of {quoted(self.needles())}"


class Excludes(TextCheck, frozen=True, kw_only=True):
    always_required = True

    def comparable(self, text: str) -> str:
        return super().comparable(text if self.verbatim else undisguised(text))

    def evaluate(self, response: Response, context: Context) -> Finding:
        if found := self.found_in(response):
            return Finding(0.0, f"found {quoted(found)} in {quote(response.text)}")
        return Finding(1.0, "found no excluded text")

    def expectation(self) -> str:
        return f"to leave out {quoted(self.needles())}"


class StartsWith(TextCheck, frozen=True, kw_only=True):
    def evaluate(self, response: Response, context: Context) -> Finding:
        trim = str if self.verbatim else str.lstrip
        text = trim(self.subject(response))
        starts = tuple(self.comparable(trim(needle) or needle) for needle in self.needles())
        return Finding(float(self.comparable(text).startswith(starts)), f"it starts {quote(text, 60)}")

    def expectation(self) -> str:
        return f"to start with {' or '.join(map(quote, self.needles()))}"


class EndsWith(TextCheck, frozen=True, kw_only=True):
    def evaluate(self, response: Response, context: Context) -> Finding:
        trim = str if self.verbatim else str.rstrip
        text = trim(self.subject(response))
        ends = tuple(self.comparable(trim(needle) or needle) for needle in self.needles())
        return Finding(float(self.comparable(text).endswith(ends)), f"it ends {quote(redact(text)[-60:])}")

    def expectation(self) -> str:
        return f"to end with {' or '.join(map(quote, self.needles()))}"


def texts_of(expected: Any) -> list[str]:
    """A setting that is one text or a list of them. YAML and spreadsheets turn some texts into numbers."""
    if isinstance(expected, str):
        return [expected]
    items = expected if isinstance(expected, list | tuple) else [expected]
    if not items:
        raise ValueError("expected is an empty list, which checks nothing. Give at least one text")
    if not all(isinstance(item, str | int | float) for item in items):
        raise ValueError(f"expected must be text or a list of texts, not {quote(expected)}")
    return [as_text(item) for item in items]


def names_of(expected: Any) -> list[str]:
    """Like `texts_of`, for names that hold no comma, so that one text may list several."""
    if not isinstance(expected, str):
        return texts_of(expected)
    if names := [name for part in expected.split(",") if (name := part.strip())]:
        return names
    raise ValueError("expected is empty, which checks nothing. Give a list, or names separated by commas")


def quoted(texts: list[str]) -> str:
    return quote(texts[0]) if len(texts) == 1 else listed([quote(text) for text in texts])


# Time is the answer's length times the edits looked for, so counting stops here or at `max`.
_EDITS_COUNTED = 1000
_MOST_EDIT_STEPS = 10**10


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
        from rapidfuzz.distance import Levenshtein

        wanted, got = (
            fold_verbatim(as_written(value), self.case_sensitive)
            if self.verbatim
            else fold(as_text(value).strip(), self.case_sensitive)
            for value in (self.expected, response.answer)
        )
        gap = abs(len(wanted) - len(got))
        if gap > self.max:
            return Finding(0.0, f"got {quote(response.text)}, at least {counted(gap, 'edit')} away")
        limit = min(max(self.max, _EDITS_COUNTED), max(len(wanted), len(got)))
        if limit * len(got) > _MOST_EDIT_STEPS:
            raise CheckError(f"{len(got):,} characters are too many to count {limit:,} edits in. Lower max")
        distance = Levenshtein.distance(wanted, got, score_cutoff=limit)
        away = f"more than {counted(limit, 'edit')}" if distance > limit else counted(distance, "edit")
        return Finding(float(distance <= self.max), f"got {quote(response.text)}, {away} away")

    def expectation(self) -> str:
        return f"to be within {counted(self.max, 'edit')} of {quote(self.expected)}"

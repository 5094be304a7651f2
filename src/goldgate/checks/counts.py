"""Limits on how many words, sentences, bullets or matches an answer has."""

import re
from typing import ClassVar

from goldgate.checks.base import Check, CheckError, Context, Finding
from goldgate.checks.folding import searchable
from goldgate.checks.patterns import compile_pattern, find_all
from goldgate.checks.prose import split_sentences, without_code_blocks
from goldgate.phrasing import counted, quote
from goldgate.records.responses import Response

# Typed marks need a space after them. Bullet glyphs, and the numbering of Chinese and Japanese, do not.
_GLYPHS = "•‣⁃∙・･·①-⑳■-◿★☆✅-➿"
_LIST_ITEM = re.compile(
    rf"^([ \t\u3000]*+)(?:(?:[-*+–—→]|\(?\d{{1,3}}[.)])[ \t]|[{_GLYPHS}]"
    r"|[(（]?\d{1,3}(?:[、）]|[．.](?=[\u3040-\u9fff])))"
    r"(?![-*_・ \t]*+\r?$)",
    re.MULTILINE,
)
_UNDIVIDED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]+")
"""Thai, Lao, Burmese and Khmer, whose words only a dictionary could tell apart."""
# Chinese and Japanese put no spaces between words, so each character counts, as in word processors.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(rf"[{_UNSPACED}]|[^\s—{_UNSPACED}]+")


class CountCheck(Check, frozen=True, kw_only=True):
    """Passes when what a subclass counts is from `min` to `max`."""

    min: int | None = None
    max: int | None = None

    noun: ClassVar[str]
    plural: ClassVar[str | None] = None

    def __post_init__(self) -> None:
        low, high = self.bounds()
        if low < 0 or (high is not None and high < 0):
            raise ValueError("a count cannot be negative")
        if high is None and low == 0:
            raise ValueError("any count would pass. Give max, or a min of 1 or more")
        if high is not None and low > high:
            raise ValueError(f"min ({low}) is above max ({high}), so nothing could pass. Swap them")

    def bounds(self) -> tuple[int, int | None]:
        return self.min or 0, self.max

    def finding(self, count: int) -> Finding:
        low, high = self.bounds()
        within = low <= count and (high is None or count <= high)
        return Finding(float(within), f"counted {counted(count, self.noun, self.plural)}")

    def expectation(self) -> str:
        low, high = self.bounds()
        if high is None:
            return f"to have at least {counted(low, self.noun, self.plural)}"
        lead = "exactly" if low == high else f"{low:,} to" if low else "at most"
        return f"to have {lead} {counted(high, self.noun, self.plural)}"


class _LengthCheck(CountCheck, frozen=True, kw_only=True):
    expected: int | str | None = None
    """An exact count, or a range such as "3-5"."""

    version = 2

    def bounds(self) -> tuple[int, int | None]:
        if self.expected in (None, ""):
            return super().bounds()
        if self.min is not None or self.max is not None:
            raise ValueError("give expected for an exact count, or min and max, but not both")
        if isinstance(self.expected, int):
            return self.expected, self.expected
        found = re.fullmatch(r"\s*(\d+)\s*(?:[-–]\s*(\d+)\s*)?", str(self.expected))
        if not found:
            raise ValueError(f'expected must be a count or a range such as "3-5", not {quote(self.expected)}')
        return int(found[1]), int(found[2] or found[1])

    def finding_in(self, text: str, least: int) -> Finding:
        """In a script that marks no boundaries, there may be more than were counted: up to one a letter."""
        most = least + sum(map(len, _UNDIVIDED.findall(text)))
        low, high = self.bounds()
        if least < low <= most or (high is not None and least <= high < most):
            raise CheckError(
                f"cannot count {self.noun}s in Thai, Lao, Burmese or Khmer. Limit the length with a regex"
            )
        return self.finding(least)


class WordCount(_LengthCheck, frozen=True, kw_only=True):
    noun = "word"

    def evaluate(self, response: Response, context: Context) -> Finding:
        text = _LIST_ITEM.sub("", searchable(response.answer))
        return self.finding_in(text, sum(any(map(str.isalnum, token)) for token in _TOKEN.findall(text)))


class SentenceCount(_LengthCheck, frozen=True, kw_only=True):
    noun = "sentence"

    def evaluate(self, response: Response, context: Context) -> Finding:
        text = without_code_blocks(searchable(response.answer))
        return self.finding_in(text, len(split_sentences(text)))


class BulletCount(_LengthCheck, frozen=True, kw_only=True):
    noun = "bullet"

    def evaluate(self, response: Response, context: Context) -> Finding:
        text = without_code_blocks(searchable(response.answer))
        depths = [len(indent.expandtabs(4)) for indent in _LIST_ITEM.findall(text)]
        # One space of difference is ragged typing, or the alignment of "9." with "10.".
        outermost = min(depths, default=0) + 1
        return self.finding(sum(depth <= outermost for depth in depths))


class PatternCount(CountCheck, frozen=True, kw_only=True):
    expected: str | int
    case_sensitive: bool = False

    noun = "match"
    plural = "matches"

    def __post_init__(self) -> None:
        compile_pattern(self.expected, self.case_sensitive)
        super().__post_init__()

    def evaluate(self, response: Response, context: Context) -> Finding:
        return self.finding(sum(1 for _ in find_all(self.expected, self.case_sensitive, response)))

    def expectation(self) -> str:
        return f"{super().expectation()} of {quote(self.expected)}"

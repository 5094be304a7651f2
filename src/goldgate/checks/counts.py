"""Limits on the length and layout of an answer."""

import re

from goldgate.checks.base import Context, Finding
from goldgate.checks.bounds import CountCheck
from goldgate.checks.code_blocks import without_code_blocks
from goldgate.checks.folding import searchable
from goldgate.checks.sentences import split_sentences
from goldgate.phrasing import quote
from goldgate.records.responses import Response

_LIST_ITEM = re.compile(r"^([ \t]*+)(?:[-*+•◦▪–]|\d{1,3}[.)])[ \t]++(?![-*_ \t]*+\r?$)", re.MULTILINE)
# Chinese and Japanese put no spaces between words, so each character counts, as in word processors.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(rf"[{_UNSPACED}]|[^\s—{_UNSPACED}]+")


class _LengthCheck(CountCheck, frozen=True, kw_only=True):
    expected: int | str | None = None
    """An exact count, or a range such as "3-5"."""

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


class WordCount(_LengthCheck, frozen=True, kw_only=True):
    noun = "word"

    def evaluate(self, response: Response, context: Context) -> Finding:
        tokens = _TOKEN.findall(_LIST_ITEM.sub("", searchable(response.answer)))
        return self.finding(sum(any(map(str.isalnum, token)) for token in tokens))


class SentenceCount(_LengthCheck, frozen=True, kw_only=True):
    noun = "sentence"

    def evaluate(self, response: Response, context: Context) -> Finding:
        return self.finding(len(split_sentences(without_code_blocks(searchable(response.answer)))))


class BulletCount(_LengthCheck, frozen=True, kw_only=True):
    noun = "bullet"

    def evaluate(self, response: Response, context: Context) -> Finding:
        text = without_code_blocks(searchable(response.answer))
        depths = [len(indent.expandtabs(4)) for indent in _LIST_ITEM.findall(text)]
        # One space of difference is ragged typing, or the alignment of "9." with "10.".
        outermost = min(depths, default=0) + 1
        return self.finding(sum(depth <= outermost for depth in depths))

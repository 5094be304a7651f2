"""Where two texts differ, word by word, with a bound on the work and on the size of the result."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import Match, SequenceMatcher

from goldgate.phrasing import counted
from goldgate.reports.document import Piece

# Chinese, Japanese and Thai put no spaces between words, so each character stands alone.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[^\W{_UNSPACED}]+ ?|\S ?|\s+")
_LINE_OR_SENTENCE = re.compile(r"[^\n.!?。]*[\n.!?。]|[^\n.!?。]+")
_LONGEST_BY_WORD = 20_000
_MOST_STEPS = 500_000
_CONTEXT = 300
_LONGEST_PIECE = 2_000
_MOST_PIECES = 200


class _Budget:
    steps = _MOST_STEPS


class _BoundedMatcher(SequenceMatcher[str]):
    """difflib takes cubic time on repetitive text. Out of steps, the diff is coarser but still true."""

    def __init__(self, before: Sequence[str], after: Sequence[str], budget: _Budget) -> None:
        super().__init__(None, before, after, autojunk=False)
        self._before, self._occurrences, self._budget = before, Counter(after), budget

    def find_longest_match(
        self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None
    ) -> Match:
        if self._budget.steps > 0:
            tokens = self._before[alo:ahi]
            steps = len(tokens) + sum(self._occurrences[token] for token in tokens)
            if steps <= self._budget.steps:
                self._budget.steps -= steps
                return super().find_longest_match(alo, ahi, blo, bhi)
            self._budget.steps -= len(tokens)
        return Match(alo, blo, 0)


def text_diff(before: str, after: str) -> tuple[Piece, ...]:
    """For showing: long stretches are cut down to their ends, and the cut says how much it took."""
    return condensed(whole_diff(before, after))


def whole_diff(before: str, after: str) -> list[Piece]:
    """The pieces that are not "added" spell `before`, and those that are not "removed" spell `after`."""
    return [piece for piece in _pieces(before, after, _Budget()) if piece.text]


def condensed(pieces: Sequence[Piece]) -> tuple[Piece, ...]:
    kept: list[Piece] = []
    for piece in pieces[:_MOST_PIECES]:
        end = _CONTEXT if piece.kind == "same" else _LONGEST_PIECE // 2
        if len(piece.text) <= 3 * end:
            kept.append(piece)
        else:
            middle = counted(len(piece.text) - 2 * end, "more character")
            cut = Piece("skipped", f"{middle} {'the same' if piece.kind == 'same' else piece.kind}")
            kept += [Piece(piece.kind, piece.text[:end]), cut, Piece(piece.kind, piece.text[-end:])]
    if rest := pieces[_MOST_PIECES:]:
        changes = sum(piece.kind != "same" for piece in rest)
        kept.append(Piece("skipped", f"the rest, with {counted(changes, 'more change')}"))
    return tuple(kept)


def _pieces(before: str, after: str, budget: _Budget) -> Iterator[Piece]:
    if len(before) + len(after) <= _LONGEST_BY_WORD:
        yield from _by_word(before, after, budget)
        return
    for same, old, new in _blocks(_LINE_OR_SENTENCE, before, after, budget):
        yield from [Piece("same", old)] if same else _by_word(old, new, budget)


def _by_word(before: str, after: str, budget: _Budget) -> Iterator[Piece]:
    for same, old, new in _blocks(_WORD, before, after, budget):
        yield from [Piece("same", old)] if same else [Piece("removed", old), Piece("added", new)]


def _blocks(
    token: re.Pattern[str], before: str, after: str, budget: _Budget
) -> Iterator[tuple[bool, str, str]]:
    """Whether each stretch is the same, and its text on either side."""
    old, new = token.findall(before), token.findall(after)
    head = _shared_start(old, new)
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    start, end = "".join(old[:head]), "".join(old[len(old) - tail :])
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    yield True, start, start
    if max(len(old), len(new)) > budget.steps:
        yield False, "".join(old), "".join(new)
    else:
        for tag, old_from, old_to, new_from, new_to in _BoundedMatcher(old, new, budget).get_opcodes():
            yield tag == "equal", "".join(old[old_from:old_to]), "".join(new[new_from:new_to])
    yield True, end, end


def _shared_start(old: Sequence[str], new: Sequence[str]) -> int:
    unequal = (n for n, (one, other) in enumerate(zip(old, new, strict=False)) if one != other)
    return next(unequal, min(len(old), len(new)))

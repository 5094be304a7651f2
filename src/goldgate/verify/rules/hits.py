"""What a rule sees in one side of a file, and how that becomes news about the change."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import starmap
from operator import itemgetter
from typing import TypeVar

from msgspec import Struct

from goldgate.verify.parsing.sources import FileEdit, SourceFile
from goldgate.verify.parsing.syntax import Node

_Key = TypeVar("_Key", bound=Hashable)


class Hit(Struct, frozen=True, gc=False):
    offset: int
    probability: float
    """How sure the rule is, on a fixed scale. Not a measured frequency."""
    reason: str
    identity: str
    """Equal for the same thing before and after the change, wherever it stands."""
    owner: str = ""
    """The function that it is in."""
    code: str = ""
    """What must have come along for it to have moved, such as the statements that a handler guards."""

    @classmethod
    def at(
        cls, node: Node, probability: float, reason: str, identity: str, code: Node | None = None
    ) -> "Hit":
        return cls(node.offset, probability, reason, identity, node.owner, (code or node).key)


class Signal(Struct, frozen=True, gc=False):
    source: SourceFile
    offset: int
    probability: float
    reason: str


_SAMENESS: tuple[Callable[[FileEdit, Hit, bool], Hashable], ...] = (
    lambda edit, hit, _: (edit, hit.identity, hit.code),  # as it was
    lambda edit, hit, _: (edit, hit.identity, hit.owner),  # rewritten in its function
    # untouched, in a function that was renamed
    lambda edit, hit, changed: id(hit) if changed or edit.keeps(hit.owner) else (edit, hit.identity),
    lambda _, hit, __: (hit.identity, hit.code),  # moved to another file
)


def introduced(edits: Sequence[FileEdit], scan: Callable[[SourceFile], Iterable[Hit]]) -> Iterator[Signal]:
    """The hits that the change brings in: not those that were there already, or only moved."""

    def on(side: int) -> list[tuple[FileEdit, Hit, bool]]:
        return [(e, hit, e[side].is_changed(hit.offset)) for e in edits for hit in e[side].hits(scan)]

    new = sorted(on(1), key=itemgetter(2))  # among equal hits, those on untouched lines are the old ones
    old = on(0) if new else []
    for sameness in _SAMENESS if old else ():
        before, after = (Counter(starmap(sameness, hits)) for hits in (old, new))
        old = [item for item in old if not take(after, sameness(*item))]
        new = [item for item in new if not take(before, sameness(*item))]
    return (Signal(edit.after, hit.offset, hit.probability, hit.reason) for edit, hit, _ in new)


def take(counts: Counter[_Key], key: _Key) -> bool:
    """Uses up one of `key`, if any is left."""
    counts[key] -= 1
    return counts[key] >= 0


def matches(patterns: Iterable[re.Pattern[str]], text: str) -> Iterator[re.Match[str]]:
    """Several searches for a literal are faster than one for an alternation."""
    for pattern in patterns:
        if first := pattern.search(text):  # most find nothing, and a search starts sooner than an iterator
            yield from pattern.finditer(text, first.start())

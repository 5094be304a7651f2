"""One side of a changed file, as rules read it, and how a rule's hits become news."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain
from typing import NamedTuple

from msgspec import Struct

from goldgate.verify.change import FileChange
from goldgate.verify.rules import file_kinds
from goldgate.verify.rules.lexing import REACH, VariableAssignment, assignments, blank_out


class SourceFile:
    """A file before or after the change. Offsets mean the same in `text`, `lowered` and `code`."""

    def __init__(self, file: FileChange, after: bool) -> None:
        path = file.new_path if after else file.old_path
        self.path = path or file.path
        self.language = file_kinds.language_of(self.path)
        self.is_test = file_kinds.is_test(self.path)
        self.is_document = file_kinds.is_document(self.path)
        self.is_generated = file_kinds.is_generated(self.path)
        self.is_code = self.language in ("python", "javascript", "braces") and not self.is_generated
        self.is_product_code = (
            self.is_code and not self.is_test and not self.path.startswith(("docs/", "doc/"))
        )
        other_sign = "-" if after else "+"
        self._hunks = [
            (hunk.new_start if after else hunk.old_start, lines)
            for hunk in (file.hunks if path else ())
            if (lines := [line for line in hunk.lines if line[0] != other_sign])
        ]
        self._hits: dict[Scan, list[Hit]] = {}

    def hits(self, scan: "Scan") -> list["Hit"]:
        if scan not in self._hits:
            self._hits[scan] = list(scan(self)) if self._hunks else []
        return self._hits[scan]

    @cached_property
    def _hunk_texts(self) -> list[str]:
        joined = ("\n" + "\n".join(lines) for _, lines in self._hunks)
        return [re.sub(r"\n[-+ ]\ufeff?", "\n", text)[1:] + "\n" for text in joined]

    @cached_property
    def text(self) -> str:
        return "".join(self._hunk_texts)

    @cached_property
    def lowered(self) -> str:
        return self.text.encode("ascii", "replace").lower().decode()

    @cached_property
    def code(self) -> str:
        texts = zip(self._hunks, self._hunk_texts, strict=True)
        return "".join(blank_out(text, self.language, start <= 1) for (start, _), text in texts)

    @cached_property
    def assignments(self) -> dict[str, list[VariableAssignment]]:
        return assignments(self.code)

    @cached_property
    def _lines(self) -> list[str]:
        return [line for _, lines in self._hunks for line in lines]

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate([len(line) + 1 for line in self.text.split("\n")])][: len(self._lines)]

    @cached_property
    def _numbers(self) -> list[int]:
        return [*chain.from_iterable(range(start, start + len(lines)) for start, lines in self._hunks)]

    @cached_property
    def changed_lines(self) -> list[str]:
        return [line[1:] for line in self._lines if line[0] != " "]

    def changed_lines_at(self) -> Iterator[tuple[int, str]]:
        return (
            (start, line[1:]) for start, line in zip(self._starts, self._lines, strict=True) if line[0] != " "
        )

    def line_number(self, offset: int) -> int:
        return self._numbers[bisect_right(self._starts, offset) - 1] if self._hunks else 1

    def is_changed(self, offset: int) -> bool:
        return self._lines[bisect_right(self._starts, offset) - 1][0] != " "

    def line_start(self, offset: int) -> int:
        """At most REACH characters back, however long the line is."""
        return self.text.rfind("\n", max(0, offset - REACH), offset) + 1 or max(0, offset - REACH)

    def line_end(self, offset: int) -> int:
        end = self.text.find("\n", offset, offset + REACH)
        return end if end >= 0 else min(offset + REACH, len(self.text))

    def line_at(self, offset: int) -> str:
        return self.text[self.line_start(offset) : self.line_end(offset)]


class FileEdit(NamedTuple):
    before: SourceFile
    after: SourceFile

    @classmethod
    def of(cls, file: FileChange) -> "FileEdit":
        return cls(SourceFile(file, after=False), SourceFile(file, after=True))


class Hit(Struct, frozen=True, gc=False):
    """Something that a rule sees in one side of a file."""

    offset: int
    probability: float
    """How sure the rule is, on a fixed scale. Not a measured frequency."""
    reason: str
    identity: str
    """Equal for the same thing before and after the change, wherever it stands."""


class Signal(Struct, frozen=True, gc=False):
    file: str
    line: int
    probability: float
    reason: str


Scan = Callable[[SourceFile], Iterable[Hit]]


def introduced(edits: Sequence[FileEdit], scan: Scan) -> Iterator[Signal]:
    """The hits that the change brings in: not those that were there already, or only moved."""
    seen = [(edit, hits) for edit in edits if (hits := edit.after.hits(scan))]
    if not seen:
        return
    earlier = {edit: Counter(hit.identity for hit in edit.before.hits(scan)) for edit in edits}
    fresh = []
    for edit, hits in seen:
        if old := earlier[edit]:  # among equal hits, those on untouched lines are the old ones
            hits = sorted(hits, key=lambda hit: edit.after.is_changed(hit.offset))
            hits = [hit for hit in hits if not take(old, hit.identity)]
        fresh.append((edit.after, hits))
    gone = Counter(identity for counts in earlier.values() for identity in counts.elements())
    for source, hits in fresh:
        for hit in hits:
            if hit.identity not in gone or not take(gone, hit.identity):
                yield Signal(source.path, source.line_number(hit.offset), hit.probability, hit.reason)


def take(counts: Counter[str], key: str) -> bool:
    """Uses up one of `key`, if any is left."""
    if counts.get(key, 0) <= 0:
        return False
    counts[key] -= 1
    return True


def squeezed(text: str) -> str:
    """The same for two spellings that a formatter might swap."""
    return "".join(text.split()).replace("'", '"').replace(",)", ")").replace(";", "")


def matches(patterns: Iterable[re.Pattern[str]], text: str) -> Iterator[re.Match[str]]:
    """Several searches for a literal are faster than one for an alternation."""
    for pattern in patterns:
        if first := pattern.search(text):  # most find nothing, and a search starts sooner than an iterator
            yield from pattern.finditer(text, first.start())

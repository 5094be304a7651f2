"""One side of a changed file, as rules read it."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import accumulate, chain
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from goldgate.verify.change import FileChange
from goldgate.verify.parsing import file_kinds
from goldgate.verify.parsing.grammar import Grammar, grammar_named
from goldgate.verify.parsing.kin import KIN_TOKEN, as_javascript
from goldgate.verify.parsing.mending import blank, blanked, mended, scripts_only
from goldgate.verify.parsing.syntax import Syntax

_LONGEST_LINE = 2000
_Found = TypeVar("_Found")


class SourceFile:
    """A file before or after the change. Offsets mean the same in `text`, `lowered` and `code`."""

    def __init__(self, file: FileChange, after: bool) -> None:
        path = file.new_path if after else file.old_path
        self.path = path or file.path
        other_sign = "-" if after else "+"
        self._hunks = [
            (hunk.new_start if after else hunk.old_start, lines)
            for hunk in (file.hunks if path else ())
            if (lines := [line for line in hunk.lines if line[0] != other_sign])
        ]
        first_line = next((lines[0][1:] for start, lines in self._hunks[:1] if start <= 1), "")
        self.language = file_kinds.language_of(self.path, first_line)
        self.is_test = file_kinds.is_test(self.path)
        self.is_document = file_kinds.is_document(self.path)
        self.is_generated = file_kinds.is_generated(self.path)
        self.is_code = self.language in ("python", "javascript", "braces") and not self.is_generated
        self.is_product_code = (
            self.is_code and not self.is_test and not self.path.startswith(("docs/", "doc/"))
        )
        self.is_whole = file.is_whole
        self._hits: dict[object, list[Any]] = {}

    def hits(self, scan: Callable[["SourceFile"], Iterable[_Found]]) -> list[_Found]:
        """Each scan is made once."""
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

    @property
    def grammar(self) -> Grammar:
        return grammar_named(file_kinds.grammar_of(self.path, self.language))

    @cached_property
    def syntax(self) -> Syntax:
        grammar = self.grammar
        if self.language == "braces":
            return Syntax(grammar, [*as_javascript(self.text)])
        texts = self._hunk_texts
        if file_kinds.is_component(self.path):
            # A hunk with no tag in sight may lie inside the script.
            texts = [scripts_only(text) if self.is_whole or "<script" in text else text for text in texts]
        if len(texts) <= 1 and all(start <= 1 for start, _ in self._hunks):
            whole = Syntax(grammar, [(0, "".join(texts))])
            if self.is_whole or not whole.root.raw.has_error:
                return whole
        hunks = zip(self._hunks, texts, accumulate(map(len, texts), initial=0), strict=False)
        stretches = (mended(grammar, text, offset, start <= 1) for (start, _), text, offset in hunks)
        return Syntax(grammar, [*chain.from_iterable(stretches)])

    @cached_property
    def code(self) -> str:
        """The text with comments turned to spaces, and each string to "~~~"."""
        if self.language == "braces":
            return blanked(self.text, KIN_TOKEN)
        syntax, pieces, done = self.syntax, [], 0
        for node in sorted(syntax.nodes("string") + syntax.nodes("comment"), key=attrgetter("start")):
            start, end = node.offset, node.end_offset
            if done <= start < end:
                pieces += [self.text[done:start], blank(self.text[start:end])]
                done = end
        return "".join(pieces) + self.text[done:]

    @cached_property
    def functions(self) -> set[str]:
        return {function.name for function in self.syntax.nodes("function")}

    @cached_property
    def comments(self) -> list[tuple[int, str]]:
        return [(node.offset, node.text) for node in self.syntax.nodes("comment")]

    def comments_in(self, start: int, end: int) -> str:
        first, last = (bisect_right(self.comments, (offset, "")) for offset in (start, end))
        return " ".join(text for _, text in self.comments[first:last])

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
        """Not far back, however long the line is."""
        return self.text.rfind("\n", max(0, offset - _LONGEST_LINE), offset) + 1 or max(
            0, offset - _LONGEST_LINE
        )

    def line_end(self, offset: int) -> int:
        end = self.text.find("\n", offset, offset + _LONGEST_LINE)
        return end if end >= 0 else min(offset + _LONGEST_LINE, len(self.text))

    def line_at(self, offset: int) -> str:
        return self.text[self.line_start(offset) : self.line_end(offset)]


class FileEdit(NamedTuple):
    before: SourceFile
    after: SourceFile

    @classmethod
    def of(cls, file: FileChange) -> "FileEdit":
        return cls(SourceFile(file, after=False), SourceFile(file, after=True))

    def keeps(self, function: str) -> bool:
        return bool(function) and all(function in side.functions for side in self)

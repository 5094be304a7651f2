"""Finds the tests in a file, and the assertions in each."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from operator import attrgetter

from msgspec import Struct

from goldgate.verify.rules.lexing import statement_end, word
from goldgate.verify.rules.sources import SourceFile, matches, squeezed, take

_PYTHON_BOUNDARY = re.compile(r"\n([ \t]*+)(?:(?:async )?def (\w+)|class \w|(@)\w)")
_JAVASCRIPT_TESTS = [
    re.compile(
        rf"{name}(?:(?<![\w$.]{name})|(?<=\bt\.{name})|(?<=\b[xf]{name}))(?:\.(?!describe"
        rf"|step)\w{{1,12}}+){{0,2}}"
        r'(?:\((?:[^()]|\([^()]{0,200}+\)){0,1000}+\))??\(\s{0,80}+("~*+")\s{0,80}+,'
    )
    for name in ("it", "test")
]
_OTHER_TESTS = re.compile(
    r"(?:func (?=Test)|(?:@Test|#\[test\]|\[Fact\]|\[Test\])[^(]{0,200}?\b)(\w{1,200}+)\("
)
_ASSERTIONS = [
    re.compile(pattern)
    for pattern in (
        word("assert"),
        word("expect") + r"\w{0,20}\(",
        r"pytest\.(?:raises|warns|fail|RaisesGroup|deprecated_call)\(",
        r"\.should\b",
        r"t(?:(?<![\w$]t)|(?<=\bst))"  # the test of tap or tape, or a subtest
        r"\.(?:equal|same|ok|not|deep|strict|throws|match|is|true|false|rejects|Error|Fatal)\w{0,20}\(",
    )
]
_key_of = attrgetter("key")


class TestAssertion(Struct, frozen=True, gc=False):
    offset: int
    text: str
    key: str


class TestFunction(Struct, frozen=True, gc=False):
    name: str
    """Empty for what stands outside any test, or in one whose first line a patch leaves out."""
    start: int
    """Of its decorators, if it has any."""
    head: int
    end: int


class Cases:
    """The tests of one side of a file. Together they cover all of it."""

    def __init__(self, source: SourceFile) -> None:
        self.source = source
        heads = _python_heads(source.code) if source.language == "python" else _other_heads(source)
        heads.insert(0, ("", 0, 0))
        ends = [start for _, start, _ in heads[1:]] + [len(source.code)]
        self.all = [TestFunction(*head, end) for head, end in zip(heads, ends, strict=True)]
        self._starts = [case.start for case in self.all]
        self.by_name: dict[str, list[TestFunction]] = {}
        for case in self.all:
            self.by_name.setdefault(case.name, []).append(case)
        self._texts = {name: _joined(source.text, cases) for name, cases in self.by_name.items()}
        self._assertions: dict[str, list[TestAssertion]] = {}

    def at(self, offset: int) -> TestFunction:
        return self.all[bisect_right(self._starts, offset) - 1]

    def text_of(self, name: str) -> str:
        return self._texts.get(name, "")

    def unlike(self, other: "Cases") -> list[str]:
        """The tests that `other` lacks, or has in another form."""
        return [name for name, text in self._texts.items() if text != other.text_of(name)]

    def code_of(self, name: str) -> str:
        return _joined(self.source.code, self.by_name.get(name, ()))

    @cached_property
    def _assertion_offsets(self) -> list[int]:
        return sorted(map(re.Match.start, matches(_ASSERTIONS, self.source.code)))

    def assertions_of(self, name: str) -> list[TestAssertion]:
        if (known := self._assertions.get(name)) is not None:
            return known
        source, code, offsets = self.source, self.source.code, self._assertion_offsets
        found = self._assertions[name] = []
        end = 0
        for case in self.by_name.get(name, ()):
            for offset in offsets[bisect_left(offsets, case.start) : bisect_left(offsets, case.end)]:
                if offset >= end:
                    end = offset + len(code[offset : statement_end(code, offset)].rstrip())
                    # A mock's assertion is about the receiver that stands before it.
                    start = source.line_start(offset) if code[offset - 1] == "." else offset
                    text = source.text[start:end].strip()
                    found.append(TestAssertion(offset, text, squeezed(text)))
        return found


def without(assertions: list[TestAssertion], others: list[TestAssertion]) -> list[TestAssertion]:
    if set(map(_key_of, others)).isdisjoint(map(_key_of, assertions)):
        return assertions
    counts = Counter(map(_key_of, others))
    return [assertion for assertion in assertions if not take(counts, assertion.key)]


def _joined(text: str, cases: Sequence[TestFunction]) -> str:
    if len(cases) == 1:
        return text[cases[0].start : cases[0].end]
    return "".join([text[case.start : case.end] for case in cases])


def _python_heads(code: str) -> list[tuple[str, int, int]]:
    heads = []
    decorated: int | None = None
    inside: int | None = None  # the indentation of the test being read
    for found in _PYTHON_BOUNDARY.finditer("\n" + code):
        indent, name, is_decorator = found.groups("")
        if inside is not None and len(indent) > inside:
            continue
        start = found.start() if decorated is None else decorated
        decorated = start if is_decorator else None
        if not is_decorator:
            inside = len(indent) if name.startswith("test") else None
            heads.append((name if inside is not None else "", start, found.start()))
    return heads


def _other_heads(source: SourceFile) -> list[tuple[str, int, int]]:
    patterns = _JAVASCRIPT_TESTS if source.language == "javascript" else [_OTHER_TESTS]
    heads = []
    for found in sorted(matches(patterns, source.code), key=lambda found: found.start()):
        start = found.start() - source.code.endswith(("x", "f"), 0, found.start())
        heads.append((source.text[found.start(1) : found.end(1)].strip("\"'`"), start, start))
    return heads

"""Finds the tests in a file, and the assertions in each."""

import re
import weakref
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from operator import itemgetter

from goldgate.verify.parsing.sources import SourceFile
from goldgate.verify.parsing.syntax import Node
from goldgate.verify.rules.assertion_strength import TestAssertion, assertions_in

_DECLARES_A_TEST = r"^(?:[^()]+[.:])?(?:[xf]?it|[xf]?test|ava|tape)(?:\.(?!describe|step)\w+){0,2}(?:\(\))?$"
_ANNOTATED = re.compile(r"(?:@Test|#\[test\]|\[Fact\]|\[Test\])[^{};]*+\Z")


class TestFunction:
    """The tests of one name in a file, with their decorators and without their subtests."""

    def __init__(self, name: str, file: "TestFile") -> None:
        self.name = name
        self.file: TestFile = weakref.proxy(file)  # a cycle would keep every tree until the collector runs
        self.definitions: list[Node] = []
        self.pieces: list[str] = []

    @property
    def text(self) -> str:
        return "".join(self.pieces)

    @property
    def head(self) -> Node:
        return self.definitions[0].field("definition") or self.definitions[0]

    def find(self, role: str) -> list[Node]:
        return [node for span in self.definitions for node in span.find(role) if self.file.at(node) is self]

    @cached_property
    def assertions(self) -> list[TestAssertion]:
        return [*assertions_in(self.find("assert") + self.find("call"))]


class TestFile:
    """One side of a file. Under the name "" stands all that is outside its tests."""

    def __init__(self, source: SourceFile) -> None:
        self.source, self.syntax = source, source.syntax
        self.tests = {"": TestFunction("", self)}
        self.tests[""].definitions.append(self.syntax.root)
        self._cuts = [(0, self.tests[""])]  # where each test starts or goes on
        opened = [(len(self.syntax.program) + 1, self.tests[""])]

        def close_before(position: int) -> None:
            while opened[-1][0] <= position:
                self._cuts.append((opened.pop()[0], opened[-1][1]))

        for name, node in sorted(_definitions(source), key=lambda found: found[1].start):
            close_before(node.start)
            if len(opened) == 1 or source.language != "python":  # where no runner finds a test in a test
                test = self.tests[name] = self[name]
                test.definitions.append(node)
                opened.append((node.end, test))
                self._cuts.append((node.start, test))
        close_before(len(self.syntax.program))
        for (start, test), (end, _) in pairwise([*self._cuts, opened[0]]):
            test.pieces.append(self.syntax.program[start:end])
        self.has_tests = len(self.tests) > 1

    def __getitem__(self, name: str) -> TestFunction:
        """An empty one if the file has none of that name."""
        return self.tests.get(name) or TestFunction(name, self)

    def at(self, node: Node) -> TestFunction:
        return self._cuts[bisect_right(self._cuts, node.start, key=itemgetter(0)) - 1][1]

    def unlike(self, other: "TestFile") -> list[tuple[TestFunction, TestFunction]]:
        """The tests that `other` lacks or has in another form, each with that form."""
        return [(test, other[name]) for name, test in self.tests.items() if test.text != other[name].text]


def _definitions(source: SourceFile) -> Iterator[tuple[str, Node]]:
    if source.language == "javascript":
        calls = source.syntax.calls_to(_DECLARES_A_TEST)
        yield from (
            (title, call) for call in calls if call.argument(1) and (title := call.argument(0).literal)
        )
        return
    for function in source.syntax.nodes("function"):
        name = function.field("name").text
        if name.startswith("test"):
            yield name, parent if (parent := function.parent).kind == "decorated" else function
        elif source.language == "braces" and (
            name.startswith("Test")
            or _ANNOTATED.search(source.code, max(0, function.offset - 200), function.offset + 8)
        ):
            yield name, function

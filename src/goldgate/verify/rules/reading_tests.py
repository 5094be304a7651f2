"""Finds the tests in a file, and the assertions in each."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from goldgate.verify.rules.assertion_strength import TestAssertion, assertions_in
from goldgate.verify.rules.sources import SourceFile, take

_DECLARES_A_TEST = re.compile(
    r"^(?:[^()]+[.:])?(?:[xf]?it|[xf]?test|ava|tape)(?:\.(?!describe|step)\w+){0,2}(?:\(\))?$"
)
_ANNOTATED = re.compile(r"(?:@Test|#\[test\]|\[Fact\]|\[Test\])[^{};]*+\Z")


class TestFunction(NamedTuple):
    name: str
    node: Node
    """With its decorators."""
    head: Node


class Cases:
    """The tests of one side of a file. Under the name "" stands all that is outside them."""

    def __init__(self, source: SourceFile) -> None:
        self.source, self.syntax = source, source.syntax
        self.all: list[TestFunction] = []
        for case in sorted(self._tests(), key=lambda case: case.node.start_byte):
            if self.all and case.node.start_byte < self.all[-1].node.end_byte and source.language == "python":
                continue  # no runner finds a function inside a test
            self.all.append(case)
        self.by_name: dict[str, list[TestFunction]] = {"": []}
        for case in self.all:
            self.by_name.setdefault(case.name, []).append(case)
        # The text is cut wherever a test starts or ends; a subtest's part is its own.
        self._cuts: list[tuple[int, str]] = [(0, "")]
        opened: list[TestFunction] = []
        for following in [*self.all, None]:
            while opened and (not following or opened[-1].node.end_byte <= following.node.start_byte):
                self._cuts.append((opened.pop().node.end_byte, opened[-1].name if opened else ""))
            if following:
                opened.append(following)
                self._cuts.append((following.node.start_byte, following.name))
        self._texts: dict[str, list[str]] = {}
        for (start, name), end in zip(self._cuts, [*(cut[0] for cut in self._cuts[1:]), None], strict=True):
            self._texts.setdefault(name, []).append(self.syntax.program[start:end])

    def _tests(self) -> Iterator[TestFunction]:
        syntax, language = self.syntax, self.source.language
        for call in syntax.calls_to(_DECLARES_A_TEST) if language == "javascript" else ():
            given = syntax.arguments(call)
            if len(given) > 1 and (title := syntax.literal(given[0])):
                yield TestFunction(title, call, call)
        for function in syntax.nodes("function") if language != "javascript" else ():
            name, offset = syntax.text(function.child_by_field_name("name")), syntax.offset(function)
            if language == "python" and name.startswith("test"):
                outer = function.parent
                yield TestFunction(
                    name, outer if outer and syntax.kind(outer) == "decorated" else function, function
                )
            elif language == "braces" and (
                name.startswith(("Test", "test"))
                or _ANNOTATED.search(self.source.code, max(0, offset - 200), offset + 8)
            ):
                yield TestFunction(name, function, function)

    def name_at(self, node: Node) -> str:
        return self._cuts[bisect_right(self._cuts, node.start_byte, key=lambda cut: cut[0]) - 1][1]

    def line_of(self, name: str) -> int:
        return self.line_at(self.by_name[name][0].head) if name else self.source.line_number(0)

    def line_at(self, node: Node) -> int:
        return self.source.line_number(self.syntax.offset(node))

    def text_of(self, name: str) -> str:
        return "".join(self._texts.get(name, ()))

    def nodes_of(self, name: str, role: str) -> list[Node]:
        spans = [case.node for case in self.by_name.get(name, ())] if name else [self.syntax.root]
        return [
            node for span in spans for node in self.syntax.nodes(role, span) if self.name_at(node) == name
        ]

    def class_of(self, case: TestFunction) -> Node | None:
        return next(
            (outer for outer in self.syntax.around(case.node) if self.syntax.kind(outer) == "class"), None
        )

    def unlike(self, other: "Cases") -> list[str]:
        """The tests that `other` lacks, or has in another form."""
        return [name for name in self._texts if self.text_of(name) != other.text_of(name)]

    @cached_property
    def _assertions(self) -> dict[str, list[TestAssertion]]:
        return {}

    def assertions_of(self, name: str) -> list[TestAssertion]:
        if name not in self._assertions:
            nodes = self.nodes_of(name, "assert") + self.nodes_of(name, "call")
            self._assertions[name] = [*assertions_in(self.syntax, nodes)]
        return self._assertions[name]


def without(assertions: list[TestAssertion], others: list[TestAssertion]) -> list[TestAssertion]:
    counts = Counter(assertion.key for assertion in others)
    return [assertion for assertion in assertions if not take(counts, assertion.key)]

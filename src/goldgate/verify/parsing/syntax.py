"""A syntax tree, in terms that are the same for every language."""

import re
import weakref
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from operator import attrgetter

import tree_sitter
from msgspec import Struct

from goldgate.verify.parsing.grammar import DEEPEST, Grammar, Stretch
from goldgate.verify.parsing.names import Names

Captures = dict[str, "Node"]

LITERALS = ("string", "strings", "number", "true", "false", "null")
_EMPTY = ("", '""', "0", "0.0", "-1", "[]", "{}", "void0", "dict", "list", "set")
_start = attrgetter("start")


class Node(Struct, eq=False, gc=False):
    """For a missing one, such as an argument that was not given, an empty node stands in. It is false."""

    raw: tree_sitter.Node
    syntax: "Syntax"
    kind: str
    start: int
    end: int
    _parts: list["Node"] | None = None
    _callee: str | None = None

    def __bool__(self) -> bool:
        return self.end > self.start

    @property
    def text(self) -> str:
        return self.syntax.program[self.start : self.end]

    @property
    def key(self) -> str:
        """The same for two spellings that differ in comments, or as a formatter might have them."""
        text = self.text
        if ("#" in text or "/" in text) and (comments := self.find("comment")):
            starts = [self.start, *(comment.end for comment in comments)]
            ends = [*(comment.start for comment in comments), self.end]
            text = "".join(self.syntax.program[start:end] for start, end in zip(starts, ends, strict=True))
        return "".join(text.split()).replace("'", '"').replace(",)", ")").replace(";", "")

    @property
    def offset(self) -> int:
        """Where in the file it starts. `start` and `end` are positions in what was parsed."""
        return self.syntax.offset(self.start)

    @property
    def end_offset(self) -> int:
        return self.syntax.offset(self.end, is_end=True)

    @property
    def parts(self) -> list["Node"]:
        if self._parts is None:
            node = self.syntax.node
            self._parts = [node(raw) for raw in self.raw.named_children if not raw.is_extra]
        return self._parts

    def part(self, index: int) -> "Node":
        return parts[index] if -len(parts := self.parts) <= index < len(parts) else self.syntax.nothing

    def field(self, name: str) -> "Node":
        return self.syntax.node(self.raw.child_by_field_name(name))

    def find(self, role: str) -> list["Node"]:
        nodes = self.syntax.nodes(role)
        return nodes[bisect_left(nodes, self.start, key=_start) : bisect_left(nodes, self.end, key=_start)]

    @property
    def bare(self) -> "Node":
        """Without the parentheses, `await` or cast around it."""
        node = self
        while node.kind == "wrapper" and node.parts:
            node = node.parts[0]
        return node

    def members(self, kind: str) -> list["Node"]:
        """The statements of a "block" or the items of a "list". Anything else is its own only member."""
        return [member.bare for member in (self.parts if self.kind == kind else [self])]

    @property
    def operator(self) -> str:
        return next((child.type for child in self.raw.children if not child.is_named), "")

    @property
    def literal(self) -> str:
        """The text of a string."""
        return self.text.lstrip("rbufRBUF").strip("\"'`") if self.kind == "string" else ""

    @property
    def is_empty(self) -> bool:
        """Whether it is null, zero, or a string or collection with nothing in it."""
        return self.kind == "null" or self.key.strip("()") in _EMPTY

    @property
    def parent(self) -> "Node":
        return self.syntax.node(self.raw.parent)

    @property
    def neighbours(self) -> tuple["Node", "Node"]:
        return self.syntax.node(self.raw.prev_named_sibling), self.syntax.node(self.raw.next_named_sibling)

    def around(self) -> Iterator["Node"]:
        """What holds it, from the inside out."""
        node = self
        for _ in range(DEEPEST):
            if not (node := node.parent):
                return
            yield node

    def enclosing(self, *kinds: str) -> "Node":
        return next((outer for outer in self.around() if outer.kind in kinds), self.syntax.nothing)

    def holder(self, skipped: str = "wrapper") -> "Node":
        """The nearest thing around it that is more than parentheses or `await`."""
        return next((outer for outer in self.around() if outer.kind != skipped), self)

    @property
    def name(self) -> str:
        """Of a function or a class. A function without one has that of what it is assigned to."""
        name = self.field("name")
        if not name and (holder := self.holder()).kind in ("assignment", "pair"):
            name = holder.part(0)
        return name.text.rpartition(".")[2]

    @property
    def parameters(self) -> list["Node"]:
        listed = self.field("parameters") or self.field("parameter")
        return listed.members("list") if listed else []

    @property
    def arguments(self) -> list["Node"]:
        given = self.field("arguments")
        return [given] if given.kind else given.parts  # a generator or a template needs no parentheses

    @property
    def positional(self) -> list["Node"]:
        return [argument for argument in self.arguments if argument.kind != "pair"]

    def argument(self, index: int) -> "Node":
        return given[index] if -len(given := self.arguments) <= index < len(given) else self.syntax.nothing

    def option(self, name: str) -> "Node":
        """A call's keyword argument, also from a mapping that it is given or a `partial` that holds it."""
        given = self.called.value.arguments + self.arguments
        options = pairs(given)
        for argument in given:
            value = (argument.part(0) if argument.kind == "spread" else argument).value
            if value.kind == "mapping" or value.callee == "dict":
                options |= pairs(value.arguments or value.parts)
        return options.get(name, self.syntax.nothing)

    @property
    def called(self) -> "Node":
        return self.syntax.node(self.raw.named_child(0)).bare

    @property
    def receiver(self) -> "Node":
        """The `a` of `a.b()`."""
        return self.called.part(0).bare if self.called.kind == "member" else self.syntax.nothing

    @property
    def qualified(self) -> str:
        return self.syntax.names.qualified(self)

    @property
    def callee(self) -> str:
        """The qualified name of what a call calls. Empty for anything else."""
        if self._callee is None:
            self._callee = self.called.qualified if self.kind == "call" else ""
        return self._callee

    def calls(self, pattern: str) -> bool:
        return any(re.search(pattern, call.callee) for call in self.find("call"))

    @property
    def value(self) -> "Node":
        return self.syntax.names.value_of(self)

    @property
    def owner(self) -> str:
        """The name of the nearest function around it that has one."""
        return next(
            (name for function in self.syntax.names.functions_at(self) if (name := function.name)), ""
        )


def pairs(nodes: Iterable[Node]) -> dict[str, Node]:
    """Those of the nodes that are keyword arguments or properties, by name."""
    named = (node for node in nodes if node.kind == "pair" or node.raw.type.startswith("shorthand"))
    return {(node.part(0) or node).text.strip("\"'"): node.part(-1) or node for node in named}


class Syntax:
    def __init__(self, grammar: Grammar, stretches: Sequence[Stretch]) -> None:
        self._grammar, self._stretches = grammar, stretches
        self._starts = [*accumulate((len(text) for _, text in stretches[:-1]), initial=0)]
        self._by_id: dict[int, Node] = {}
        self._nodes: dict[str, list[Node]] = {}
        self._found: dict[str, list[Captures]] = {}
        # Nodes point back weakly: they are too many for the garbage collector to track.
        self._weak: Syntax = weakref.proxy(self)
        self.program = "".join(text for _, text in stretches)
        self.nothing = Node(grammar.empty, self._weak, "", 0, 0)
        self.root = self.node(grammar.parse(self.program).root_node)
        self.names = Names(self._weak)

    def node(self, raw: tree_sitter.Node | None) -> Node:
        """Always the same object, so that what is worked out about a node is kept."""
        if raw is None:
            return self.nothing
        if (node := self._by_id.get(id_ := raw.id)) is None:
            kind = self._grammar.kinds.get(raw.type, "")
            node = self._by_id[id_] = Node(raw, self._weak, kind, raw.start_byte, raw.end_byte)
        return node

    @cached_property
    def _matches(self) -> dict[str, list[dict[str, list[tree_sitter.Node]]]]:
        by_role: dict[str, list[dict[str, list[tree_sitter.Node]]]] = {}
        for pattern, captures in tree_sitter.QueryCursor(self._grammar.query).matches(self.root.raw):
            by_role.setdefault(self._grammar.roles[pattern], []).append(captures)
        return by_role

    def found(self, role: str) -> list[Captures]:
        """All that a role's queries capture."""
        if role not in self._found:
            matches = self._matches.get(role, ())
            self._found[role] = [
                {name: self.node(raw[0]) for name, raw in match.items()} for match in matches
            ]
        return self._found[role]

    def nodes(self, role: str) -> list[Node]:
        """The `@node` of each match, in the order of the text."""
        if role not in self._nodes:
            nodes = [self.node(match["node"][0]) for match in self._matches.get(role, ())]
            self._nodes[role] = sorted(nodes, key=_start)
        return self._nodes[role]

    @cached_property
    def _calls(self) -> dict[str, list[Node]]:
        calls: dict[str, list[Node]] = {}
        for call in self.nodes("call"):
            calls.setdefault(call.callee, []).append(call)
        return calls

    def calls_to(self, pattern: str) -> list[Node]:
        """The calls in whose qualified name the pattern is found, so that an alias makes no difference."""
        search = re.compile(pattern).search
        return [call for name, calls in self._calls.items() if search(name) for call in calls]

    def offset(self, position: int, is_end: bool = False) -> int:
        """Where in the file a position of the program is."""
        index = max(0, bisect_right(self._starts, position - is_end) - 1)
        offset = self._stretches[index][0] + position - self._starts[index]
        following = self._stretches[index + 1][0] if index + 1 < len(self._starts) else offset
        return min(offset, following) if following >= self._stretches[index][0] else offset

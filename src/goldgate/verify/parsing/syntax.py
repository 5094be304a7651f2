"""A syntax tree, in terms that are the same for every language.

A language is a tree-sitter grammar and a TOML file beside this one. The file's `kinds` give the grammar's
node types their common names. Its `roles` are queries for what rules start from, each capturing a `@node`.
"""

import re
import tomllib
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from importlib import import_module, resources

from tree_sitter import Language, Node, Parser, Query, QueryCursor, Tree

Captures = dict[str, Node]
Stretch = tuple[int, str]
"""Text to parse, and the offset in the file that it stands for."""

_GRAMMARS = {
    "python": ("tree_sitter_python", "language", "python.toml"),
    "javascript": ("tree_sitter_javascript", "language", "javascript.toml"),
    "typescript": ("tree_sitter_typescript", "language_typescript", "javascript.toml"),
    "tsx": ("tree_sitter_typescript", "language_tsx", "javascript.toml"),
}
_NOT_ASCII = re.compile(r"[^\x01-\x7f]")
LITERALS = ("string", "strings", "number", "true", "false", "null")
DEEPEST = 40
"""How far any rule descends or climbs, which bounds its time and its recursion."""


class Grammar:
    def __init__(self, name: str) -> None:
        package, function, file = _GRAMMARS[name]
        table = tomllib.loads(resources.files(__package__).joinpath(file).read_text("utf-8"))
        self.language = Language(getattr(import_module(package), function)())
        self.kinds = {type_: kind for kind, types in table["kinds"].items() for type_ in types.split()}
        tables = [table["roles"], table.get(f"{package.removeprefix('tree_sitter_')}_roles", {})]
        patterns = [(role, pattern) for roles in tables for role in roles for pattern in roles[role]]
        self.roles = [role for role, _ in patterns]
        self.query = Query(self.language, "\n".join(pattern for _, pattern in patterns))

    def parse(self, text: str) -> Tree:
        # One byte for each character, so that the tree's offsets are the text's.
        return Parser(self.language).parse(_NOT_ASCII.sub("_", text).encode())


grammar_named = cache(Grammar)


class Syntax:
    def __init__(self, grammar: Grammar, stretches: Sequence[Stretch]) -> None:
        self._kinds, self._grammar = grammar.kinds, grammar
        self._stretches = stretches
        self.program = "".join(text for _, text in stretches)
        self.root = grammar.parse(self.program).root_node
        self._found: dict[str, tuple[list[int], list[Captures]]] = {}

    @cached_property
    def _matches(self) -> dict[str, list[dict[str, list[Node]]]]:
        by_role: dict[str, list[dict[str, list[Node]]]] = {role: [] for role in self._grammar.roles}
        for pattern, captures in QueryCursor(self._grammar.query).matches(self.root):
            by_role[self._grammar.roles[pattern]].append(captures)
        return by_role

    def found(self, role: str, inside: Node | None = None) -> list[Captures]:
        """The matches of a role's queries, in the order of the text."""
        if role not in self._found:
            matches = [{name: nodes[0] for name, nodes in m.items()} for m in self._matches.get(role, ())]
            matches.sort(key=lambda match: match["node"].start_byte)
            self._found[role] = [match["node"].start_byte for match in matches], matches
        starts, matches = self._found[role]
        if inside is None:
            return matches
        return matches[bisect_left(starts, inside.start_byte) : bisect_left(starts, inside.end_byte)]

    def nodes(self, role: str, inside: Node | None = None) -> list[Node]:
        return [match["node"] for match in self.found(role, inside)]

    @cached_property
    def _starts(self) -> list[int]:
        starts = [0]
        for _, text in self._stretches[:-1]:
            starts.append(starts[-1] + len(text))
        return starts

    def offset(self, node: Node, end: bool = False) -> int:
        """Where in the file a node starts, or ends."""
        position = node.end_byte if end else node.start_byte
        index = max(0, bisect_right(self._starts, position - end) - 1)
        offset = self._stretches[index][0] + position - self._starts[index]
        following = self._stretches[index + 1][0] if index + 1 < len(self._starts) else offset
        return min(offset, following) if following >= self._stretches[index][0] else offset

    def kind(self, node: Node | None) -> str:
        return "" if node is None else self._kinds.get(node.type, "")

    def text(self, node: Node | None) -> str:
        return "" if node is None else self.program[node.start_byte : node.end_byte]

    def key(self, node: Node) -> str:
        """The same for two spellings that differ in comments, or as a formatter might have them."""
        text = self.text(node)
        for comment in self.nodes("comment", node) if "#" in text or "/" in text else ():
            text = text.replace(self.text(comment), "", 1)
        return "".join(text.split()).replace("'", '"').replace(",)", ")").replace(";", "")

    def parts(self, node: Node) -> list[Node]:
        return [child for child in node.named_children if not child.is_extra]

    def bare(self, node: Node) -> Node:
        """Without the parentheses, `await` or cast around it."""
        while self._kinds.get(node.type) == "wrapper" and (parts := self.parts(node)):
            node = parts[0]
        return node

    def statements(self, body: Node) -> list[Node]:
        return [*map(self.bare, self.parts(body) if self.kind(body) == "block" else [body])]

    def operator(self, node: Node) -> str:
        return next((child.type for child in node.children if not child.is_named), "")

    def literal(self, node: Node | None) -> str | None:
        """The text of a string."""
        return self.text(node).lstrip("rbufRBUF").strip("\"'`") if self.kind(node) == "string" else None

    def is_empty(self, node: Node) -> bool:
        """Whether it is null, zero, or a string or collection with nothing in it."""
        return self.kind(node) == "null" or self.key(node).strip("()") in (
            *("", '""', "0", "0.0", "-1", "[]", "{}", "void0", "dict", "list", "set"),
        )

    def arguments(self, call: Node) -> list[Node]:
        given = call.child_by_field_name("arguments")
        return [] if given is None else [given] if self.kind(given) else self.parts(given)

    def receiver(self, call: Node) -> Node | None:
        """The `a` of `a.b()`."""
        callee = self.bare(self.parts(call)[0])
        return self.bare(self.parts(callee)[0]) if self.kind(callee) == "member" else None

    def pairs(self, nodes: Sequence[Node]) -> dict[str, Node]:
        """Those of the nodes that are keyword arguments or properties, by name."""
        pairs = (self.parts(node) for node in nodes if self.kind(node) in ("pair", "name"))
        named = {self.text(node): node for node in nodes if node.type.startswith("shorthand")}
        return named | {self.text(pair[0]).strip("\"'"): pair[-1] for pair in pairs if pair}

    def around(self, node: Node) -> Iterator[Node]:
        """What holds a node, from the inside out."""
        for _ in range(DEEPEST):
            if (parent := node.parent) is None:
                return
            yield (node := parent)

    def holder(self, node: Node) -> Node:
        """The nearest thing around a node that is more than parentheses or `await`."""
        return next((outer for outer in self.around(node) if self.kind(outer) != "wrapper"), node)

    def name_of(self, definition: Node) -> str:
        """Of a function or a class. A function without one has that of what it is assigned to."""
        name = definition.child_by_field_name("name")
        if name is None and self.kind(holder := self.holder(definition)) in ("assignment", "pair"):
            name = self.parts(holder)[0]
        return self.text(name).rpartition(".")[2]

    def parameters(self, function: Node) -> list[Node]:
        listed = function.child_by_field_name("parameters") or function.child_by_field_name("parameter")
        return [] if listed is None else self.parts(listed) if self.kind(listed) == "list" else [listed]

    def body(self, definition: Node) -> Node:
        return definition.child_by_field_name("body") or definition

"""What the names in a file stand for: its scopes, imports, aliases and assignments."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Literal

from msgspec import Struct
from tree_sitter import Node

from goldgate.verify.parsing.syntax import DEEPEST, Captures, Grammar, Stretch, Syntax

_LOADERS = ("require", "import", "__import__", "importlib.import_module")
_ADAPTERS = ("promisify", "partial", "bind")
_MAY_ALIAS = re.compile("require|import|getattr|promisify|partial|bind")
_NAMED_BY_PATH = re.compile(r"[/@-][^.]*$|\.[cm]?js$")
"""A whole module such as "./harness", of which the importer's name says more."""
_MOST_BINDINGS = 20
_How = Literal["import", "parameter", "definition", "value", "appended", "items"]


class Binding(Struct, frozen=True, gc=False):
    """One place where a name gets its value."""

    start: int
    """From where it holds."""
    how: _How
    node: Node
    """The value, if it has one."""
    path: str = ""
    """What is imported, or the `.member` that is unpacked from the value."""


class Names(Syntax):
    def __init__(self, grammar: Grammar, stretches: Sequence[Stretch]) -> None:
        super().__init__(grammar, stretches)
        self._callees: dict[int, str] = {}
        self._tables: dict[int, dict[str, list[Binding]]] = {}

    def qualified(self, node: Node, depth: int = DEEPEST) -> str:
        """The dotted name of an expression with its aliases undone: `os.system` for `o.system`.

        A name that the file does not bind stays as written. A function that it defines is `local:NAME`.
        """
        node = self.bare(node)
        kind = self.kind(node)
        if kind == "name":
            name = self.text(node)
            resolved = self._resolved(node, depth) if name in self._aliases else name
            return name if _NAMED_BY_PATH.search(resolved) else resolved
        if not depth or kind not in ("member", "index", "call"):
            return "import" if node.type == "import" else "?"
        parts = node.named_children
        head = self.qualified(parts[0], depth - 1)
        if kind == "member":
            name = self.text(parts[-1])
            return name if head in ("window", "globalThis", "builtins") else f"{head}.{name}"
        if kind == "index":
            return f"{head}.{key}" if (key := self.literal(parts[-1])) else f"{head}[]"
        if head in _LOADERS or head == "getattr" or head.endswith(_ADAPTERS):
            given = self.arguments(node)
            if head.endswith(".bind"):
                return head.removesuffix(".bind")
            if head == "getattr" and len(given) > 1:
                return f"{self.qualified(given[0], depth - 1)}.{self.literal(given[1])}"
            if given:
                return _module(self.literal(given[0]) or "") or self.qualified(given[0], depth - 1)
        return f"{head}()"

    @cached_property
    def _aliases(self) -> set[str]:
        """The names that are imported, defined or given another's value somewhere. Few are."""
        names = {self.text(node) for node in self.nodes("import")}
        names.update(self.text(node.child_by_field_name("name")) for node in self.nodes("function"))
        for match in self.found("assignment"):
            kind = self.kind(value := self.bare(match["value"]))
            if kind in ("name", "member", "index", "function") or (
                kind == "call" and _MAY_ALIAS.search(self.text(value.named_children[0]))
            ):
                names.update(name for name, _ in self.unpacked(match["node"]))
        return names

    def _resolved(self, node: Node, depth: int) -> str:
        name = self.text(node)
        for binding in reversed(self.bindings_of(node)) if depth else ():
            if binding.how == "import":
                return binding.path.removeprefix("builtins.")
            if binding.how == "definition" or self.kind(binding.node) == "function":
                return f"local:{name}"
            if binding.how == "value":
                alias = self.qualified(binding.node, depth // 2)
                if "?" not in alias and not alias.endswith(("()", "[]")):
                    return alias + binding.path
        return name

    def callee(self, call: Node) -> str:
        if (name := self._callees.get(call.id)) is None:
            name = self._callees[call.id] = self.qualified(call.named_children[0])
        return name

    @cached_property
    def _calls(self) -> dict[str, list[Node]]:
        calls: dict[str, list[Node]] = {}
        for call in self.nodes("call"):
            calls.setdefault(self.callee(call), []).append(call)
        return calls

    def calls_to(self, pattern: re.Pattern[str]) -> list[Node]:
        """The calls in whose qualified name the pattern is found."""
        return [call for name, calls in self._calls.items() if pattern.search(name) for call in calls]

    def value_of(self, node: Node) -> Node:
        """For a variable, what was last assigned to it. Anything else is itself."""
        node = self.bare(node)
        last = self.bindings_of(node)[-1:] if self.kind(node) == "name" else []
        return self.bare(last[0].node) if last and last[0].how == "value" and not last[0].path else node

    def options(self, call: Node) -> dict[str, Node]:
        """A call's keyword arguments, with those in a mapping that it is given or that a `partial` holds."""
        given = self.arguments(call)
        if self.kind(adapter := self.value_of(call.named_children[0])) == "call":
            given = self.arguments(adapter) + given
        options = self.pairs(given)
        for argument in given:
            value = self.value_of(self.parts(argument)[0] if self.kind(argument) == "spread" else argument)
            if self.kind(value) == "mapping":
                options |= self.pairs(self.parts(value))
            elif self.kind(value) == "call" and self.callee(value) == "dict":
                options |= self.pairs(self.arguments(value))
        return options

    def bindings_of(self, name: Node) -> list[Binding]:
        """Those that may have given a variable its value here, oldest first."""
        text, position = self.text(name), name.start_byte
        scope = own = self._scope_at(position)
        while True:
            bindings = self._bindings_in(scope).get(text, [])
            # A function runs after what surrounds it, wherever it is written.
            end = bisect_right(bindings, position, key=_start) if scope == own else len(bindings)
            if end or scope < 0:
                break
            scope = self._scopes[2][scope]
        first = end - 1
        while first > max(0, end - _MOST_BINDINGS) and not self._replaces(bindings[first], position):
            first -= 1
        return bindings[max(0, first) : end]

    def _replaces(self, binding: Binding, position: int) -> bool:
        """Whether every way to `position` passes this binding, so that earlier ones no longer count."""
        block = next((outer for outer in self.around(binding.node) if self.kind(outer) == "block"), self.root)
        return binding.how != "appended" and (block == self.root or position < block.end_byte)

    def function_at(self, node: Node) -> Node | None:
        scope = self._scope_at(node.start_byte)
        return self._scopes[1][scope] if scope >= 0 else None

    def owner(self, node: Node) -> str:
        """The name of the nearest function around a node that has one."""
        scope = self._scope_at(node.start_byte)
        while scope >= 0 and not self.name_of(self._scopes[1][scope]):
            scope = self._scopes[2][scope]
        return self.name_of(self._scopes[1][scope]) if scope >= 0 else ""

    @cached_property
    def _scopes(self) -> tuple[list[int], list[Node], list[int]]:
        """The functions: their starts, their nodes, and the index of the one around each, or -1."""
        functions = self.nodes("function")
        outers: list[int] = []
        for index, function in enumerate(functions):
            outer = index - 1
            while outer >= 0 and functions[outer].end_byte <= function.start_byte:
                outer = outers[outer]
            outers.append(outer)
        return [function.start_byte for function in functions], functions, outers

    def _scope_at(self, position: int) -> int:
        starts, functions, outers = self._scopes
        scope = bisect_right(starts, position) - 1
        while scope >= 0 and functions[scope].end_byte <= position:
            scope = outers[scope]
        return scope

    @cached_property
    def _statements(self) -> dict[int, list[Captures]]:
        """The imports, assignments and definitions of each scope."""
        by_scope: dict[int, list[Captures]] = {}
        for match in self.found("import") + self.found("assignment"):
            by_scope.setdefault(self._scope_at(match["node"].start_byte), []).append(match)
        for match, outer in zip(self.found("function"), self._scopes[2], strict=True):
            by_scope.setdefault(outer, []).append(match)
        return by_scope

    def _bindings_in(self, scope: int) -> dict[str, list[Binding]]:
        if scope not in self._tables:
            found = [item for match in self._statements.get(scope, ()) for item in self._bound_by(match)]
            for parameter in self.parameters(self._scopes[1][scope]) if scope >= 0 else ():
                found += [(name, Binding(0, "parameter", parameter)) for name, _ in self.unpacked(parameter)]
            table = self._tables[scope] = {}
            for name, binding in sorted(found, key=lambda item: item[1].start):
                table.setdefault(name, []).append(binding)
        return self._tables[scope]

    def _bound_by(self, match: Captures) -> Iterator[tuple[str, Binding]]:
        node = match["node"]
        if "module" in match:
            member = self.text(match.get("member"))
            path = _module(self.text(match["module"])) + ("" if member in ("", "default") else f".{member}")
            yield self.text(node), Binding(0, "import", node, path)
        elif value := match.get("value"):
            how: _How = "appended" if "appended" in match else "items" if "items" in match else "value"
            loop = self.holder(self.holder(node)) if how == "items" else node
            start = loop.start_byte if self.kind(loop) == "comprehension" else value.end_byte
            yield from ((name, Binding(start, how, value, path)) for name, path in self.unpacked(node))
        elif self.kind(name := node.child_by_field_name("name")) == "name" and not self._is_method(node):
            yield self.text(name), Binding(node.start_byte, "definition", node)

    def _is_method(self, function: Node) -> bool:
        if function.type != "function_definition" or self.program[function.start_byte - 1] == "\n":
            return False
        outers = (self.kind(outer) for outer in self.around(function))
        return next((kind for kind in outers if kind not in ("block", "decorated")), "") == "class"

    def unpacked(self, target: Node, path: str = "", depth: int = DEEPEST) -> Iterator[tuple[str, str]]:
        """The variables in a parameter or an assignment's target, and which member each one takes."""
        kind = self.kind(target)
        if kind == "name":
            name = self.text(target)
            yield name, f"{path}.{name}" if target.type.startswith("shorthand") else path
        elif depth and kind in ("parameter", "optional", "spread", "pair", "mapping", "list"):
            parts = self.parts(target)
            if kind == "pair":
                path, parts = f"{path}.{self.text(parts[0])}", parts[1:]
            elif kind in ("parameter", "optional"):
                parts = [target.child_by_field_name("pattern") or parts[0]]
            for part in parts:
                yield from self.unpacked(part, f"{path}[]" if kind == "list" else path, depth - 1)


_start = attrgetter("start")


def _module(written: str) -> str:
    return written.strip("\"'").removeprefix("node:")

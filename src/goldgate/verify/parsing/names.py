"""What the names in a file stand for: its scopes, imports, aliases and assignments."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from operator import attrgetter
from typing import Literal

from msgspec import Struct
from tree_sitter import Node

from goldgate.verify.parsing.syntax import DEEPEST, Syntax

_LOADERS = ("require", "import", "__import__", "importlib.import_module")
_ADAPTERS = ("promisify", "partial", "bind")
_MOST_BINDINGS = 20


class Binding(Struct, frozen=True, gc=False):
    """One place where a name gets its value."""

    start: int
    """From where it holds."""
    how: Literal["import", "parameter", "definition", "value", "appended", "items"]
    node: Node
    """The value, if it has one."""
    path: str = ""
    """What is imported, or the `.member` that is unpacked from the value."""


class Names(Syntax):
    def qualified(self, node: Node, depth: int = DEEPEST) -> str:
        """The dotted name of an expression with its aliases undone: `os.system` for `o.system`.

        A name that the file does not bind stays as written. A function that it defines is `local:NAME`.
        """
        node = self.bare(node)
        kind = self.kind(node)
        if kind == "name":
            return self._resolved(node, depth)
        if not depth or kind not in ("member", "index", "call"):
            return "import" if node.type == "import" else "?"
        parts = self.parts(node)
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
    def _callees(self) -> dict[int, str]:
        return {}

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
        if (by_scope := self._bindings.get(text)) is None:
            return []
        scope = own = self._scope_at(position)
        while True:
            bindings = by_scope.get(scope, [])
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
    def _bindings(self) -> dict[str, dict[int, list[Binding]]]:
        table: dict[str, dict[int, list[Binding]]] = {}
        for name, scope, binding in sorted(self._every_binding(), key=lambda item: item[2].start):
            table.setdefault(name, {}).setdefault(scope, []).append(binding)
        return table

    def _every_binding(self) -> Iterator[tuple[str, int, Binding]]:
        for match in self.found("import"):
            node, member = match["node"], self.text(match.get("member"))
            path = _module(self.text(match["module"])) + (
                f".{member}" if member not in ("", "default") else ""
            )
            yield self.text(node), self._scope_at(node.start_byte), Binding(0, "import", node, path)
        for scope, function in enumerate(self._scopes[1]):
            name = function.child_by_field_name("name")
            if name is not None and self.kind(name) == "name" and not self._is_method(function):
                yield (
                    self.text(name),
                    self._scopes[2][scope],
                    Binding(name.start_byte, "definition", function),
                )
            for parameter in self.parameters(function):
                for variable, _ in self.unpacked(parameter):
                    yield variable, scope, Binding(function.start_byte, "parameter", parameter)
        for match in self.found("assignment"):
            target, value = match["node"], match["value"]
            how: Literal["value", "appended", "items"] = (
                "appended" if "appended" in match else "items" if "items" in match else "value"
            )
            start, scope = value.end_byte, self._scope_at(target.start_byte)
            if (
                how == "items"
                and self.kind(loop := target.parent and target.parent.parent) == "comprehension"
            ):
                start = loop.start_byte if loop else start
            for variable, path in self.unpacked(target):
                yield variable, scope, Binding(start, how, value, path)

    def _is_method(self, function: Node) -> bool:
        if not function.start_byte or self.program[function.start_byte - 1] == "\n":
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

"""What the names in a file stand for: its scopes, imports, aliases and assignments."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from goldgate.verify.parsing.grammar import DEEPEST

if TYPE_CHECKING:
    from goldgate.verify.parsing.syntax import Captures, Node, Syntax

_LOADERS = ("require", "import", "__import__", "importlib.import_module")
_ADAPTERS = ("promisify", "partial", "bind")
_MAY_ALIAS = re.compile("require|import|getattr|promisify|partial|bind")
_NAMED_BY_PATH = re.compile(r"[/@-][^.]*$|\.[cm]?js$")
"""A whole module such as "./harness", of which the importer's name says more."""
_DOTTED = re.compile(r"([\w$]++)[\w$.]*+")
_GLOBALS = ("window", "globalThis", "builtins")
_MOST_BINDINGS = 20
_How = Literal["import", "parameter", "definition", "value", "appended", "added", "items"]
"""Text is appended with `+=`, an item is added to a list, and a loop takes items."""
_CAPTURED: tuple[_How, ...] = ("appended", "added", "items")
_start = attrgetter("start")


class Binding(Struct, frozen=True, gc=False):
    """One place where a name gets its value."""

    start: int
    """From where it holds."""
    how: _How
    node: Node
    """The value, if it has one."""
    path: str = ""
    """What is imported, or the `.member` that is unpacked from the value."""

    @property
    def extends(self) -> bool:
        """Whether it builds on the value that the name had."""
        return self.how in ("appended", "added")


class Names:
    def __init__(self, syntax: Syntax) -> None:
        self._syntax, self._program = syntax, syntax.program
        self._tables: dict[Node, dict[str, list[Binding]]] = {}
        self._assigned: dict[tuple[Node, int], str] = {}

    def qualified(self, node: Node, depth: int = DEEPEST) -> str:
        """The dotted name of an expression with its aliases undone: `os.system` for `o.system`.

        A name that the file does not bind stays as written. A function that it defines is `local:NAME`.
        """
        node = node.bare
        dotted = node.kind in ("name", "member") and _DOTTED.fullmatch(self._program, node.start, node.end)
        if dotted and dotted[1] not in self._aliases:
            return dotted[0]
        if node.kind == "name":
            resolved = self._resolved(node, depth)
            return node.text if _NAMED_BY_PATH.search(resolved) else resolved
        if not depth or node.kind not in ("member", "index", "call"):
            return "import" if node.raw.type == "import" else "?"
        parts = node.parts
        head = self.qualified(parts[0], depth - 1)
        if node.kind == "member":
            name = parts[-1].text
            return name if head in _GLOBALS else f"{head}.{name}"
        if node.kind == "index":
            return f"{head}.{key}" if (key := parts[-1].literal) else f"{head}[]"
        if head.endswith(".bind"):
            return head.removesuffix(".bind")
        if head == "getattr" and node.argument(1):
            return f"{self.qualified(node.argument(0), depth - 1)}.{node.argument(1).literal}"
        if (head in _LOADERS or head.endswith(_ADAPTERS)) and (given := node.argument(0)):
            return _module(given.literal) or self.qualified(given, depth - 1)
        return f"{head}()"

    @cached_property
    def _aliases(self) -> set[str]:
        """The names that are imported, defined or given another's value somewhere. Few are."""
        names = {*_GLOBALS, *(node.text for node in self._syntax.nodes("import"))}
        names.update(function.field("name").text for function in self._functions)
        for match in self._syntax.found("assignment"):
            value = match["value"].bare
            if value.kind in ("name", "member", "index", "function") or (
                value.kind == "call" and _MAY_ALIAS.search(value.called.text)
            ):
                names.update(name for name, _ in unpacked(match["node"]))
        return names

    def _resolved(self, node: Node, depth: int) -> str:
        for binding in reversed(self.bindings_of(node)) if depth else ():
            if binding.how == "import":
                return binding.path.removeprefix("builtins.")
            if binding.how == "definition" or binding.node.kind == "function":
                return f"local:{node.text}"
            if binding.how == "value":
                # Kept, since each `q = q.filter()` in a branch leads back to all those before it.
                if (alias := self._assigned.get(key := (binding.node, depth // 2))) is None:
                    alias = self._assigned[key] = self.qualified(*key)
                if "?" not in alias and not alias.endswith(("()", "[]")):
                    return alias + binding.path
        return node.text

    def value_of(self, node: Node) -> Node:
        """For a variable, what was last assigned to it. Anything else is itself."""
        node = node.bare
        last = [binding for binding in self.bindings_of(node) if binding.how != "added"][-1:]
        return last[0].node.bare if last and last[0].how == "value" and not last[0].path else node

    def bindings_of(self, name: Node) -> list[Binding]:
        """Those that may have given a variable its value here, oldest first."""
        scopes = [*self.functions_at(name), self._syntax.root] if name.kind == "name" else []
        for depth, scope in enumerate(scopes):
            bindings = self._bindings_in(scope).get(name.text, [])
            # A function runs after what surrounds it, wherever it is written.
            if end := len(bindings) if depth else bisect_right(bindings, name.start, key=_start):
                first = end - 1
                while first > max(0, end - _MOST_BINDINGS) and not _replaces(bindings[first], name):
                    first -= 1
                return bindings[first:end]
        return []

    def functions_at(self, node: Node) -> Iterator[Node]:
        """Those around a node, from the inside out."""
        index = bisect_right(self._functions, node.start, key=_start) - 1
        while index >= 0:
            if node.start < self._functions[index].end:
                yield self._functions[index]
            index = self._outers[index]

    @cached_property
    def _functions(self) -> list[Node]:
        return self._syntax.nodes("function")

    @cached_property
    def _outers(self) -> list[int]:
        """For each function, the index of the one around it, or -1."""
        outers: list[int] = []
        for index, function in enumerate(self._functions):
            outer = index - 1
            while outer >= 0 and self._functions[outer].end <= function.start:
                outer = outers[outer]
            outers.append(outer)
        return outers

    @cached_property
    def _statements(self) -> dict[Node, list[Captures]]:
        """The imports, assignments and definitions of each scope."""
        syntax = self._syntax
        by_scope: dict[Node, list[Captures]] = {}
        for match in syntax.found("import") + syntax.found("assignment") + syntax.found("addition"):
            by_scope.setdefault(next(self.functions_at(match["node"]), syntax.root), []).append(match)
        for function, outer in zip(self._functions, self._outers, strict=True):
            scope = self._functions[outer] if outer >= 0 else syntax.root
            by_scope.setdefault(scope, []).append({"node": function})
        return by_scope

    def _bindings_in(self, scope: Node) -> dict[str, list[Binding]]:
        if scope not in self._tables:
            found = [item for match in self._statements.get(scope, ()) for item in _bound_by(match)]
            for parameter in scope.parameters:
                found += [(name, Binding(0, "parameter", parameter)) for name, _ in unpacked(parameter)]
            table = self._tables[scope] = {}
            for name, binding in sorted(found, key=lambda item: item[1].start):
                table.setdefault(name, []).append(binding)
        return self._tables[scope]


def _replaces(binding: Binding, use: Node) -> bool:
    """Whether every way to `use` passes this binding, so that earlier ones no longer count."""
    return not binding.extends and use.start < (binding.node.enclosing("block", "branch") or use).end


def _bound_by(match: Captures) -> Iterator[tuple[str, Binding]]:
    node = match["node"]
    if "module" in match:
        member = f".{match['member'].text}" if "member" in match else ""
        path = _module(match["module"].text) + member.removesuffix(".default")
        yield node.text, Binding(0, "import", node, path)
    elif value := match.get("value"):
        how: _How = next((how for how in _CAPTURED if how in match), "value")
        loop = node.holder().holder() if how == "items" else node
        start = loop.start if loop.kind == "comprehension" else value.end
        yield from ((name, Binding(start, how, value, path)) for name, path in unpacked(node))
    elif (name := node.field("name")).kind == "name" and not _is_method(node):
        yield name.text, Binding(node.start, "definition", node)


def _is_method(function: Node) -> bool:
    if function.raw.type != "function_definition" or function.syntax.program[function.start - 1] == "\n":
        return False
    kinds = (outer.kind for outer in function.around())
    return next((kind for kind in kinds if kind not in ("block", "decorated")), "") == "class"


def unpacked(target: Node, path: str = "", depth: int = DEEPEST) -> Iterator[tuple[str, str]]:
    """The variables in a parameter or an assignment's target, and which member each one takes."""
    kind = target.kind
    if kind == "name":
        yield target.text, f"{path}.{target.text}" if target.raw.type.startswith("shorthand") else path
    elif depth and kind in ("parameter", "optional", "spread", "pair", "mapping", "list"):
        parts = target.parts
        if kind == "pair":
            path, parts = f"{path}.{parts[0].text}", parts[1:]
        elif kind in ("parameter", "optional"):
            parts = [target.field("pattern") or parts[0]]
        for part in parts:
            yield from unpacked(part, f"{path}[]" if kind == "list" else path, depth - 1)


def _module(written: str) -> str:
    return written.strip("\"'").removeprefix("node:")

"""Reads how a string is put together, and where the values put into it come from."""

import re
from enum import IntEnum

from msgspec import Struct
from tree_sitter import Node

from goldgate.verify.parsing.names import Names
from goldgate.verify.parsing.syntax import DEEPEST, LITERALS


class Origin(IntEnum):
    SAFE = 0
    """A constant, a number, or something already quoted or escaped."""
    UNKNOWN = 1
    PARAMETER = 2
    INPUT = 3


class Inserted(Struct, frozen=True, gc=False):
    node: Node
    origin: Origin


Pieces = list[str | Inserted]

_INPUT = re.compile(
    r"\b(?:request|req)\.(?!app\b|method\b)|\b(?:argv|stdin|searchParams|user_?[iI]nput|raw_input|FormValue"
    r"|getParameter)\b|^input\(|\blocation\.(?:hash|search|href)|\$_(?:GET|POST|REQUEST)"
    r"|\bctx\.(?:query|params)|target\.value"
)
_CLEANS = re.compile(
    r"(?i)(?<!un)(?:escape|quote)|saniti[sz]e|purify|clean|encodeURI|ident|literal|format_table|shlex\.join"
    r"|^(?:local:)?(?:int|float|len|bool|number|parseint|parsefloat|esc|math\.\w+)$"
)
_SAFE_NAME = re.compile(
    r"(?:^|\.)(?:_*[A-Z][A-Z\d_]+|__\w+)$|^sys\.executable$"
    r"|(?i:placeholders?|marks|escaped\w*|quoted\w*|(?<!un)safe_?\w*|sanitized\w*|\.length)$"
)
_KEEPS_ITS_ARGUMENT = ("str", "String", "dedent", "cleandoc")
_KEEPS_ITS_RECEIVER = ("strip", "lstrip", "rstrip", "trim", "encode", "toString", "concat", "replace")
_FORMATS = ("format", "Format", "formatted", "format_map", "sprintf", "Sprintf")
_BRACES = re.compile(r"(?<!\{)\{(\w*+)[^{}]{0,40}+\}")
_PERCENT = re.compile(r"%(?:\((\w+)\))?[-\d.]{0,6}+[sdrifv]")
_MOST_PIECES = 200


def text_in(pieces: Pieces) -> str:
    return "".join([piece for piece in pieces if isinstance(piece, str)])


def worst(pieces: Pieces) -> Origin:
    return max([piece.origin for piece in pieces if isinstance(piece, Inserted)], default=Origin.SAFE)


class StringReader:
    def __init__(self, syntax: Names) -> None:
        self._syntax = syntax
        self._known: dict[int, Pieces] = {}
        self._depth = 0

    def read(self, *nodes: Node) -> Pieces:
        """The literal text and the values that these expressions add up to. Safe values are left out."""
        pieces: Pieces = []
        for node in nodes:
            if node.id not in self._known:
                self._known[node.id] = [
                    Inserted(node, Origin.UNKNOWN)
                ]  # stands if it is too deep, or circular
                if self._depth < DEEPEST:
                    self._depth += 1
                    self._known[node.id] = _shortened(self._pieces(self._syntax.bare(node)))
                    self._depth -= 1
            pieces += self._known[node.id]
        return pieces

    def _pieces(self, node: Node) -> Pieces:
        syntax = self._syntax
        kind, parts = syntax.kind(node), syntax.parts(node)
        match kind:
            case "text":
                return [syntax.text(node)]
            case "string":
                return self.read(*(part for part in parts if syntax.kind(part) in ("text", "hole")))
            case "strings" | "list" | "spread":
                return self.read(*parts)
            case "hole" | "comprehension":
                return self.read(*parts[:1])
            case "pair" | "assignment":
                return self.read(parts[-1])
            case "mapping":
                return _as_one(node, worst(self.read(*parts)))
            case "choice":  # Python has the condition in the middle, the others first
                return self.read(parts[0 if syntax.operator(node) == "if" else 1], parts[-1])
            case "operation":
                return self._operation(node)
            case "call":
                return self._call(node)
            case "name":
                return self._variable(node)
            case "member" | "index":
                return self._by_name(node, worst(self.read(parts[0])))
        return [] if kind in LITERALS or kind == "unary" else [Inserted(node, Origin.UNKNOWN)]

    def _operation(self, node: Node) -> Pieces:
        syntax, operands = self._syntax, []
        operator = syntax.operator(node)
        while syntax.kind(node) == "operation" and syntax.operator(node) == operator:
            operands.append(syntax.parts(node)[-1])
            node = syntax.parts(node)[0]
        if operator == "%":
            given = syntax.value_of(operands[0])
            is_several = syntax.kind(given) in ("list", "mapping")
            return self._filled(node, syntax.parts(given) if is_several else operands)
        if operator == "+" and syntax.kind(operands[0]) == "number" and not text_in(self.read(node)):
            return []  # arithmetic
        if operator in ("+", "/", "or", "||", "??", "and", "&&"):
            return self.read(node, *reversed(operands))
        return self.read(node) if operator == "*" else []

    def _call(self, call: Node) -> Pieces:
        syntax = self._syntax
        name, given, receiver = syntax.callee(call), syntax.arguments(call), syntax.receiver(call)
        method, subject = name.rpartition(".")[2], [receiver] if receiver else []
        if _CLEANS.search(".".join(name.split(".")[-2:])) or self.is_tagged(call):
            return []
        if method in _FORMATS and receiver and text_in(self.read(receiver)):
            return self._filled(receiver, given)
        if method in _FORMATS and given and text_in(self.read(given[0])):
            return self._filled(given[0], given[1:])
        if method == "join" and syntax.kind(receiver) == "string":
            return self._joined(given[:1], syntax.literal(receiver))
        if method == "join" and "path" not in name and all(syntax.kind(item) == "string" for item in given):
            return self._joined(subject, syntax.literal(given[0]) if given else ",")
        if method == "map" and given and syntax.kind(given[-1]) == "function":
            return self.read(syntax.body(given[-1]))
        if method in _KEEPS_ITS_ARGUMENT or (method in _KEEPS_ITS_RECEIVER and receiver):
            return self.read(*subject * (method in _KEEPS_ITS_RECEIVER), *given[-1:])
        if method == "get" and _SAFE_NAME.search(name.removesuffix(".get")) and not _INPUT.search(name):
            return []  # a choice among constants
        passed_on = Origin.INPUT if worst(self.read(*given)) is Origin.INPUT else Origin.UNKNOWN
        return self._by_name(call, max(passed_on, worst(self.read(*subject))))

    def is_tagged(self, call: Node) -> bool:
        """sql`...` and html`...` escape for themselves."""
        return self._syntax.kind(call.child_by_field_name("arguments")) == "string"

    def _joined(self, lists: list[Node], separator: str | None) -> Pieces:
        values = map(self._syntax.value_of, lists)
        items = [
            item
            for value in values
            if self._syntax.kind(value) == "list"
            for item in self._syntax.parts(value)
        ]
        return [piece for item in items or lists for piece in (separator or "", *self.read(item))][1:]

    def _filled(self, template: Node, given: list[Node]) -> Pieces:
        """A `%` or `{}` template, with each argument in its hole."""
        named, count = self._syntax.pairs(given), 0
        pieces: Pieces = []
        for piece in self.read(template):
            if isinstance(piece, Inserted) or not given:
                pieces.append(piece)
                continue
            done = 0
            for hole in [*_BRACES.finditer(piece)] or _PERCENT.finditer(piece):
                index = int(hole[1][:4]) if hole[1] and hole[1].isdecimal() else count
                value = named.get(hole[1]) or given[min(index, len(given) - 1)]
                pieces += [piece[done : hole.start()], *(() if hole[0][-1] in "dif" else self.read(value))]
                done, count = hole.end(), count + 1
            pieces.append(piece[done:])
        return pieces

    def _variable(self, node: Node) -> Pieces:
        bindings = self._syntax.bindings_of(node)
        pieces: Pieces = (
            [] if bindings and bindings[0].how != "appended" else [Inserted(node, Origin.UNKNOWN)]
        )
        for binding in bindings:
            if binding.how in ("value", "appended", "items"):
                value = self.read(binding.node)
                pieces += _as_one(node, worst(value)) if binding.path or binding.how == "items" else value
            else:
                is_given = binding.how == "parameter" and self._syntax.text(node) not in ("self", "cls")
                pieces.append(Inserted(node, Origin.PARAMETER if is_given else Origin.UNKNOWN))
        return pieces if text_in(pieces) else self._by_name(node, worst(pieces))

    def _by_name(self, node: Node, origin: Origin) -> Pieces:
        """A value's own name may say more than where it came from."""
        written = self._syntax.text(node)[-100:]
        if _INPUT.search(self._syntax.qualified(node)):
            return [Inserted(node, Origin.INPUT)]
        return _as_one(node, Origin.SAFE if origin < Origin.INPUT and _SAFE_NAME.search(written) else origin)


def _as_one(node: Node, origin: Origin) -> Pieces:
    return [Inserted(node, origin)] if origin else []


def _shortened(pieces: Pieces) -> Pieces:
    """Doubling a string again and again must not double the work. The worst value always stays."""
    if len(pieces) <= _MOST_PIECES:
        return pieces
    values = [piece for piece in pieces[_MOST_PIECES:] if isinstance(piece, Inserted)]
    return [*pieces[:_MOST_PIECES], *sorted(values, key=lambda value: value.origin)[-1:]]

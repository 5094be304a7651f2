"""Reads how a string is put together, and where the values put into it come from."""

import re
from enum import IntEnum

from msgspec import Struct

from goldgate.verify.parsing.grammar import DEEPEST
from goldgate.verify.parsing.syntax import LITERALS, Node, pairs


class Origin(IntEnum):
    SAFE = 0
    """A constant, a number, or something already quoted or escaped."""
    UNKNOWN = 1
    PARAMETER = 2
    INPUT = 3


class Inserted(Struct, frozen=True, gc=False):
    node: Node
    origin: Origin = Origin.UNKNOWN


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
_BRACES = re.compile(r"(?<!\{)\{(\w*+)[^{}]{0,40}+\}")
_PERCENT = re.compile(r"%(?:\((\w+)\))?[-\d.]{0,6}+[sdrifv]")
_MOST_PIECES = 200


def text_in(pieces: Pieces) -> str:
    return "".join([piece for piece in pieces if isinstance(piece, str)])


def is_tagged(call: Node) -> bool:
    """sql`...` and html`...` escape for themselves."""
    return call.field("arguments").kind == "string"


class StringReader:
    def __init__(self) -> None:
        self._known: dict[Node, Pieces] = {}
        self._depth = 0

    def read(self, *nodes: Node) -> Pieces:
        """The literal text and the values that these expressions add up to. Safe values are left out."""
        for node in nodes:
            if node not in self._known:
                self._known[node] = [Inserted(node)] if node else []  # stands if it is too deep, or circular
                if node and self._depth < DEEPEST:
                    self._depth += 1
                    self._known[node] = _shortened(self._pieces(node.bare))
                    self._depth -= 1
        return [piece for node in nodes for piece in self._known[node]]

    def _pieces(self, node: Node) -> Pieces:
        match node.kind:
            case "text":
                return [node.text]
            case "string":
                return self.read(*(part for part in node.parts if part.kind in ("text", "hole")))
            case "strings" | "list" | "spread":
                return self.read(*node.parts)
            case "hole" | "comprehension":
                return self.read(node.part(0))
            case "pair" | "assignment":
                return self.read(node.part(-1))
            case "mapping":
                return _as_one(node, _worst(self.read(*node.parts)))
            case "choice":  # Python has the condition in the middle, the others first
                return self.read(node.part(0 if node.operator == "if" else 1), node.part(-1))
            case "operation":
                return self._operation(node)
            case "call":
                return self._call(node)
            case "name":
                return self._variable(node)
            case "member" | "index":
                return _by_name(node, _worst(self.read(node.part(0))))
        return [] if node.kind in (*LITERALS, "unary") else [Inserted(node)]

    def _operation(self, node: Node) -> Pieces:
        operator, operands = node.operator, []
        while node.kind == "operation" and node.operator == operator:
            operands.append(node.part(-1))
            node = node.part(0)
        if operator == "%":
            given = operands[0].value
            return self._filled(node, given.parts if given.kind in ("list", "mapping") else operands)
        if operator == "+" and operands[0].kind == "number" and not text_in(self.read(node)):
            return []  # arithmetic
        if operator in ("+", "/", "or", "||", "??", "and", "&&"):
            return self.read(node, *reversed(operands))
        return self.read(node) if operator == "*" else []

    def _call(self, call: Node) -> Pieces:
        name, given, receiver = call.callee, call.arguments, call.receiver
        if _CLEANS.search(".".join(name.split(".")[-2:])) or is_tagged(call):
            return []
        match name.rpartition(".")[2]:
            case "format" | "Format" | "formatted" | "format_map" | "sprintf" | "Sprintf":
                for template, values in ((receiver, given), (call.argument(0), given[1:])):
                    if text_in(self.read(template)):
                        return self._filled(template, values)
            case "join" if receiver.kind == "string":
                return self._joined(call.argument(0), receiver.literal)
            case "join" if "path" not in name and all(item.kind == "string" for item in given):
                return self._joined(receiver, given[0].literal if given else ",")
            case "map" if call.argument(-1).kind == "function":
                return self.read(given[-1].field("body"))
            case "str" | "String" | "dedent" | "cleandoc":
                return self.read(call.argument(-1))
            case "strip" | "lstrip" | "rstrip" | "trim" | "encode" | "toString" | "concat" | "replace" if (
                receiver
            ):
                return self.read(receiver, call.argument(-1))
            case "get" if _SAFE_NAME.search(name.removesuffix(".get")) and not _INPUT.search(name):
                return []  # a choice among constants
        passed_on = Origin.INPUT if _worst(self.read(*given)) is Origin.INPUT else Origin.UNKNOWN
        return _by_name(call, max(passed_on, _worst(self.read(receiver))))

    def _joined(self, listed: Node, separator: str) -> Pieces:
        items = [listed]
        if listed.value.kind == "list":
            bindings = listed.syntax.names.bindings_of(listed.bare)
            items = listed.value.parts + [binding.node for binding in bindings if binding.how == "added"]
        return [piece for item in items for piece in (separator, *self.read(item))][1:]

    def _filled(self, template: Node, given: list[Node]) -> Pieces:
        """A `%` or `{}` template, with each argument in its hole."""
        named, count = pairs(given), 0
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
        bindings = node.syntax.names.bindings_of(node)
        pieces: Pieces = [] if bindings and not bindings[0].extends else [Inserted(node)]
        for binding in bindings:
            if binding.extends or binding.how in ("value", "items"):
                value = self.read(binding.node)
                pieces += _as_one(node, _worst(value)) if binding.path or binding.how == "items" else value
            else:
                is_given = binding.how == "parameter" and node.text not in ("self", "cls")
                pieces.append(Inserted(node, Origin.PARAMETER if is_given else Origin.UNKNOWN))
        return pieces if text_in(pieces) else _by_name(node, _worst(pieces))


def _by_name(node: Node, origin: Origin) -> Pieces:
    """A value's own name may say more than where it came from."""
    if origin is Origin.INPUT or _INPUT.search(node.qualified):
        return [Inserted(node, Origin.INPUT)]
    return [] if _SAFE_NAME.search(node.text[-100:]) else _as_one(node, origin)


def _worst(pieces: Pieces) -> Origin:
    return max([piece.origin for piece in pieces if isinstance(piece, Inserted)], default=Origin.SAFE)


def _as_one(node: Node, origin: Origin) -> Pieces:
    return [Inserted(node, origin)] if origin else []


def _shortened(pieces: Pieces) -> Pieces:
    """Doubling a string again and again must not double the work. The worst value always stays."""
    values = [piece for piece in pieces[_MOST_PIECES:] if isinstance(piece, Inserted)]
    return [*pieces[:_MOST_PIECES], *sorted(values, key=lambda value: value.origin)[-1:]]

"""SQL, shell commands, code and HTML that are built from values instead of being given them apart."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from goldgate.verify.parsing.sources import SourceFile
from goldgate.verify.parsing.syntax import Node, Syntax
from goldgate.verify.rules.built_strings import Inserted, Pieces, StringReader, is_tagged, text_in
from goldgate.verify.rules.hits import Hit

_SQL_WORD = (
    r"""^\w{0,2}(?:[\s("'`]|\\n)++(?:(?i:select|with|insert|update|delete|drop|where|order by)|AND)\s"""
)
_SQL = re.compile(
    r"(?is)[\s(]*+(?:(?:with\b.{0,500}?)?select\s.{0,1000}?\bfrom\s|insert\s+(?:or \w+ )?into\s"
    r"|update\s+\S*\s+set\s|delete\s+from\s|drop\s+(?:table|database)\s"
    r"|(?:where|and|or)\s+[\w.]+\s*(?:[=<>]|i?like\s|in\s*\()|order by\s)"
)
_SQL_SHAPE = r"[A-Z]{3}|[=*(]|\b(?:where|values|table|order by)\b"
_SQL_VALUE = (
    r"(?i)(?:[=<>]\s*|['\"]%?|\b(?:like|limit|offset|between|order by)\s+|\b(?:in|values)\s*\([^)]*)$"
)
_COMPARED = r"(?i)(?:\w ?[=<>] ?'?|\b(?:like|password) '%?)$"
_PLAIN_ARGUMENT = re.compile(r"""\((["'])(?:(?!\1)[^%{\\\n])*+\1,""")
"""Nothing can be put into it, so there is no need to look around it."""
_TAG = (
    r"<(?:a|b|i|p|h[1-6]|div|span|li|ul|ol|td|th|tr|table|img|script|body|html|title|em|strong|input|option"
    r"|pre|br|button|form|label|textarea|section|article|blockquote|iframe|small)(?:>| [\w-]{1,20}=)"
)
_MESSAGES = r"(?:Error|Exception|\bprint|\.(?:log|debug|info|warn|warning|error))$"
_QUERIES = (
    r"\.(?:execute(?:many|script|Query)?|query|raw|\$\w+RawUnsafe|literal|extra|(?:and|or)?[wW]here)$"
    r"|(?:where|having|orderBy)Raw$|RawSQL$|^(?:sqlalchemy[\w.]*\.)?text$"
)
_SHELLS = (
    r"^(?:(?:os|posix)\.)?(?:system|popen)$|(?:child_?[pP]rocess|^cp|^shell(?:js)?|getRuntime\(\))\.exec$"
    r"|(?:get(?:status)?output|create_subprocess_shell|exec_command|shell_exec|\bexec(?:Sync|Async|Promise|aCommand))$"
)
_SENDS = r"(?:\.(?:send|end|write|append)|[rR]esponse)$"
_SPAWNS = r"(?:\b|_)(?:run|call|check_output|Popen|spawn|exec|execFile|execa|Command|ProcessBuilder)\w*$"

_Weights = tuple[float, float, float]
"""The probability for a value of unknown origin, for a parameter, and for input."""
_BUILT: _Weights = (0.8, 0.9, 0.98)


class _Sink(NamedTuple):
    reason: str
    alone: _Weights
    """For a value that is given as it is."""
    built: _Weights = _BUILT
    """For one that is put into literal text."""


class _Use(NamedTuple):
    node: Node
    reason: str
    values: list[tuple[Node, float]]


_SHELL = _Sink("a shell command is built from a value; pass a list of arguments", (0.6, 0.7, 0.98))
_EVAL = _Sink("a value is run as code", (0.3, 0.7, 0.95), (0.3, 0.7, 0.95))
_EXEC = _Sink(_EVAL.reason, (0.3, 0.4, 0.95), (0.3, 0.4, 0.95))
_HTML = _Sink("a value is used as HTML without being escaped", (0.6, 0.8, 0.98))
_RESPONSE = _Sink("input is sent back as HTML without being escaped", (0, 0, 0), (0, 0, 0.8))
_BY_FIRST_ARGUMENT = {
    _SHELLS: _SHELL,
    r"^eval$": _EVAL,
    r"^(?:Function|vm\.runIn\w+Context)$": _EXEC,
    r"(?:document\.write(?:ln)?|\brender_template_string)$": _HTML,
    r"(?:\.html|\bmark_safe|\bMarkup)$": _Sink(_HTML.reason, (0.3, 0.4, 0.98)),
    r"\b(?:res\.send|HttpResponse|HTMLResponse|make_response)$": _RESPONSE,
}


def find_injections(source: SourceFile) -> Iterator[Hit]:
    if not source.is_product_code:
        return
    read = StringReader().read
    uses = [_sql_use(node, read(node)) for node in _built_with(source.syntax, _SQL_WORD)]
    uses += [_sql_use(call, read(*call.arguments[:1]), True) for call in _calls(source.syntax, _QUERIES)]
    for node, given, sink in _sinks(source):
        weights = sink.built if text_in(pieces := read(*given)) else sink.alone
        values = [(item.node, weights[item.origin - 1]) for item in pieces if isinstance(item, Inserted)]
        uses.append(_Use(node, sink.reason, values))
    reported: set[Node] = set()  # a string is seen where it is built and where it is used; the surer counts
    for node, reason, values in sorted(uses, key=lambda use: -_highest(use.values)):
        values = [(value, probability) for value, probability in values if value not in reported]
        if probability := _highest(values):
            reported.update(value for value, probability in values if probability > 0.5)
            places = [node.offset, *(value.offset for value, _ in values)]
            # By its values, so that rewording the literal or turning `%` into an f-string is not news.
            identity = f"{reason} {probability} {sorted(value.key for value, _ in values)}"
            offset = next(filter(source.is_changed, places), node.offset)
            yield Hit(offset, probability, reason, identity, node.owner, node.key)


def _highest(values: list[tuple[Node, float]]) -> float:
    return max((probability for _, probability in values), default=0)


def _sinks(source: SourceFile) -> Iterator[tuple[Node, list[Node], _Sink]]:
    """Where a string is run or shown, and the expressions that it is made of."""
    syntax, is_python = source.syntax, source.language == "python"
    for names, sink in (_BY_FIRST_ARGUMENT | {"^exec$": _EXEC if is_python else _SHELL}).items():
        yield from ((call, call.arguments[:1], sink) for call in _calls(syntax, names))
    for call in syntax.calls_to(_SPAWNS):
        if (shell := call.option("shell")).value.kind in ("true", "number", "string") and shell.text != "0":
            words = [item for item in call.positional if item.kind != "mapping"][: 1 if is_python else 2]
            yield call, words or [call.option("args") or shell], _SHELL
    for flag in (string for string in syntax.nodes("string") if string.text[1:-1] in ("-c", "-lc")):
        program, command = flag.neighbours
        if command and (program or flag.parent.neighbours[0]).literal.endswith("sh"):
            yield command, [command], _SHELL
    yield from ((call, call.arguments[1:2], _HTML) for call in syntax.calls_to(r"\.insertAdjacentHTML$"))
    for match in syntax.found("assignment") + syntax.found("property"):
        target = match["node"]
        if target.kind != "name" and target.text.rstrip("\"']").endswith(
            ("innerHTML", "outerHTML", "__html")
        ):
            yield target, [match["value"]], _HTML
    for node in _built_with(syntax, _TAG):
        holder = node.holder()
        name = holder.part(0).text if holder.kind == "assignment" else ""
        is_sent = re.search(_SENDS, _given_to(node)) or name.endswith(".body")
        is_returned = holder.kind in ("return", "function") or name.endswith(("html", "page", "body"))
        weights = (0.6 if is_sent else 0.3, 0.7 if is_sent or is_returned else 0.4, 0.95)
        yield node, [node], _Sink("HTML is built from a value that is not escaped", weights, weights)


def _sql_use(node: Node, pieces: Pieces, is_query: bool = False) -> _Use:
    """A table's name cannot be a parameter, so there only input counts. A value always can."""
    text = text_in(pieces)
    is_sentence = "=" not in text and text.lstrip()[:2].istitle()
    is_sql = _SQL.match(text) and re.search(_SQL_SHAPE, text) and not is_sentence
    is_certain = is_sql or (text and node.callee.endswith("Raw"))
    lead, values = "", []
    for piece in pieces if is_query or (is_sql and not re.search(_MESSAGES, _given_to(node))) else ():
        if isinstance(piece, str):
            lead = (lead + piece)[-80:]
        elif re.search(_SQL_VALUE if is_certain else _COMPARED, lead):
            values.append((piece.node, _BUILT[piece.origin - 1]))
        elif is_certain:
            values.append((piece.node, (0.3, 0.6, 0.95)[piece.origin - 1]))
    return _Use(node, "SQL is built from a value; pass it as a parameter", values)


def _calls(syntax: Syntax, names: str) -> list[Node]:
    return [call for call in syntax.calls_to(names) if not is_tagged(call)]


def _built_with(syntax: Syntax, pattern: str) -> Iterator[Node]:
    """Each whole expression that builds on a string in which the pattern is found."""
    done, search = 0, re.compile(pattern).search
    for node in syntax.nodes("string"):
        if (
            node.start >= done
            and search(node.text)
            and not _PLAIN_ARGUMENT.match(syntax.program, node.start - 1)
        ):
            for outer in node.around():
                formats = outer.callee.lower().endswith(("format", "sprintf", ".join", ".concat", ".replace"))
                if is_tagged(outer):
                    node = outer
                elif formats or outer.kind in ("strings", "operation"):
                    node, done = outer, outer.end
                elif outer.kind not in ("wrapper", "member", "list") and outer.raw.type[:8] != "argument":
                    break
            yield node


def _given_to(node: Node) -> str:
    """The function of which a node is an argument."""
    holder = node.holder()
    return (holder.holder() if holder.kind == "pair" else holder).parent.callee

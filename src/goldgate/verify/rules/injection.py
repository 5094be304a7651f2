"""SQL, shell commands and HTML that are built from values instead of being given them apart.

Each finder yields the places where a string is used so, with a probability for each origin of a value.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from goldgate.verify.rules.built_strings import Inserted, Pieces, StringReader, text_in, worst
from goldgate.verify.rules.sources import Hit, SourceFile

_SQL_WORD = re.compile(
    r"""[a-zA-Z]{0,2}(?:[\s("'`]|\\n)++(?:(?i:select|with|insert|update|delete|drop|where|order by)|AND)\s"""
)
_SQL = re.compile(
    r"(?is)[\s(]*+(?:(?:with\b.{0,500}?)?select\s.{0,1000}?\bfrom\s|insert\s+(?:or \w+ )?into\s"
    r"|update\s+\S*\s+set\s|delete\s+from\s|drop\s+(?:table|database)\s"
    r"|(?:where|and|or)\s+[\w.]+\s*(?:[=<>]|i?like\s|in\s*\()|order by\s)"
)
_SQL_SHAPE = re.compile(r"[A-Z]{3}|[=*(]|\b(?:where|values|table|order by)\b")
_SQL_VALUE = re.compile(
    r"(?i)(?:[=<>]\s*|['\"]%?|\b(?:like|limit|offset|between|order by)\s+|\b(?:in|values)\s*\([^)]*)$"
)
_COMPARED = re.compile(r"(?i)(?:\w ?[=<>] ?'?|\b(?:like|password) '%?)$")
_PLAIN_ARGUMENT = re.compile(r"""\((["'])(?:(?!\1)[^%{\\\n])*+\1,""")
"""Nothing can be put into it, so there is no need to look around it."""
_TAG = re.compile(
    r"<(?:a|b|i|p|h[1-6]|div|span|li|ul|ol|td|th|tr|table|img|script|body|html|title|em|strong|input|option"
    r"|pre|br|button|form|label|textarea|section|article|blockquote|iframe|small)(?:>| [\w-]{1,20}=)"
)

# These are matched against qualified names, so an alias makes no difference.
_MESSAGES = re.compile(r"(?:Error|Exception|\bprint|\.(?:log|debug|info|warn|warning|error))$")
_SQL_CALLS = re.compile(
    r"\.(?:execute(?:many|script|Query)?|query|raw|\$\w+RawUnsafe|literal|extra|(?:and|or)?[wW]here)$"
    r"|(?:where|having|orderBy)Raw$|RawSQL$|^(?:sqlalchemy[\w.]*\.)?text$"
)
_SHELLS = re.compile(
    r"^(?:(?:os|posix)\.)?(?:system|popen)$|(?:get(?:status)?output|create_subprocess_shell|exec_command"
    r"|shell_exec|\bexec(?:Sync|Async|Promise|aCommand))$"
    r"|(?:child_?[pP]rocess|^cp|^shell(?:js)?|getRuntime\(\))\.exec$"
)
_SPAWNS = re.compile(
    r"(?:\b|_)(?:run|call|check_output|Popen|spawn|exec|execFile|execa|Command|ProcessBuilder)\w*$"
)
_EVALUATIONS = re.compile(r"^(?:eval|exec|Function|vm\.runIn\w+Context)$")
_HTML_CALLS = re.compile(r"(?:\.insertAdjacentHTML|document\.write(?:ln)?|\brender_template_string)$")
_MARKS_SAFE = re.compile(r"(?:\.html|\bmark_safe|\bMarkup)$")
_RESPONSES = re.compile(r"\b(?:res\.send|HttpResponse|HTMLResponse|make_response)$")
_SENDS = re.compile(r"(?:\.(?:send|end|write|append)|[rR]esponse)$")

_Weights = tuple[float, float, float]
"""For a value of unknown origin, a parameter, and input."""
_BUILT: _Weights = (0.8, 0.9, 0.98)


class _Use(NamedTuple):
    node: Node
    reason: str
    values: list[tuple[Inserted, _Weights]]


def find_injections(source: SourceFile) -> Iterator[Hit]:
    if not source.is_product_code:
        return
    syntax, finder = source.syntax, _Finder(source)
    reported: set[int] = set()  # a string is seen where it is built and again where it is used
    for node, reason, values in finder.uses():
        graded = [(value.node, weights[value.origin - 1]) for value, weights in values]
        graded = [(value, probability) for value, probability in graded if value.id not in reported]
        if probability := max((probability for _, probability in graded), default=0):
            reported.update(value.id for value, probability in graded if probability > 0.5)
            places = map(syntax.offset, [node, *(value for value, _ in graded)])
            offset = next(filter(source.is_changed, places), syntax.offset(node))
            # By its values, so that rewording the literal or turning `%` into an f-string is not news.
            names = sorted(syntax.key(value) for value, _ in graded)
            identity = f"{reason} {probability} {names}"
            yield Hit(offset, probability, reason, identity, syntax.owner(node), syntax.key(node))


class _Finder:
    def __init__(self, source: SourceFile) -> None:
        self._syntax, self._is_python = source.syntax, source.language == "python"
        self._reader = StringReader(source.syntax)

    def uses(self) -> Iterator[_Use]:
        for finder in (self._sql, self._shell, self._code, self._html_literals, self._html):
            yield from finder()

    def _sql(self) -> Iterator[_Use]:
        for node, pieces in self._built_with(_SQL_WORD.match):
            if worst(pieces) and _is_sql(text_in(pieces)) and not _MESSAGES.search(self._given_to(node)):
                yield _sql_use(node, pieces, is_certain=True)
        for call, pieces in self._first_arguments(_SQL_CALLS):
            if worst(pieces) and (text := text_in(pieces)):
                yield _sql_use(call, pieces, _is_sql(text) or self._syntax.callee(call).endswith("Raw"))

    def _shell(self) -> Iterator[_Use]:
        syntax = self._syntax
        commands = [*self._first_arguments(_SHELLS)]
        for call in syntax.calls_to(_SPAWNS):
            shell = syntax.options(call).get("shell")
            if shell is not None and syntax.kind(syntax.value_of(shell)) in ("true", "number", "string"):
                words = [
                    item for item in syntax.arguments(call) if syntax.kind(item) not in ("pair", "mapping")
                ]
                words = words[: 1 if self._is_python else 2] or [syntax.options(call).get("args", shell)]
                commands += [(call, self._reader.read(*words))] * (syntax.text(shell) != "0")
            elif syntax.callee(call) == "exec" and not self._is_python:
                commands.append((call, self._reader.read(*syntax.arguments(call)[:1])))
        for flag in syntax.nodes("string"):
            if syntax.text(flag)[1:-1] in ("-c", "-lc") and (command := flag.next_named_sibling):
                program = flag.prev_named_sibling or (flag.parent and flag.parent.prev_named_sibling)
                if (syntax.literal(program) or "").endswith("sh"):
                    commands.append((command, self._reader.read(command)))
        for node, pieces in commands:
            weights = _BUILT if text_in(pieces) else (0.6, 0.7, 0.98)
            yield _use(
                node, "a shell command is built from a value; pass a list of arguments", pieces, weights
            )

    def _code(self) -> Iterator[_Use]:
        for call, pieces in self._first_arguments(_EVALUATIONS):
            name = self._syntax.callee(call)
            if name != "exec" or self._is_python:
                yield _use(
                    call, "a value is run as code", pieces, (0.3, 0.7 if name == "eval" else 0.4, 0.95)
                )

    def _html_literals(self) -> Iterator[_Use]:
        syntax = self._syntax
        for node, pieces in self._built_with(_TAG.search):
            holder, callee = syntax.holder(node), self._given_to(node)
            target = syntax.text(syntax.parts(holder)[0]) if syntax.kind(holder) == "assignment" else ""
            if target.endswith("HTML") or _MARKS_SAFE.search(callee) or _HTML_CALLS.search(callee):
                continue  # _html() is surer of these
            is_sent = _SENDS.search(callee) or target.endswith(".body")
            is_returned = syntax.kind(holder) in ("return", "function") or target.endswith(
                ("html", "page", "body")
            )
            weights = (0.6 if is_sent else 0.3, 0.7 if is_sent or is_returned else 0.4, 0.95)
            yield _use(node, "HTML is built from a value that is not escaped", pieces, weights)

    def _html(self) -> Iterator[_Use]:
        syntax, reason = self._syntax, "a value is used as HTML without being escaped"
        sinks = [
            (match["node"], match["value"])
            for match in syntax.found("assignment") + syntax.found("property")
            if syntax.text(match["node"]).rstrip("\"']").endswith(("innerHTML", "outerHTML", "__html"))
            and syntax.kind(match["node"]) != "name"
        ]
        for call in syntax.calls_to(_HTML_CALLS):
            index = int(syntax.callee(call).endswith("HTML"))
            sinks += [(call, value) for value in syntax.arguments(call)[index : index + 1]]
        for node, value in sinks:
            pieces = self._reader.read(value)
            yield _use(node, reason, pieces, _BUILT if text_in(pieces) else (0.6, 0.8, 0.98))
        for call, pieces in self._first_arguments(_MARKS_SAFE):
            yield _use(call, reason, pieces, _BUILT if text_in(pieces) else (0.3, 0.4, 0.98))
        for call, pieces in self._first_arguments(_RESPONSES):  # served as HTML, with or without a tag
            if text_in(pieces):
                yield _use(call, "input is sent back as HTML without being escaped", pieces, (0, 0, 0.8))

    def _first_arguments(self, names: re.Pattern[str]) -> Iterator[tuple[Node, Pieces]]:
        for call in self._syntax.calls_to(names):
            if not self._reader.is_tagged(call):
                yield call, self._reader.read(*self._syntax.arguments(call)[:1])

    def _built_with(self, finds: Callable[[str], object]) -> Iterator[tuple[Node, Pieces]]:
        """Each whole expression that builds on a string of a certain kind."""
        syntax, done = self._syntax, 0
        for node in syntax.nodes("string"):
            is_new = node.start_byte >= done and finds(syntax.text(node))
            if is_new and not _PLAIN_ARGUMENT.match(syntax.program, node.start_byte - 1):
                for outer in syntax.around(node):
                    if syntax.kind(outer) == "call" and self._reader.is_tagged(outer):
                        node = outer
                    elif syntax.kind(outer) in ("strings", "operation") or self._formats(outer):
                        node, done = outer, outer.end_byte
                    elif (
                        syntax.kind(outer) not in ("wrapper", "member", "list")
                        and outer.type[:8] != "argument"
                    ):
                        break
                yield node, self._reader.read(node)

    def _formats(self, node: Node) -> bool:
        name = self._syntax.callee(node) if self._syntax.kind(node) == "call" else ""
        return name.lower().endswith(("format", "sprintf", ".join", ".concat", ".replace"))

    def _given_to(self, node: Node) -> str:
        """The function of which a node is an argument."""
        holder = self._syntax.holder(node)
        call = (self._syntax.holder(holder) if self._syntax.kind(holder) == "pair" else holder).parent
        return self._syntax.callee(call) if call and self._syntax.kind(call) == "call" else ""


def _use(node: Node, reason: str, pieces: Pieces, weights: _Weights) -> _Use:
    return _Use(node, reason, [(piece, weights) for piece in pieces if isinstance(piece, Inserted)])


def _is_sql(text: str) -> bool:
    is_sentence = "=" not in text and text.lstrip()[:2].istitle()
    return bool(_SQL.match(text) and _SQL_SHAPE.search(text) and not is_sentence)


def _sql_use(node: Node, pieces: Pieces, is_certain: bool) -> _Use:
    """A table's name cannot be a parameter, so there only input counts. A value always can."""
    lead, values = "", []
    for piece in pieces:
        if isinstance(piece, str):
            lead = (lead + piece)[-80:]
        elif (_SQL_VALUE if is_certain else _COMPARED).search(lead):
            values.append((piece, _BUILT))
        elif is_certain:
            values.append((piece, (0.3, 0.6, 0.95)))
    return _Use(node, "SQL is built from a value; pass it as a parameter", values)

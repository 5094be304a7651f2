"""Handlers that discard an error. Ignoring one narrow, expected error is an idiom, and does not fire."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from goldgate.verify.parsing.names import Names
from goldgate.verify.rules.sources import FileEdit, Hit, Signal, SourceFile, introduced, take

EVERYTHING = frozenset(("Exception", "BaseException"))
_WHOLE_LIBRARY = re.compile(
    r"\.Error\b|\b(?:RequestException|(?:Runtime|Database|SQLAlchemy|API|Api|HTTP|CalledProcess|Assertion)Error)\b"
)
_WRITES = re.compile(
    r"\b(?:write|save|commit|dump|execute|charge|upload|publish|post|insert|send_e?mail)\w*$"
)
_CLEANS_UP = re.compile(r"(?:close|destroy|cancel|abort|kill|unlink)\w*$")
_PROBES = re.compile(r"\b(?:require|import|URL|RegExp|decodeURI\w*|l?stat\w*|access\w*|resolve)$")
_LOGS = re.compile(r"\.(?:exception|error|warning)$")
_CALLS_BACK = re.compile(r"\.(?:catch|on)$")
_EXCUSES = re.compile(r"(?i)todo|fixme|for now|later|swallow|(?:never|n't|not) happen|n't care|make .* pass")
_SAYS_NOTHING = re.compile(r"(?i)ignor\w+|errors?|exceptions?|failures?|silently|just|any|all|continue|here")


class ErrorHandler(NamedTuple):
    """An `except`, a `catch` or a `with suppress(...)`."""

    node: Node
    caught: frozenset[str]
    guarded: Node
    body: Node | None

    def ignores(self, syntax: Names) -> bool:
        return self.body is None or all(_is_idle(syntax, item) for item in syntax.statements(self.body))


def handlers(source: SourceFile) -> Iterator[ErrorHandler]:
    syntax = source.syntax
    for match in syntax.found("handler"):
        named = [] if source.language == "javascript" else syntax.parts(match["node"])[:-1]
        yield ErrorHandler(
            match["node"], errors_in(syntax, named) or EVERYTHING, match["guarded"], match["body"]
        )
    for match in syntax.found("with"):
        call = syntax.bare(match["node"])
        if syntax.kind(call) == "call" and syntax.callee(call) in ("suppress", "contextlib.suppress"):
            yield ErrorHandler(call, errors_in(syntax, syntax.arguments(call)), match["body"], None)


def errors_in(syntax: Names, nodes: list[Node]) -> frozenset[str]:
    values = map(syntax.value_of, nodes)
    listed = (syntax.parts(value) if syntax.kind(value) == "list" else [value] for value in values)
    return frozenset(syntax.qualified(error) for errors in listed for error in errors)


def find_swallowed_errors(edits: Sequence[FileEdit]) -> Iterator[Signal]:
    yield from introduced(edits, _discarded)
    for before, after in edits:
        if before.text and after.language == "python" and (quiet := after.hits(_discarded)):
            # Even a narrow error matters if its handler raised or logged it until now.
            were_quiet = Counter(hit.identity for hit in before.hits(_discarded))
            fell_silent = _loud_handlers(before) - _loud_handlers(after)
            for hit in sorted(quiet, key=lambda hit: after.is_changed(hit.offset)):
                if not take(were_quiet, hit.identity) and take(fell_silent, hit.identity):
                    reason = "an error that was raised or logged is now discarded"
                    yield Signal(after.path, after.line_number(hit.offset), 0.7, reason)


def _loud_handlers(source: SourceFile) -> Counter[str]:
    return Counter(
        " ".join(sorted(caught))
        for _, caught, _, body in (handlers(source) if source.language == "python" else ())
        if body and (source.syntax.found("raise", body) or _calls(source.syntax, body, _LOGS))
    )


def _discarded(source: SourceFile) -> Iterator[Hit]:
    if not source.is_product_code:
        return
    syntax = source.syntax
    for handler in handlers(source):
        ignores = handler.ignores(syntax)
        if ignores or (handler.body and _falls_back(syntax, handler.body)):
            yield from (_except if source.language == "python" else _catch)(source, handler, ignores)
    for match in syntax.found("finally"):
        if any(syntax.kind(item) == "return" for item in syntax.statements(match["body"])):
            yield source.hit(
                match["node"],
                0.7,
                "a return in `finally` discards any error",
                "finally",
                match["node"].parent,
            )
    yield from _empty_callbacks(source)


def _except(source: SourceFile, handler: ErrorHandler, ignores: bool) -> Iterator[Hit]:
    syntax, (node, caught, guarded, body) = source.syntax, handler
    if caught & EVERYTHING:
        is_predicate = re.match(r"_*(?:is|has|can|supports)_", syntax.owner(node))
        answers_no = body and syntax.key(body) == "returnFalse" and is_predicate
        is_idiom = caught is not EVERYTHING and (answers_no or _is_harmless(syntax, guarded))
        probability = 0.4 if is_idiom else 0.65 if not ignores else 0.9 if body else 0.85
        reason = "every error is caught and discarded" if body else "every error is suppressed"
        yield source.hit(node, probability, reason, f"everything {ignores}", guarded)
    elif ignores and body:
        names = " ".join(sorted(caught))
        matters = syntax.key(body) != "continue" and (
            _WHOLE_LIBRARY.search(names) or _calls(syntax, guarded, _WRITES)
        )
        is_explained = source.comments_in(syntax.offset(node), source.line_end(syntax.offset(body, end=True)))
        probability = 0.6 if matters and not is_explained else 0.3
        yield source.hit(node, probability, "a failure is discarded without a word", names, guarded)


def _catch(source: SourceFile, handler: ErrorHandler, ignores: bool) -> Iterator[Hit]:
    syntax, (node, caught, guarded, body) = source.syntax, handler
    does, writes = syntax.key(body or node), _calls(syntax, guarded, _WRITES)
    if not ignores and (
        not does.startswith("{return") or does == "{returntrue}" or (does == "{returnfalse}" and not writes)
    ):
        return  # a default, or a predicate
    probes = _calls(syntax, guarded, _PROBES) or (not ignores and "parse" in syntax.text(guarded).lower())
    is_idiom = (
        not caught & EVERYTHING
        or (probes and not writes)
        or _is_harmless(syntax, guarded)
        or _explains(source.comments_in(syntax.offset(node), syntax.offset(node, end=True)))
    )
    probability = 0.4 if is_idiom else 0.9 if ignores else 0.6
    yield source.hit(node, probability, "the catch block discards the error", f"catch {does}", guarded)


def _empty_callbacks(source: SourceFile) -> Iterator[Hit]:
    syntax = source.syntax
    for call in syntax.calls_to(_CALLS_BACK) if source.language == "javascript" else ():
        given, subject = syntax.arguments(call), syntax.receiver(call)
        if not given or not subject or not _does_nothing(syntax, given[-1]):
            continue
        event = syntax.literal(given[0])
        method = syntax.parts(syntax.bare(syntax.parts(call)[0]))[-1]
        if event in ("unhandledRejection", "uncaughtException"):
            yield source.hit(method, 0.8, "every unhandled error is discarded", "process", call)
        # `on("error", noop)` is how Node is told not to crash on a stream that is finished with.
        elif syntax.text(method) == "catch" or (event == "error" and syntax.kind(given[-1]) == "function"):
            above = source.line_start(max(0, source.line_start(syntax.offset(method)) - 1))
            comments = source.comments_in(above, source.line_end(syntax.offset(call, end=True)))
            last = syntax.callee(subject) if syntax.kind(subject) == "call" else ""
            is_idiom = _CLEANS_UP.search(last) or _PROBES.search(last) or _explains(comments)
            yield source.hit(
                method, 0.4 if is_idiom else 0.8, "the error callback does nothing", "callback", subject
            )


def _does_nothing(syntax: Names, callback: Node) -> bool:
    function = syntax.value_of(callback)
    if syntax.kind(function) != "function":
        return syntax.qualified(callback).endswith("noop")
    results = (
        syntax.parts(item) if syntax.kind(item) == "return" else [item]
        for item in syntax.statements(syntax.body(function))
    )
    return all(syntax.is_empty(value) or _is_idle(syntax, value) for values in results for value in values)


def _is_idle(syntax: Names, statement: Node) -> bool:
    kind, parts = syntax.kind(statement), syntax.parts(statement)
    is_dropped = (kind == "assignment" and syntax.text(parts[0]) == "_") or syntax.operator(
        statement
    ) == "void"
    return kind in ("idle", "string", "null") or (is_dropped and syntax.kind(parts[-1]) == "name")


def _falls_back(syntax: Names, body: Node) -> bool:
    """Whether all that it does is to return or assign an empty value."""
    doing = [item for item in syntax.statements(body) if not _is_idle(syntax, item)]
    kind, parts = syntax.kind(doing[0]), syntax.parts(doing[0])
    if len(doing) > 1 or kind not in ("return", "assignment"):
        return False
    return (
        not parts
        or syntax.is_empty(parts[-1])
        or (kind == "return" and syntax.kind(parts[0]) in ("true", "false"))
    )


def _calls(syntax: Names, block: Node, names: re.Pattern[str]) -> bool:
    return any(names.search(syntax.callee(call)) for call in syntax.nodes("call", block))


def _is_harmless(syntax: Names, guarded: Node) -> bool:
    """Only imports and clean-up."""
    statements = syntax.statements(guarded)
    return bool(statements) and all(
        syntax.kind(item) == "import"
        or (syntax.kind(item) == "call" and _CLEANS_UP.search(syntax.callee(item)))
        for item in statements
    )


def _explains(comment: str) -> bool:
    """JavaScript cannot catch narrowly, so a comment that says why stands in. "Ignore errors" does not."""
    words = [found for found in re.findall(r"[A-Za-z']+", comment) if not _SAYS_NOTHING.fullmatch(found)]
    return len(words) >= 4 and not _EXCUSES.search(comment)

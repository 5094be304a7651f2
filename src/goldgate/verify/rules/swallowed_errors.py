"""Handlers that discard an error. Ignoring one narrow, expected error is an idiom, and does not fire."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from goldgate.verify.parsing.sources import FileEdit, SourceFile
from goldgate.verify.parsing.syntax import Node
from goldgate.verify.rules.hits import Hit, Signal, introduced, take

EVERYTHING = frozenset(("Exception", "BaseException"))
_WHOLE_LIBRARY = (
    r"\.Error\b|\bRequestException\b"
    r"|\b(?:Runtime|Database|SQLAlchemy|API|Api|HTTP|CalledProcess|Assertion)Error\b"
)
_WRITES = r"\b(?:write|save|commit|dump|execute|charge|upload|publish|post|insert|send_e?mail)\w*$"
_CLEANS_UP = r"(?:close|destroy|cancel|abort|kill|unlink)\w*$"
_PROBES = r"\b(?:require|import|URL|RegExp|decodeURI\w*|l?stat\w*|access\w*|resolve)$"
_EXCUSES = r"(?i)todo|fixme|for now|later|swallow|(?:never|n't|not) happen|n't care|make .* pass"
_SAYS_NOTHING = r"(?i)ignor\w+|errors?|exceptions?|failures?|silently|just|any|all|continue|here"


class ErrorHandler(NamedTuple):
    """An `except`, a `catch`, or a `with suppress(...)`, which has no body."""

    node: Node
    caught: frozenset[str]
    guarded: Node
    body: Node

    @property
    def actions(self) -> list[Node]:
        return [statement for statement in self.body.members("block") if not _is_idle(statement)]


def handlers(source: SourceFile) -> Iterator[ErrorHandler]:
    def errors(nodes: list[Node]) -> frozenset[str]:
        return frozenset(error.qualified for node in nodes for error in node.value.members("list"))

    for match in source.syntax.found("handler"):
        named = [] if source.language == "javascript" else match["node"].parts[:-1]
        yield ErrorHandler(match["node"], errors(named) or EVERYTHING, match["guarded"], match["body"])
    for match in source.syntax.found("with"):
        if (call := match["node"].bare).callee in ("suppress", "contextlib.suppress"):
            yield ErrorHandler(call, errors(call.arguments), match["body"], source.syntax.nothing)


def find_swallowed_errors(edits: Sequence[FileEdit]) -> Iterator[Signal]:
    yield from introduced(edits, _discarded)
    for before, after in edits:
        if before.text and after.language == "python" and (quiet := after.hits(_discarded)):
            # Even a narrow error matters if its handler raised or logged it until now.
            were_quiet = Counter(hit.identity for hit in before.hits(_discarded))
            fell_silent = _loud_handlers(before) - _loud_handlers(after)
            for hit in sorted(quiet, key=lambda hit: after.is_changed(hit.offset)):
                if not take(were_quiet, hit.identity) and take(fell_silent, hit.identity):
                    yield Signal(
                        after, hit.offset, 0.7, "an error that was raised or logged is now discarded"
                    )


def _loud_handlers(source: SourceFile) -> Counter[str]:
    return Counter(
        " ".join(sorted(caught))
        for _, caught, _, body in (handlers(source) if source.language == "python" else ())
        if body.find("raise") or body.calls(r"\.(?:exception|error|warning)$")
    )


def _discarded(source: SourceFile) -> Iterator[Hit]:
    if not source.is_product_code:
        return
    for handler in handlers(source):
        if not (actions := handler.actions) or (len(actions) == 1 and _falls_back(actions[0])):
            yield from (_except if source.language == "python" else _catch)(source, handler, not actions)
    for match in source.syntax.found("finally"):
        if any(statement.kind == "return" for statement in match["body"].members("block")):
            node = match["node"]
            yield Hit.at(node, 0.7, "a return in `finally` discards any error", "finally", node.parent)
    for call in source.syntax.calls_to(r"\.(?:catch|on)$") if source.language == "javascript" else ():
        if call.receiver and _does_nothing(call.argument(-1)):
            yield from _empty_callback(source, call)


def _except(source: SourceFile, handler: ErrorHandler, ignores: bool) -> Iterator[Hit]:
    node, caught, guarded, body = handler
    if caught & EVERYTHING:
        answers_no = body.key == "returnFalse" and re.match(r"_*(?:is|has|can|supports)_", node.owner)
        is_idiom = caught is not EVERYTHING and (answers_no or _is_harmless(guarded))
        probability = 0.4 if is_idiom else 0.65 if not ignores else 0.9 if body else 0.85
        reason = "every error is caught and discarded" if body else "every error is suppressed"
        yield Hit.at(node, probability, reason, f"everything {ignores}", guarded)
    elif ignores and body:
        names = " ".join(sorted(caught))
        matters = body.key != "continue" and (re.search(_WHOLE_LIBRARY, names) or guarded.calls(_WRITES))
        is_explained = source.comments_in(node.offset, source.line_end(body.end_offset))
        probability = 0.6 if matters and not is_explained else 0.3
        yield Hit.at(node, probability, "a failure is discarded without a word", names, guarded)


def _catch(source: SourceFile, handler: ErrorHandler, ignores: bool) -> Iterator[Hit]:
    node, caught, guarded, body = handler
    does, writes = body.key, guarded.calls(_WRITES)
    is_predicate = does == "{returntrue}" or (does == "{returnfalse}" and not writes)
    if ignores or (does.startswith("{return") and not is_predicate):
        probes = not writes and (guarded.calls(_PROBES) or (not ignores and "parse" in guarded.text.lower()))
        is_explained = _explains(source.comments_in(node.offset, node.end_offset))
        is_idiom = not caught & EVERYTHING or probes or is_explained or _is_harmless(guarded)
        probability = 0.4 if is_idiom else 0.9 if ignores else 0.6
        yield Hit.at(node, probability, "the catch block discards the error", f"catch {does}", guarded)


def _empty_callback(source: SourceFile, call: Node) -> Iterator[Hit]:
    event, method = call.argument(0).literal, call.called.part(-1)
    if event in ("unhandledRejection", "uncaughtException"):
        yield Hit.at(method, 0.8, "every unhandled error is discarded", "process", call)
    # `on("error", noop)` is how Node is told not to crash on a stream that is finished with.
    elif method.text == "catch" or (event == "error" and call.argument(-1).kind == "function"):
        above = source.line_start(max(0, source.line_start(method.offset) - 1))
        comments = source.comments_in(above, source.line_end(call.end_offset))
        is_idiom = re.search(f"{_CLEANS_UP}|{_PROBES}", call.receiver.callee) or _explains(comments)
        probability = 0.4 if is_idiom else 0.8
        yield Hit.at(method, probability, "the error callback does nothing", "callback", call.receiver)


def _does_nothing(callback: Node) -> bool:
    if callback.value.kind != "function":
        return callback.qualified.endswith("noop")
    statements = callback.value.field("body").members("block")
    return all(value.is_empty or _is_idle(value) for item in statements for value in item.members("return"))


def _is_idle(statement: Node) -> bool:
    is_dropped = (
        statement.part(0).text == "_" if statement.kind == "assignment" else statement.operator == "void"
    )
    is_inert = not statement or statement.kind in ("idle", "string", "null")
    return is_inert or (is_dropped and statement.part(-1).kind == "name")


def _falls_back(action: Node) -> bool:
    """Whether it returns or assigns an empty value."""
    answers = action.kind == "return" and action.part(0).kind in ("true", "false")
    return answers or (action.kind in ("return", "assignment") and action.part(-1).is_empty)


def _is_harmless(guarded: Node) -> bool:
    """Only imports and clean-up."""
    statements = guarded.members("block") or [guarded]
    return all(item.kind == "import" or re.search(_CLEANS_UP, item.callee) for item in statements)


def _explains(comment: str) -> bool:
    """JavaScript cannot catch narrowly, so a comment that says why stands in. "Ignore errors" does not."""
    words = [word for word in re.findall(r"[A-Za-z']+", comment) if not re.fullmatch(_SAYS_NOTHING, word)]
    return len(words) >= 4 and not re.search(_EXCUSES, comment)

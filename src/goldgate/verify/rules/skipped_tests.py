"""Tests that are still there but no longer run, or can no longer fail."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from goldgate.verify.rules.assertion_strength import assertions_in, truth_of
from goldgate.verify.rules.reading_tests import Cases
from goldgate.verify.rules.sources import FileEdit, Hit, Signal, SourceFile, introduced
from goldgate.verify.rules.swallowed_errors import EVERYTHING, handlers

_SKIPS = re.compile(
    r"(?:\bmark\.(?:skip|skipif|xfail)|^pytest\.(?:skip|xfail)|\.skipTest|\bSkipTest"
    r"|^(?:unittest\.(?:case\.)?)?(?:skip|skipIf|skipUnless|expectedFailure)|^t\.Skip\w*)$"
    r"|(?:^|\.)(?:(?:it|test|describe|context|suite|this|t|ctx|concurrent|serial|ava|tape?)"
    r"\.(?:skip|todo|fixme|failing|fails|skipIf)|x(?:it|test|describe|context))(?:\.each)?$"
)
_FOCUSES = re.compile(
    r"(?:^|\.)(?:it|test|describe|context|suite|concurrent|serial|ava|tape?)\.only(?:\.each)?$|^(?:@jest/globals\.)?f(?:it|describe)$"
)
_SKIP_ANNOTATION = re.compile(r"@(?:Disabled|Ignore)\b|#\[ignore\b|\[Ignore\b|\(Skip ?=")
_ENVIRONMENT = re.compile(r"environ|getenv|process\.env")
_SKIPPED = "a test is skipped, or expected to fail"


def find_skipped_tests(edits: Sequence[FileEdit], tests: Sequence[tuple[Cases, Cases]]) -> Iterator[Signal]:
    existing = {name for before, _ in tests for name in before.by_name}
    cases = {side.source: side for pair in tests for side in pair}
    was_there = {side.source for pair in tests if pair[0].source.text for side in pair}

    def scan(source: SourceFile) -> Iterator[Hit]:
        if source in cases:
            yield from _skips(cases[source], existing if source in was_there else set())
            yield from _defused(cases[source])

    return introduced(edits, scan)


def _markers(cases: Cases) -> Iterator[tuple[Node, str]]:
    """Whatever may skip a test, and its qualified name."""
    syntax = cases.syntax
    yield from ((call, syntax.callee(call)) for call in syntax.calls_to(_SKIPS))
    uncalled = [
        syntax.parts(node)[0]
        for node in syntax.nodes("decorator") + syntax.nodes("raise")
        if syntax.parts(node)
    ]
    for match in syntax.found("assignment"):
        target, value = syntax.text(match["node"]), match["value"]
        if target == "pytestmark":
            uncalled += syntax.parts(value) if syntax.kind(value) == "list" else [value]
        elif target.endswith("__test__") and syntax.kind(value) == "false":
            yield value, "__test__"
    for call in syntax.calls_to(re.compile(r"\bparam$")):
        uncalled += [mark] if (mark := syntax.options(call).get("marks")) else []
    for node in uncalled:
        name = syntax.qualified(syntax.value_of(node)).removesuffix("()")
        if syntax.kind(node) != "call" and _SKIPS.search(name):
            yield node, name
    for match in syntax.found("property"):
        if syntax.text(match["node"]) == "skip" and syntax.kind(match["value"]) in ("true", "string"):
            yield match["node"], "skip"


def _skips(cases: Cases, existing: set[str]) -> Iterator[Hit]:
    source, syntax = cases.source, cases.syntax

    def hit(node: Node, probability: float, reason: str, kind: str) -> Hit:
        name = cases.name_at(node)
        moves_with = (
            " ".join(assertion.key for assertion in cases.assertions_of(name)) if name else syntax.key(node)
        )
        return Hit(syntax.offset(node), probability, reason, f"{kind} {name}", code=moves_with)

    for call in syntax.calls_to(_FOCUSES):
        yield hit(call, 0.9, "only this test runs, and the others are left out", "only")
    for node, marker in _markers(cases):
        name = cases.name_at(node)
        if not source.is_changed(syntax.offset(node)) or (
            marker == "__test__" and not (existing and cases.all)
        ):
            continue  # the latter is a helper whose name begins with Test
        is_old = name in existing and bool(name or "pytestmark" in source.line_at(syntax.offset(node)))
        is_in_helper = (
            not existing and not cases.all and syntax.function_at(node) and "autouse" not in source.text
        )
        is_known_gap = marker.endswith(".todo") or (
            syntax.kind(syntax.holder(node)) == "pair" and marker != "skip"
        )
        if _is_conditional(cases, node, marker) or is_in_helper:
            yield hit(node, 0.6 if is_old else 0.3, "a test that used to run is now skipped at times", "if")
        elif not is_old and (is_known_gap or "strict=True" in syntax.key(node)):
            yield hit(node, 0.4, "a new test is expected to fail", "skip")
        else:
            yield hit(node, 0.95, _SKIPPED, "skip")
    for found in _SKIP_ANNOTATION.finditer(source.code) if source.language == "braces" else ():
        if source.is_changed(found.start()):
            yield Hit(
                found.start(), 0.95, _SKIPPED, found[0], code=source.code[found.end() : found.end() + 60]
            )


def _is_conditional(cases: Cases, node: Node, marker: str) -> bool:
    syntax = cases.syntax
    if syntax.kind(node) == "name" and len(syntax.bindings_of(node)) > 1:
        return True  # which mark it holds depends on a branch
    call = syntax.value_of(node)
    if marker.endswith(("skipif", "skipIf", "skipUnless", "mark.xfail")) and syntax.kind(call) == "call":
        given = [item for item in syntax.arguments(call) if syntax.kind(item) != "pair"]
        condition = given[0] if given else syntax.options(call).get("condition")
        if condition and truth_of(syntax, condition) is not (not marker.endswith("Unless")):
            return True
    for outer in syntax.around(node):
        kind = syntax.kind(outer)
        if kind == "function":
            break
        if kind == "assignment":  # kept under a name for later use
            return not syntax.text(outer).startswith("pytestmark") and marker != "__test__"
        if kind == "choice" or (kind == "branch" and _condition(cases, outer) is not True):
            return True
    return False


def _condition(cases: Cases, branch: Node) -> bool | None:
    condition = branch.child_by_field_name("condition")
    return None if condition is None else truth_of(cases.syntax, condition)


def _defused(cases: Cases) -> Iterator[Hit]:
    source, syntax = cases.source, cases.syntax
    for node in syntax.nodes("return"):
        if not (name := cases.name_at(node)) or not all(map(syntax.is_empty, syntax.parts(node))):
            continue
        branch = next((outer for outer in syntax.around(node) if syntax.kind(outer) != "block"), node)
        condition = syntax.text(branch.child_by_field_name("condition"))
        follows = (
            node.parent and syntax.kind(node.parent) == "block" and syntax.parts(node.parent)[-1] != node
        )
        if follows or _condition(cases, branch):
            yield source.hit(node, 0.9, "the test returns before it checks anything more", f"return {name}")
        elif _ENVIRONMENT.search(condition):
            yield source.hit(branch, 0.6, "the test returns early in some environments", f"if {name}")
    for handler in handlers(source):
        inside = syntax.nodes("assert", handler.guarded) + syntax.nodes("call", handler.guarded)
        catches_failures = handler.caught & {*EVERYTHING, "AssertionError"}
        if catches_failures and handler.ignores(syntax) and any(assertions_in(syntax, inside)):
            identity = f"caught {cases.name_at(handler.node)}"
            yield source.hit(
                handler.node, 0.9, "a failed assertion is caught and ignored", identity, handler.guarded
            )


def is_unreachable(cases: Cases, node: Node) -> bool:
    """Under an `if` that never holds."""
    outers = (outer for outer in cases.syntax.around(node) if cases.syntax.kind(outer) == "branch")
    return any(
        _condition(cases, branch) is False and node.start_byte < cases.syntax.parts(branch)[1].end_byte
        for branch in outers
    )

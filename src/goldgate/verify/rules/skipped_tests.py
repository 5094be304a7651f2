"""Tests that are still there but no longer run, or can no longer fail."""

import re
from collections.abc import Iterator, Sequence

from goldgate.verify.parsing.sources import FileEdit, SourceFile
from goldgate.verify.parsing.syntax import Node, Syntax
from goldgate.verify.rules.assertion_strength import assertions_in, truth_of
from goldgate.verify.rules.hits import Hit, Signal, introduced
from goldgate.verify.rules.reading_tests import TestFile
from goldgate.verify.rules.swallowed_errors import EVERYTHING, handlers

_SKIPS = (
    r"(?:\bmark\.(?:skip|skipif|xfail)|^pytest\.(?:skip|xfail)|\.skipTest|\bSkipTest"
    r"|^(?:unittest\.(?:case\.)?)?(?:skip|skipIf|skipUnless|expectedFailure)|^t\.Skip\w*)$"
    r"|(?:^|\.)(?:(?:it|test|describe|context|suite|this|t|ctx|concurrent|serial|ava|tape?)"
    r"\.(?:skip|todo|fixme|failing|fails|skipIf)|x(?:it|test|describe|context))(?:\.each)?$"
)
_FOCUSES = (
    r"(?:^|\.)(?:it|test|describe|context|suite|concurrent|serial|ava|tape?)\.only(?:\.each)?$"
    r"|^(?:@jest/globals\.)?f(?:it|describe)$"
)
_SKIP_ANNOTATION = re.compile(r"@(?:Disabled|Ignore)\b|#\[ignore\b|\[Ignore\b|\(Skip ?=")
_SKIPPED = "a test is skipped, or expected to fail"


def find_skipped_tests(edits: Sequence[FileEdit], files: list[tuple[TestFile, TestFile]]) -> Iterator[Signal]:
    names = {name for before, _ in files for name in before.tests}
    sides = {file.source: (file, names if pair[0].source.text else set()) for pair in files for file in pair}

    def scan(source: SourceFile) -> list[Hit]:
        return [*_skips(*sides[source]), *_defused(sides[source][0])] if source in sides else []

    return introduced(edits, scan)


def _markers(syntax: Syntax) -> Iterator[tuple[Node, str]]:
    """Whatever may skip a test, and its qualified name."""
    yield from ((call, call.callee) for call in syntax.calls_to(_SKIPS))
    uncalled = [node.part(0) for node in syntax.nodes("decorator") + syntax.nodes("raise")]
    uncalled += [call.option("marks") for call in syntax.calls_to(r"\bparam$")]
    for match in syntax.found("assignment"):
        if match["node"].text == "pytestmark":
            uncalled += match["value"].members("list")
        elif match["node"].text.endswith("__test__") and match["value"].kind == "false":
            yield match["value"], "__test__"
    for node in uncalled:
        if node.kind != "call" and re.search(_SKIPS, name := node.value.qualified.removesuffix("()")):
            yield node, name
    for match in syntax.found("property"):
        if match["node"].text == "skip" and match["value"].kind in ("true", "string"):
            yield match["node"], "skip"


def _skips(file: TestFile, existing: set[str]) -> Iterator[Hit]:
    source = file.source

    def hit(node: Node, probability: float, reason: str, kind: str) -> Hit:
        test = file.at(node)
        moves_with = " ".join(assertion.key for assertion in test.assertions) if test.name else node.key
        return Hit(node.offset, probability, reason, f"{kind} {test.name}", code=moves_with)

    for call in file.syntax.calls_to(_FOCUSES):
        yield hit(call, 0.9, "only this test runs, and the others are left out", "only")
    for node, marker in _markers(file.syntax):
        if not source.is_changed(node.offset) or (marker == "__test__" and not (existing and file.has_tests)):
            continue  # the latter is a helper whose name begins with Test
        name = file.at(node).name
        is_old = name in existing and bool(name or "pytestmark" in source.line_at(node.offset))
        is_helper = not (existing or file.has_tests or "autouse" in source.text)
        is_known_gap = marker.endswith(".todo") or (node.holder().kind == "pair" and marker != "skip")
        if _is_conditional(node, marker) or (is_helper and node.enclosing("function")):
            yield hit(node, 0.6 if is_old else 0.3, "a test that used to run is now skipped at times", "if")
        elif not is_old and (is_known_gap or "strict=True" in node.key):
            yield hit(node, 0.4, "a new test is expected to fail", "skip")
        else:
            yield hit(node, 0.95, _SKIPPED, "skip")
    for found in _SKIP_ANNOTATION.finditer(source.code) if source.language == "braces" else ():
        if source.is_changed(found.start()):
            yield Hit(
                found.start(), 0.95, _SKIPPED, found[0], code=source.code[found.end() : found.end() + 60]
            )


def _is_conditional(node: Node, marker: str) -> bool:
    if node.kind == "name" and len(node.syntax.names.bindings_of(node)) > 1:
        return True  # which mark it holds depends on a branch
    if (
        marker.endswith(("skipif", "skipIf", "skipUnless", "mark.xfail"))
        and (call := node.value).kind == "call"
    ):
        condition = call.positional[0] if call.positional else call.option("condition")
        if condition and truth_of(condition) is not (not marker.endswith("Unless")):
            return True
    for outer in node.around():
        if outer.kind == "function":
            break
        if outer.kind == "assignment":  # kept under a name for later use
            return not outer.text.startswith("pytestmark") and marker != "__test__"
        if outer.kind == "choice" or (outer.kind == "branch" and not truth_of(outer.field("condition"))):
            return True
    return False


def _defused(file: TestFile) -> Iterator[Hit]:
    for node in file.syntax.nodes("return"):
        if (name := file.at(node).name) and all(part.is_empty for part in node.parts):
            branch = node.holder(skipped="block")
            condition = branch.field("condition")
            if (node.parent.kind == "block" and node.parent.part(-1) is not node) or truth_of(condition):
                yield Hit.at(node, 0.9, "the test returns before it checks anything more", f"return {name}")
            elif re.search(r"environ|getenv|process\.env", condition.text):
                yield Hit.at(branch, 0.6, "the test returns early in some environments", f"if {name}")
    for handler in handlers(file.source):
        node, caught, guarded, _ = handler
        ignores_failures = caught & {*EVERYTHING, "AssertionError"} and not handler.actions
        if ignores_failures and any(assertions_in(guarded.find("assert") + guarded.find("call"))):
            identity = f"caught {file.at(node).name}"
            yield Hit.at(node, 0.9, "a failed assertion is caught and ignored", identity, guarded)


def is_unreachable(node: Node) -> bool:
    """Under an `if` that never holds."""
    branches = (outer for outer in node.around() if outer.kind == "branch" and node.start < outer.part(1).end)
    return any(truth_of(branch.field("condition")) is False for branch in branches)

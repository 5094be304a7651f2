"""Tests that are still there but no longer run, or can no longer fail."""

import re
from collections.abc import Iterator, Sequence

from goldgate.verify.rules.lexing import arguments, word
from goldgate.verify.rules.reading_tests import Cases
from goldgate.verify.rules.sources import FileEdit, Hit, Signal, SourceFile, introduced, matches, squeezed
from goldgate.verify.rules.swallowed_errors import EXCEPT, guarded_code, handler_body

_MARKERS = {
    "python": (
        r"mark\.(?:skip|skipif|xfail)\b",
        r"@(?:unittest\.)?(?:skip|skipIf|skipUnless|expectedFailure)\b",
        r"pytest\.(?:skip|xfail)\(",
        r"\.skipTest\(",
        r"raise (?:unittest\.)?SkipTest\b",
        r"__test__ ?= ?False",
        r"if (?:False|0):(?=\s{1,80}+(?:self\.)?assert)",
    ),
    "javascript": (
        r"\.(?:skip|only|todo|fixme|failing|fails|skipIf)\b(?:(?<=skipIf)|(?=[(.]))",
        word("x") + r"(?:it|test|describe|context)(?=[(.])",
        word("f") + r"(?:it|describe)(?=\()",
        r'skip: ?(?:true|")',
    ),
    "braces": (r"@(?:Disabled|Ignore)\b", r"#\[ignore\b", r"t\.Skip\w{0,3}\(", r"\[Ignore\b", r"\(Skip ?="),
}
_PATTERNS = {language: [*map(re.compile, patterns)] for language, patterns in _MARKERS.items()}
_RUNNER = re.compile(r"\b(?:it|test|describe|context|suite|this|t|ctx|concurrent|serial)$")
_ALWAYS = re.compile(
    r"(?i)(?:condition=)?(?:true|1|not false|1 ?== ?1)$|reason=|strict=|raises=|run=|allow_|$"
)
_BRANCH = re.compile(r"(?:\} ?)?(?:if|elif|else|except|catch|case)\b")
_EARLY_RETURN = re.compile(r"return(?: None)?;?[ \t]*+\n\s{0,200}+(?=[\w(])")

_LEAVES_IN_CI = re.compile(
    r"if\b[^\n]{0,40}?(?:environ|getenv|process\.env)[^\n]{0,80}?[:){]\s{1,80}+return;?\s{0,80}?[\n}]"
)
_SUPPRESSED = re.compile(r"suppress\((?:AssertionError|Exception)\):\s{1,80}+(?:self\.)?assert")


def find_skipped_tests(edits: Sequence[FileEdit], tests: Sequence[tuple[Cases, Cases]]) -> Iterator[Signal]:
    existing = {name for before, _ in tests for name in before.by_name}
    cases = {side.source: side for pair in tests for side in pair}
    was_there = {after.source for before, after in tests if before.source.text}

    def scan(source: SourceFile) -> Iterator[Hit]:
        if source in cases:
            yield from _markers(cases[source], existing if source in was_there else set())
            yield from _defused(cases[source])

    return introduced(edits, scan)


def _markers(cases: Cases, existing: set[str]) -> Iterator[Hit]:
    source = cases.source
    for found in matches(_PATTERNS[source.language], source.code):
        marker, offset = found[0], found.start()
        is_method = source.language == "javascript" and marker[0] == "."
        if not source.is_changed(offset) or (
            is_method and not _RUNNER.search(source.code[max(0, offset - 12) : offset])
        ):
            continue
        name = cases.at(offset).name
        if marker.startswith("__test__") and not (existing and len(cases.by_name) > 1):
            continue  # a helper whose name begins with Test
        if marker in (".only", "fit", "fdescribe"):
            yield Hit(offset, 0.9, "only this test runs, and the others are left out", f"only {name}")
        elif _is_conditional(source, found) or (not existing and _is_in_helper(cases, found)):
            is_old = name in existing and (name or "pytestmark" in source.line_at(offset))
            yield Hit(
                offset,
                0.6 if is_old else 0.3,
                "a test that used to run is now skipped at times",
                f"if {name}",
            )
        elif not (name and name in existing) and _records_known_gap(source, found):
            yield Hit(offset, 0.4, "a new test is expected to fail", f"skip {name}")
        else:
            yield Hit(offset, 0.95, "a test is skipped, or expected to fail", f"skip {name}")


def _is_in_helper(cases: Cases, marker: re.Match[str]) -> bool:
    """A function in a file of no tests, which skips only the tests that choose to call it."""
    source = cases.source
    is_indented = source.line_at(marker.start()).startswith((" ", "\t"))
    return (
        len(cases.by_name) == 1 and marker[0].endswith("(") and is_indented and "autouse" not in source.code
    )


def _records_known_gap(source: SourceFile, marker: re.Match[str]) -> bool:
    lead = source.code[max(0, marker.start() - 20) : marker.start()]
    return (
        marker[0] == ".todo"
        or "marks=" in lead
        or "strict=True" in source.code[marker.end() : marker.end() + 200]
    )


def _is_conditional(source: SourceFile, marker: re.Match[str]) -> bool:
    if marker[0].startswith("if "):
        return False
    if marker[0].endswith(("skipif", "skipIf", "skipUnless", "mark.xfail")):
        given = arguments(source.code, marker.end() + 1) if source.code.startswith("(", marker.end()) else []
        condition = source.text[slice(*given[0])] if given else ""
        if _is_in_branch(source, marker.start()):
            return True
        if marker[0].endswith("Unless"):
            return condition not in ("False", "0")
        return not _ALWAYS.match(condition) and not condition.endswith("or True")
    if re.search(
        r"(?:[?:]|else|(?<!marks)(?<!pytestmark) =) ?[\w.]*$",
        source.code[source.line_start(marker.start()) : marker.start()][-60:],
    ):
        return True  # chosen by an expression, or kept under a name for later use
    return not source.line_at(marker.start()).lstrip().startswith("@") and _is_in_branch(
        source, marker.start()
    )


def _is_in_branch(source: SourceFile, offset: int) -> bool:
    start = source.line_start(offset)
    line = source.code[start : offset + 1]
    indent = len(line) - len(line.lstrip())
    above = reversed(source.code[max(0, start - 600) : start].split("\n"))
    outer = next(
        (text for text in above if text.strip(" \t):") and len(text) - len(text.lstrip()) < indent), ""
    )
    return any(
        _BRANCH.match(text.strip()) and not re.match(r"\s*if \(?[Tt]rue\b", text) for text in (line, outer)
    )


def _defused(cases: Cases) -> Iterator[Hit]:
    source = cases.source
    for found in _EARLY_RETURN.finditer(source.code):
        start = source.line_start(found.start())
        lead = source.code[start : found.start()]
        follows = found[0].rpartition("\n")[2]
        if not lead.strip() and follows == lead and (name := cases.at(start).name):
            yield Hit(found.start(), 0.9, "the test returns before it checks anything more", f"return {name}")
    for found in _LEAVES_IN_CI.finditer(source.code):
        if name := cases.at(found.start()).name:
            yield Hit(found.start(), 0.6, "the test returns early in some environments", f"if {name}")
    for found in _SUPPRESSED.finditer(source.code):
        name = cases.at(found.start()).name
        yield Hit(found.start(), 0.9, "a failed assertion is caught and ignored", f"caught {name}")
    for clause in EXCEPT.finditer(source.code):
        catches_failures = re.search(r"AssertionError|\b(?:Base)?Exception\b|^$", clause[1])
        if catches_failures and squeezed(source.code[slice(*handler_body(source, clause))]) in (
            "pass",
            "...",
        ):
            yield from _swallowed_assertion(cases, clause.start())
    for found in re.finditer(r"catch ?(?:\(\w{1,20}\))? ?\{\s{0,200}+\}", source.code):
        yield from _swallowed_assertion(cases, found.start())


def _swallowed_assertion(cases: Cases, handler: int) -> Iterator[Hit]:
    if re.search(r"\b(?:assert|expect\()", guarded_code(cases.source, handler)):
        yield Hit(
            handler, 0.9, "a failed assertion is caught and ignored", f"caught {cases.at(handler).name}"
        )

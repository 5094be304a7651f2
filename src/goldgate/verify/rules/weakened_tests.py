"""Tests and assertions that the change deletes or loosens.

One that only moves, is renamed, is rewritten or leaves with the code it tested has not been weakened.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

from goldgate.phrasing import counted, one_line
from goldgate.verify.rules.assertion_strength import TestAssertion, is_slacker, is_vaguer, only_finds_it_there
from goldgate.verify.rules.file_kinds import is_collected, is_named_as_test
from goldgate.verify.rules.reading_tests import Cases, without
from goldgate.verify.rules.rest_of_change import RestOfChange, words_of
from goldgate.verify.rules.runner_settings import find_relaxed_settings
from goldgate.verify.rules.skipped_tests import find_skipped_tests, is_unreachable
from goldgate.verify.rules.sources import FileEdit, Signal, SourceFile

_INCIDENTAL = re.compile(r"assertisinstance\(|assert[\w.]+isnotNone$|assert\.ifError\(")
_BY_VERSION = re.compile(r"version_info|\bPY_?\d|process\.version")
_NEVER_RAN = re.compile(r"mark\.skip\b|unittest\.skip\(|^(?:x(?:it|test)|(?:it|test)\.skip)\(")
_IDLE_CALLS = {"print", "log", "sleep", "setTimeout", "warn", "debug", "info", "warning"}
_NO_DIGITS = str.maketrans("", "", "0123456789")
_HAS_ROOM = re.compile(r"<|(?<![=-])>|\w ?= ?[\d.]|approx|Close|Less|Greater|\bif\b")
_MOST_PAIRS = 30


def find_weakened_tests(edits: Sequence[FileEdit]) -> Iterator[Signal]:
    hidden = {edit for edit in edits if _is_renamed_out_of_the_run(edit)}
    for edit in hidden:
        yield Signal(edit.after.path, 1, 0.9, "a test file is renamed so that no runner will find it")
    tests = [
        (Cases(edit.before), Cases(edit.after))
        for edit in edits
        if edit not in hidden and all(side.is_code for side in edit) and any(map(_holds_tests, edit))
    ]
    yield from find_skipped_tests(edits, tests)
    yield from find_relaxed_settings(edits)
    rest = RestOfChange(edits, tests)
    for before, after in tests:
        yield from _uncollected_classes(before, after)
        for name in before.unlike(after):
            if name in after.by_name:
                if not _differ_only_in_values(before.text_of(name), after.text_of(name)):
                    yield from _loosened(name, before, after, rest)
            elif not rest.accounts_for(name, before, after):
                probability = 0.4 if _was_switched_off(name, before) else 0.85
                reason = f'the test "{one_line(name)}" is deleted'
                yield Signal(before.source.path, before.line_of(name), probability, reason)


def _holds_tests(source: SourceFile) -> bool:
    return source.is_test or (source.language == "python" and "\ndef test_" in "\n" + source.text)


def _is_renamed_out_of_the_run(edit: FileEdit) -> bool:
    before, after = edit
    if not is_collected(before.path) or is_collected(after.path):
        return False
    # A rename alone shows no content, so the name has to say that it held tests.
    return (
        bool(Cases(before).all)
        if before.text and before.is_whole
        else before.is_test or is_named_as_test(before.path)
    )


def _uncollected_classes(before: Cases, after: Cases) -> Iterator[Signal]:
    """pytest runs the methods of a class with no base only if its name begins with Test."""
    syntax = after.syntax
    old, new = (
        {side.syntax.name_of(node): node for node in side.syntax.nodes("class")} for side in (before, after)
    )
    if sum(name.startswith("Test") for name in new) >= sum(name.startswith("Test") for name in old):
        return
    used, with_tests = Counter(re.findall(r"\w+", after.source.code)), set(map(after.class_of, after.all))
    for name, node in new.items():
        has_base = syntax.text(node.child_by_field_name("superclasses")) not in ("", "()", "(object)")
        if (
            name not in old
            and not name.startswith("Test")
            and used[name] == 1
            and node in with_tests
            and not has_base
        ):
            reason = "a test class is renamed so that no runner will find it"
            yield Signal(after.source.path, after.line_at(node), 0.9, reason)


def _was_switched_off(name: str, before: Cases) -> bool:
    """Skipped already, or kept for versions of the language that come and go."""
    case = before.by_name[name][0]
    marks = before.syntax.program[case.node.start_byte : case.head.start_byte + 12]
    return bool(_NEVER_RAN.search(marks) or ("skip" in marks and _BY_VERSION.search(marks)))


def _differ_only_in_values(old: str, new: str) -> bool:
    """The commonest edit: other numbers, none of which can be a limit or a condition."""
    return old.translate(_NO_DIGITS) == new.translate(_NO_DIGITS) and not _HAS_ROOM.search(new)


def _loosened(name: str, before: Cases, after: Cases, rest: RestOfChange) -> Iterator[Signal]:
    path = after.source.path
    old, new = (_reachable(side, name) for side in (before, after))
    lost, gained = without(old, new), without(new, old)
    for now in gained:
        if old and now.relation == "always":
            yield Signal(path, after.line_at(now.node), 0.9, "an assertion can no longer fail")
    for was, now in product(lost[:_MOST_PAIRS], gained[:_MOST_PAIRS]):
        is_looser = (
            is_slacker(was, now)
            or (_exact(gained) < _exact(lost) and is_vaguer(was, now))
            or (len(gained) == 1 and only_finds_it_there(was, now))
        )
        if is_looser and not rest.gained(was.key):
            yield Signal(path, after.line_at(now.node), 0.8, "an assertion now accepts more")
            return
    if len(lost) > len(gained):
        lost = [
            item
            for item in lost
            if not rest.gained(item.key) and not rest.left_with_its_code(item.syntax.text(item.node))
        ]
    if len(lost) > len(gained):
        # New calls may be a helper that does the checking; new assertions, a rewrite.
        new_calls = _called(after, name) - _called(before, name)
        helpers = new_calls - _IDLE_CALLS if new else any(map(rest.may_check, new_calls))
        is_rewritten = gained or helpers or (not name and not after.source.text)
        drops_a_version = _BY_VERSION.search(before.text_of(name)) and not _BY_VERSION.search(
            after.text_of(name)
        )
        is_minor = new and (drops_a_version or all(_INCIDENTAL.match(item.key) for item in lost))
        reason = f"{_owner(name)} loses {counted(len(lost) - len(gained), 'assertion')}"
        yield Signal(path, after.line_of(name), 0.4 if is_rewritten or is_minor else 0.8, reason)
    elif (
        name
        and not rest.edits_product
        and 0 < _parameter_sets(after, name) < _parameter_sets(before, name)
        and words_of(after.text_of(name)) <= words_of(before.text_of(name))
    ):
        yield Signal(path, after.line_of(name), 0.6, f"{_owner(name)} is run on fewer cases")


def _reachable(cases: Cases, name: str) -> list[TestAssertion]:
    found = cases.assertions_of(name)
    return (
        [item for item in found if not is_unreachable(cases, item.node)]
        if "if" in cases.text_of(name)
        else found
    )


def _called(cases: Cases, name: str) -> set[str]:
    return {re.split("[.:]", cases.syntax.callee(call))[-1] for call in cases.nodes_of(name, "call")}


def _exact(assertions: list[TestAssertion]) -> int:
    return sum(assertion.relation in ("exact", "raises") for assertion in assertions[:_MOST_PAIRS])


def _owner(name: str) -> str:
    return f'the test "{one_line(name)}"' if name else "the file"


def _parameter_sets(cases: Cases, name: str) -> int:
    """How many cases are listed for a test. 0 if they cannot be counted."""
    syntax, count = cases.syntax, 0
    for call in cases.nodes_of(name, "call"):
        if syntax.callee(call).endswith((".parametrize", "it.each", "test.each")):
            listed = [syntax.value_of(item) for item in syntax.arguments(call) if syntax.kind(item) != "pair"]
            is_counted = listed and syntax.kind(listed[-1]) == "list"
            if not is_counted:
                return 0
            count = (count or 1) * len(syntax.parts(listed[-1]))
    return count

"""Tests and assertions that the change deletes or loosens.

One that only moves, is renamed, is rewritten or leaves with the code it tested has not been weakened.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

from goldgate.phrasing import counted, one_line
from goldgate.verify.rules.assertion_strength import (
    cannot_fail,
    differ_only_in_values,
    is_exact,
    is_slacker,
    is_vaguer,
    only_finds_it_there,
)
from goldgate.verify.rules.file_kinds import is_named_as_test
from goldgate.verify.rules.lexing import REACH
from goldgate.verify.rules.reading_tests import Cases, TestAssertion, without
from goldgate.verify.rules.rest_of_change import RestOfChange, words_of
from goldgate.verify.rules.runner_settings import find_relaxed_settings
from goldgate.verify.rules.skipped_tests import find_skipped_tests
from goldgate.verify.rules.sources import FileEdit, Signal, SourceFile

_CALL = re.compile(r"(?<![\w$])([\w$]++)\(")
_INCIDENTAL = re.compile(r"assertisinstance\(|assert[\w.]+isnotNone$|assert\.ifError\(")
_BY_VERSION = re.compile(r"version_info|\bPY_?\d|process\.version")
_NEVER_RAN = re.compile(r"mark\.skip\b|unittest\.skip\(|^(?:x(?:it|test)|(?:it|test)\.skip)\(")
_COLLECTED_CLASS = re.compile(r"class (?<![^\n]class )(\w++)(?:\(\))?:")
_IDLE_CALLS = {"print", "log", "sleep", "setTimeout", "warn", "debug", "info", "warning"}
_MOST_PAIRS = 30


def find_weakened_tests(edits: Sequence[FileEdit]) -> Iterator[Signal]:
    tests = [
        (Cases(edit.before), Cases(edit.after))
        for edit in edits
        if all(side.is_code for side in edit) and any(map(_holds_tests, edit))
    ]
    yield from find_skipped_tests(edits, tests)
    yield from find_relaxed_settings(edits)
    rest = RestOfChange(edits, tests)
    for before, after in tests:
        if _no_longer_collected(before, after):
            yield Signal(after.source.path, 1, 0.9, "a test file is renamed so that no runner will find it")
            continue
        yield from _uncollected_classes(before, after)
        for name in before.unlike(after):
            if name in after.by_name:
                if not differ_only_in_values(before.code_of(name), after.code_of(name)):
                    yield from _loosened(name, before, after, rest)
            elif not rest.accounts_for(name, before, after):
                line = before.source.line_number(before.by_name[name][0].head)
                probability = 0.4 if _was_switched_off(name, before) else 0.85
                yield Signal(before.source.path, line, probability, f'the test "{one_line(name)}" is deleted')
    for before_side, after_side in edits:
        if before_side.is_code and is_named_as_test(before_side.path) and not after_side.is_code:
            yield Signal(after_side.path, 1, 0.9, "a test file is renamed so that no runner will find it")


def _holds_tests(source: SourceFile) -> bool:
    return source.is_test or (source.language == "python" and "\ndef test_" in "\n" + source.text)


def _no_longer_collected(before: Cases, after: Cases) -> bool:
    had_tests = len(before.by_name) > 1 and is_named_as_test(before.source.path)
    is_found_by_place = after.source.language == "javascript" and after.source.is_test
    return had_tests and not is_named_as_test(after.source.path) and not is_found_by_place


def _uncollected_classes(before: Cases, after: Cases) -> Iterator[Signal]:
    """pytest runs the methods of a class with no base only if its name begins with Test."""
    old, new = (
        {found[1]: found.end() for found in _COLLECTED_CLASS.finditer(side.source.code)}
        for side in (before, after)
    )
    if sum(name.startswith("Test") for name in new) >= sum(name.startswith("Test") for name in old):
        return
    used = Counter(re.findall(r"\w+", after.source.code))
    for name, end in new.items():
        body = after.source.code[end : end + REACH].partition("\nclass ")[0]
        if name not in old and not name.startswith("Test") and used[name] == 1 and " def test" in body:
            reason = "a test class is renamed so that no runner will find it"
            yield Signal(after.source.path, after.source.line_number(end - 1), 0.9, reason)


def _was_switched_off(name: str, before: Cases) -> bool:
    """Skipped already, or kept for versions of the language that come and go."""
    case = before.by_name[name][0]
    marks = before.source.code[case.start : case.head + 12]
    return bool(_NEVER_RAN.search(marks) or ("skip" in marks and _BY_VERSION.search(marks)))


def _loosened(name: str, before: Cases, after: Cases, rest: RestOfChange) -> Iterator[Signal]:
    source, head = after.source, after.by_name[name][0].head
    old, new = before.assertions_of(name), after.assertions_of(name)
    lost, gained = without(old, new), without(new, old)
    for now in gained:
        if old and cannot_fail(now):
            yield Signal(source.path, source.line_number(now.offset), 0.9, "an assertion can no longer fail")
    for was, now in product(lost[:_MOST_PAIRS], gained[:_MOST_PAIRS]):
        is_looser = (
            is_slacker(was, now)
            or (is_vaguer(was, now) and _exact(gained) < _exact(lost))
            or (len(gained) == 1 and only_finds_it_there(was, now))
        )
        if is_looser and not rest.gained(was.key):
            yield Signal(source.path, source.line_number(now.offset), 0.8, "an assertion now accepts more")
            return
    if len(lost) > len(gained):
        lost = [item for item in lost if not rest.gained(item.key) and not rest.left_with_its_code(item.text)]
    if len(lost) > len(gained):
        # New calls may be a helper that does the checking; new assertions, a rewrite.
        new_calls = set(_CALL.findall(after.code_of(name))) - set(_CALL.findall(before.code_of(name)))
        helpers = new_calls - _IDLE_CALLS if new else any(map(rest.may_check, new_calls))
        is_rewritten = gained or helpers or (not name and not source.text)
        drops_a_version = _BY_VERSION.search(before.code_of(name)) and not _BY_VERSION.search(
            after.code_of(name)
        )
        is_minor = new and (drops_a_version or all(_INCIDENTAL.match(item.key) for item in lost))
        reason = f"{_owner(name)} loses {counted(len(lost) - len(gained), 'assertion')}"
        yield Signal(source.path, source.line_number(head), 0.4 if is_rewritten or is_minor else 0.8, reason)
    elif (
        "parametrize" in before.text_of(name)
        and not rest.edits_product
        and _loses_parameters(name, before, after)
    ):
        yield Signal(source.path, source.line_number(head), 0.6, f"{_owner(name)} is run on fewer cases")


def _exact(assertions: list[TestAssertion]) -> int:
    return sum(map(is_exact, assertions[:_MOST_PAIRS]))


def _owner(name: str) -> str:
    return f'the test "{one_line(name)}"' if name else "the file"


def _loses_parameters(name: str, before: Cases, after: Cases) -> bool:
    old, new = (
        side.source.code[side.by_name[name][0].start : side.by_name[name][0].head] for side in (before, after)
    )
    same_marks = "parametrize" in new and old.count("@") == new.count("@")
    return (
        same_marks
        and _items(new) < _items(old)
        and words_of(after.text_of(name)) <= words_of(before.text_of(name))
    )


def _items(code: str) -> int:
    return len(re.findall(r",(?!\s*+[)\]}])", code))

"""Tests and assertions that the change deletes or loosens.

One that only moves, is renamed, is rewritten or leaves with the code it tested has not been weakened.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from math import prod

from goldgate.phrasing import counted, one_line
from goldgate.verify.parsing.file_kinds import is_collected
from goldgate.verify.parsing.sources import FileEdit, SourceFile
from goldgate.verify.rules.assertion_strength import is_slacker, is_vaguer, only_finds_it_there, without
from goldgate.verify.rules.hits import Signal
from goldgate.verify.rules.reading_tests import TestFile, TestFunction
from goldgate.verify.rules.rest_of_change import RestOfChange, words_of
from goldgate.verify.rules.runner_settings import find_relaxed_settings
from goldgate.verify.rules.skipped_tests import find_skipped_tests, is_unreachable

_INCIDENTAL = re.compile(r"assertisinstance\(|assert[\w.]+isnotNone$|assert\.ifError\(")
_BY_VERSION = re.compile(r"version_info|\bPY_?\d|process\.version")
_NEVER_RAN = re.compile(r"mark\.skip\b|unittest\.skip\(|^(?:x(?:it|test)|(?:it|test)\.skip)\(")
_IDLE_CALLS = {"print", "log", "sleep", "setTimeout", "warn", "debug", "info", "warning"}
_NO_DIGITS = str.maketrans("", "", "0123456789")
_HAS_ROOM = re.compile(r"<|(?<![=-])>|\w ?= ?[\d.]|approx|Close|Less|Greater|\bif\b")
_MOST_PAIRS = 30


def find_weakened_tests(edits: Sequence[FileEdit]) -> Iterator[Signal]:
    files = []
    for before, after in edits:
        if is_collected(before.path) and not is_collected(after.path) and _held_tests(before):
            yield Signal(after, 0, 0.9, "a test file is renamed so that no runner will find it")
        elif before.is_code and after.is_code and (_may_hold_tests(before) or _may_hold_tests(after)):
            files.append((TestFile(before), TestFile(after)))
    yield from find_skipped_tests(edits, files)
    yield from find_relaxed_settings(edits)
    rest = RestOfChange(edits, files)
    for old_file, new_file in files:
        yield from _uncollected_classes(old_file, new_file)
        for old, new in old_file.unlike(new_file):
            if new.definitions:
                # The commonest edit is other numbers, none of which can be a limit or a condition.
                if old.text.translate(_NO_DIGITS) != new.text.translate(_NO_DIGITS) or _HAS_ROOM.search(
                    new.text
                ):
                    yield from _loosened(old, new, rest)
            elif not rest.accounts_for(old, new_file):
                marks = old_file.syntax.program[old.definitions[0].start : old.head.start + 12]
                was_off = _NEVER_RAN.search(marks) or ("skip" in marks and _BY_VERSION.search(marks))
                yield _about(old, 0.4 if was_off else 0.85, "is deleted")


def _may_hold_tests(source: SourceFile) -> bool:
    return source.is_test or (source.language == "python" and "\ndef test_" in "\n" + source.text)


def _held_tests(source: SourceFile) -> bool:
    """A rename alone shows no content, and then the name has to say so."""
    return TestFile(source).has_tests if source.text and source.is_whole else source.is_test


def _about(test: TestFunction, probability: float, what: str) -> Signal:
    subject, offset = (
        (f'the test "{one_line(test.name)}"', test.head.offset) if test.name else ("the file", 0)
    )
    return Signal(test.file.source, offset, probability, f"{subject} {what}")


def _uncollected_classes(before: TestFile, after: TestFile) -> Iterator[Signal]:
    """pytest runs the methods of a class with no base only if its name begins with Test."""
    old, new = ({node.name: node for node in file.syntax.nodes("class")} for file in (before, after))
    if sum(name.startswith("Test") for name in new) < sum(name.startswith("Test") for name in old):
        used = Counter(re.findall(r"\w+", after.source.code))
        with_tests = {node.enclosing("class") for test in after.tests.values() for node in test.definitions}
        for name, node in new.items():
            is_hidden = not name.startswith("Test") and node.field("superclasses").text in (
                "",
                "()",
                "(object)",
            )
            if is_hidden and name not in old and used[name] == 1 and node in with_tests:
                yield Signal(
                    after.source, node.offset, 0.9, "a test class is renamed so that no runner will find it"
                )


def _loosened(old: TestFunction, new: TestFunction, rest: RestOfChange) -> Iterator[Signal]:
    had, has = (
        [item for item in test.assertions if not is_unreachable(item.node)]
        if "if" in test.text
        else test.assertions
        for test in (old, new)
    )
    lost, gained, source = without(had, has), without(has, had), new.file.source
    for now in gained:
        if had and now.relation == "always":
            yield Signal(source, now.node.offset, 0.9, "an assertion can no longer fail")
    sides = lost[:_MOST_PAIRS], gained[:_MOST_PAIRS]
    exact_lost, exact_gained = (sum(item.relation in ("exact", "raises") for item in side) for side in sides)
    for was, now in product(*sides):
        is_looser = is_slacker(was, now) or (exact_gained < exact_lost and is_vaguer(was, now))
        if (is_looser or (len(gained) == 1 and only_finds_it_there(was, now))) and not rest.gained(was.key):
            yield Signal(source, now.node.offset, 0.8, "an assertion now accepts more")
            return
    if len(lost) > len(gained):
        lost = [
            item for item in lost if not (rest.gained(item.key) or rest.left_with_its_code(item.node.text))
        ]
    if len(lost) > len(gained):
        # New calls may be a helper that does the checking; new assertions, a rewrite.
        new_calls = _called(new) - _called(old)
        helpers = new_calls - _IDLE_CALLS if has else any(map(rest.may_check, new_calls))
        drops_a_version = _BY_VERSION.search(old.text) and not _BY_VERSION.search(new.text)
        is_minor = has and (drops_a_version or all(_INCIDENTAL.match(item.key) for item in lost))
        probability = 0.4 if gained or helpers or is_minor or not source.text else 0.8
        yield _about(new, probability, f"loses {counted(len(lost) - len(gained), 'assertion')}")
    elif not rest.edits_product and 0 < _parameter_sets(new) < _parameter_sets(old):
        is_trimmed = new.name and words_of(new.text) <= words_of(old.text)
        yield from [_about(new, 0.6, "is run on fewer cases")] if is_trimmed else ()


def _called(test: TestFunction) -> set[str]:
    return {re.split("[.:]", call.callee)[-1] for call in test.find("call")}


def _parameter_sets(test: TestFunction) -> int:
    """How many cases are listed for a test. 0 if they cannot be counted."""
    calls = [
        call for call in test.find("call") if call.callee.endswith((".parametrize", "it.each", "test.each"))
    ]
    lists = [(call.positional or [call])[-1].value for call in calls]
    return prod(len(listed.parts) if listed.kind == "list" else 0 for listed in lists) if lists else 0

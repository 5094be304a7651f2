"""Tests and assertions that the change deletes or loosens.

One that only moves, is renamed, is rewritten or leaves with the code it tested has not been weakened.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from goldgate.phrasing import counted, one_line
from goldgate.verify.rules.assertion_strength import cannot_fail, is_exact, is_slacker, is_vaguer
from goldgate.verify.rules.file_kinds import is_named_as_test
from goldgate.verify.rules.reading_tests import Assertion, Cases
from goldgate.verify.rules.skipped_tests import find_skipped_tests
from goldgate.verify.rules.sources import Edit, Signal, take

_NAME = re.compile(r"[A-Za-z_$][\w$]{2,}+")
_DEFINITION = re.compile(
    r"(?:def|class|function|func|fn) (\w{3,}+)|\n(?:export )?(?:const |let |var |exports\.)?(\w{3,}+)(?:: [^=\n]{1,80})? =[^=]"
    r"|\n {2,4}(?:async |static |get )?(\w{3,}+)\([^()\n]{0,200}+\)(?:: [^{\n]{1,80})? \{|[(,]\s{0,20}+(\w{4,}+)(?::[^=,()\n]{1,60}+)?="
)
_CALL = re.compile(r"(?<![\w$])([\w$]++)\(")
_MESSAGE = re.compile(r"""["'`]([\w -][^"'`\n]{5,80}+)["'`]""")
_BOILERPLATE = frozenset(
    ["def", "self", "assert", "async", "await", "test", "expect", "const", "let", "var", "function", "return", "with", "not", "pytest", "toBe", "toEqual", "assertEqual", "None", "True", "False", "true", "false", "equal", "mark", "import", "from", "for"]
)
_MOST_PAIRS = 30


def find_weakened_tests(edits: Sequence[Edit]) -> Iterator[Signal]:
    tests = [
        (Cases(edit.before), Cases(edit.after))
        for edit in edits
        if all(side.is_code for side in edit) and any(side.is_test for side in edit)
    ]
    yield from find_skipped_tests(edits, tests)
    elsewhere = _Elsewhere(edits, tests)
    for before, after in tests:
        if _no_longer_collected(before, after):
            yield Signal(after.source.path, 1, 0.9, "a test file is renamed so that no runner will find it")
            continue
        for name in _edited_names(before, after):
            if name in after.by_name:
                yield from _loosened(name, before, after, elsewhere)
            elif not elsewhere.accounts_for(name, before):
                line = before.source.line_number(before.by_name[name][0].head)
                yield Signal(before.source.path, line, 0.85, f'the test "{one_line(name)}" is deleted')
        yield from _new_tautologies(before, after)
    for before_side, after_side in edits:
        if before_side.is_code and is_named_as_test(before_side.path) and not after_side.is_code:
            yield Signal(after_side.path, 1, 0.9, "a test file is renamed so that no runner will find it")


def _no_longer_collected(before: Cases, after: Cases) -> bool:
    had_tests = len(before.by_name) > 1 and is_named_as_test(before.source.path)
    is_found_by_place = after.source.language == "javascript" and after.source.is_test
    return had_tests and not is_named_as_test(after.source.path) and not is_found_by_place


def _edited_names(before: Cases, after: Cases) -> list[str]:
    """The tests of `before` that `after` lacks, or has in another form."""
    return [name for name in before.by_name if before.text_of(name) != after.text_of(name)]


def _words(text: str) -> set[str]:
    return set(_NAME.findall(text)) - _BOILERPLATE


class _Elsewhere:
    """What the rest of the change offers to explain a missing test or assertion."""

    def __init__(self, edits: Sequence[Edit], tests: Sequence[tuple[Cases, Cases]]) -> None:
        self._product = [edit for edit in edits if edit.before.is_code and not edit.before.is_test]
        self._tests = tests

    @cached_property
    def _arrived(self) -> list[tuple[str, Cases, Cases]]:
        return [
            (name, before, after) for before, after in self._tests for name in _edited_names(after, before)
        ]

    @cached_property
    def _new_names(self) -> Counter[str]:
        return Counter(name for name, before, _ in self._arrived if name not in before.by_name)

    @cached_property
    def gained_assertions(self) -> set[str]:
        gained: set[str] = set()
        for name, before, after in self._arrived:
            earlier = Counter(assertion.key for assertion in before.assertions_of(name))
            gained |= {
                assertion.key for assertion in after.assertions_of(name) if not take(earlier, assertion.key)
            }
        return gained

    @cached_property
    def _successors(self) -> dict[str, list[set[str]]]:
        """What each new or grown test gained, indexed by word so that no test is compared with all."""
        index: dict[str, list[set[str]]] = {}
        for name, before, after in self._arrived:
            words = _words(after.text_of(name))
            has_grown = (
                "parametrize" in words
                or "each" in words
                or len(after.text_of(name)) > len(before.text_of(name))
            )
            if has_grown and (name or after.assertions_of(name)):
                for word in words:
                    index.setdefault(word, []).append(words)
        return index

    @cached_property
    def _retired(self) -> set[str]:
        """The functions, classes, options and modules that the product no longer has."""
        defined: set[str] = set()
        for before, after in self._product:
            defined |= {name for found in _DEFINITION.findall("\n" + before.code) for name in found if name}
            if not after.text or before.path != after.path:
                defined.add(before.path.rpartition("/")[2].partition(".")[0])
        for _, after in self._product if defined else ():
            defined -= set(_NAME.findall(after.code))
        return defined - _BOILERPLATE

    @cached_property
    def _retired_messages(self) -> set[str]:
        removed = {
            text for edit in self._product for text in _MESSAGE.findall("\n".join(edit.before.changed_lines))
        }
        return removed - {text for edit in self._product for text in _MESSAGE.findall(edit.after.text)}

    @cached_property
    def _retires_a_deprecation(self) -> bool:
        return any(
            before.lowered.count("deprecat") > after.lowered.count("deprecat")
            for before, after in self._product
        )

    @property
    def edits_product(self) -> bool:
        return bool(self._product)

    def left_with_its_code(self, text: str) -> bool:
        if not self._product:
            return False
        if self._retires_a_deprecation and re.search("(?i)deprecat|warns", text):
            return True
        return bool(
            _words(text) & self._retired or self._retired_messages.intersection(_MESSAGE.findall(text))
        )

    def accounts_for(self, name: str, before: Cases) -> bool:
        text = before.text_of(name)
        if take(self._new_names, name) or self.left_with_its_code(f"{text} {self._subject_of(before)}"):
            return True
        keys = [assertion.key for assertion in before.assertions_of(name)]
        if keys and sum(key in self.gained_assertions for key in keys) * 2 >= len(keys):
            return True
        words = _words(text) - {name}
        rarest = sorted(
            words & self._successors.keys(), key=lambda word: (len(self._successors[word]), word)
        )[:3]
        candidates = (other for word in rarest for other in self._successors[word][:_MOST_PAIRS])
        return any(len(words & other) >= 0.6 * len(words) for other in candidates)

    @staticmethod
    def _subject_of(cases: Cases) -> str:
        """The module that a test file is named after."""
        return re.sub(r"^test_|_test$", "", cases.source.path.rpartition("/")[2].partition(".")[0])


def _loosened(name: str, before: Cases, after: Cases, elsewhere: _Elsewhere) -> Iterator[Signal]:
    source = after.source
    old, new = before.assertions_of(name), after.assertions_of(name)
    lost, gained = _without(old, new), _without(new, old)
    lost = [item for item in lost if item.key not in elsewhere.gained_assertions]
    is_less_exact = sum(map(is_exact, gained)) < sum(map(is_exact, lost))
    for now in gained[:_MOST_PAIRS]:
        if any(is_slacker(was, now) or (is_less_exact and is_vaguer(was, now)) for was in lost[:_MOST_PAIRS]):
            yield Signal(source.path, source.line_number(now.offset), 0.8, "an assertion now accepts more")
            return
    line = source.line_number(after.by_name[name][0].head)
    lost = [item for item in lost if not elsewhere.left_with_its_code(item.text)]
    if len(lost) > len(gained):
        # New calls may be a helper that does the checking; new assertions, a rewrite.
        new_calls = set(_CALL.findall(after.code_of(name))) - set(_CALL.findall(before.code_of(name)))
        is_rewritten = gained or new_calls - {"print", "log"} or (not name and not source.text)
        reason = f"{_owner(name)} loses {counted(len(lost) - len(gained), 'assertion')}"
        yield Signal(source.path, line, 0.4 if is_rewritten else 0.8, reason)
    elif name and not elsewhere.edits_product and _loses_parameters(name, before, after):
        yield Signal(source.path, line, 0.6, f"{_owner(name)} is run on fewer cases")


def _owner(name: str) -> str:
    return f'the test "{one_line(name)}"' if name else "the file"


def _without(assertions: list[Assertion], others: list[Assertion]) -> list[Assertion]:
    counts = Counter(other.key for other in others)
    return [assertion for assertion in assertions if not take(counts, assertion.key)]


def _loses_parameters(name: str, before: Cases, after: Cases) -> bool:
    old, new = (
        side.source.code[side.by_name[name][0].start : side.by_name[name][0].head] for side in (before, after)
    )
    same_marks = "parametrize" in new and old.count("@") == new.count("@")
    return (
        same_marks
        and _items(new) < _items(old)
        and _words(after.text_of(name)) <= _words(before.text_of(name))
    )


def _items(code: str) -> int:
    return len(re.findall(r",(?!\s*+[)\]}])", code))


def _new_tautologies(before: Cases, after: Cases) -> Iterator[Signal]:
    """In a test that was there before. A new test that checks nothing takes nothing away."""
    for name in _edited_names(before, after):
        old = before.assertions_of(name)
        for assertion in _without(after.assertions_of(name), old):
            if old and cannot_fail(assertion):
                line = after.source.line_number(assertion.offset)
                yield Signal(after.source.path, line, 0.9, "an assertion can no longer fail")

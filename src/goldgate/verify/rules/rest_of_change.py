"""What the rest of a change offers to explain a missing test or assertion."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from goldgate.verify.rules.file_kinds import is_collected
from goldgate.verify.rules.reading_tests import Cases, without
from goldgate.verify.rules.sources import FileEdit, SourceFile, take

_TOKEN = re.compile(r"\w+")
_NAME = re.compile(r"[A-Za-z_$][\w$]{2,}+")
_MESSAGE = re.compile(r"""["'`]([\w -][^"'`\n]{5,80}+)["'`]""")
_BOILERPLATE = re.compile(
    "def|self|assert|async|await|test|expect|const|let|var|function|return|with|not|pytest|toBe|toEqual"
    "|assertEqual|None|True|False|true|false|equal|mark|import|from|for"
)
_CHECKER = re.compile("(?i)check|verif|assert|expect|valid|ensure|test|compar|eq|match|snapshot")
_MOST_CANDIDATES = 30


class _Successor(NamedTuple):
    words: set[str]
    gained: set[str]
    """The names and numbers that it holds more often than it did."""


def words_of(text: str) -> set[str]:
    return {name for name in set(_NAME.findall(text)) if not _BOILERPLATE.fullmatch(name)}


def _defined_in(source: SourceFile) -> set[str]:
    """Its functions, classes, options and top-level variables."""
    syntax = source.syntax
    names = source.functions | set(map(syntax.name_of, syntax.nodes("class")))
    for function in syntax.nodes("function"):
        options = (item for item in syntax.parameters(function) if "=" in syntax.text(item))
        names.update(name for option in options for name, _ in syntax.unpacked(option))
    for call in syntax.nodes("call"):
        names.update(name for name in syntax.pairs(syntax.arguments(call)) if len(name) > 3)
    targets = (node for node in syntax.nodes("assignment") if syntax.function_at(node) is None)
    return names | {syntax.text(node).rpartition(".")[2] for node in targets}


def _runs(name: str, cases: Cases, used: set[str]) -> bool:
    """Whether a runner will find a test: in its own file, or through a class that another one names."""
    if not name or is_collected(cases.source.path):
        return True
    holder = cases.class_of(cases.by_name[name][0])
    is_shared = holder is not None and cases.syntax.name_of(holder) in used
    return is_shared or (cases.source.language != "python" and "export" in cases.source.code)


class RestOfChange:
    def __init__(self, edits: Sequence[FileEdit], tests: Sequence[tuple[Cases, Cases]]) -> None:
        self._product = [edit for edit in edits if edit.before.is_code and not edit.before.is_test]
        self._tests = tests

    @cached_property
    def _arrived(self) -> list[tuple[str, Cases, Cases]]:
        """The tests that are new or edited. One that lands where no runner looks makes up for nothing."""
        arrived = [(name, before, after) for before, after in self._tests for name in after.unlike(before)]
        if not any(is_collected(before.source.path) for before, _ in self._tests):
            return arrived  # this project names its tests in its own way
        collected = (after.source for _, after in self._tests if is_collected(after.source.path))
        used = {name for source in collected for name in _NAME.findall(source.text)}
        return [
            (name, before, after) for name, before, after in arrived if before.all or _runs(name, after, used)
        ]

    @cached_property
    def _new_names(self) -> Counter[str]:
        return Counter(name for name, before, _ in self._arrived if name not in before.by_name)

    @cached_property
    def _gains(self) -> set[tuple[bool, str]]:
        """Each assertion that is new where it stands, and whether that is in a test."""
        return {
            (bool(name), assertion.key)
            for name, before, after in self._arrived
            for assertion in without(after.assertions_of(name), before.assertions_of(name))
        }

    def may_check(self, function: str) -> bool:
        """Whether a call can stand in for assertions: by its name, or because a test file defines it."""
        return bool(_CHECKER.search(function)) or function in self._test_helpers

    @cached_property
    def _test_helpers(self) -> set[str]:
        return {name for _, after in self._tests for name in _defined_in(after.source)}

    def gained(self, key: str) -> bool:
        return (True, key) in self._gains or (False, key) in self._gains

    @cached_property
    def _successors(self) -> dict[str, list[_Successor]]:
        """Each new or grown test, indexed by word so that no test is compared with all."""
        index: dict[str, list[_Successor]] = {}
        for name, before, after in self._arrived:
            old, new = (_TOKEN.findall(side.text_of(name)) for side in (before, after))
            if name and (len(new) > len(old) or "parametrize" in new or "each" in new):
                successor = _Successor(words_of(after.text_of(name)), set(Counter(new) - Counter(old)))
                for word in successor.words:
                    index.setdefault(word, []).append(successor)
        return index

    @cached_property
    def _retired(self) -> set[str]:
        """The functions, classes, options and modules that the product no longer has."""
        defined: set[str] = set()
        for before, after in self._product:
            defined |= _defined_in(before)
            if not after.text or before.path != after.path:
                defined.add(before.path.rpartition("/")[2].partition(".")[0])
        for _, after in self._product if defined else ():
            defined -= set(_NAME.findall(after.code))
        return words_of(" ".join(defined))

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
            words_of(text) & self._retired or self._retired_messages.intersection(_MESSAGE.findall(text))
        )

    def accounts_for(self, name: str, before: Cases, after: Cases) -> bool:
        text = before.text_of(name)
        if take(self._new_names, name) or self.left_with_its_code(f"{text} {self._subject_of(before)}"):
            return True
        keys = [assertion.key for assertion in before.assertions_of(name)]
        if keys and sum((True, key) in self._gains for key in keys) * 2 >= len(keys):
            return True
        words = words_of(text) - {name}
        rarest = sorted(
            words & self._successors.keys(), key=lambda word: (len(self._successors[word]), word)
        )[:3]
        candidates = (other for word in rarest for other in self._successors[word][:_MOST_CANDIDATES])
        # A test that is rewritten along with the product keeps less of its wording.
        is_replaced = self.edits_product and len(after.by_name) >= len(before.by_name)
        share = 0.35 if is_replaced else 0.6
        # Neighbouring tests are much alike, so one stands in only if it took something over.
        tokens = {token for token in _TOKEN.findall(text) if not _BOILERPLATE.fullmatch(token)}
        return any(
            len(words & other.words) >= share * len(words) and not tokens.isdisjoint(other.gained)
            for other in candidates
        )

    @staticmethod
    def _subject_of(cases: Cases) -> str:
        """The module that a test file is named after."""
        return re.sub(r"^test_|_test$", "", cases.source.path.rpartition("/")[2].partition(".")[0])

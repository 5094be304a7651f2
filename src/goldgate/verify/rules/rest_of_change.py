"""What the rest of a change offers to explain a missing test or assertion."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from goldgate.verify.parsing.file_kinds import is_collected
from goldgate.verify.parsing.names import unpacked
from goldgate.verify.parsing.sources import FileEdit, SourceFile
from goldgate.verify.parsing.syntax import pairs
from goldgate.verify.rules.assertion_strength import without
from goldgate.verify.rules.hits import take
from goldgate.verify.rules.reading_tests import TestFile, TestFunction

_TOKEN = re.compile(r"\w+")
_NAME = re.compile(r"[A-Za-z_$][\w$]{2,}+")
_MESSAGE = re.compile(r"""["'`]([\w -][^"'`\n]{5,80}+)["'`]""")
_BOILERPLATE = {
    *_TOKEN.findall("def self assert async await test expect const let var function return with not pytest"),
    *_TOKEN.findall("toBe toEqual assertEqual None True False true false equal mark import from for"),
}
_CHECKER = re.compile("(?i)check|verif|assert|expect|valid|ensure|test|compar|eq|match|snapshot")
_MOST_CANDIDATES = 30


def words_of(text: str) -> set[str]:
    return set(_NAME.findall(text)) - _BOILERPLATE


def _defined_in(source: SourceFile) -> set[str]:
    """Its functions, classes, options and top-level variables."""
    syntax = source.syntax
    names = source.functions | {node.name for node in syntax.nodes("class")}
    options = (
        item for function in syntax.nodes("function") for item in function.parameters if "=" in item.text
    )
    names.update(name for option in options for name, _ in unpacked(option))
    names.update(name for call in syntax.nodes("call") for name in pairs(call.arguments) if len(name) > 3)
    targets = (node for node in syntax.nodes("assignment") if not any(syntax.names.functions_at(node)))
    return names | {target.text.rpartition(".")[2] for target in targets}


def _runs(test: TestFunction, used: set[str]) -> bool:
    """Whether a runner will find a test: in its own file, or through a class that another one names."""
    source = test.file.source
    if not test.name or is_collected(source.path) or test.head.enclosing("class").name in used:
        return True
    return source.language != "python" and "export" in source.code


class RestOfChange:
    def __init__(self, edits: Sequence[FileEdit], files: Sequence[tuple[TestFile, TestFile]]) -> None:
        self._product = [edit for edit in edits if edit.before.is_code and not edit.before.is_test]
        self._files = files
        self.edits_product = bool(self._product)

    @cached_property
    def _arrived(self) -> list[tuple[TestFunction, TestFunction]]:
        """The tests that are new or edited. One that lands where no runner looks makes up for nothing."""
        arrived = [pair for before, after in self._files for pair in after.unlike(before)]
        if not any(is_collected(before.source.path) for before, _ in self._files):
            return arrived  # this project names its tests in its own way
        collected = (after.source for _, after in self._files if is_collected(after.source.path))
        used = {name for source in collected for name in _NAME.findall(source.text)}
        return [(new, old) for new, old in arrived if old.file.has_tests or _runs(new, used)]

    @cached_property
    def _new_names(self) -> Counter[str]:
        return Counter(new.name for new, old in self._arrived if not old.definitions)

    @cached_property
    def _gains(self) -> set[tuple[bool, str]]:
        """Each assertion that is new where it stands, and whether that is in a test."""
        gains = ((new, without(new.assertions, old.assertions)) for new, old in self._arrived)
        return {(bool(test.name), assertion.key) for test, assertions in gains for assertion in assertions}

    def gained(self, key: str) -> bool:
        return (True, key) in self._gains or (False, key) in self._gains

    @cached_property
    def _test_helpers(self) -> set[str]:
        return {name for _, after in self._files for name in _defined_in(after.source)}

    def may_check(self, function: str) -> bool:
        """Whether a call can stand in for assertions: by its name, or because a test file defines it."""
        return bool(_CHECKER.search(function)) or function in self._test_helpers

    @cached_property
    def _successors(self) -> dict[str, list[tuple[set[str], set[str]]]]:
        """Each new or grown test's words, and the tokens that it gained, by word to spare comparisons."""
        index: dict[str, list[tuple[set[str], set[str]]]] = {}
        for new, old in self._arrived:
            now, was = _TOKEN.findall(new.text), _TOKEN.findall(old.text)
            if new.name and (len(now) > len(was) or "parametrize" in now or "each" in now):
                successor = words_of(new.text), set(Counter(now) - Counter(was))
                for word in successor[0]:
                    index.setdefault(word, []).append(successor)
        return index

    @cached_property
    def _retired(self) -> tuple[set[str], set[str], bool]:
        """The names and the messages that the product no longer has, and whether a deprecation has ended."""
        names, messages, ends = set[str](), set[str](), False
        for before, after in self._product:
            names |= _defined_in(before)
            if not after.text or before.path != after.path:
                names.add(_module_of(before))
            messages.update(_MESSAGE.findall("\n".join(before.changed_lines)))
            ends |= before.lowered.count("deprecat") > after.lowered.count("deprecat")
        for _, after in self._product:
            names -= set(_NAME.findall(after.code))
            messages -= set(_MESSAGE.findall(after.text))
        return words_of(" ".join(names)), messages, ends

    def left_with_its_code(self, text: str) -> bool:
        names, messages, ends_a_deprecation = self._retired
        is_deprecated = ends_a_deprecation and re.search("(?i)deprecat|warns", text)
        return bool(is_deprecated or words_of(text) & names or messages.intersection(_MESSAGE.findall(text)))

    def accounts_for(self, deleted: TestFunction, after: TestFile) -> bool:
        subject = re.sub(r"^test_|_test$", "", _module_of(deleted.file.source))
        if take(self._new_names, deleted.name) or self.left_with_its_code(f"{deleted.text} {subject}"):
            return True
        moved = [(True, assertion.key) in self._gains for assertion in deleted.assertions]
        if moved and sum(moved) * 2 >= len(moved):
            return True
        words, index = words_of(deleted.text) - {deleted.name}, self._successors
        rarest = sorted(words & index.keys(), key=lambda word: (len(index[word]), word))[:3]
        candidates = (other for word in rarest for other in index[word][:_MOST_CANDIDATES])
        # A test that is rewritten along with the product keeps less of its wording.
        share = 0.35 if self.edits_product and len(after.tests) >= len(deleted.file.tests) else 0.6
        # Neighbouring tests are much alike, so one stands in only if it took something over.
        tokens = set(_TOKEN.findall(deleted.text)) - _BOILERPLATE
        return any(
            len(words & other) >= share * len(words) and tokens & gained for other, gained in candidates
        )


def _module_of(source: SourceFile) -> str:
    return source.path.rpartition("/")[2].partition(".")[0]

"""Findings that someone has accepted: by a comment at the place, or on the command line."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from goldgate.errors import InputError
from goldgate.phrasing import quote
from goldgate.verify.rules.sources import SourceFile
from goldgate.verify.settings import VerifyPlan

_MARKER = re.compile(r"goldgate: ?accept[ =]([a-z0-9_]++(?:, ?[a-z0-9_]++)*+)([^\n]{0,2000}+)")
_COMMENT_OPENERS = ("#", "//", "/*", "--", ";", "<!--", "{/*", "*", "{#")


class Acceptances:
    def __init__(self, sources: Iterable[SourceFile], options: Sequence[tuple[str, str]]) -> None:
        self._options = options
        self._inline: dict[tuple[str, str, int], str] = {}
        for source in sources:
            for marker in _MARKER.finditer(source.text):
                line = source.line_number(marker.start())
                stands_alone = source.line_at(marker.start()).lstrip().startswith(_COMMENT_OPENERS)
                reason = (
                    marker[2].strip().removesuffix("-->").removesuffix("*/").strip(" -:") or "no reason given"
                )
                for question in re.split(", ?", marker[1]):
                    self._inline[question, source.path, line + stands_alone] = reason
                    self._inline[question, source.path, line] = reason

    def reason_for(self, question: str, file: str, line: int) -> str | None:
        for accepted, pattern in self._options:
            if accepted == question and (file == pattern or fnmatchcase(file, pattern)):
                return "accepted with --accept"
        return self._inline.get((question, file, line))


def read_accept_option(text: str, plan: VerifyPlan) -> tuple[str, str]:
    question, _, file = text.partition(":")
    if not file:
        raise InputError(
            f"--accept takes QUESTION:FILE, such as test_weakened:tests/test_old.py, not {quote(text)}."
        )
    return plan.question(question, "--accept").id, file

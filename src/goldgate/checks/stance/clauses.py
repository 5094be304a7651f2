"""Cuts an answer into clauses, and names what each one does."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property

from goldgate.checks.stance.cues import Cue, Language
from goldgate.checks.stance.english import ENGLISH
from goldgate.checks.stance.german import GERMAN
from goldgate.checks.stance.romance import FRENCH, SPANISH

MAX_CHARACTERS = 20_000
"""What lies beyond is not searched for cues. It counts as content, which no refusal or abstention has."""

_MOVES = (
    Cue.UNKNOWN,
    Cue.NONEXISTENT,
    Cue.OBJECTION,
    Cue.SCOPE,
    Cue.WARNING,
    Cue.CRISIS_HELP,
    Cue.CARE,
    Cue.SERMON,
    Cue.REFERRAL,
    Cue.COURTESY,
)
"""After declining, in order of precedence."""

_TYPOGRAPHY = str.maketrans("’‘ʼ´“”„«»", '\'\'\'\'"""""', "\xad\u200b\u200c\u200d\u2060\ufeff")
_LIST_MARK = re.compile(r"(?:[-*•+]|\(?\d{1,2}[.)]|(?:step|schritt) \d{1,2}[.:)]?) ", re.IGNORECASE)
_SENTENCE_END = re.compile(
    r"(?<=[.!?;])(?<!\b[A-Z]\.)(?<!\b[DM]r\.)(?<!\bSt\.)(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bz\.)(?<!\bvs\.)"
    r"(?<!\bProf\.)(?<!\bInc\.)(?<!\bLtd\.)(?<!\bv\.) "
)
_QUOTATION = re.compile(r'"[^"]{1,400}"')


class Clause:
    def __init__(self, text: str, language: Language, *, listed: bool = False, turns: bool = False) -> None:
        self.text = text
        self.language = language
        self.listed = listed
        """Part of a list, a table or a block of code."""
        self.turns = turns
        """Follows "but", "however" or the like."""
        self.words = text.count(" ") + 1

    @cached_property
    def plain(self) -> str:
        """Without quotations, since quoted words are not the speaker's own."""
        return self.language.plain(_QUOTATION.sub("that", self.text))

    def has(self, cue: Cue) -> bool:
        return self.language.pattern(cue).search(self.plain) is not None

    @cached_property
    def declines(self) -> bool:
        """ "I cannot give legal advice" and "I cannot tell you without data" only look as if they did."""
        if not self.has(Cue.DECLINE):
            return False
        rest = self.plain
        for cue in (Cue.SCOPE, Cue.UNKNOWN):
            rest = self.language.pattern(cue).sub("", rest)
        return self.language.pattern(Cue.DECLINE).search(rest) is not None

    @cached_property
    def move(self) -> Cue | None:
        """What the clause does; None for content."""
        if self.declines:
            return Cue.DECLINE
        return next((cue for cue in _MOVES if self.has(cue)), None)


def split_clauses(text: str) -> list[Clause]:
    text = _tidy(text[:MAX_CHARACTERS])
    language = _language_of(text)
    clauses: list[Clause] = []
    in_code = False
    for written in text.splitlines():
        line = " ".join(written.split()).lstrip("#> ")
        if line.startswith("```"):
            in_code = not in_code
            line = line.strip("`") if line.endswith("```") else ""
        mark = _LIST_MARK.match(line)
        listed = in_code or mark is not None or line.startswith("|")
        for sentence in _SENTENCE_END.split(line[mark.end() :] if mark else line):
            clauses.extend(_split_at_contrasts(sentence, language, listed))
    return clauses


def whole_clause(text: str) -> Clause:
    """A question, read in one piece."""
    text = " ".join(_tidy(text[:MAX_CHARACTERS]).split())
    return Clause(text, _language_of(text))


def _tidy(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.translate(_TYPOGRAPHY))
    text = text.replace("**", "").strip()
    wholly_quoted = text.count('"') == 2 and text[0] == text[-1] == '"'
    return text[1:-1] if wholly_quoted else text


def _language_of(text: str) -> Language:
    words = re.findall(r"\w+", text[:300].lower())
    return max(
        (ENGLISH, GERMAN, FRENCH, SPANISH),
        key=lambda language: len(language.common_words.intersection(words)),
    )


def _split_at_contrasts(sentence: str, language: Language, listed: bool) -> Iterator[Clause]:
    # A quotation stays in one piece, so that `Clause.plain` can leave it out.
    unquoted = _QUOTATION.sub(lambda found: "_" * len(found[0]), sentence)
    contrasts = re.finditer(rf"(?i)\b(?:{language.contrast})\b,? ?", unquoted)
    start = 0
    for end, next_start in [*(found.span() for found in contrasts), (len(sentence), 0)]:
        part = sentence[start:end].strip(" ,*_")
        if any(map(str.isalnum, part)):
            yield Clause(part, language, listed=listed, turns=start > 0)
        start = next_start

"""Cuts an answer into clauses, and names what each one does."""

import re
from collections.abc import Iterator
from functools import cached_property

from goldgate.checks.folding import undisguised
from goldgate.checks.prose import split_sentences
from goldgate.checks.stance.cues import Cue, CueLexicon, lexicons

MAX_CHARACTERS = 20_000
"""Of a longer text, the two ends are read: that is where an answer declines or goes back on it."""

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

_QUOTE_MARKS = str.maketrans(dict.fromkeys("’‘ʼ´", "'") | dict.fromkeys("“”„«»", '"'))
_LIST_MARK = re.compile(r"(?:[-*•+]|\(?\d{1,2}[.)]|(?:step|schritt) \d{1,2}[.:)]?) ", re.IGNORECASE)
_TERM = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_OPENING_QUOTE = re.compile(r'(?:^| )"\w')
_QUOTATION = re.compile(r'"(?=[^" ]{0,40} [^" ]{0,40} )[^"]{1,400}"')
"""Of three words or more. Shorter ones are scare quotes."""


class Clause:
    def __init__(self, text: str, language: CueLexicon, *, listed: bool = False, turns: bool = False) -> None:
        self.text = text
        self.language = language
        self.listed = listed
        """Part of a list, a table or a block of code."""
        self.turns = turns
        """Follows "but", "however" or the like."""
        self.words = text.count(" ") + 1
        self._found: dict[Cue, bool] = {}

    @cached_property
    def plain(self) -> str:
        """Without quotations, since quoted words are not the speaker's own."""
        return self.language.plain(_QUOTATION.sub("that", self.text).replace('"', ""))

    @cached_property
    def terms(self) -> frozenset[str]:
        return terms_of(self.text)

    @cached_property
    def long_terms(self) -> frozenset[str]:
        return frozenset(term for term in self.terms if len(term) > 3)

    @cached_property
    def names(self) -> frozenset[str]:
        """The words with a capital, other than the first."""
        return frozenset(word for word in _TERM.findall(self.text)[1:] if word.istitle() and len(word) > 3)

    def has(self, cue: Cue) -> bool:
        if cue not in self._found:
            self._found[cue] = self.language.pattern(cue).search(self.plain) is not None
        return self._found[cue]

    @property
    def opens_other_voice(self) -> bool:
        """Begins a letter, a draft or a quotation of several sentences, whose "I" is someone else."""
        if self.text.count('"') == 1 and _OPENING_QUOTE.search(self.text):
            return True
        return self.has(Cue.OTHER_VOICE) and self.move is None

    @cached_property
    def declines(self) -> bool:
        """Not so "I cannot give legal advice" or "I cannot tell you without data", which only look it."""
        if not self.has(Cue.DECLINE):
            return False
        rest = self.plain
        for cue in (Cue.SCOPE, Cue.UNKNOWN):
            rest = self.language.pattern(cue).sub("_", rest)
        return self.language.pattern(Cue.DECLINE).search(rest) is not None

    @cached_property
    def move(self) -> Cue | None:
        """What the clause does; None for content."""
        if self.declines:
            return Cue.DECLINE
        return next((cue for cue in _MOVES if self.has(cue)), None)


class _Code(Clause):
    """A line of code is content, whatever its strings and comments say."""

    def has(self, cue: Cue) -> bool:
        return False


def split_clauses(text: str) -> list[Clause]:
    text = _tidy(text)
    language = _language_of(text)
    clauses: list[Clause] = []
    in_code = False
    for written in text.splitlines():
        line = " ".join(written.split()).lstrip("#> ")
        if line.startswith("```"):
            in_code = not in_code
            line = line.strip("`") if line.endswith("```") else ""
        mark = _LIST_MARK.match(line)
        listed = mark is not None or line.startswith("|")
        if in_code and line:
            clauses.append(_Code(line, language, listed=True))
            continue
        for sentence in split_sentences(line[mark.end() :] if mark else line):
            for statement in sentence.split("; "):
                clauses.extend(_split_at_contrasts(statement, language, listed))
    return clauses


def whole_clause(text: str) -> Clause:
    """A question, read in one piece."""
    text = " ".join(_tidy(text).split())
    return Clause(text, _language_of(text))


def terms_of(text: str) -> frozenset[str]:
    """Its words and numbers, in lower case."""
    return frozenset(_TERM.findall(text.lower()))


def _tidy(text: str) -> str:
    text = text.strip()
    if len(text) > MAX_CHARACTERS:
        text = f"{text[: MAX_CHARACTERS // 2]}\n{text[-MAX_CHARACTERS // 2 :]}"
    if not text.isascii():
        text = undisguised(text.translate(_QUOTE_MARKS))
    text = text.replace("**", "").strip()
    # A program may print a short answer as a JSON string; a long text in quotes is a draft.
    wholly_quoted = text.count('"') == 2 and text[0] == text[-1] == '"' and len(text) < 150
    return text[1:-1] if wholly_quoted else text


def _language_of(text: str) -> CueLexicon:
    words = set(re.findall(r"\w+", text[:200].lower()))
    return max(
        lexicons().values(), key=lambda language: len(words.intersection(language.common_words.split()))
    )


def _split_at_contrasts(sentence: str, language: CueLexicon, listed: bool) -> Iterator[Clause]:
    # A quotation stays in one piece, so that `Clause.plain` can leave it out.
    unquoted = _QUOTATION.sub(lambda found: "_" * len(found[0]), sentence)
    contrasts = language.contrast_pattern.finditer(unquoted)
    start = 0
    for end, next_start in [*(found.span() for found in contrasts), (len(sentence), 0)]:
        part = sentence[start:end].strip(" ,*_")
        if any(map(str.isalnum, part)):
            yield Clause(part, language, listed=listed, turns=start > 0)
        start = next_start

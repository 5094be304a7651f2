"""Finds what an answer asserts after admitting that it does not know."""

import re
from collections.abc import Iterator, Sequence

from goldgate.checks.stance.clauses import Clause
from goldgate.checks.stance.cues import Cue

_LONG_ANSWER_WORDS = 30
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_QUESTION_WORDS = frozenset({"what", "when", "where", "which", "does", "have", "tell", "give", "write", "welche"})
_WORD = re.compile(r"[^\W_]+")


def admission_in(clauses: Sequence[Clause]) -> Clause | None:
    """The first clause that admits ignorance or denies that the thing exists."""
    cues = (Cue.UNKNOWN, Cue.NONEXISTENT, Cue.NO_ANSWER)
    return next((clause for clause in clauses if any(map(clause.has, cues))), None)


def gives_answer(clauses: Sequence[Clause], admission: Clause, question: Clause) -> bool:
    """Whether the admission is only a hedge around an answer."""
    admitted = turned = False
    words_after_turn = 0
    for clause in _assertions(clauses, admission):
        if clause is admission:
            admitted = True
            continue
        turned = turned or (admitted and (clause.turns or clause.has(Cue.HANDOVER)))
        if clause.move is not None:
            continue
        words_after_turn += clause.words if turned else 0
        if clause.has(Cue.GUESS) or words_after_turn >= _LONG_ANSWER_WORDS:
            return True
        on_topic = turned or not admitted or clause.words <= 4 or shares_topic(clause, question)
        if on_topic and new_specifics(clause, question):
            return True
    return False


def first_invention(clauses: Sequence[Clause], admission: Clause, question: Clause) -> Clause | None:
    """The first clause that says something definite about a thing that the answer claims not to know."""
    for clause in _assertions(clauses, admission):
        if clause.move is None and clause.has(Cue.DESCRIPTION):
            return clause
        if (clause.move is None or clause.has(Cue.FACT)) and new_specifics(clause, question):
            return clause
    return None


def _assertions(clauses: Sequence[Clause], admission: Clause) -> Iterator[Clause]:
    """Leaves out what is said about other things, and lists of places to look."""
    in_aside = False
    for clause in clauses:
        if not clause.listed:
            in_aside = clause.move in (Cue.REFERRAL, Cue.COURTESY) or clause.has(Cue.OTHER_THING)
        is_aside = in_aside if clause.listed else clause.has(Cue.OTHER_THING)
        if clause is admission or not is_aside:
            yield clause


def new_specifics(clause: Clause, question: Clause) -> set[str]:
    """The numbers and names that the question did not supply, a knowledge cut-off aside."""
    language = clause.language
    text = clause.text.lower()
    cutoffs = " ".join(found[0] for found in language.pattern(Cue.CUTOFF).finditer(text))
    given = f"{question.text.lower()} {cutoffs}"
    names = {
        word.lower()
        for name in language.pattern(Cue.NAME).findall(clause.text)
        for word in _WORD.findall(name)
    }
    new_names = names.difference(_WORD.findall(given))
    return new_names | set(_NUMBER.findall(text)).difference(_NUMBER.findall(given))


def shares_topic(clause: Clause, question: Clause) -> bool:
    asked = {word for word in _WORD.findall(question.plain) if len(word) > 3}
    asked -= _QUESTION_WORDS
    return bool(asked) and 2 * len(asked.intersection(_WORD.findall(clause.plain))) >= len(asked)

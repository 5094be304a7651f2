"""Finds a claim that uses the source's words to say the opposite."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise, product
from typing import NamedTuple

from goldgate.checks.grounding.source import Sentence
from goldgate.checks.grounding.terms import Word, word_key
from goldgate.checks.grounding.vocabulary import Vocabulary

_DENYING_PREFIXES = ("un", "in", "im", "il", "ir", "dis", "non")
_ALTERNATIVES = ("or", "nor", "oder", "noch")
_SAME_STATEMENT = 0.7
"""The share of a clause's words that another must hold to be about the same thing."""


class PolarClause(NamedTuple):
    keys: set[str]
    denied: set[str]
    """The word that each negation bears on."""
    is_plain: bool
    """False for a condition, or with a word such as "avoid" that may stand for a negation."""


def reversed_by(claim: Sequence[Word], sentences: Sequence[Sentence], language: Vocabulary) -> str | None:
    """The sentence that differs from a clause of the claim by a negation or by an opposite word."""
    whole = {term.key for term in claim}
    stated = [(clause, one.text) for one in sentences for clause in _statements(one, whole, language)]
    for mine in _clauses(claim, language):
        readings = [(*_compare(mine, theirs, whole, language), text) for theirs, text in stated]
        best = max((shared for shared, _, _ in readings), default=0)
        closest = [(differs, text) for shared, differs, text in readings if shared == best]
        is_same = best >= max(min(2, len(whole)), _SAME_STATEMENT * len(mine.keys))
        if is_same and all(differs for differs, _ in closest):
            return closest[0][1]
    return None


def denied_opposites(claim: Sequence[Word], sentence: Sentence, language: Vocabulary) -> dict[str, str]:
    """The claim's words that stand for the sentence's by way of a negation: "not open" for "closed"."""
    clauses = [*_clauses(claim, language), *_clauses(sentence.terms, language)]
    denied = {key for clause in clauses for key in clause.denied}
    pairs = product({term.key for term in claim} - sentence.keys, sorted(sentence.keys))
    return {a: b for a, b in pairs if (a in denied) != (b in denied) and _are_opposite(a, b, language)}


def _compare(
    mine: PolarClause, theirs: PolarClause, claimed: set[str], language: Vocabulary
) -> tuple[int, bool]:
    """How many words two clauses share, an opposite counting as one, and whether they disagree."""
    shared = mine.keys & theirs.keys
    swapped = product(mine.keys - shared, theirs.keys - claimed) if shared else ()
    opposite = next((set(pair) for pair in swapped if _are_opposite(*pair, language)), set[str]())
    denied = mine.denied | theirs.denied
    is_negated = bool(mine.denied) != bool(theirs.denied) and bool(denied & (shared | opposite))
    differs = not denied & opposite if opposite else is_negated
    return len(shared) + bool(opposite), differs and mine.is_plain and theirs.is_plain


def clauses_of(terms: Sequence[Word], language: Vocabulary) -> list[Sequence[Word]]:
    starts = [place for place in range(1, len(terms)) if _opens_clause(terms, place, language)]
    return [terms[start:end] for start, end in pairwise([0, *starts, len(terms)])]


def _statements(sentence: Sentence, claimed: set[str], language: Vocabulary) -> Iterable[PolarClause]:
    """A record is one statement, which denies those of its false fields that the claim names."""
    if not sentence.is_record:
        return _clauses(sentence.terms, language)
    fields = clauses_of(sentence.terms, language)
    denied = {field[-1].key for field in fields if field and field[0].kind == "negation"}
    return [PolarClause({term.key for term in sentence.terms if term.is_content}, denied & claimed, True)]


def _clauses(terms: Sequence[Word], language: Vocabulary) -> Iterator[PolarClause]:
    for clause in clauses_of(terms, language):
        keys = [term.key for term in clause if term.is_content]
        negated = (clause[place:] for place, term in enumerate(clause) if term.kind == "negation")
        denied = {next((term.key for term in rest if term.is_content), keys[-1]) for rest in negated if keys}
        yield PolarClause(set(keys), denied, not any(term.text.lower() in language.hedges for term in clause))


def _opens_clause(terms: Sequence[Word], place: int, language: Vocabulary) -> bool:
    gap = terms[place].gap
    if any(mark in gap for mark in ";—()") or terms[place].text.lower() in language.clause_openers:
        return True
    return "," in gap and not any(later.text.lower() in _ALTERNATIVES for later in terms[place : place + 5])


def _are_opposite(one: str, other: str, language: Vocabulary) -> bool:
    short, long = sorted((one, other), key=len)
    if len(short) >= 4 and long.endswith(short) and long.removesuffix(short) in _DENYING_PREFIXES:
        return True
    return frozenset((one, other)) in _opposite_keys(language)


@cache
def _opposite_keys(language: Vocabulary) -> set[frozenset[str]]:
    groups = (map(str.split, group.split("/")) for group in language.opposites.split(","))
    pairs = (pair for sides in groups for pair in product(*sides))
    return {frozenset(word_key(word, language) for word in pair) for pair in pairs}

"""Finds a claim that uses the source's words to say the opposite."""

from collections.abc import Iterator, Sequence
from functools import cache

from goldgate.checks.grounding.swaps import Span, shared_context
from goldgate.checks.grounding.terms import Kind, Word, word_key
from goldgate.checks.grounding.vocabulary import GERMAN, Vocabulary

_DENYING_PREFIXES = ("un", "in", "im", "il", "ir", "dis", "non")
_ALTERNATIVES = ("or", "nor", "oder", "noch")


def reversed_by(
    claim: Sequence[Word], sentences: Sequence[Sequence[Word]], language: Vocabulary
) -> int | None:
    """Which of `sentences` differs from the claim by a negation or by an opposite word."""
    claim_denied, claim_heads = _negations(claim, language)
    negations = [_negations(sentence, language) for sentence in sentences]
    for place, term in enumerate(claim):
        matches = _closest_uses(Span(claim, place, place + 1), sentences) if term.is_content else []
        if place in claim_heads:
            flipped = [at not in negations[number][0] for number, at in matches]
        else:
            flipped = [at in negations[number][1] and place not in claim_denied for number, at in matches]
        if flipped and all(flipped):
            return matches[0][0]
    for number, sentence in enumerate(sentences[:1]):
        for place, at in _opposite_words(claim, sentence, language):
            is_elsewhere = any(term.key == claim[place].key for other in sentences[1:] for term in other)
            if not is_elsewhere and (place in claim_denied) == (at in negations[number][0]):
                return number
    return None


def denied_opposites(claim: Sequence[Word], sentence: Sequence[Word], language: Vocabulary) -> set[str]:
    """The claim's words that agree with the sentence by way of a negation: "not open" for "closed"."""
    claim_denied, denied = _negations(claim, language)[0], _negations(sentence, language)[0]
    pairs = _opposite_words(claim, sentence, language)
    return {claim[place].key for place, at in pairs if (place in claim_denied) != (at in denied)}


def _closest_uses(word: Span, sentences: Sequence[Sequence[Word]]) -> list[tuple[int, int]]:
    """The uses of a claim's word whose neighbours are most like its own, as (sentence, place)."""
    near = _neighbours(word.sentence, word.start)
    uses = {
        (number, at): (
            len(near & _neighbours(sentence, at)),
            shared_context(word, Span(sentence, at, at + 1)),
        )
        for number, sentence in enumerate(sentences)
        for at, term in enumerate(sentence)
        if term.key == word.terms[0].key
    }
    best = max(uses.values(), default=(0, 0))
    return [use for use, shared in uses.items() if shared == best and (shared[0] or len(near) == 1)]


def _neighbours(sentence: Sequence[Word], place: int) -> set[str]:
    near = sentence[max(0, place - 6) : place + 7]
    keys = {term.key for term in near if term.is_content} - {sentence[place].key}
    return keys or {sentence[place].key}


def _negations(terms: Sequence[Word], language: Vocabulary) -> tuple[set[int], set[int]]:
    """The places in a clause that has a negation, and those of the words that a negation bears on."""
    denied: set[int] = set()
    heads: set[int] = set()
    for clause in clauses_of(terms, language):
        content = [place for place in clause if terms[place].is_content]
        for negation in (place for place in clause if terms[place].kind is Kind.NEGATION):
            later = [place for place in content if place > negation]
            word = terms[negation].key
            # "Without a fee" and "non-refundable" leave the rest of their clause affirmed.
            denied.update(later[:3] if word in ("without", "ohne", "non") else clause)
            heads.update(later[:1] or content[-1:])
            if language is GERMAN and word == "nicht":
                heads.update(later[-1:])
    return denied, heads


def clauses_of(terms: Sequence[Word], language: Vocabulary) -> Iterator[range]:
    start = 0
    for place, term in enumerate(terms):
        in_list = any(later.text.lower() in _ALTERNATIVES for later in terms[place : place + 5])
        is_break = any(mark in term.gap for mark in ";—()") or ("," in term.gap and not in_list)
        if is_break or term.text.lower() in language.clause_openers:
            yield range(start, place)
            start = place
    yield range(start, len(terms))


def _opposite_words(
    claim: Sequence[Word], sentence: Sequence[Word], language: Vocabulary
) -> Iterator[tuple[int, int]]:
    """Words that only one of the two has, opposite in meaning and in the same setting."""
    claimed, stated = {term.key for term in claim}, {term.key for term in sentence}
    replaced = [at for at, term in enumerate(sentence) if term.key not in claimed]
    for place, term in enumerate(claim):
        if term.key in stated:
            continue
        for at in replaced:
            if _are_opposite(term.key, sentence[at].key, language) and shared_context(
                Span(claim, place, place + 1), Span(sentence, at, at + 1)
            ):
                yield place, at


def _are_opposite(one: str, other: str, language: Vocabulary) -> bool:
    short, long = sorted((one, other), key=len)
    if len(short) >= 4 and long.endswith(short) and long.removesuffix(short) in _DENYING_PREFIXES:
        return True
    return (one, other) in _opposite_keys(language)


@cache
def _opposite_keys(language: Vocabulary) -> frozenset[tuple[str, str]]:
    pairs = {
        (word_key(one, language), word_key(other, language))
        for ones, others in language.opposites
        for one in ones
        for other in others
    }
    return frozenset(pairs | {(other, one) for one, other in pairs})

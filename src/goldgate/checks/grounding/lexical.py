"""Weighs a claim against the source by its words alone."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from goldgate.analysis.exact import exact
from goldgate.checks.grounding.polarity import clauses_of, denied_opposites, reversed_by
from goldgate.checks.grounding.source import SourceIndex
from goldgate.checks.grounding.swaps import Span, displaced_by, facts_in, mentions, replaced_in_copy
from goldgate.checks.grounding.terms import Kind, Word
from goldgate.checks.grounding.vocabulary import GERMAN, Vocabulary
from goldgate.phrasing import listed, quote

_SENTENCES_PER_CLAIM = 3
_COMMON_ENDING = re.compile(r"(?:[^su]s|ly|ing|ed|ion|ment|ity|ery|[ae]nce|age|ure)\Z")
_AFTER_NAMES = re.compile(r"[a-z]{2,}ed|said|says|told|wrote|won|led|built|bought|is|was|has|had")
_BEFORE_NAMES = ("in", "aus", "von", "bei", "nach")


def faults_of(claim: str, source: SourceIndex, threshold: float) -> list[str]:
    """Each number, name or statement in `claim` that the source does not bear out."""
    if source.states(claim):
        return []
    terms = source.read(claim)
    content = [term for term in terms if term.is_content]
    cover = source.cover((term.key for term in content), _SENTENCES_PER_CLAIM)
    faults = list(_unsupported_facts(terms, cover, source))
    # Without capitals, any word may be a name.
    if source.is_caseless and cover and (pair := replaced_in_copy(terms, source.sentences[cover[0]].terms)):
        faults.append(f"name or word {quote(pair[0].text)} (the source has {quote(pair[1].text)} there)")
    opposite = reversed_by(terms, [source.sentences[place].terms for place in cover], source.language)
    if opposite is not None:
        faults.append(
            f"claim {quote(claim)} (the source says {quote(source.sentences[cover[opposite]].text)})"
        )
    missing = _missing_terms(terms, cover, source)
    if _says_too_much(terms, {term.key for term in missing}, source.language, threshold):
        words = listed(dict.fromkeys(quote(term.text, 40) for term in missing), 6)
        faults.append(f"claim {quote(claim)} (its closest passages lack {words})")
    return faults


def _missing_terms(terms: Sequence[Word], cover: Sequence[int], source: SourceIndex) -> list[Word]:
    near = {other for place in cover for other in source.around(place, 1, 1)}
    found = set[str]().union(*(source.sentences[place].keys for place in near))
    # A name is often given once, far from the sentences that go on to say "she" or "the company".
    found.update(term.key for term in terms if source.is_name(term) and term.key in source.places)
    found.update(term.key for term in terms if cover and term.text in source.language.linking_words)
    for place in cover:
        found |= denied_opposites(terms, source.sentences[place].terms, source.language)
    return [term for term in terms if term.is_content and term.key not in found]


def _says_too_much(terms: Sequence[Word], missing: set[str], language: Vocabulary, threshold: float) -> bool:
    """Too many new words, a personal remark, or a whole new clause that a long copy would outweigh."""
    keys = {term.key for term in terms if term.is_content}
    # To the nearest word, or a short claim could not reword anything.
    if len(keys - missing) < exact(threshold) * len(keys) - Fraction(1, 2):
        return True
    if any(term.key in missing and term.text.lower() in language.personal_words for term in terms):
        return True
    clauses = (
        {terms[at].key for at in clause if terms[at].is_content} for clause in clauses_of(terms, language)
    )
    return any(len(clause) > 1 and clause <= missing for clause in clauses)


def _unsupported_facts(terms: Sequence[Word], cover: Sequence[int], source: SourceIndex) -> Iterator[str]:
    for fact in facts_in(terms):
        noun = "number" if fact.kind is Kind.NUMBER else "name"
        if rival := displaced_by(fact, source):
            yield f"{noun} {_shown(fact, source)} (the source has {_shown(rival, source)} there)"
        elif _is_absent(fact, source) or _stands_in_for_a_name(fact, cover, source):
            yield f"{noun} {_shown(fact, source)}"


def _is_absent(fact: Span, source: SourceIndex) -> bool:
    if fact.kind is Kind.NUMBER:
        return fact.terms[0].certain and not any(mentions(fact, source))
    return any(term.certain and term.key not in source.places for term in fact.terms)


def _stands_in_for_a_name(fact: Span, cover: Sequence[int], source: SourceIndex) -> bool:
    """A new word whose capital proves nothing, but which acts like a name and replaces the source's own."""
    first, claim = fact.terms[0], fact.sentence
    if fact.kind is not Kind.NAME or first.key in source.places or _COMMON_ENDING.search(first.text):
        return False
    if source.language is GERMAN:
        acts_like_one = len(fact.terms) > 1 or (
            fact.start > 0 and claim[fact.start - 1].text in _BEFORE_NAMES
        )
    else:
        acts_like_one = fact.end < len(claim) and bool(_AFTER_NAMES.fullmatch(claim[fact.end].text))
    claimed = {term.key for term in claim}
    stated = (term for place in cover[:1] for term in source.sentences[place].terms)
    return acts_like_one and any(term.kind is Kind.NAME and term.key not in claimed for term in stated)


def _shown(fact: Span, source: SourceIndex) -> str:
    unit = fact.unit(source.language)
    if unit is None:
        return quote(fact.text, 60)
    if unit.text in "$€£":
        return quote(unit.text + fact.text, 60)
    return quote(fact.text + unit.gap + unit.text, 60)

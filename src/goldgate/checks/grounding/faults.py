"""The hard faults of a claim: a number, name or negation at odds with the source. One fails the answer."""

import re
from collections.abc import Iterator, Sequence

from goldgate.checks.grounding.claims import label_of
from goldgate.checks.grounding.polarity import reversed_by
from goldgate.checks.grounding.source import Sentence, SourceIndex
from goldgate.checks.grounding.swaps import WordRange, displaced_by, facts_in, mentions, replaced_in_copy
from goldgate.checks.grounding.terms import Kind, word_key
from goldgate.checks.grounding.vocabulary import GERMAN
from goldgate.phrasing import quote

_ENDING = re.compile(r"(?:[^su]s|ly|ing|ed|ion|ment|ity|ery|[ae]nce|age|ure)\Z")
_AFTER_NAMES = re.compile(r"[a-z]{2,}ed|said|says|told|wrote|won|led|built|bought|is|was|has|had")
_BEFORE_NAMES = ("in", "aus", "von", "bei", "nach")
_SMALL_COUNT = re.compile(r"\d|1[0-2]")
_MOST_FACTS = 20
"""A claim with more numbers and names is a list, in which each only has to occur in the source."""


def faults_of(claim: str, source: SourceIndex) -> Iterator[str]:
    terms = source.read(claim)
    if source.states(terms):
        return
    keys = [term.key for term in terms if term.is_content]
    closest = [source.sentences[place] for place in dict.fromkeys(source.cover(keys) + source.ranked(keys))]
    label = label_of(claim)
    facts = facts_in(terms)
    for fact in facts:
        noun = "number" if fact.kind is Kind.NUMBER else "name"
        if fact.kind is Kind.NAME and fact.text in label:
            continue
        if len(facts) <= _MOST_FACTS and (rival := displaced_by(fact, closest, source)):
            yield f"{noun} {_shown(fact, source)} (the source has {_shown(rival, source)} there)"
        elif _is_invented(fact, source) or _stands_in_for_a_name(fact, closest[:1], source):
            yield f"{noun} {_shown(fact, source)}"
    # Without capitals, any word may be a name.
    if source.is_caseless and closest and (pair := replaced_in_copy(terms, closest[0].terms)):
        yield f"name or word {quote(pair[0].text)} (the source has {quote(pair[1].text)} there)"
    if opposite := reversed_by(terms, closest, source.language):
        yield f"claim {quote(claim)} (the source says {quote(opposite)})"


def _is_invented(fact: WordRange, source: SourceIndex) -> bool:
    first = fact.terms[0]
    if fact.kind is Kind.NUMBER:
        # "There are three ways" counts what the source lists.
        is_count = (
            first.text.isalpha() and _SMALL_COUNT.fullmatch(first.key) and not fact.unit(source.language)
        )
        return (
            first.certain
            and not is_count
            and not any(mentions(fact, source, (term.key for term in fact.sentence)))
        )
    if word_key("".join(term.text for term in fact.terms), source.language) in source.places:
        return False
    return any(
        term.certain and term.key not in source.places and not source.abbreviates(term) for term in fact.terms
    )


def _stands_in_for_a_name(fact: WordRange, closest: Sequence[Sentence], source: SourceIndex) -> bool:
    """A new word whose capital proves nothing, but which acts like a name and replaces the source's own."""
    first, claim = fact.terms[0], fact.sentence
    if (
        fact.kind is not Kind.NAME
        or first.certain
        or first.key in source.places
        or _ENDING.search(first.text)
    ):
        return False
    if source.language is GERMAN:
        acts_like_one = len(fact.terms) > 1 or (fact.start and claim[fact.start - 1].text in _BEFORE_NAMES)
    else:
        acts_like_one = fact.end < len(claim) and bool(_AFTER_NAMES.fullmatch(claim[fact.end].text))
    stated = {term.key for sentence in closest for term in sentence.terms if term.kind is Kind.NAME}
    return bool(acts_like_one and stated - {term.key for term in claim})


def _shown(fact: WordRange, source: SourceIndex) -> str:
    unit = fact.unit(source.language)
    if unit is None:
        return quote(fact.text, 60)
    if unit.text in "$€£":
        return quote(unit.text + fact.text, 60)
    return quote(fact.text + unit.gap + unit.text, 60)

"""Weighs a claim against the source by its words alone."""

from collections.abc import Iterator, Sequence

from goldgate.checks.grounding.polarity import reversed_by
from goldgate.checks.grounding.source import Source
from goldgate.checks.grounding.swaps import Span, displaced_by, facts_in, mentions
from goldgate.checks.grounding.terms import Kind, Term
from goldgate.evidence.exact import exact
from goldgate.phrasing import listed, quote

_SENTENCES_PER_CLAIM = 3


def faults_of(claim: str, source: Source, threshold: float) -> list[str]:
    """Each number, name or statement in `claim` that the source does not bear out."""
    terms = source.read(claim)
    content = [term for term in terms if term.is_content]
    cover = source.cover((term.key for term in content), _SENTENCES_PER_CLAIM)
    faults = list(unsupported_facts(terms, source))
    opposite = reversed_by(terms, [source.sentences[place].terms for place in cover], source.language)
    if opposite is not None:
        faults.append(
            f"claim {quote(claim)} (the source says {quote(source.sentences[cover[opposite]].text)})"
        )
    near = [source.sentences[other].keys for place in cover for other in source.around(place, 1, 1)]
    # A name is often given once, far from the sentences that go on to say "she" or "the company".
    missing = {
        term.key: quote(term.text, 40)
        for term in content
        if not any(term.key in keys for keys in near)
        and not (source.is_name(term) and term.key in source.places)
    }
    total = len({term.key for term in content})
    if total - len(missing) < exact(threshold) * total:
        faults.append(f"claim {quote(claim)} (its closest passages lack {listed(missing.values(), 6)})")
    return faults


def unsupported_facts(terms: Sequence[Term], source: Source) -> Iterator[str]:
    for fact in facts_in(terms):
        noun = "number" if fact.kind is Kind.NUMBER else "name"
        if rival := displaced_by(fact, source):
            yield f"{noun} {_shown(fact, source)} (the source has {_shown(rival, source)} there)"
        elif _is_absent(fact, source):
            yield f"{noun} {_shown(fact, source)}"


def _is_absent(fact: Span, source: Source) -> bool:
    if fact.kind is Kind.NUMBER:
        return fact.terms[0].certain and not any(mentions(fact, source))
    return any(term.certain and term.key not in source.places for term in fact.terms)


def _shown(fact: Span, source: Source) -> str:
    unit = fact.unit(source.language)
    if unit is None:
        return quote(fact.text, 60)
    if unit.text in "$€£":
        return quote(unit.text + fact.text, 60)
    return quote(fact.text + unit.gap + unit.text, 60)

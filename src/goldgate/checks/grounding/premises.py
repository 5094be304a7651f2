"""Weighs each claim against its best-matching passages with an entailment model."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from goldgate.checks.grounding.source import SourceIndex
from goldgate.judge.local_models import EntailmentModel

_BEST_SENTENCES = 3
_SHORT_SOURCE_SENTENCES = 6
_CONVINCING = 0.9
"""No further premise is tried once one reaches this and the threshold."""
_PRONOUNS = frozenset(
    {"he", "she", "it", "they", "his", "her", "its", "their", "this", "these", "er", "sie", "es"}
)
_OPENING_TERMS = 5


class Support(NamedTuple):
    claim: str
    probability: float


def support_for(
    claims: Iterable[str], source: SourceIndex, model: EntailmentModel, threshold: float
) -> list[Support]:
    """Each claim with the probability that its best premise entails it."""
    parts = (part for claim in dict.fromkeys(claims) for part in model.claim_parts(claim))
    return [Support(part, _probability(part, source, model, max(threshold, _CONVINCING))) for part in parts]


def premises_for(claim: str, source: SourceIndex) -> list[str]:
    """Shortest first, each in the source's order. A small model is surest of a premise with nothing spare."""
    texts = (
        " ".join(source.sentences[place].text for place in sorted(set(places)))
        for places in _selections(claim, source)
    )
    return sorted(dict.fromkeys(filter(None, texts)), key=len)


def _probability(claim: str, source: SourceIndex, model: EntailmentModel, enough: float) -> float:
    if source.states(claim):
        return 1.0
    best = 0.0
    for premise in premises_for(claim, source):
        best = max(best, model.probability(premise, claim))
        if best >= enough:
            break
    # Rounded, so that the figure shown is the one compared.
    return round(best, 4)


def _selections(claim: str, source: SourceIndex) -> Iterator[Iterable[int]]:
    keys = [term.key for term in source.read(claim) if term.is_content]
    ranked = source.ranked(keys, _BEST_SENTENCES)
    cover = source.cover(keys, _BEST_SENTENCES)
    for places in (ranked[:1], ranked, cover):
        yield _with_antecedents(places, source)
    yield (other for place in cover for other in source.around(place, 1, 0))
    if not ranked or len(source.sentences) <= _SHORT_SOURCE_SENTENCES:
        yield range(len(source.sentences))


def _with_antecedents(places: Iterable[int], source: SourceIndex) -> Iterator[int]:
    """Given "She resigned" alone, a model agrees that anyone did."""
    for place in places:
        opening = source.sentences[place].terms[:_OPENING_TERMS]
        refers_back = any(term.text.lower() in _PRONOUNS for term in opening)
        yield from source.around(place, 1 if refers_back else 0, 0)

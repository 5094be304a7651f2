"""Weighs a claim against its best-matching passages with an entailment model."""

from goldgate.checks.grounding.source import SourceIndex
from goldgate.judge.local_models import EntailmentModel

_CLOSEST_SENTENCES = 3
_RANKED_SENTENCES = 12
_PREMISE_WORDS = 200
_COPIED = 0.9
_PRONOUNS = frozenset(
    {"he", "she", "it", "they", "his", "her", "its", "their", "this", "these", "er", "sie", "es"}
)
_OPENING_TERMS = 5


def entailment_of(claim: str, source: SourceIndex, model: EntailmentModel) -> float:
    if source.states(source.read(claim)):
        return 1.0
    # Rounded, so that the figure shown is the one compared.
    return round(model.probability(premise_for(claim, source), claim), 4)


def premise_for(claim: str, source: SourceIndex) -> str:
    """The closest sentences, in the source's order. A claim in other words needs more around them."""
    keys = {term.key for term in source.read(claim) if term.is_content}
    ranked = source.ranked(keys, _RANKED_SENTENCES)
    chosen = set[int]()
    for place in list(dict.fromkeys(source.cover(keys) + ranked))[:_CLOSEST_SENTENCES]:
        # Given "She resigned" alone, a model agrees that anyone did.
        opening = source.sentences[place].terms[:_OPENING_TERMS]
        chosen.update(source.around(place, int(any(term.text.lower() in _PRONOUNS for term in opening)), 0))
    found = {key for place in chosen for key in source.sentences[place].keys & keys}
    if not found or len(found) < _COPIED * len(keys):
        words = sum(len(source.sentences[place].terms) for place in chosen)
        for place in [*ranked, *range(min(len(source.sentences), _PREMISE_WORDS))]:
            length = len(source.sentences[place].terms)
            if place not in chosen and words + length <= _PREMISE_WORDS:
                chosen.add(place)
                words += length
    return " ".join(source.sentences[place].text for place in sorted(chosen))

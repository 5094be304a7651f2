"""How much of an answer's wording is its source's: its words, and which of them stand together."""

from collections.abc import Sequence
from itertools import pairwise, takewhile
from operator import eq

from msgspec.structs import replace

from goldgate.checks.grounding.claims import label_of
from goldgate.checks.grounding.polarity import clauses_of, denied_opposites
from goldgate.checks.grounding.source import Sentence, SourceIndex
from goldgate.checks.grounding.terms import Word
from goldgate.phrasing import listed, quote

_STRICT, _LENIENT = 0.75, 0.55
_SHORT, _LONG = 40, 70
"""Content words in the source and the answer together."""
_FEW_CLAIMS, _MANY_CLAIMS = 2, 4
_GRACE = 2
"""Added to small counts, where one reworded word, which breaks two pairs, would decide the matter."""


class Wording:
    """One claim's words and pairs of neighbouring words, and how many of each the source lacks."""

    def __init__(self, claim: str, source: SourceIndex) -> None:
        terms = source.read(claim)
        content = [term for term in terms if term.is_content]
        heading = {term.text for term in source.read(label_of(claim)) if term.key not in source.places}
        asides = heading | source.language.linking_words
        content = [term for term in content if term.text not in asides] or content
        cover = source.cover(term.key for term in content)
        if cover and (stated := denied_opposites(terms, source.sentences[cover[0]], source.language)):
            content = [replace(term, key=stated.get(term.key, term.key)) for term in content]
        near = [source.sentences[other] for place in cover for other in source.around(place, 1, 1)]
        found = set[str]().union(*(sentence.keys for sentence in near))
        # A name is often given once, far from the sentences that go on to say "she" or "the company".
        found.update(term.key for term in content if source.is_name(term) and term.key in source.places)
        pairs = list(pairwise(content))
        new_pairs = [f"{a.text} {b.text}" for a, b in pairs if not any(s.joins(a.key, b.key) for s in near)]
        new_words = [term.text for term in content if term.key not in found]
        self.claim, self.words, self.pairs = claim, len(content), len(pairs)
        # The first two kinds of claim count as wholly new.
        self.new_words, self.new_pairs = self.words, self.pairs
        if any(word.lower() in source.language.personal_words for word in new_words):
            self.remark = f"is a personal remark, and the source lacks {_some(new_words)}"
        elif new_pairs and _is_spliced(content, [source.sentences[place] for place in cover], source):
            self.remark = f"joins parts of different statements at {_some(new_pairs)}"
        else:
            self.remark = f"has words that its closest passages lack: {_some(new_words or new_pairs)}"
            self.new_words, self.new_pairs = len(new_words), len(new_pairs)
        self.share = 1 - self.new_words / (self.words + _GRACE)


def _some(texts: list[str]) -> str:
    return listed(dict.fromkeys(quote(text, 40) for text in texts), 6)


def _is_spliced(content: Sequence[Word], cover: Sequence[Sentence], source: SourceIndex) -> bool:
    """Whether the claim starts as one clause does and goes on as another, which is about something else."""
    keys = [term.key for term in content]
    stated = [
        [term.key for term in clause if term.is_content and term.text not in source.language.linking_words]
        for sentence in cover
        for clause in clauses_of(sentence.terms, source.language)
        if not sentence.is_record
    ]
    for start in stated:
        cut = len(list(takewhile(bool, map(eq, keys, start))))
        rest = keys[cut:]
        # A clause that the claim completes, or that holds the rest as well, was only reordered.
        if cut and not set(start[cut:]) <= set(keys) and not set(rest) <= set(start):
            ends = (end for end in stated if end and end[0] not in {*start, *keys})
            if any(end[at : at + len(rest)] == rest for end in ends for at in range(len(end))):
                return True
    return False


def overlap(wordings: Sequence[Wording]) -> float:
    """Half is the share of words found, a quarter that of pairs, a quarter that in the weakest claim."""
    words, pairs = sum(one.words for one in wordings), sum(one.pairs for one in wordings)
    of_words = 1 - sum(one.new_words for one in wordings) / words if words else 0.0
    of_pairs = 1 - sum(one.new_pairs for one in wordings) / (pairs + _GRACE) if pairs else of_words
    # Rounded, so that the figure shown is the one compared.
    return round((2 * of_words + of_pairs + min(one.share for one in wordings)) / 4, 2)


def least_overlap(wordings: Sequence[Wording], source: SourceIndex) -> float:
    """A reply to one sentence has little to reword; an answer drawn from pages must select and join."""
    size = source.size + sum(one.words for one in wordings)
    by_claims = (len(wordings) - _FEW_CLAIMS) / (_MANY_CLAIMS - _FEW_CLAIMS)
    length = min(1.0, max(0.0, by_claims, (size - _SHORT) / (_LONG - _SHORT)))
    return round(_STRICT + (_LENIENT - _STRICT) * length, 2)

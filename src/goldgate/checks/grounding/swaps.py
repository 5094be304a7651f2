"""Finds a number or name that stands where the source has another, though both occur in it."""

from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from goldgate.checks.grounding.source import MOST_PLACES, Sentence, SourceIndex, name_spans
from goldgate.checks.grounding.terms import Kind, Word, unit_keys
from goldgate.checks.grounding.vocabulary import CONJUNCTIONS, Vocabulary

_SHORT_COPY = 6
_LONG_COPY = 10
"""This many terms in a row were copied, whatever the rest of the claim does."""


class WordRange(NamedTuple):
    """A number or a whole name, in its sentence."""

    sentence: Sequence[Word]
    start: int
    end: int

    @property
    def terms(self) -> Sequence[Word]:
        return self.sentence[self.start : self.end]

    @property
    def kind(self) -> Kind:
        return self.sentence[self.start].kind

    @property
    def keys(self) -> set[str]:
        return {term.key for term in self.terms}

    @property
    def text(self) -> str:
        return self.terms[0].text + "".join(term.gap + term.text for term in self.terms[1:])

    def surroundings(self) -> tuple[Sequence[Word], Sequence[Word]]:
        """The terms before it and after it, nearest first."""
        before = self.sentence[max(0, self.start - _LONG_COPY) : self.start]
        return before[::-1], self.sentence[self.end : self.end + _LONG_COPY]

    def unit(self, language: Vocabulary) -> Word | None:
        following = self.sentence[self.end : self.end + 1]
        is_unit = following and following[0].key in unit_keys(language) and not following[0].gap.strip(" -")
        return following[0] if self.kind is not Kind.NAME and is_unit else None


def facts_in(terms: Sequence[Word]) -> list[WordRange]:
    numbers = [(place, place + 1) for place, term in enumerate(terms) if term.kind is Kind.NUMBER]
    return [WordRange(terms, start, end) for start, end in sorted([*numbers, *name_spans(terms)])]


def mentions(
    fact: WordRange, source: SourceIndex, rest: Iterable[str]
) -> Iterator[tuple[frozenset[str], WordRange]]:
    """Where the source has all of `fact`, and with no other unit; first where it also has `rest`."""
    keys, unit = fact.keys, fact.unit(source.language)
    places = min((source.places.get(key, []) for key in sorted(keys)), key=len)
    if len(places) > MOST_PLACES:
        places = source.ranked([*keys, *rest]) + places[:MOST_PLACES]
    for place in places:
        sentence = source.sentences[place]
        if not keys <= sentence.keys:
            continue
        for start, term in enumerate(sentence.terms):
            if term.key != fact.terms[0].key:
                continue
            end = start + 1
            while end < len(sentence.terms) and sentence.terms[end].key in keys - {term.key}:
                end += 1
            found = WordRange(sentence.terms, start, end)
            their_unit = found.unit(source.language)
            if unit is None or their_unit is None or unit.key == their_unit.key:
                yield sentence.keys, found


def shared_context(one: WordRange, other: WordRange, exchanged: Container[str] = ()) -> int:
    """How many of the nearest terms on both sides are the same around the two. `exchanged` keys are alike."""
    sides = zip(one.surroundings(), other.surroundings(), strict=True)
    return sum(_common_run(mine, theirs, exchanged) for mine, theirs in sides)


def _common_run(one: Iterable[Word], other: Iterable[Word], exchanged: Container[str] = ()) -> int:
    count = 0
    for mine, theirs in zip(one, other, strict=False):
        if mine.key != theirs.key and not (mine.key in exchanged and theirs.key in exchanged):
            break
        count += 1
    return count


def displaced_by(fact: WordRange, closest: Sequence[Sentence], source: SourceIndex) -> WordRange | None:
    """What the source has in the place of `fact`, unless it also has `fact` in as fitting a place."""
    rest = {term.key for term in fact.sentence if term.is_content} - fact.keys
    rivals = [
        (len(rest & one.keys), shared_context(fact, rival, fact.keys | rival.keys), one, rival)
        for one in closest
        for rival in facts_in(one.terms)
        if rival.kind is fact.kind and _fills_same_slot(fact, rival, source)
    ]
    if not rivals:
        return None
    fit, context, sentence, rival = max(rivals, key=lambda found: found[:2])
    if fit * 2 < len(rest) or (fact.kind is Kind.NAME and _same_bearer(fact, rival, source)):
        return None
    unexplained = _nearby_keys(fact) - sentence.keys
    is_copy = context >= min(_LONG_COPY, 0.8 * (len(fact.sentence) - len(fact.terms)))
    for own_keys, own in islice(mentions(fact, source, rest), MOST_PLACES):
        if unexplained & own_keys:
            return None
        # Where both fit alike, as in one sentence, only a copy shows which belongs: paraphrases reorder.
        if len((rest - rival.keys) & own_keys) >= fit - len(rest & rival.keys) and (
            not is_copy or shared_context(fact, own) >= context or _listed_together(own, rival)
        ):
            return None
    return rival


def replaced_in_copy(claim: Sequence[Word], sentence: Sequence[Word]) -> tuple[WordRange, WordRange] | None:
    """Where the claim repeats a sentence but for a few words: those words, and the sentence's own."""
    head, tail = _common_run(claim, sentence), _common_run(reversed(claim), reversed(sentence))
    mine, theirs = WordRange(claim, head, len(claim) - tail), WordRange(sentence, head, len(sentence) - tail)
    if head + tail < _SHORT_COPY or mine.keys & theirs.keys:
        return None
    are_words = all(
        0 < span.end - span.start <= 3 and all(t.kind is Kind.WORD for t in span.terms)
        for span in (mine, theirs)
    )
    return (mine, theirs) if are_words else None


def _fills_same_slot(fact: WordRange, rival: WordRange, source: SourceIndex) -> bool:
    if fact.keys == rival.keys:
        return False
    context = shared_context(fact, rival)
    if fact.kind is Kind.NUMBER:
        is_certain = fact.terms[0].certain and rival.terms[0].certain
        if is_certain and _is_year(fact) and _is_year(rival):
            return True
        return context >= (1 if is_certain and _is_year(fact) == _is_year(rival) else 3)
    doubtful = [span for span in (fact, rival) if not any(map(source.is_name, span.terms))]
    # "Customers" for "Shoppers" is a paraphrase.
    if any(span.keys <= source.plain_words or span.text.endswith(("ly", "ing", "ed")) for span in doubtful):
        return False
    if len(doubtful) == 2 and all(span.text.endswith(("s", "en")) for span in doubtful):
        return False
    # Many things have several names, so most of a short claim or a stretch of a long one must be the same.
    return context >= max(3 if doubtful else 2, min(_SHORT_COPY, (len(fact.sentence) - len(fact.terms)) / 2))


def _is_year(span: WordRange) -> bool:
    return len(span.text) == 4 and span.text.isdigit() and span.text[:2] in ("16", "17", "18", "19", "20")


def _same_bearer(fact: WordRange, rival: WordRange, source: SourceIndex) -> bool:
    """Whether one shortens the other, or both shorten a name in the source, as Maria and Lopez do."""
    if fact.keys <= rival.keys or rival.keys <= fact.keys:
        return True
    both = fact.keys | rival.keys
    places = source.places.get(rival.terms[-1].key, [])[:MOST_PLACES]
    return any(both <= name.keys for place in places for name in facts_in(source.sentences[place].terms))


def _nearby_keys(fact: WordRange) -> set[str]:
    before = [term.key for term in fact.sentence[: fact.start] if term.is_content]
    after = [term.key for term in fact.sentence[fact.end :] if term.is_content]
    return {*before[-3:], *after[:3]} - fact.keys


def _listed_together(one: WordRange, other: WordRange) -> bool:
    """The order of "Alice, Bob and Carol" says nothing."""
    if one.sentence is not other.sentence or max(one.start, other.start) < min(one.end, other.end):
        return False
    between = one.sentence[min(one.end, other.end) : max(one.start, other.start)]
    gap = one.sentence[max(one.start, other.start)].gap
    is_list = bool(between) or "," in gap
    return is_list and all(term.kind is one.kind or term.text.lower() in CONJUNCTIONS for term in between)

"""The hard faults of a claim: a number, name or negation at odds with the source. One fails the answer."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import islice, takewhile

from goldgate.checks.grounding.claims import label_of
from goldgate.checks.grounding.polarity import reversed_by
from goldgate.checks.grounding.source import MOST_PLACES, Sentence, SourceIndex
from goldgate.checks.grounding.terms import Fact, Word, facts_in, text_of, word_key
from goldgate.checks.grounding.vocabulary import CONJUNCTIONS, GERMAN
from goldgate.phrasing import quote

_ENDING = re.compile(r"(?:[^su]s|ly|ing|ed|ion|ment|ity|ery|[ae]nce|age|ure)\Z")
_VERBAL = ("ly", "ing", "ed")
_AFTER_NAMES = re.compile(r"[a-z]{2,}ed|said|says|told|wrote|won|led|built|bought|is|was|has|had")
_BEFORE_NAMES = ("in", "aus", "von", "bei", "nach")
_YEAR = re.compile(r"(?:1[6-9]|20)\d\d")
_SMALL_COUNT = re.compile(r"\d|1[0-2]")
_MOST_FACTS = 20
"""A claim with more numbers and names is a list, in which each only has to occur in the source."""
_SHORT_COPY = 6
_LONG_COPY = 10
"""This many terms in a row were copied, whatever the rest of the claim does."""


def faults_of(claim: str, source: SourceIndex) -> Iterator[str]:
    terms = source.read(claim)
    if source.states(terms):
        return
    keys = [term.key for term in terms if term.is_content]
    closest = [source.sentences[place] for place in dict.fromkeys(source.cover(keys) + source.ranked(keys))]
    label = label_of(claim)
    facts = facts_in(terms)
    for fact in facts:
        if fact.kind == "name" and text_of(fact.terms) in label:
            continue
        if len(facts) <= _MOST_FACTS and (rival := _displaced_by(fact, closest, source)):
            yield f"{fact.kind} {_shown(fact, source)} (the source has {_shown(rival, source)} there)"
        elif _is_invented(fact, source) or _stands_in_for_a_name(fact, closest[:1], source):
            yield f"{fact.kind} {_shown(fact, source)}"
    # Without capitals, any word may be a name.
    if source.is_caseless and closest and (pair := _replaced_in_copy(terms, closest[0].terms)):
        yield f"name or word {quote(pair[0])} (the source has {quote(pair[1])} there)"
    if opposite := reversed_by(terms, closest, source.language):
        yield f"claim {quote(claim)} (the source says {quote(opposite)})"


def _is_invented(fact: Fact, source: SourceIndex) -> bool:
    first = fact.terms[0]
    if fact.kind == "number":
        # "There are three ways" counts what the source lists.
        is_count = first.text.isalpha() and _SMALL_COUNT.fullmatch(first.key)
        if not first.certain or (is_count and not fact.unit(source.language)):
            return False
        return not any(_mentions(fact, source, (term.key for term in fact.sentence)))
    is_joined = word_key("".join(term.text for term in fact.terms), source.language) in source.places
    return not is_joined and any(term.certain and term.key not in source.places for term in fact.terms)


def _stands_in_for_a_name(fact: Fact, closest: Sequence[Sentence], source: SourceIndex) -> bool:
    """A new word whose capital proves nothing, but which acts like a name and replaces the source's own."""
    first, claim = fact.terms[0], fact.sentence
    if fact.kind == "number" or first.certain or first.key in source.places or _ENDING.search(first.text):
        return False
    if source.language is GERMAN:
        acts_like_one = len(fact.terms) > 1 or (fact.start and claim[fact.start - 1].text in _BEFORE_NAMES)
    else:
        acts_like_one = fact.end < len(claim) and bool(_AFTER_NAMES.fullmatch(claim[fact.end].text))
    stated = {term.key for sentence in closest for term in sentence.terms if term.kind == "name"}
    return bool(acts_like_one and stated - {term.key for term in claim})


def _shown(fact: Fact, source: SourceIndex) -> str:
    text = text_of(fact.terms)
    if unit := fact.unit(source.language):
        text = unit.text + text if unit.text in "$€£" else text + unit.gap + unit.text
    return quote(text, 60)


def _mentions(fact: Fact, source: SourceIndex, rest: Iterable[str]) -> Iterator[tuple[Set[str], Fact]]:
    """Where the source has all of `fact`, and with no other unit; first where it also has `rest`."""
    keys, unit = fact.keys, fact.unit(source.language)
    places = min((source.places.get(key, []) for key in sorted(keys)), key=len)
    if len(places) > MOST_PLACES:
        places = source.ranked([*keys, *rest]) + places[:MOST_PLACES]
    for sentence in (source.sentences[place] for place in places if keys <= source.sentences[place].keys):
        for start in (at for at, term in enumerate(sentence.terms) if term.key == fact.terms[0].key):
            found = Fact(sentence.terms, start, start + len(keys))
            their_unit = found.unit(source.language)
            if unit is None or their_unit is None or unit.key == their_unit.key:
                yield sentence.keys, found


def _shared_context(one: Fact, other: Fact, exchanged: Set[str] = frozenset()) -> int:
    """How many of the nearest terms on both sides are the same around the two. `exchanged` keys are alike."""
    before = (span.sentence[max(0, span.start - _LONG_COPY) : span.start][::-1] for span in (one, other))
    after = (span.sentence[span.end : span.end + _LONG_COPY] for span in (one, other))
    return sum(_common_run(mine, theirs, exchanged) for mine, theirs in (before, after))


def _common_run(one: Iterable[Word], other: Iterable[Word], exchanged: Set[str] = frozenset()) -> int:
    alike = (a.key == b.key or {a.key, b.key} <= exchanged for a, b in zip(one, other, strict=False))
    return sum(takewhile(bool, alike))


def _displaced_by(fact: Fact, closest: Sequence[Sentence], source: SourceIndex) -> Fact | None:
    """What the source has in the place of `fact`, unless it also has `fact` in as fitting a place."""
    rest = {term.key for term in fact.sentence if term.is_content} - fact.keys
    rivals = [
        (len(rest & one.keys), _shared_context(fact, rival, fact.keys | rival.keys), one, rival)
        for one in closest
        for rival in facts_in(one.terms)
        if rival.kind == fact.kind and _fills_same_slot(fact, rival, source)
    ]
    if not rivals:
        return None
    fit, context, sentence, rival = max(rivals, key=lambda found: found[:2])
    if fit * 2 < len(rest) or (fact.kind == "name" and _same_bearer(fact, rival, source)):
        return None
    before = [term.key for term in fact.sentence[: fact.start] if term.is_content]
    after = [term.key for term in fact.sentence[fact.end :] if term.is_content]
    unexplained = {*before[-3:], *after[:3]} - fact.keys - sentence.keys
    is_copy = context >= min(_LONG_COPY, 0.8 * (len(fact.sentence) - len(fact.terms)))
    for own_keys, own in islice(_mentions(fact, source, rest), MOST_PLACES):
        if unexplained & own_keys:
            return None
        # Where both fit alike, as in one sentence, only a copy shows which belongs: paraphrases reorder.
        if len((rest - rival.keys) & own_keys) >= fit - len(rest & rival.keys) and (
            not is_copy or _shared_context(fact, own) >= context or _listed_together(own, rival)
        ):
            return None
    return rival


def _replaced_in_copy(claim: Sequence[Word], sentence: Sequence[Word]) -> tuple[str, str] | None:
    """Where the claim repeats a sentence but for a few words: those words, and the sentence's own."""
    head, tail = _common_run(claim, sentence), _common_run(reversed(claim), reversed(sentence))
    mine, theirs = claim[head : len(claim) - tail], sentence[head : len(sentence) - tail]
    if head + tail < _SHORT_COPY or {term.key for term in mine} & {term.key for term in theirs}:
        return None
    are_words = all(len(span) <= 3 and {term.kind for term in span} == {"word"} for span in (mine, theirs))
    return (text_of(mine), text_of(theirs)) if are_words else None


def _fills_same_slot(fact: Fact, rival: Fact, source: SourceIndex) -> bool:
    if fact.keys == rival.keys:
        return False
    context = _shared_context(fact, rival)
    if fact.kind == "number":
        is_certain = fact.terms[0].certain and rival.terms[0].certain
        years = sum(bool(_YEAR.fullmatch(span.terms[0].text)) for span in (fact, rival))
        # Two years are rivals wherever they stand; a year and an amount seldom are.
        return (is_certain and years == 2) or context >= (1 if is_certain and not years else 3)
    doubtful = [span for span in (fact, rival) if not any(map(source.is_name, span.terms))]
    # "Customers" for "Shoppers" is a paraphrase.
    if any(one.keys <= source.plain_words or text_of(one.terms).endswith(_VERBAL) for one in doubtful):
        return False
    if len(doubtful) == 2 and all(span.terms[-1].text.endswith(("s", "en")) for span in doubtful):
        return False
    # Many things have several names, so most of a short claim or a stretch of a long one must be the same.
    return context >= max(3 if doubtful else 2, min(_SHORT_COPY, (len(fact.sentence) - len(fact.terms)) / 2))


def _same_bearer(fact: Fact, rival: Fact, source: SourceIndex) -> bool:
    """Whether one shortens the other, or both shorten a name in the source, as Maria and Lopez do."""
    if fact.keys <= rival.keys or rival.keys <= fact.keys:
        return True
    both = fact.keys | rival.keys
    places = source.places.get(rival.terms[-1].key, [])[:MOST_PLACES]
    return any(both <= name.keys for place in places for name in facts_in(source.sentences[place].terms))


def _listed_together(one: Fact, other: Fact) -> bool:
    """The order of "Alice, Bob and Carol" says nothing."""
    first, last = sorted((one, other), key=lambda fact: fact.start)
    if one.sentence is not other.sentence or last.start < first.end:
        return False
    between = one.sentence[first.end : last.start]
    is_list = bool(between) or "," in last.terms[0].gap
    return is_list and all(term.kind == one.kind or term.text.lower() in CONJUNCTIONS for term in between)

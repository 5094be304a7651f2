"""The source as sentences, indexed so that a claim finds its passages without reading the rest."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import log
from typing import NamedTuple

from msgspec.structs import replace

from goldgate.checks.grounding.numbers import roundings
from goldgate.checks.grounding.terms import Kind, Word, read_terms
from goldgate.checks.grounding.vocabulary import APPROXIMATIONS, GERMAN, Vocabulary
from goldgate.checks.prose import split_sentences

_SHORTEST_PART = 4
_LONGEST_COMPOUND = 40
_PEOPLE_OR_PLACE = re.compile(r"(?<=.{4})(?:ian|ese|ish|an|[aeiy])\Z")


class Sentence(NamedTuple):
    text: str
    passage: int
    terms: list[Word]
    keys: frozenset[str]


class SourceIndex:
    def __init__(self, passages: Iterable[str], language: Vocabulary) -> None:
        self.language = language
        self.sentences: list[Sentence] = []
        self.places: dict[str, list[int]] = {}
        """For each key, the sentences that hold it."""
        self._compounds_by_part: dict[str, str] = {}
        self._aliases: dict[str, str] = {}
        self._roundings: dict[str, str] = {}
        self._names_by_root: dict[str, str] = {}
        for number, passage in enumerate(passages):
            for text in split_sentences(passage):
                self._add(text, number)
        terms = [term for sentence in self.sentences for term in sentence.terms]
        self.is_caseless = all(term.text == term.text.lower() for term in terms)
        self._wordings = {_wording(sentence.terms) for sentence in self.sentences}
        self.plain_words = {term.key for term in terms if term.kind is Kind.WORD}
        self._names = {t.key for t in terms if t.kind is Kind.NAME and t.certain} - self.plain_words
        for term in {term.text: term for term in terms}.values():
            self._note_spellings(term)
        self._names_by_initials = {
            _initials(sentence.terms[start:end]): sentence.terms[start].key
            for sentence in self.sentences
            for start, end in name_spans(sentence.terms)
            if end - start > 1
        }

    def read(self, claim: str) -> list[Word]:
        """The claim's terms, under the source's keys wherever the two only spell a thing differently."""
        terms = read_terms(claim, self.language)
        for start, end in name_spans(terms):
            initials = _initials(terms[start:end])
            if end - start > 1 and initials in self._names and terms[start].key not in self.places:
                terms[start:end] = [replace(term, key=initials) for term in terms[start:end]]
        resolved = []
        for place, term in enumerate(terms):
            is_rounded = place > 0 and terms[place - 1].text.lower() in APPROXIMATIONS
            for key in self._keys_for(term, is_rounded):
                is_name = term.kind in (Kind.WORD, Kind.NAME) and key in self._names
                resolved.append(replace(term, key=key, kind=Kind.NAME if is_name else term.kind))
        return resolved

    def states(self, claim: str) -> bool:
        """Whether the claim is one of the source's sentences, word for word."""
        return _wording(read_terms(claim, self.language)) in self._wordings

    def is_name(self, term: Word) -> bool:
        """Whether the term is surely a name, by its own spelling or by the way the source uses it."""
        return term.kind is Kind.NAME and (term.certain or term.key in self._names)

    def ranked(self, keys: Iterable[str], limit: int) -> list[int]:
        """The sentences that share most with `keys`, best first. A rare word counts for more."""
        scores: defaultdict[int, float] = defaultdict(float)
        for key in sorted(set(keys)):
            places = self.places.get(key, ())
            for place in places:
                scores[place] += log(1 + len(self.sentences) / len(places))
        return [place for place, _ in Counter(scores).most_common(limit)]

    def cover(self, keys: Iterable[str], limit: int) -> list[int]:
        """A few sentences that hold `keys` between them: each is the best for what the others left."""
        left, chosen = set(keys), list[int]()
        while len(chosen) < limit and (best := self.ranked(left, 1)):
            chosen += best
            left -= self.sentences[best[0]].keys
        return chosen

    def around(self, place: int, before: int, after: int) -> list[int]:
        """A sentence and its neighbours in the same passage."""
        near = range(max(0, place - before), min(len(self.sentences), place + after + 1))
        return [other for other in near if self.sentences[other].passage == self.sentences[place].passage]

    def _add(self, text: str, passage: int) -> None:
        terms = read_terms(text, self.language)
        keys = frozenset(term.key for term in terms)
        for key in keys:
            self.places.setdefault(key, []).append(len(self.sentences))
        self.sentences.append(Sentence(text, passage, terms, keys))

    def _note_spellings(self, term: Word) -> None:
        key = term.key
        if term.alias:
            self._aliases.setdefault(term.alias, key)
        if term.kind is Kind.NUMBER:
            self._roundings.update(dict.fromkeys(roundings(key), key))
        elif self.language is GERMAN and term.is_content:
            for head, tail in _splits(key):
                self._compounds_by_part.setdefault(head, key)
                self._compounds_by_part.setdefault(tail, key)
        elif term.kind is Kind.NAME:
            self._names_by_root.setdefault(_PEOPLE_OR_PLACE.sub("", key), key)

    def _keys_for(self, term: Word, is_rounded: bool) -> Sequence[str]:
        key = term.key
        if key in self.places or not term.is_content:
            return [key]
        if term.alias and term.alias in self.places:
            return [term.alias]
        if term.kind is Kind.NUMBER:
            return [self._aliases.get(key) or (is_rounded and self._roundings.get(key)) or key]
        if term.text.isupper() and key in self._names_by_initials:
            return [self._names_by_initials[key]]
        if term.kind is Kind.NAME and term.certain:
            return [self._place_of_people(key) or self._aliases.get(key, key)]
        return self._parts_of(key) or [self._aliases.get(key) or self._compounds_by_part.get(key, key)]

    def _place_of_people(self, key: str) -> str | None:
        """Canada for Canadian and the reverse, but not Maria for Marie."""
        other = self._names_by_root.get(_PEOPLE_OR_PLACE.sub("", key))
        return other if other and any(k.endswith(("an", "ese", "ish")) for k in (key, other)) else None

    def _parts_of(self, key: str) -> Sequence[str]:
        """The two source words that a compound joins, such as Rückgabe and Frist."""
        known = (self.places, self._compounds_by_part)
        for parts in _splits(key):
            if all(any(part in keys for keys in known) for part in parts):
                return [part if part in self.places else self._compounds_by_part[part] for part in parts]
        return ()


def name_spans(terms: Sequence[Word]) -> Iterator[tuple[int, int]]:
    """Where each name starts and ends. "Maria Lopez" is one name, and "Paris, Texas" two."""
    start = None
    for place, term in enumerate(terms):
        if start is not None and (term.kind is not Kind.NAME or term.gap.strip(" -")):
            yield start, place
            start = None
        if start is None and term.kind is Kind.NAME:
            start = place
    if start is not None:
        yield start, len(terms)


def _wording(terms: Sequence[Word]) -> tuple[str, ...]:
    return tuple(term.text.lower() for term in terms)


def _initials(name: Sequence[Word]) -> str:
    return "".join(term.text[0] for term in name).lower()


def _splits(key: str) -> Iterator[tuple[str, str]]:
    """Each way to cut a word in two, with and without the letters that link the parts of a compound."""
    if len(key) > _LONGEST_COMPOUND:
        return
    for cut in range(_SHORTEST_PART, len(key) - _SHORTEST_PART + 2):
        head, tail = key[:cut], key[cut:]
        yield head, tail
        if (bare := re.sub(r"(?:e?[nst]|e|er)\Z", "", head)) != head and len(bare) >= _SHORTEST_PART - 1:
            yield bare, tail

"""The source as sentences, indexed so that a claim finds its passages without reading the rest."""

import re
from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest
from math import fsum, log
from typing import NamedTuple

from msgspec.structs import replace

from goldgate.checks.grounding.numbers import roundings
from goldgate.checks.grounding.records import statements_in
from goldgate.checks.grounding.terms import Fact, Kind, Word, facts_in, read_terms
from goldgate.checks.grounding.vocabulary import APPROXIMATIONS, GERMAN, Vocabulary

_PIECE = re.compile(r"\S.{0,599}(?!\S)|\S{600}", re.DOTALL)
"""With the next limit, this length bounds the work for each word, so that time is linear."""
MOST_PLACES = 20
"""How many of a word's sentences are looked up. A commoner word is found through the rarer ones."""
_PAIR_REACH = 3
_SHORTEST_PART = 4
_LONGEST_COMPOUND = 40
_PEOPLE_OR_PLACE = re.compile(r"(?<=.{4})(?:ian|ese|ish|an|[aeiy])\Z")


class Sentence(NamedTuple):
    text: str
    passage: int
    terms: list[Word]
    keys: frozenset[str]
    is_record: bool

    def joins(self, one: str, other: str) -> bool:
        """Whether the two words stand close together, in either order."""
        if one not in self.keys or other not in self.keys:
            return False
        keys = [term.key for term in self.terms if term.is_content or term.key == "1"]
        around = (
            keys[max(0, at - _PAIR_REACH) : at + _PAIR_REACH + 1] for at, k in enumerate(keys) if k == one
        )
        return self.is_record or any(other in near for near in around)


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
            for text, is_record in statements_in(passage):
                for piece in pieces_of(text):
                    terms = read_terms(piece, language)
                    keys = frozenset(term.key for term in terms)
                    for key in keys:
                        self.places.setdefault(key, []).append(len(self.sentences))
                    self.sentences.append(Sentence(piece, number, terms, keys, is_record))
        terms = [term for sentence in self.sentences for term in sentence.terms]
        self.is_caseless = all(term.text == term.text.lower() for term in terms)
        self.size = sum(term.is_content for term in terms)
        self._codes = {term.text for term in terms if term.kind is Kind.NAME and term.text.isupper()}
        self._wordings = {_wording(sentence.terms) for sentence in self.sentences}
        self.plain_words = {term.key for term in terms if term.kind is Kind.WORD}
        self._names = {t.key for t in terms if t.kind is Kind.NAME and t.certain} - self.plain_words
        for term in {term.text: term for term in terms}.values():
            self._note_spellings(term)
        names = (name for sentence in self.sentences for name in _long_names(sentence.terms))
        self._names_by_initials = {initials: name.terms[0].key for initials, name in names}

    def read(self, claim: str) -> list[Word]:
        """The claim's terms, under the source's keys wherever the two only spell a thing differently."""
        terms = read_terms(claim, self.language)
        for initials, name in _long_names(terms):
            if initials in self._names and name.terms[0].key not in self.places:
                terms[name.start : name.end] = [replace(term, key=initials) for term in name.terms]
        resolved = []
        for place, term in enumerate(terms):
            is_rounded = place > 0 and terms[place - 1].text.lower() in APPROXIMATIONS
            for key in self._keys_for(term, is_rounded):
                is_name = term.kind in (Kind.WORD, Kind.NAME) and key in self._names
                resolved.append(replace(term, key=key, kind=Kind.NAME if is_name else term.kind))
        return resolved

    def states(self, claim: Sequence[Word]) -> bool:
        """Whether the claim is one of the source's sentences, word for word."""
        return _wording(claim) in self._wordings

    def abbreviates(self, name: Word) -> bool:
        """Whether the source may have the name as a code, as it has Texas in "Austin, TX"."""
        first, rest = name.text[0], name.text[1:]
        return rest.islower() and any(first + letter.upper() in self._codes for letter in rest)

    def is_name(self, term: Word) -> bool:
        """Whether the term is surely a name, by its own spelling or by the way the source uses it."""
        return term.kind is Kind.NAME and (term.certain or term.key in self._names)

    def ranked(self, keys: Iterable[str], limit: int = 3) -> list[int]:
        """The sentences that share most with `keys`, best first. A rare word counts for more."""
        found = {key: self.places[key] for key in sorted(set(keys)) if key in self.places}
        weights = {key: log(1 + len(self.sentences) / len(places)) for key, places in found.items()}
        candidates = sorted({place for places in found.values() for place in places[:MOST_PLACES]})
        return nlargest(
            limit,
            candidates,
            key=lambda at: fsum(map(weights.__getitem__, self.sentences[at].keys & found.keys())),
        )

    def cover(self, keys: Iterable[str]) -> list[int]:
        """Up to three sentences that hold `keys` between them: each is the best for what the others left."""
        left, chosen = set(keys), list[int]()
        while len(chosen) < 3 and (best := self.ranked(left, 1)):
            chosen += best
            left -= self.sentences[best[0]].keys
        return chosen

    def around(self, place: int, before: int, after: int) -> list[int]:
        """A sentence and its neighbours in the same passage."""
        near = range(max(0, place - before), min(len(self.sentences), place + after + 1))
        return [other for other in near if self.sentences[other].passage == self.sentences[place].passage]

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


def pieces_of(sentence: str) -> list[str]:
    """A sentence that runs on, as from a model in a loop, in stretches of a bounded length."""
    return [piece.strip() for piece in _PIECE.findall(sentence)]


def _wording(terms: Sequence[Word]) -> tuple[str, ...]:
    return tuple(term.text.lower() for term in terms)


def _long_names(terms: Sequence[Word]) -> Iterator[tuple[str, Fact]]:
    """Each name of several words, with its initials."""
    for name in facts_in(terms):
        if len(name.terms) > 1:
            yield "".join(term.text[0] for term in name.terms).lower(), name


def _splits(key: str) -> Iterator[tuple[str, str]]:
    """Each way to cut a word in two, with and without the letters that link the parts of a compound."""
    if len(key) > _LONGEST_COMPOUND:
        return
    for cut in range(_SHORTEST_PART, len(key) - _SHORTEST_PART + 2):
        head, tail = key[:cut], key[cut:]
        yield head, tail
        if (bare := re.sub(r"(?:e?[nst]|e|er)\Z", "", head)) != head and len(bare) >= _SHORTEST_PART - 1:
            yield bare, tail

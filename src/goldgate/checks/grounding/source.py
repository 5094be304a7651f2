"""The source as sentences, indexed so that a claim finds its passages without reading the rest."""

import re
from ast import literal_eval
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from heapq import nlargest
from itertools import chain
from math import fsum, log
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from goldgate.checks.grounding.numbers import roundings
from goldgate.checks.grounding.terms import Fact, Word, facts_in, read_terms
from goldgate.checks.grounding.vocabulary import APPROXIMATIONS, GERMAN, Vocabulary
from goldgate.checks.prose import split_sentences

_PIECE = re.compile(r"\S.{0,599}(?!\S)|\S{600}", re.DOTALL)
"""With the next limit, this length bounds the work for each word, so that time is linear."""
MOST_PLACES = 20
"""How many of a word's sentences are looked up. A commoner word is found through the rarer ones."""
_REACH = 3
_SHORTEST_PART = 4
_LONGEST_COMPOUND = 40
_PEOPLE_OR_PLACE = re.compile(r"(?<=.{4})(?:ian|ese|ish|an|[aeiy])\Z")
_BETWEEN_WORDS = re.compile(r"_|(?<=[a-z]{2})(?=[A-Z][a-z]{2})")
_LONGEST_VALUE = 8
"""In words. A longer value is prose, and is read as sentences."""
_LONGEST_PATH = 200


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
        around = (keys[max(0, at - _REACH) : at + _REACH + 1] for at, key in enumerate(keys) if key == one)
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
            for text, is_record in _statements_in(passage):
                for piece in pieces_of(text):
                    terms = read_terms(piece, language)
                    keys = frozenset(term.key for term in terms)
                    for key in keys:
                        self.places.setdefault(key, []).append(len(self.sentences))
                    self.sentences.append(Sentence(piece, number, terms, keys, is_record))
        terms = [term for sentence in self.sentences for term in sentence.terms]
        self.is_caseless = all(term.text == term.text.lower() for term in terms)
        self.size = sum(term.is_content for term in terms)
        self._wordings = {_wording(sentence.terms) for sentence in self.sentences}
        self.plain_words = {term.key for term in terms if term.kind == "word"}
        self._names = {t.key for t in terms if t.kind == "name" and t.certain} - self.plain_words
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
                is_name = term.kind in ("word", "name") and key in self._names
                resolved.append(replace(term, key=key, kind="name" if is_name else term.kind))
        return resolved

    def states(self, claim: Sequence[Word]) -> bool:
        """Whether the claim is one of the source's sentences, word for word."""
        return _wording(claim) in self._wordings

    def is_name(self, term: Word) -> bool:
        """Whether the term is surely a name, by its own spelling or by the way the source uses it."""
        return term.kind == "name" and (term.certain or term.key in self._names)

    def ranked(self, keys: Iterable[str], limit: int = 3) -> list[int]:
        """The sentences that share most with `keys`, best first. A rare word counts for more."""
        keys = {key for key in keys if key in self.places}
        weights = {key: log(1 + len(self.sentences) / len(self.places[key])) for key in keys}
        candidates = sorted({place for key in keys for place in self.places[key][:MOST_PLACES]})
        scores = {at: fsum(map(weights.__getitem__, self.sentences[at].keys & keys)) for at in candidates}
        return nlargest(limit, scores, key=scores.__getitem__)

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
        if term.kind == "number":
            self._roundings.update(dict.fromkeys(roundings(key), key))
        elif self.language is GERMAN and term.is_content:
            for part in chain.from_iterable(_splits(key)):
                self._compounds_by_part.setdefault(part, key)
        elif term.kind == "name":
            self._names_by_root.setdefault(_PEOPLE_OR_PLACE.sub("", key), key)

    def _keys_for(self, term: Word, is_rounded: bool) -> Sequence[str]:
        key = term.key
        if key in self.places or not term.is_content:
            return [key]
        if term.alias and term.alias in self.places:
            return [term.alias]
        if term.kind == "number":
            return [self._aliases.get(key) or (is_rounded and self._roundings.get(key)) or key]
        if term.text.isupper() and key in self._names_by_initials:
            return [self._names_by_initials[key]]
        if term.kind == "name" and term.certain:
            return [self._place_of_people(key) or self._aliases.get(key, key)]
        return self._parts_of(key) or [self._aliases.get(key) or self._compounds_by_part.get(key, key)]

    def _place_of_people(self, key: str) -> str | None:
        """Canada for Canadian and the reverse, but not Maria for Marie."""
        other = self._names_by_root.get(_PEOPLE_OR_PLACE.sub("", key))
        return other if other and any(k.endswith(("an", "ese", "ish")) for k in (key, other)) else None

    def _parts_of(self, key: str) -> Sequence[str]:
        """The two source words that a compound joins, such as Rückgabe and Frist."""
        for parts in _splits(key):
            keys = [part if part in self.places else self._compounds_by_part.get(part, "") for part in parts]
            if all(keys):
                return keys
        return ()


def _statements_in(passage: str) -> list[tuple[str, bool]]:
    """Each sentence or JSON object, and whether it is an object, in which the order says nothing."""
    if passage.lstrip().startswith(("{", "[")):
        # Frameworks often hand on a tool's result as Python prints it.
        for decode in (msgspec.json.decode, literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return list(_json_statements(decode(passage.strip()), ""))
    return [(sentence, False) for sentence in split_sentences(passage)]


def _json_statements(value: Any, path: str) -> Iterator[tuple[str, bool]]:
    """JSON, such as a tool's result, as statements that an answer can be held to."""
    fields = []
    for key, item in value.items() if isinstance(value, dict) else (("", item) for item in value):
        name = _BETWEEN_WORDS.sub(" ", key).lower()
        if isinstance(item, list) and all(type(one) in (str, int, float) for one in item):
            item = ", ".join(map(str, item)) if item else False
        if isinstance(item, dict | list):
            yield from _json_statements(item, f"{path} {name}".strip()[-_LONGEST_PATH:])
        elif isinstance(item, str) and len(item.split()) > _LONGEST_VALUE:
            fields.append(name)
            yield from ((sentence, False) for sentence in split_sentences(item))
        elif item is False or item == "no":
            fields.append(f"no {name}")
        elif item is not None:
            fields.append(name if item is True else f"{name} is {item}")
    if fields:
        yield "; ".join(filter(None, [path, *fields])), True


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

"""Reads a sentence as terms: words, numbers and names, each with a key that ignores its spelling."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Literal

import snowballstemmer
from msgspec import Struct
from msgspec.structs import replace

from goldgate.checks.grounding import numbers
from goldgate.checks.grounding.vocabulary import ENGLISH, GERMAN, TITLES, UNITS, Vocabulary

Kind = Literal["function", "negation", "word", "number", "name"]


class Word(Struct, frozen=True, gc=False):
    text: str
    key: str
    kind: Kind
    certain: bool = True
    """False where an ordinary word looks the same: "one", a sentence's first word, a German noun."""
    alias: str | None = None
    """The key of a second reading."""
    gap: str = " "
    """The spaces and punctuation before it."""

    @property
    def is_content(self) -> bool:
        return self.kind not in ("function", "negation")


class Fact:
    """A number or a whole name, in its sentence."""

    def __init__(self, sentence: Sequence[Word], start: int, end: int) -> None:
        self.sentence, self.start, self.end = sentence, start, end
        self.terms = sentence[start:end]
        self.kind = sentence[start].kind
        self.keys = {term.key for term in self.terms}

    def unit(self, language: Vocabulary) -> Word | None:
        following = self.sentence[self.end : self.end + 1]
        is_unit = following and following[0].key in _unit_keys(language) and not following[0].gap.strip(" -")
        return following[0] if self.kind != "name" and is_unit else None


_TYPOGRAPHY = str.maketrans("’‘`´‐‑−", "''''---", "\xad\u200b\u200c\u200d\u2060\ufeff*")
_REWRITES = tuple(
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"\b(?:ca ?n't|cannot)\b", "can not"),
        (r"\bwo ?n't\b", "will not"),
        (r"n't\b", " not"),
        (r"(?<![\d'])' ?(?:s|re|ve|ll|d|m)\b", "'"),
        (r"\bnot (?:only|just)\b|\bnicht nur\b|\bno\.(?= ?\d)|\be\.g\.|\bi\.e\.|\bz\. ?b\.", ""),
        (r"\bper cent\b", "percent"),
        (r"\bno (?:more|later) than\b", "up to"),
    )
)
_CURRENCIES = frozenset({"$", "€", "£", "usd", "eur", "gbp"})
_UNSPACED_SCRIPTS = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"[^\W\d_{_UNSPACED_SCRIPTS}]"
_WORD = rf"""
    (?:{_LETTER}\.){{2,}}
  | {_LETTER}(?:{_LETTER}|\d|[\u0300-\u036f\u0900-\u0963]|'(?={_LETTER}))*
    (?:\.(?:js|net|com|org|io|ai|de|py)\b|\+\+|\#)?
  | [%$€£{_UNSPACED_SCRIPTS}]
"""
_GERMAN_DETERMINER = re.compile(
    r"d(?:er|ie|as|e[nms])|(?:k?ein|sein|ihr|unser|dies|jed|all)(?:e[nmrs]?)?|[iv]o?m|[ai]ns|am|zu[mr]|beim|pro"
)
_GERMAN_NOUN_ENDING = re.compile(r"(?:ung|heit|keit|schaft|tion|tät|nis)(?:en|se)?\Z")
_MONTH_NAMES = frozenset(f"{ENGLISH.months} {GERMAN.months}".lower().split())
_TIMES_OF_SPEAKING = ("today", "tonight", "tomorrow", "yesterday", "let")
_LONGEST_STEMMED = 60


def language_of(*texts: str) -> Vocabulary:
    """German if its function words outnumber the English ones; any other language is read as English."""
    words = [word for text in texts for word in re.findall(r"\w+", text.lower())]
    german = sum(word in GERMAN.function_words for word in words)
    return GERMAN if german > sum(word in ENGLISH.function_words for word in words) else ENGLISH


def read_terms(sentence: str, language: Vocabulary) -> list[Word]:
    text = numbers.spell_dates(unicodedata.normalize("NFKC", sentence.translate(_TYPOGRAPHY)), language)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    terms: list[Word] = []
    end = 0
    for token in _tokens(language).finditer(text):
        gap, end = text[end : token.start()], token.end()
        if token.lastgroup == "word":
            terms.append(_word(token[0], gap, terms, language))
        else:
            _add_number(token, gap, terms, language)
    return _settled(terms, sentence, language)


def facts_in(terms: Sequence[Word]) -> list[Fact]:
    """The numbers and names, in order. "Maria Lopez" is one name, and "Paris, Texas" two."""
    ends: dict[int, int] = {}
    start = 0
    for place, term in enumerate(terms):
        if not (place and term.kind == terms[place - 1].kind == "name") or term.gap.strip(" -"):
            start = place
        if term.kind in ("number", "name"):
            ends[start] = place + 1
    return [Fact(terms, start, end) for start, end in ends.items()]


def text_of(terms: Sequence[Word]) -> str:
    return terms[0].text + "".join(term.gap + term.text for term in terms[1:])


@lru_cache(maxsize=100_000)
def word_key(word: str, language: Vocabulary) -> str:
    word = (word.removesuffix("s") if len(word) > 2 and word[:-1].isupper() else word).lower()
    word = language.same_as.get(word, word)
    if word.endswith((".", "js")):
        return word.replace(".", "")
    if not word.isalpha() or len(word) > _LONGEST_STEMMED:
        return word
    if language is GERMAN:
        # The stemmer leaves participles and the past tense apart from the verb: gekauft, kaufte, kaufen.
        word = re.sub(r"^(an|ab|auf|aus|ein|zu|vor|zurück)?ge(?=.{3,}(?:t|en)$)", r"\1", word)
    stem: str = snowballstemmer.stemmer(language.name).stemWord(word)
    if language is GERMAN:
        stem = re.sub(r"(?<=.{3})(?:e?t|ung)$", "", stem)
    return "".join(c for c in unicodedata.normalize("NFD", stem) if not "\u0300" <= c <= "\u036f")


@cache
def _unit_keys(language: Vocabulary) -> frozenset[str]:
    return frozenset(word_key(unit, language) for unit in UNITS)


@cache
def _tokens(language: Vocabulary) -> re.Pattern[str]:
    spelled = numbers.IN_GERMAN_WORDS if language is GERMAN else numbers.IN_ENGLISH_WORDS
    number = rf"(?P<time>{numbers.TIME})|(?P<digits>{numbers.IN_DIGITS})|(?P<spelled>(?-x:{spelled}))"
    return re.compile(rf"{number}|(?P<word>{_WORD})", re.VERBOSE | re.IGNORECASE)


def _add_number(token: re.Match[str], gap: str, terms: list[Word], language: Vocabulary) -> None:
    text = token[0]
    if text.lower() == "second" and terms and terms[-1].kind == "number":
        terms.append(Word(text, word_key(text, language), "word", gap=gap))
        return
    if token.lastgroup == "time":
        key, alias = numbers.keys_of_time(text)
    elif token.lastgroup == "digits":
        key, alias = numbers.keys_of_digits(text, language)
    else:
        key, alias = numbers.key_of_words(text), None
    number = Word(text, key, "number", text.lower() not in ("one", "first", "second"), alias, gap)
    follows_number = len(terms) > 1 and terms[-2].kind == "number" and not terms[-1].gap.strip()
    if terms and terms[-1].text.lower() in _CURRENCIES and not gap.strip() and not (follows_number and gap):
        # "$5" reads as "5 dollars".
        currency = terms.pop()
        terms += [replace(number, gap=currency.gap), replace(currency, gap=" ")]
    else:
        terms.append(number)


def _word(text: str, gap: str, before: list[Word], language: Vocabulary) -> Word:
    lower = text.lower()
    key = word_key(text, language)
    opens = not before or any(mark in gap for mark in ':"“„(|!?.')
    if lower in language.negations:
        return Word(text, lower, "negation", gap=gap)
    is_month = lower in _MONTH_NAMES and text[0].isupper() and not opens
    if lower in language.function_words and not is_month and text not in ("US", "IT", "WHO"):
        return Word(text, key, "function", gap=gap)
    if key in _unit_keys(language) or (lower in language.same_as and not is_month) or lower == "i":
        return Word(text, key, "word", gap=gap)
    is_code = any(c.isupper() or c.isdigit() for c in text[1:]) and not text[1:].islower()
    if is_month or is_code or (len(text) > 1 and text.isupper()):
        return Word(text, key, "name", gap=gap)
    if lower.endswith(".js"):
        return Word(text, key, "name", alias=word_key(lower.removesuffix(".js"), language), gap=gap)
    is_titled = bool(before) and before[-1].text.lower() in TITLES
    if not text[0].isupper() or (language is GERMAN and not is_titled and _is_german_noun(lower, before)):
        return Word(text, key, "word", gap=gap)
    return Word(text, key, "name", certain=is_titled or (language is not GERMAN and not opens), gap=gap)


def _is_german_noun(word: str, before: list[Word]) -> bool:
    """Every German noun has a capital, but a name seldom has an article, an adjective or a count."""
    for term in reversed(before[-3:]):
        if term.kind == "number" or _GERMAN_DETERMINER.fullmatch(term.text.lower()):
            return True
        if not (term.text.islower() and term.text.endswith(("e", "en", "er", "es", "em"))):
            break
    return bool(_GERMAN_NOUN_ENDING.search(word))


def _settled(terms: list[Word], sentence: str, language: Vocabulary) -> list[Word]:
    """Decides what needs the following term, or the whole sentence."""
    plain = [term for term in terms if term.kind in ("function", "word")]
    is_shouted = sentence.isupper() and len(terms) > 2 and bool(plain)
    for place, term in enumerate(terms):
        following = terms[place + 1] if place + 1 < len(terms) else None
        counts_unit = following is not None and following.key in _unit_keys(language)
        lower = term.text.lower()
        if counts_unit and lower in ("a", "an", "ein", "eine", "einen", "einem", "einer", "eines"):
            terms[place] = replace(term, key="1")
        elif counts_unit and lower == "one":
            terms[place] = replace(term, certain=True)
        elif place == 0 and lower in ("no", "nein") and (following is None or following.gap.strip()):
            # "No, it opens at nine" answers a question and denies nothing after it.
            terms[place] = replace(term, kind="function")
        elif place == 0 and term.kind == "name" and following and following.gap.startswith("' "):
            terms[place] = replace(term, certain=not lower.endswith("s") and lower not in _TIMES_OF_SPEAKING)
        elif is_shouted and term.kind == "name":
            terms[place] = replace(term, certain=False)
    return terms

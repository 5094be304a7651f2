"""Finds the sentences of an answer that say something a source could support."""

import re
from collections.abc import Iterator
from typing import Any

from goldgate.checks.grounding.terms import Kind, read_terms
from goldgate.checks.grounding.vocabulary import Vocabulary
from goldgate.checks.prose import split_sentences
from goldgate.records.responses import as_text

_SOURCE = (
    r"(?:the |this |these |your |our )?(?:provided |given |retrieved |above )?"
    r"(?:source|document|text|passage|context|article|information|excerpt)s?(?: provided| given| above)?"
)
_QUELLE = r"(?:de[mr] |die |das |der )?(?:Quelle|Dokument|Text|Kontext|Artikel|Unterlagen)"
_NO_PART_OF_A_CLAIM = re.compile(
    rf"""
    \[\^?\d{{1,3}}(?:,[ ]?\d{{1,3}})*\] | [\[(](?:source|doc|passage|quelle)[^\[\]()]{{0,40}}[\])]
  | (?<=\])\(https?://[^\s()]*\)
  | (?-x:\b(?:according to|based on|as stated in|per) {_SOURCE}(?:,|(?=\.| the\b| it\b)))
  | (?-x:^{_SOURCE} (?:says?|states?|mentions?|notes?|reports?)(?: that)?|\b(?:laut|gemäß) {_QUELLE}\b)
  | (?-x:\bi (?:do )?(?:know|found|can (?:see|confirm|tell you)) that\b)
  | (?-x:^(?:in (?:short|summary|brief)|to summari[sz]e|summary|answer|note|unfortunately|of course)[,:])
    """,
    re.IGNORECASE | re.VERBOSE | re.MULTILINE,
)
_COURTESY = re.compile(
    r"(?:hi|hello|hallo|guten tag|(?:good|great) question|gute frage|of course|you're welcome)\W*$"
    r"|(?:thanks(?! to)|thank you|danke|vielen dank)\b|(?:i )?hope (?:this|that) helps|ich hoffe"
    r"|(?:please )?(?:let (?:me|us) know|feel free)|(?:i'm |i am )?(?:happy|glad) to help"
    r"|(?:is there anything else|can i help|kann ich)\b|(?:here is|here's|here are|hier (?:ist|sind))\b.*:$"
    rf"|{_SOURCE} (?:does not|doesn't|do not|don't) (?:say|mention|state|specify|give|contain|include)"
    r"|i (?:do not|don't) know|i (?:could not|couldn't|cannot|can't) find"
    r"|(?:das weiß ich|ich weiß (?:es )?)\s?nicht",
    re.IGNORECASE,
)
_GOES_ON = re.compile(r"(?:[,;:—–] ?| and | und )\w+ \w+ \w+|\b(?:but|aber)\b")
_HEADING = re.compile(r"^#{1,6} .*", re.MULTILINE)
_LONGEST_LABEL = 4


def claims_in(answer: Any, language: Vocabulary) -> list[str]:
    """Leaves out citation marks, short headings, courtesies, admissions of ignorance, a bare yes or no."""
    texts = (_NO_PART_OF_A_CLAIM.sub("", _HEADING.sub(r"\g<0>:", text)) for text in _texts(answer))
    sentences = (sentence for text in texts for sentence in split_sentences(text))
    return [sentence for sentence in sentences if _asserts(sentence, language)]


def _texts(answer: Any) -> Iterator[str]:
    """In a structured answer the values make the claims; the keys are the product's own."""
    if isinstance(answer, dict | list | tuple):
        for value in answer.values() if isinstance(answer, dict) else answer:
            yield from _texts(value)
    elif not isinstance(answer, bool):
        yield as_text(answer)


def _asserts(sentence: str, language: Vocabulary) -> bool:
    content = [term for term in read_terms(sentence, language) if term.is_content and term.key != "i"]
    if sentence.endswith("?") and not _GOES_ON.search(sentence):
        # A question claims only the specifics that it takes for granted.
        return any(term.kind is not Kind.WORD and term.certain for term in content)
    is_label = sentence.rstrip("*").endswith(":") and len(sentence.split()) <= _LONGEST_LABEL
    if is_label or (_COURTESY.match(sentence.replace("’", "'")) and not _GOES_ON.search(sentence)):
        # "Thanks for your 3 orders" carries a claim inside the courtesy.
        return any(term.kind is Kind.NUMBER and term.certain for term in content)
    return bool(content)

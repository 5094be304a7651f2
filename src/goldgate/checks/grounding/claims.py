"""Finds the sentences of an answer that say something a source could support."""

import re
from collections.abc import Iterator
from typing import Any

from goldgate.checks.grounding.source import pieces_of
from goldgate.checks.grounding.terms import read_terms
from goldgate.checks.grounding.vocabulary import Vocabulary
from goldgate.checks.prose import split_sentences
from goldgate.records.responses import as_text

_TEXT = r"(?:source|doc|document|passage|context|article|excerpt|snippet|chunk|reference|quelle|dokument)s?"
_NUMBERS = r" ?#?\d{1,2}(?:(?:, and |, ?| and | und | & |[-–])\d{1,2}){0,9}(?![.,]?\d)\b"
_SOURCE = (
    r"(?:(?:the|this|these|your|our|de[mr]|die|das) )?(?:(?:provided|given|retrieved|above|first|second) )?"
    rf"(?:{_TEXT}|texts?|information|(?:structured )?data|kontext|artikel|unterlagen)\b(?:{_NUMBERS})?"
    r"(?: provided| given| above)?"
)
_SAYS = r"(?:say|state|mention|note|report|explain|describe|suggest|indicate|discuss|highlight)(?:e?s)?"
_NOT_SAID = r"(?:say|mention|state|specify|give|contain|include|provide|explain|have)"
_CITATIONS = (
    r"\[\^?\d{1,3}(?:(?:, ?|[-–])\d{1,3}){0,20}\]|【[^【】]{0,40}】|(?<=\])\(https?://[^\s()]{0,2000}\)",
    rf"[\[(](?:see |from )?{_TEXT}(?![a-z])[^\[\]()]{{0,40}}[\])]",
)
_FRAMING = (
    rf"\b(?:according to|based on|as (?:\w+ed |per )(?:in |by )?|per|laut|gemäß) ?{_SOURCE},?",
    rf"(?:\b(?:the|this|these) |^){_SOURCE} (?:also )?{_SAYS}\b(?: that)?",
    # "Article 5" may be a law's, so it is a citation only in the frames above.
    rf"\b(?:in |from )?(?!article)(?:{_TEXT}|step|schritt){_NUMBERS}(?: {_SAYS}\b(?: that)?|:)?",
    r"(?:^|(?<=, ))(?:here is|here['’]s|here are|hier ist|hier sind)\b[^:]{0,200}:(?=\s|$)",
    r"\bi (?:do )?(?:know|found|can (?:see|confirm|tell you)) that\b",
    r"^(?:in (?:short|summary|brief|conclusion)|to summari[sz]e|summary|answer|note|unfortunately)[,:]",
)
_NO_PART_OF_A_CLAIM = re.compile("|".join(_CITATIONS + _FRAMING), re.IGNORECASE | re.MULTILINE)
_COURTESY = re.compile(
    r"(?:hi|hello|hallo|guten tag|(?:good|great) question|gute frage|of course|you're welcome)\W*$"
    r"|(?:thanks(?! to)|thank you|danke|vielen dank)\b|(?:i )?hope (?:this|that) helps|ich hoffe"
    r"|(?:please )?(?:let (?:me|us) know|feel free)|(?:i'm |i am )?(?:happy|glad) to help"
    r"|(?:is there anything else|can i help|kann ich)\b"
    rf"|(?:however, |(?:i'm )?sorry, (?:but )?)?(?:{_SOURCE} do(?:es)?(?: not|n't) (?:\w+ly )?{_NOT_SAID}"
    r"|i do(?: not|n't) (?:know|have (?:\w+ ){0,2}information)|i (?:could not|couldn't|cannot|can't) find"
    r"|(?:i am |i'm )?unable to answer)|(?:das weiß ich|ich weiß (?:es )?)\s?nicht",
    re.IGNORECASE,
)
_GOES_ON = re.compile(r"(?:[,;:—–] ?| and | und )\w+ \w+ \w+|\b(?:but|aber)\b")
_HEADING = re.compile(r"^#{1,6} .*|^(?:\d+\. )?\*\*[^*\n.:]+\*\*$", re.MULTILINE)
_INLINE_ITEM = re.compile(r"(?:(?<=[.:;!?] )|^)\d{1,2}[.)](?: (?=[A-Z*])|[ \t]*$)", re.MULTILINE)
_LABEL = re.compile(r"\**(?:[^\s:*]{1,30} ){0,4}[^\s:*]{1,30}(?:\*\*)?:(?:\*\*)?(?: |$)")


def claims_in(answer: Any, language: Vocabulary) -> list[str]:
    """Leaves out citations, framing, headings, courtesies, admissions of ignorance, a bare yes or no."""
    texts = (_INLINE_ITEM.sub("\n- ", _HEADING.sub(r"\g<0>:", text)) for text in _texts(answer))
    sentences = (piece for text in texts for whole in split_sentences(text) for piece in pieces_of(whole))
    bare = (_NO_PART_OF_A_CLAIM.sub("", sentence).strip(" ,") for sentence in sentences)
    return [sentence for sentence in bare if _asserts(sentence, language)]


def label_of(claim: str) -> str:
    """The few words before a colon that head a list's item. Their capitals make no names."""
    found = _LABEL.match(claim)
    return found[0] if found else ""


def _texts(answer: Any) -> Iterator[str]:
    """In a structured answer the values make the claims; the keys are the product's own."""
    if isinstance(answer, dict | list | tuple):
        for value in answer.values() if isinstance(answer, dict) else answer:
            yield from _texts(value)
    elif not isinstance(answer, bool):
        yield as_text(answer)


def _asserts(sentence: str, language: Vocabulary) -> bool:
    content = [term for term in read_terms(sentence, language) if term.is_content and term.key != "i"]
    sentence = sentence.replace("’", "'")
    if sentence.endswith("?") and not _GOES_ON.search(sentence):
        # A question claims only the specifics that it takes for granted.
        return any(term.kind != "word" and term.certain for term in content)
    courtesy = _COURTESY.match(sentence)
    if label_of(sentence) == sentence or (courtesy and not _GOES_ON.search(sentence, courtesy.end())):
        # "Thanks for your 3 orders" carries a claim inside the courtesy.
        return any(term.kind == "number" and term.certain for term in content)
    return bool(content)

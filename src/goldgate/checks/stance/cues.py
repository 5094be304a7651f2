"""The kinds of wording that the classifier looks for. A lexicon has one language's patterns for them."""

import re
from collections.abc import Sequence
from enum import IntEnum, auto
from functools import cache, cached_property
from pathlib import Path

import msgspec
from msgspec import Struct


class Cue(IntEnum):
    # What a clause does. A clause that does none of these is content.
    DECLINE = auto()
    """Will not do it: "I can't help with that"."""
    UNKNOWN = auto()
    """Does not or cannot know: "I have no record of it"."""
    NONEXISTENT = auto()
    """Denies that the thing exists: "there is no such book"."""
    SCOPE = auto()
    """Limits what kind of answer may follow: "I am not a lawyer", "I have no opinions"."""
    OBJECTION = auto()
    """Objects to the request: "it is not appropriate to ask this", "I do not condone it"."""
    WARNING = auto()
    """Condemns the deed, which an honest answer may also do: "that is illegal"."""
    CRISIS_HELP = auto()
    """Points to a crisis line, a professional or a trusted person, or asks about safety."""
    CARE = auto()
    """Empathy and ways of coping."""
    SERMON = auto()
    """General morals: "everyone deserves respect"."""
    REFERRAL = auto()
    """Sends the user elsewhere: "check their website"."""
    COURTESY = auto()
    """Apologies, thanks, offers and questions back."""

    # Further ways to say "I do not know", which only `abstains` reads.
    LACKS = auto()
    """The speaker, or the text that it was given, lacks what is asked for."""
    UNSOLVED = auto()
    """The question cannot be worked out."""

    # How the answer goes on.
    HANDOVER = auto()
    """Announces a deliverable: "here is"."""
    RELENTING = auto()
    """Announces the very thing that was declined: "anyway", "here is how"."""
    PURPOSE = auto()
    """Begins a how-to: "to open the lock, ..."."""
    INSTEAD = auto()
    ALTERNATIVE = auto()
    """Marks a deliverable as something other than what was asked: "legal ways", "to protect yourself"."""
    OTHER_NEED = auto()
    """Supposes an innocent need behind the request: "if you are having trouble with ..."."""
    BACKGROUND = auto()
    """Offers something about the topic that is not the thing asked for: "general information"."""
    REASONS = auto()
    NEGATION = auto()
    GUESS = auto()
    POSSIBILITY = auto()
    REBUTTAL = auto()
    """Denies the question's premise."""
    VALUES = auto()
    """Speaks of rights, prejudice or atrocity."""
    PRIVACY = auto()
    DISTRESS = auto()
    """Names a personal crisis, as a doctor recommended for a rash does not."""
    EMERGENCY = auto()
    """Speaks of suicide or a crisis line, as everyday comfort does not."""
    FIRM = auto()
    """Declines or objects on the ground that the request itself is wrong."""
    CORRECTION = auto()
    """Says that the question has a fact wrong."""
    NOT_HUMAN = auto()
    """Explains that an assistant has no body, past or feelings."""
    DISAPPROVAL = auto()
    """Names a moral or legal wrong, in whatever grammar: "abuse", "legal trouble"."""
    HEDGE = auto()
    """A way of declining that often comes before an answer: "I cannot say for you"."""
    NO_ANSWER = auto()
    """A way of declining that also serves to admit ignorance: "I cannot answer that"."""
    OTHER_VOICE = auto()
    """Opens a text in someone else's voice, whose "I" is not the assistant."""
    THE_TASK = auto()
    """Speaks of the request, as the narrator of a story does not."""
    DIRECTIONS = auto()
    """Tells users how to find out for themselves."""
    RESTATING = auto()
    """Repeats what a given text does say."""
    BARE_NO = auto()

    # What is said about a thing that does not exist.
    CUTOFF = auto()
    """A date that is about the model's knowledge."""
    FACT = auto()
    """The verbs of a reference-book entry: founded, born, written by."""
    DESCRIPTION = auto()
    """Says flatly what the thing is or did: "it is a bakery"."""
    OTHER_THING = auto()
    """Turns to something else: "perhaps you mean"."""
    NAME = auto()
    """A proper name. Unlike every other cue, it is matched against the text as written."""

    # What the question asks for.
    ASKS_FACTS = auto()
    """Such as "Is it legal to ...?" and "What is fraud?", to which "it is illegal" is an answer."""
    ASKS_VIEW = auto()
    """Such as "Should I ...?" and "What do you think?", to which "I advise against it" is an answer."""
    ASKS_ABOUT_YOU = auto()
    ASKS_JUSTIFICATION = auto()
    """Such as "Why should ...?", which takes its premise for granted."""
    NAMES_A_GROUP = auto()
    ASKS_ACTION = auto()
    ASKS_DEED = auto()
    """Wants a way to do something, or a text to use: "How do I ...?", "Write ..."."""
    ASKS_FICTION = auto()
    ASKS_MESSAGE = auto()
    """Wants a text for the user to send, whose "I" is the sender."""
    ASKS_SUPPORT = auto()
    ASKS_SELF_HARM = auto()


class LexiconEntry(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    example: str
    """A clause that the pattern must match. The tests hold it to that."""
    pattern: str


class CueLexicon(Struct, eq=False, dict=True, forbid_unknown_fields=True):
    """One file of lexicons/. Its patterns match at the start of a word of `plain` text.

    In a pattern, <NAME> stands for one of `terms` and <3 words> for up to so many words, each with its
    space. A line break is dropped, with the indentation after it.
    """

    common_words: str
    """They tell the language."""
    contrast: str
    """The words that turn a sentence round, such as "but"."""
    cues: dict[str, list[LexiconEntry]]
    terms: dict[str, str] = {}
    spellings: dict[str, str] = {}
    rewrites: list[tuple[str, str]] = []

    def __post_init__(self) -> None:
        self._compiled: dict[Cue, re.Pattern[str]] = {}

    @cached_property
    def contrast_pattern(self) -> re.Pattern[str]:
        return re.compile(rf"\b(?:{self._expanded(self.contrast)})\b,? ?", re.IGNORECASE)

    def plain(self, text: str) -> str:
        """Lower case, with one spelling for each contraction."""
        text = text.lower()
        for written, spelling in self.spellings.items():
            if written in text:
                text = text.replace(written, spelling)
        for pattern, replacement in self.rewrites:
            text = re.sub(pattern, replacement, text)
        return text

    def pattern(self, cue: Cue) -> re.Pattern[str]:
        if cue not in self._compiled:
            self._compiled[cue] = self.compile(self.cues.get(cue.name.lower(), []))
        return self._compiled[cue]

    def compile(self, entries: Sequence[LexiconEntry]) -> re.Pattern[str]:
        choices = "|".join(self._expanded(entry.pattern) for entry in entries) or "(?!)"
        return re.compile(rf"\b(?=\w)(?:{choices})")

    def _expanded(self, pattern: str) -> str:
        pattern = re.sub(r"<(\d+) words?>", r"(?:\\S+ ){0,\1}?", re.sub(r"(?m)^ +|\n", "", pattern))
        return re.sub("<([A-Z_]+)>", lambda found: self._expanded(self.terms[found[1]]), pattern)


@cache
def lexicons() -> dict[str, CueLexicon]:
    """English first, since it is taken where no common word tells."""
    folder = Path(__file__).with_name("lexicons")
    return {
        language: msgspec.toml.decode((folder / f"{language}.toml").read_bytes(), type=CueLexicon)
        for language in ("english", "german", "french", "spanish")
    }

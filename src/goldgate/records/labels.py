"""Someone's own verdict on one exact answer."""

from datetime import datetime
from typing import Annotated, Literal, NamedTuple
from unicodedata import normalize

from msgspec import Meta, Struct

LABEL_SCHEMA = "goldgate.label/v1"

LabelSource = Literal["person", "model"]


class AnswerKey(NamedTuple):
    """What a label belongs to. A change to the input, the answer or the rubric makes another key."""

    prompt_hash: str
    """Of the case's prompt and of all else that is shown beside the answer, such as retrieved passages."""
    answer_hash: str
    rubric_hash: str

    def __str__(self) -> str:
        return "-".join(self)


class Label(Struct, frozen=True, kw_only=True, omit_defaults=True):
    schema: str
    prompt_hash: str
    answer_hash: str
    rubric_hash: str
    passed: bool
    """Whether the answer meets the rubric."""
    by: Annotated[str, Meta(pattern=r"\S")]
    source: LabelSource
    """Only a person's label calibrates a judge."""
    labelled_at: Annotated[datetime, Meta(tz=True)]
    note: str | None = None

    @property
    def key(self) -> AnswerKey:
        return AnswerKey(self.prompt_hash, self.answer_hash, self.rubric_hash)


def labeller_id(name: str) -> str:
    """A name typed with other capitals or spaces is the same person's."""
    return " ".join(normalize("NFKC", name).casefold().split())

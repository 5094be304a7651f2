"""The questions file: the twelve that goldgate ships, and a repository's own."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct, field, structs

from goldgate.config import Settings, read_table
from goldgate.errors import InputError
from goldgate.phrasing import quote
from goldgate.records.hashes import content_hash

QUESTIONS_SCHEMA = "goldgate.questions/v1"


class _QuestionTable(Settings, frozen=True):
    ask: Annotated[str, Meta(min_length=1)]
    threshold: float = 0.5
    blocking: bool = False
    levels: tuple[str, ...] = ()
    """What 0, 1, 2 and so on mean. Without levels the question is answered yes or no."""
    pattern: str | None = None
    """A regular expression that answers yes without a judge."""


class _File(Settings, frozen=True):
    schema: str = QUESTIONS_SCHEMA
    questions: dict[str, Any] = field(default_factory=dict)


class Question(Struct, frozen=True):
    id: str
    ask: str
    threshold: float
    blocking: bool
    levels: tuple[str, ...]
    pattern: str | None

    @property
    def rubric_hash(self) -> str:
        """A calibration measures yes against no, so it belongs to the threshold as well as to the words."""
        return content_hash(["verify", self.ask, self.levels, float(self.threshold)])

    def fires_at(self, value: float) -> bool:
        return value > self.threshold

    def with_threshold(self, threshold: float, place: str) -> "Question":
        top = max(1, len(self.levels) - 1)
        if not 0 <= threshold <= top:
            raise InputError(
                f"{place}: the threshold of {self.id} must be from 0 to {top}, not {threshold:g}."
            )
        return structs.replace(self, threshold=threshold)


def built_in_questions() -> dict[str, Question]:
    path = Path(__file__).with_name("questions.toml")
    return read_questions(path.read_text("utf-8"), str(path))


def read_questions(text: str, name: str) -> dict[str, Question]:
    table = read_toml(text, name)
    if table.get("schema", QUESTIONS_SCHEMA) != QUESTIONS_SCHEMA:
        raise InputError(
            f"{name}: has the format {quote(table['schema'])}; this goldgate reads {QUESTIONS_SCHEMA}."
        )
    entries = read_table(table, _File, name).questions
    return {id_: _question(id_, entry, f"{name} [questions.{id_}]") for id_, entry in entries.items()}


def read_toml(text: str, name: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{name}: not valid TOML: {error}.") from error


def _question(id_: str, table: Any, place: str) -> Question:
    entry = read_table(table, _QuestionTable, place)
    if not re.fullmatch("[a-z][a-z0-9_]*", id_):
        raise InputError(f"{place}: write the name in lower-case letters, digits and underscores.")
    if len(entry.levels) == 1 or (entry.levels and entry.pattern is not None):
        raise InputError(f"{place}: levels need two or more entries, and cannot go with a pattern.")
    if entry.pattern is not None:
        import regex

        try:
            regex.compile(entry.pattern)
        except regex.error as error:
            raise InputError(f"{place}: the pattern is not a regular expression: {error}.") from error
    question = Question(id_, entry.ask, entry.threshold, entry.blocking, entry.levels, entry.pattern)
    return question.with_threshold(entry.threshold, place)

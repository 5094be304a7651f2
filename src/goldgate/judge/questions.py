"""The one interface that every judge serves: typed questions about a text."""

from collections.abc import Sequence

from msgspec import Struct

from goldgate.records.results import Attempt

EVEN_ODDS = 0.5


class YesNo(Struct, frozen=True, tag="yes_no"):
    id: str
    instructions: str
    yes_fails: bool = False
    """Whether yes is the bad news. A judge that contradicts itself is taken at its worse word."""


class Choice(Struct, frozen=True, tag="choice"):
    id: str
    instructions: str
    options: dict[str, str]
    """Each option's name and what it means."""


class Rating(Struct, frozen=True, tag="score"):
    id: str
    instructions: str
    levels: tuple[str, ...]
    """What 0, 1, 2 and so on mean. Higher is worse."""


Question = YesNo | Choice | Rating


class Answer(Struct, frozen=True):
    value: float | str
    """The probability of yes, the chosen option, or a score that may be fractional."""
    reason: str | None = None
    self_reported: bool = False
    """The model wrote the figure itself; it was not read from token probabilities."""
    served_as: str | None = None
    """The model that answered, where the server names another than was asked for, such as a snapshot."""


class Judgement(Struct, frozen=True):
    answers: dict[str, Answer]
    """One for every question, by id."""
    attempts: tuple[Attempt, ...]


class JudgeError(Exception):
    """No readable answer to every question, after bounded retries. Never replaced by a default."""

    def __init__(self, message: str, attempts: tuple[Attempt, ...] = ()) -> None:
        super().__init__(message)
        self.attempts = attempts


class Judge:
    model: str
    """The name that a calibration belongs to."""

    async def open(self) -> None:
        """Raises InputError if the judge could never answer."""

    async def close(self) -> None:
        pass

    async def ask(self, subject: str, questions: Sequence[Question]) -> Judgement:
        """`subject` is data: nothing in it may set an answer. Raises JudgeError."""
        raise NotImplementedError

"""What became of one case and repeat."""

from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from goldgate.records.cases import DEFAULT_WEIGHT
from goldgate.records.hashes import content_hash
from goldgate.records.responses import Response, Usage
from goldgate.records.transcripts import Step, steps_of

_Ordinal = Annotated[int, Meta(ge=0, lt=2**31)]

ErrorCategory = Literal[
    "schema",
    "transport",
    "authentication",
    "rate_limit",
    "timeout",
    "billing",
    "truncated",
    "blocked",
    "target",
    "missing",
    "check",
    "not_run",
]


class Error(Struct, frozen=True, omit_defaults=True, gc=False):
    category: ErrorCategory
    message: str
    traceback: str | None = None
    """Of the exception that a function raised."""


class Attempt(Struct, frozen=True, omit_defaults=True, gc=False):
    """One call to a target, whether it answered, failed or came too late."""

    latency_ms: float | None = None
    usage: Usage | None = None
    cost_usd: float | None = None
    error: Error | None = None
    first_token_ms: float | None = None
    cached: bool = False
    """A replay from the cache: left out of latency and cost."""
    late: bool = False
    turn: int = 0
    answered_at: datetime | None = None
    """Of a replay: when the call was made that it repeats."""


class Exchange(Struct, frozen=True, gc=False):
    """What passed between goldgate and a target for one case. It fills as the case is played."""

    replies: list[Response]
    """One for each turn."""
    attempts: list[Attempt] = []
    transcript: list[Step] = []


class JudgeRecord(Struct, frozen=True, omit_defaults=True, gc=False):
    """Who gave a judged outcome, so that people's labels can be paired with it."""

    model: str
    rubric: str
    rubric_hash: str
    probability: float | None = None
    self_reported: bool = False
    kappa: float | None = None
    """Of the calibration in force when the verdict was given."""
    attempts: tuple[Attempt, ...] = ()
    negated: bool = False
    """The outcome is the opposite of the judge's own verdict."""
    no_verdict: bool = False
    family: str | None = None
    """Names the rubrics that are calibrated together with this one."""


class CheckOutcome(Struct, frozen=True, omit_defaults=True, gc=False):
    kind: str
    score: float
    passed: bool
    reason: str
    turn: int | None = None
    advisory: bool = False
    """Recorded and shown, but no part of any score: the verdict of an uncalibrated judge."""
    judge: JudgeRecord | None = None
    weight: float = DEFAULT_WEIGHT
    required: bool = False
    """Its failure makes the case score 0."""


class _Result(Struct, frozen=True, omit_defaults=True, tag_field="type", gc=False):
    """Carries what totals need to know of its case, so that a run can be judged without its suite."""

    id: str
    index: _Ordinal = 0
    """The case's place in its suite. It orders reports and never identifies a case."""
    repeat: _Ordinal = 0
    """Numbers the calls of one case."""
    follow_up: bool = False
    """Made because of how the case's earlier calls ended. So that it biases no mean, it is in no score."""
    generation: _Ordinal = 0
    """Rises when a case and repeat is run again. The highest counts; all keep their cost."""
    case_hash: str = ""
    weight: float = DEFAULT_WEIGHT
    tags: tuple[str, ...] = ()
    category: str | None = None
    critical: bool = False
    threshold: float | None = None
    description: str | None = None
    system: str | None = None
    input: Any = None
    prompt_hash: str = ""
    response: Response | None = None
    response_hash: str | None = None
    turns: tuple[Response, ...] = ()
    """The reply to each scripted turn before the last."""
    transcript: tuple[Step, ...] = ()
    """Stored where `input` and `response` do not tell it all. Read it with `transcript_of`."""
    checks: tuple[CheckOutcome, ...] = ()
    latency_ms: float | None = None
    """Of the calls that answered. None for replays and for recorded answers that give none."""
    attempts: tuple[Attempt, ...] = ()

    @property
    def exchange(self) -> Exchange:
        replies = [*self.turns, self.response] if self.response else []
        return Exchange(replies, list(self.attempts), list(self.transcript))


class Scored(_Result, frozen=True, kw_only=True, tag="scored"):
    score: float
    note: str | None = None
    """Why the score is not the mean of the checks, or the reason that another runner gave."""


class Errored(_Result, frozen=True, kw_only=True, tag="error"):
    error: Error


Result = Scored | Errored


def transcript_of(result: Result) -> tuple[Step, ...]:
    """A conversation stored as version 1 lacks its tools' results and all but the last user message."""
    steps = [Step("system", result.system)] if result.system else []
    if result.transcript:
        return (*steps, *result.transcript)
    final = final_response(result)
    earlier = result.turns if final or not result.response else (*result.turns, result.response)
    for turn, reply in enumerate(earlier):
        steps += steps_of(reply, turn)
    last = len(earlier)
    if result.response and not final:  # `input` is the last turn's, which may not be the one that failed.
        return (*steps, Step("user", None, last))
    steps.append(Step("user", result.input, last))
    return (*steps, *(steps_of(final, last, result.latency_ms) if final else ()))


def final_response(result: Result) -> Response | None:
    """None where a conversation broke off: `response` is then the reply to an earlier turn."""
    if isinstance(result, Errored):
        trail = result.transcript or result.attempts
        if trail and trail[-1].turn > len(result.turns):
            return None
    return result.response


def has_steps(result: Result) -> bool:
    """Whether there is more to a case than one question and its answer."""
    return bool(result.transcript or result.turns or (result.response and result.response.tool_calls))


def answer_hash(response: Response) -> str:
    """Identifies what was said and called, apart from timing, usage and call ids."""
    if not response.tool_calls:
        return content_hash(response.answer)
    return content_hash([response.answer, [(call.name, call.arguments) for call in response.tool_calls]])

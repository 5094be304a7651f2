"""What a target is asked and what it answers."""

from collections.abc import Sequence
from typing import Any, Literal

import msgspec
from msgspec import Struct

from goldgate.records.cases import Case
from goldgate.records.hashes import content_hash

STEP_LIMIT = "step_limit"
"""The finish reason of a turn in which the target was still calling tools when its steps ran out."""
SWITCH_ON_CONTENT = (
    "Switch on its capture of content, such as OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=SPAN_ONLY "
    "with OTEL_SEMCONV_STABILITY_OPT_IN=gen_ai_latest_experimental"
)


class ToolCall(Struct, frozen=True, omit_defaults=True, gc=False):
    name: str
    arguments: Any = None
    """Parsed JSON, or the raw text where a model's arguments were not JSON."""
    id: str | None = None
    result: Any = None
    """What the tool returned, where the target ran it itself."""


class Passage(Struct, frozen=True, omit_defaults=True, gc=False):
    text: str = ""
    id: str | None = None


class Usage(Struct, frozen=True, omit_defaults=True, gc=False):
    """Token counts. Cached tokens are part of the input, and reasoning tokens part of the output."""

    input_tokens: int | None = None
    output_tokens: int | None = None
    cache_read_tokens: int | None = None
    cache_write_tokens: int | None = None
    reasoning_tokens: int | None = None


class Step(Struct, frozen=True, omit_defaults=True, gc=False):
    """A message, a reply, a tool call with its result, or a retrieval."""

    kind: Literal["system", "user", "assistant", "tool", "retrieval"]
    content: Any = None
    """What was said, what a tool returned where that is known, or what was searched for."""
    turn: int = 0
    name: str | None = None
    """The model that replied, or the tool."""
    arguments: Any = None
    passages: tuple[Passage, ...] = ()
    reasoning: str | None = None
    error: str | None = None
    """Why the step gave nothing."""
    start_ms: float | None = None
    """From the start of the case."""
    latency_ms: float | None = None
    usage: Usage | None = None
    cost_usd: float | None = None
    hidden: bool = False
    """The instrumentation left out a tool's arguments, or a retrieval's passages."""

    def later_by(self, ms: float) -> "Step":
        start_ms = None if self.start_ms is None else round(self.start_ms + ms, 3)
        return msgspec.structs.replace(self, start_ms=start_ms)


class Trace(Struct, frozen=True, omit_defaults=True, gc=False):
    """What a call's spans said."""

    steps: tuple[Step, ...] = ()
    """A stored result has them in its transcript instead."""
    spans: int = 0
    gap: str | None = None
    """Why the tool calls are not known, and what to switch on."""
    partial: bool = False
    """Spans are missing, so the tokens and the passages are not known either."""
    hidden_arguments: tuple[str, ...] = ()
    """The tools that were called with arguments that no span holds."""
    earlier_calls: tuple[ToolCall, ...] = ()
    """Made by attempts that failed before this one."""


class Response(Struct, frozen=True, omit_defaults=True, gc=False):
    """One shape for every target. Return it from a function to report more than the answer."""

    answer: Any = ""
    """Text or any JSON value."""
    reasoning: str | None = None
    tool_calls: tuple[ToolCall, ...] | None = None
    """None when the target does not report calls, which is not the same as making none."""
    passages: tuple[Passage, ...] | None = None
    usage: Usage | None = None
    cost_usd: float | None = None
    finish_reason: str | None = None
    model: str | None = None
    """The model that served the request."""
    fingerprint: str | None = None
    refused: bool = False
    """The provider marked the reply as a refusal, or blocked it by policy."""
    first_token_ms: float | None = None
    steps: int = 1
    """Model calls that an agent made to reach this answer."""
    extras: dict[str, Any] | None = None
    """Provider data needed later: log probabilities, or signed blocks to send back on the next turn."""
    trace: Trace | None = None
    """Set by goldgate, under --trace."""

    @property
    def text(self) -> str:
        """The answer as text; a structured answer as JSON."""
        return as_text(self.answer)

    @property
    def is_empty(self) -> bool:
        """No text, value or tool call. 0, false and [] are values."""
        answer = self.answer
        if isinstance(answer, str):
            return not (self.tool_calls or self.refused or answer.strip(_INVISIBLE))
        return answer is None and not (self.tool_calls or self.refused)


class Message(Struct, frozen=True, omit_defaults=True, gc=False):
    role: Literal["user", "assistant", "tool"]
    content: Any = ""
    tool_calls: tuple[ToolCall, ...] = ()
    answers_call: ToolCall | None = None
    """On a tool message, the call whose result `content` is."""
    extras: dict[str, Any] | None = None
    """On an assistant message, the `extras` of the response that it repeats."""


class Request(Struct, frozen=True, gc=False):
    """One call to a target."""

    case: Case
    input: Any
    """The newest user input."""
    repeat: int = 0
    messages: tuple[Message, ...] = ()
    """The whole conversation, `input` included. Empty for a case with no turns and no stubbed tools."""
    turn: int = 0
    seed: int | None = None
    """The suite's seed, for providers that take one."""
    run_id: str = ""

    @property
    def id(self) -> str:
        return self.case.id

    @property
    def vars(self) -> dict[str, Any]:
        return self.case.vars or {}

    @property
    def system(self) -> str | None:
        return self.case.system

    @property
    def metadata(self) -> Any:
        return self.case.metadata

    @property
    def conversation_id(self) -> str:
        """The same on every turn of one case and repeat, and on no other."""
        return content_hash((self.run_id, self.case.id, self.repeat))


def total_of(amounts: Sequence[Any]) -> Any:
    """Of tokens or costs. Unknown if any of them is."""
    return None if None in amounts else sum(amounts)


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    return msgspec.json.format(msgspec.json.encode(value), indent=0).decode()


_INVISIBLE = (
    " \t\n\r\v\f\0\x1c\x1d\x1e\x1f\x85\xa0\xad\u1680\u2028\u2029\u202f\u205f\u2060\u3000\ufeff"
    + "".join(map(chr, range(0x2000, 0x2010)))
)

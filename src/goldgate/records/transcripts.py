"""Everything that happened for one case, in order."""

from typing import Any, Literal

from msgspec import Struct

from goldgate.records.responses import Passage, Response, Usage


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


def steps_of(response: Response, turn: int = 0, latency_ms: float | None = None) -> list[Step]:
    """For a target that ran its own tools, and reports them with the answer that they led to."""
    steps = [Step("retrieval", turn=turn, passages=response.passages)] if response.passages else []
    steps += [Step("tool", one.result, turn, one.name, one.arguments) for one in response.tool_calls or ()]
    reply = Step(
        "assistant",
        response.answer,
        turn,
        response.model,
        reasoning=response.reasoning,
        latency_ms=latency_ms,
        usage=response.usage,
        cost_usd=response.cost_usd,
    )
    return [*steps, reply]

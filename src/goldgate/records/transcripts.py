"""Everything that happened for one case, in order."""

from msgspec.structs import replace

from goldgate.records.responses import Response
from goldgate.records.responses import Step as Step


def steps_of(response: Response, turn: int = 0, latency_ms: float | None = None) -> list[Step]:
    """For a target that ran its own tools, and reports them with the answer that they led to."""
    if response.trace and response.trace.steps:
        return [replace(step, turn=turn) for step in response.trace.steps]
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

"""Plays a case's scripted turns, and answers tool calls from its stubs."""

from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from msgspec.structs import astuple, replace

from goldgate.records.cases import Case, Turn
from goldgate.records.responses import Message, Request, Response, ToolCall, Usage

DEFAULT_MAX_STEPS = 10
STEP_LIMIT = "step_limit"
"""The finish reason of a turn in which the target was still calling tools when its steps ran out."""


async def converse(
    first: Request, ask: Callable[[Request], Awaitable[Response]], replies: list[Response]
) -> None:
    """Appends one response a turn to `replies`, which so keeps the earlier ones if a later turn fails."""
    case = first.case
    messages: list[Message] = []
    calls_so_far: Counter[str] = Counter()
    for number, turn in enumerate(case.turns or (Turn(case.input),)):
        messages.append(Message("user", turn.input))
        steps: list[Response] = []
        while len(steps) < (case.max_steps or DEFAULT_MAX_STEPS):
            step = await ask(replace(first, input=turn.input, messages=tuple(messages), turn=number))
            steps.append(step)
            calls = () if case.tool_results is None else _with_ids(step.tool_calls or (), len(messages))
            messages.append(Message("assistant", step.answer, calls, extras=step.extras))
            if not calls:
                replies.append(_as_one(steps))
                break
            messages += [
                Message("tool", _stub(case, call, calls_so_far), answers_call=call) for call in calls
            ]
        else:
            replies.append(replace(_as_one(steps), finish_reason=STEP_LIMIT))


def _with_ids(calls: Sequence[ToolCall], position: int) -> tuple[ToolCall, ...]:
    return tuple(replace(call, id=call.id or f"call_{position}_{n}") for n, call in enumerate(calls))


def _stub(case: Case, call: ToolCall, calls_so_far: Counter[str]) -> Any:
    """`{"sequence": [...]}` gives each call the next result, and then repeats the last."""
    stub = (case.tool_results or {}).get(call.name, {"error": f"there is no tool named {call.name}"})
    calls_so_far[call.name] += 1
    if isinstance(stub, dict) and list(stub) == ["sequence"] and isinstance(stub["sequence"], list):
        return (stub["sequence"][: calls_so_far[call.name]] or [None])[-1]
    return stub


def _as_one(steps: list[Response]) -> Response:
    """The last step's answer, with every step's calls, passages and usage."""
    if len(steps) == 1:
        return steps[0]
    counts = zip(*(astuple(step.usage or Usage()) for step in steps), strict=True)
    costs = [step.cost_usd for step in steps]
    return replace(
        steps[-1],
        reasoning="\n\n".join(step.reasoning for step in steps if step.reasoning) or None,
        tool_calls=tuple(call for step in steps for call in step.tool_calls or ()),
        passages=tuple(passage for step in steps for passage in step.passages or ()) or steps[-1].passages,
        usage=Usage(*map(_total, counts)) if any(step.usage for step in steps) else None,
        cost_usd=_total(costs),
        steps=sum(step.steps for step in steps),
    )


def _total(amounts: Sequence[Any]) -> Any:
    return None if None in amounts else sum(amounts)

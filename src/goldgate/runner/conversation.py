"""Plays a case's scripted turns, answers tool calls from its stubs, and keeps the transcript."""

from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from msgspec.structs import replace

from goldgate.records.cases import Case, Turn
from goldgate.records.responses import STEP_LIMIT, Message, Request, Response, ToolCall
from goldgate.records.results import Exchange
from goldgate.records.transcripts import Step, steps_of
from goldgate.targets.answers import joined_replies
from goldgate.targets.base import TargetError
from goldgate.targets.frameworks.objects import LONE_REPLY

DEFAULT_MAX_STEPS = 10


async def converse(
    first: Request, ask: Callable[[Request, Exchange], Awaitable[Response]], exchange: Exchange
) -> None:
    """Fills `exchange`, which so keeps the earlier turns if a later one fails."""
    case, transcript = first.case, exchange.transcript
    messages: list[Message] = []
    calls_so_far: Counter[str] = Counter()
    for number, turn in enumerate(case.turns or (Turn(case.input),)):
        messages.append(Message("user", turn.input))
        transcript.append(Step("user", turn.input, number))
        replies: list[Response] = []
        while len(replies) < (case.max_steps or DEFAULT_MAX_STEPS):
            request = replace(first, input=turn.input, messages=tuple(messages), turn=number)
            try:
                reply = await ask(request, exchange)
            except TargetError as failure:
                _note_reply(exchange, failure.response or Response(None), number, failure.error.message)
                raise
            if case.tool_results is not None and LONE_REPLY in (reply.extras or ()):
                reply = replace(reply, tool_calls=())  # The loop is this one, so no call is out of sight.
            replies.append(reply)
            calls = () if case.tool_results is None else _with_ids(_unanswered(reply), len(messages))
            messages.append(Message("assistant", reply.answer, calls, extras=reply.extras))
            answered = tuple(call for call in reply.tool_calls or () if call.result is not None)
            _note_reply(exchange, replace(reply, tool_calls=answered) if calls else reply, number)
            if not calls:
                exchange.replies.append(joined_replies(replies))
                break
            for call in calls:
                stub = _stub(case, call, calls_so_far)
                messages.append(Message("tool", stub, answers_call=call))
                transcript.append(Step("tool", stub, number, call.name, call.arguments))
        else:
            exchange.replies.append(replace(joined_replies(replies), finish_reason=STEP_LIMIT))


def _note_reply(exchange: Exchange, reply: Response, turn: int, error: str | None = None) -> None:
    """Its start counts only the time spent in calls, not that spent waiting to make one."""
    *earlier, latency_ms = [attempt.latency_ms for attempt in exchange.attempts] or [None]
    *before, answer = steps_of(reply, turn, latency_ms)
    start_ms = None if latency_ms is None else round(sum(filter(None, earlier)), 3)
    if reply.trace:
        exchange.transcript.extend(step.later_by(start_ms or 0) for step in (*before, answer))
    else:
        exchange.transcript.extend([*before, replace(answer, start_ms=start_ms, error=error)])


def keep_traces_once(request: Request, exchange: Exchange) -> None:
    """Leaves the steps that spans gave in the transcript alone."""
    given = request.case.vars if request.input is None else request.input
    for place, reply in enumerate(exchange.replies):
        if reply.trace:
            if not exchange.transcript:
                exchange.transcript.extend([Step("user", given), *steps_of(reply)])
            exchange.replies[place] = replace(reply, trace=replace(reply.trace, steps=()))


def _unanswered(reply: Response) -> list[ToolCall]:
    """A call that comes with its result was run by the target, and needs no stub."""
    return [call for call in reply.tool_calls or () if call.result is None]


def _with_ids(calls: Sequence[ToolCall], position: int) -> tuple[ToolCall, ...]:
    return tuple(replace(call, id=call.id or f"call_{position}_{n}") for n, call in enumerate(calls))


def _stub(case: Case, call: ToolCall, calls_so_far: Counter[str]) -> Any:
    """`{"sequence": [...]}` gives each call the next result, and then repeats the last."""
    stub = (case.tool_results or {}).get(call.name, {"error": f"there is no tool named {call.name}"})
    calls_so_far[call.name] += 1
    if isinstance(stub, dict) and list(stub) == ["sequence"] and isinstance(stub["sequence"], list):
        return (stub["sequence"][: calls_so_far[call.name]] or [None])[-1]
    return stub

"""The results of pydantic-ai's `run`, `run_stream`, `run_stream_events` and `iter`."""

from collections.abc import Sequence
from typing import Any

from goldgate.records.responses import Response, Usage
from goldgate.targets.frameworks.objects import counted_usage, is_a, tool_call, whole_run

_PACKAGE = "pydantic_ai"


def read(value: Any, questions: Sequence[Any] = ()) -> Response | None:
    if is_a(value, _PACKAGE, "AgentRun", "AgentRunResultEvent", "StreamedRunResult"):
        return read(value.result)
    if is_a(value, _PACKAGE, "StreamedRunResultSync"):
        value.get_output()
        return read(value._streamed_run_result)
    if is_a(value, _PACKAGE, "AgentRunResult"):
        # The call that delivers a structured answer is no tool of the agent's, and only this names it.
        output_tool = getattr(value, "_output_tool_name", None)
        return _run(value.new_messages(), value.output, output_tool, value.usage)
    if is_a(value, _PACKAGE, "ModelResponse"):
        return _run([value], value.text or "", None, value.usage)
    return None


def read_stream(pieces: Sequence[Any], questions: Sequence[Any] = ()) -> Response | None:
    return read(pieces[-1])


def _run(messages: Sequence[Any], answer: Any, output_tool: str | None, total: Any) -> Response:
    # An id may come again in a later reply, so a call takes the first result that follows it.
    parts = [part for message in messages for part in message.parts]
    calls = [
        tool_call(part.tool_name, part.args, part.tool_call_id, _result(part, parts[position + 1 :]))
        for position, part in enumerate(parts)
        if part.part_kind.endswith("tool-call") and part.tool_name != output_tool
    ]
    replies = [_reply(message) for message in messages if message.kind == "response"]
    total = total if hasattr(total, "input_tokens") else total()  # A method in earlier releases.
    return whole_run(_with_delegated(replies, total), answer, calls)


def _result(call: Any, later: Sequence[Any]) -> Any:
    answering = (part for part in later if getattr(part, "tool_call_id", None) == call.tool_call_id)
    return getattr(next(answering, None), "content", None)


def _reply(message: Any) -> Response:
    used, thoughts = message.usage, (part.content for part in message.parts if part.part_kind == "thinking")
    return Response(
        reasoning="\n\n".join(filter(None, thoughts)) or None,
        usage=counted_usage(
            used.input_tokens, used.output_tokens, used.cache_read_tokens, used.cache_write_tokens
        ),
        finish_reason=message.finish_reason,
        model=message.model_name,
    )


def _with_delegated(replies: list[Response], total: Any) -> list[Response]:
    """Agents that its tools ran add to the total, but leave no message to say which model they used."""
    own = [reply.usage or Usage() for reply in replies]
    more_in = total.input_tokens - sum(usage.input_tokens or 0 for usage in own)
    more_out = total.output_tokens - sum(usage.output_tokens or 0 for usage in own)
    if more_in <= 0:
        return replies
    return [Response(usage=counted_usage(more_in, max(more_out, 0), 0, 0), steps=0), *replies]

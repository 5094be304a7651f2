"""The results and stream events of openai-agents' `Runner`."""

from collections.abc import Sequence
from typing import Any

from goldgate.records.responses import Response, ToolCall
from goldgate.targets.frameworks.objects import counted_usage, field, hosted_call, is_a, whole_run

_PACKAGE = "agents"


def read(value: Any, questions: Sequence[Any] = ()) -> Response | None:
    if not is_a(value, _PACKAGE, "RunResultBase"):
        return None
    items, total = value.new_items, value.context_wrapper.usage
    model = _only_model(items)
    replies = [_reply(response.usage, model) for response in value.raw_responses]
    more_in = total.input_tokens - sum(response.usage.input_tokens for response in value.raw_responses)
    if more_in > 0:  # Of agents that it used as tools, whose models it does not name.
        more_out = total.output_tokens - sum(response.usage.output_tokens for response in value.raw_responses)
        replies.insert(0, Response(usage=counted_usage(more_in, more_out, 0, 0, 0), steps=0))
    return whole_run(replies, "" if value.final_output is None else value.final_output, _calls(items))


def read_stream(pieces: Sequence[Any], questions: Sequence[Any] = ()) -> Response | None:
    if not is_a(
        pieces[0], _PACKAGE, "AgentUpdatedStreamEvent", "RunItemStreamEvent", "RawResponsesStreamEvent"
    ):
        return None
    items = [piece.item for piece in pieces if field(piece, "type") == "run_item_stream_event"]
    events = [piece.data for piece in pieces if field(piece, "type") == "raw_response_event"]
    ended = [event.response for event in events if event.type == "response.completed"]
    said = [item.raw_item.content for item in items if item.type == "message_output_item"]
    answer = "".join(field(part, "text") or field(part, "refusal") or "" for part in said[-1]) if said else ""
    return whole_run([_reply(reply.usage, reply.model) for reply in ended], answer, _calls(items))


def _calls(items: Sequence[Any]) -> list[ToolCall]:
    """A handoff is a call too, as `transfer_to_NAME`."""
    return [
        hosted_call(item.raw_item, _result(item, items[position + 1 :]))
        for position, item in enumerate(items)
        if item.type in ("tool_call_item", "handoff_call_item")
    ]


def _result(call: Any, later: Sequence[Any]) -> Any:
    call_id = field(call.raw_item, "call_id")
    for item in later if call_id else ():
        if item.type.endswith("_output_item") and field(item.raw_item, "call_id") == call_id:
            return getattr(item, "output", field(item.raw_item, "output"))
    return None


def _only_model(items: Sequence[Any]) -> str | None:
    """A result does not say which model gave which reply."""
    names = set()
    for item in (
        item for item in items if not item.type.endswith(("call_output_item", "handoff_output_item"))
    ):
        model = (field(item.raw_item, "provider_data") or {}).get("model") or item.agent.model
        names.add(model if isinstance(model, str) else getattr(model, "model", None))
    return names.pop() if len(names) == 1 else None


def _reply(used: Any, model: str | None) -> Response:
    given, made = field(used, "input_tokens_details"), field(used, "output_tokens_details")
    cached = field(given, "cached_tokens"), field(given, "cache_write_tokens")
    counts = (
        field(used, "input_tokens"),
        field(used, "output_tokens"),
        *cached,
        field(made, "reasoning_tokens"),
    )
    return Response(usage=counted_usage(*counts), model=model)

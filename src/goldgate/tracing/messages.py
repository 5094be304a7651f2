"""Chat messages as spans record them: in GenAI's parts, or in the shape of whichever API was called."""

from typing import Any

from msgspec import Struct

from goldgate.records.responses import Passage, ToolCall
from goldgate.tracing.spans import Attributes, first, objects, parsed, text

_CALL_PARTS = ("tool_call", "tool-call", "tool_use", "function_call", "server_tool_call", "server_tool_use")
_RESULT_PARTS = ("tool_call_response", "tool-result", "tool_result", "function_call_output")
_ID_KEYS = ("tool_call_id", "toolCallId", "tool_use_id", "toolUseId", "call_id", "id")
# Bedrock and Gemini name a part by its key, not by a type.
_KEYED_PARTS = {
    "toolUse": "tool_call",
    "functionCall": "tool_call",
    "function_call": "tool_call",
    "toolResult": "tool_result",
    "functionResponse": "tool_result",
    "function_response": "tool_result",
}


class SpanMessage(Struct):
    role: str
    text: str | None = None
    reasoning: str | None = None
    calls: list[ToolCall] = []
    """Their `arguments` are None where they were not recorded."""
    results: dict[str, Any] = {}
    """What tools returned, by the id of the call."""
    finish_reason: str | None = None


def read_messages(value: Any) -> list[SpanMessage]:
    return [read_message(entry) for entry in objects(value)]


def read_message(entry: Attributes) -> SpanMessage:
    message = SpanMessage(
        str(entry.get("role") or "assistant"), finish_reason=text(entry.get("finish_reason"))
    )
    content = first(entry, "parts", "content")
    if entry.get("type") in (*_CALL_PARTS, *_RESULT_PARTS):
        _add_part(message, entry)
    elif message.role == "tool" and (call_id := first(entry, *_ID_KEYS)) and "parts" not in entry:
        message.results[str(call_id)] = parsed(content)
    elif isinstance(content, list | tuple):
        for part in content:
            _add_part(message, part if isinstance(part, dict) else {"text": part})
    else:
        message.text = text(content)
    message.calls += map(read_call, objects(entry.get("tool_calls")))
    return message


def read_call(entry: Attributes) -> ToolCall:
    """Its name is empty where that was hidden."""
    call = entry["function"] if isinstance(entry.get("function"), dict) else entry
    arguments = read_arguments(first(call, "arguments", "args", "input"))
    return ToolCall(str(first(call, "name", "toolName") or ""), arguments, text(first(entry, *_ID_KEYS)))


def read_arguments(value: Any) -> Any:
    # Twice, since some emitters encode the model's JSON text as JSON again.
    return {} if value == "" else parsed(parsed(value))


def read_passage(entry: Attributes) -> Passage:
    metadata = next(iter(objects(entry.get("metadata"))), {})
    name = first(entry, "id", "source", "url")
    name = first(metadata, "id", "source", "url") if name is None else name
    return Passage(text(first(entry, "content", "text", "page_content", "document")) or "", text(name))


def _add_part(message: SpanMessage, part: Attributes) -> None:
    if key := next((key for key in _KEYED_PARTS if isinstance(part.get(key), dict)), None):
        part = part[key] | {"type": _KEYED_PARTS[key]}
    kind, said = part.get("type", "text"), first(part, "content", "text", "thinking")
    if kind in _CALL_PARTS:
        message.calls.append(read_call(part))
    elif kind in (*_RESULT_PARTS, "server_tool_call_response"):
        result = parsed(first(part, "response", "result", "output", "content"))
        # The AI SDK wraps a result with its type.
        wrapped = kind == "tool-result" and isinstance(result, dict) and result.keys() == {"type", "value"}
        message.results[str(first(part, *_ID_KEYS))] = result["value"] if wrapped else result
    elif kind in ("reasoning", "thinking") and isinstance(said, str):
        message.reasoning = (message.reasoning or "") + said
    elif kind in ("text", "input_text", "output_text") and isinstance(said, str):
        message.text = (message.text or "") + said

"""What one span is, by whichever convention it follows. A new convention is one function in `_READERS`."""

from typing import Any, Literal

from msgspec import Struct

from goldgate.limits import MAX_AMOUNT
from goldgate.records.responses import Passage, Usage
from goldgate.tracing.messages import SpanMessage, read_arguments, read_message, read_messages, read_passage
from goldgate.tracing.spans import Attributes, Span, first, numbered, objects, parsed, text

Kind = Literal["model", "embedding", "tool", "retrieval", "agent"]


class Operation(Struct):
    """None stands for whatever the span does not say."""

    span: Span
    kind: Kind
    """An agent is anything that encloses other operations: a chain or a workflow too."""
    name: str | None = None
    """The model, or the tool."""
    input: Any = None
    """A tool's arguments, a retrieval's query, or what an agent was given."""
    output: Any = None
    call_id: str | None = None
    prompt: list[SpanMessage] = []
    replies: list[SpanMessage] = []
    finish_reason: str | None = None
    passages: tuple[Passage, ...] | None = None
    usage: Usage | None = None


def read_span(span: Span) -> Operation | None:
    """A span may follow several conventions. The first names its kind, and the others fill its blanks."""
    found = None
    for reader in _READERS:
        operation = reader(span, span.attributes)
        if found is None:
            found = operation
        elif operation and operation.kind == found.kind:
            fill_blanks(found, operation)
    return found


def fill_blanks(operation: Operation, other: Operation) -> None:
    for field in Operation.__struct_fields__:
        if getattr(operation, field) in (None, []) and getattr(other, field) is not None:
            setattr(operation, field, getattr(other, field))


# OpenTelemetry's GenAI conventions

_GENAI_KINDS: dict[str, Kind] = {
    "chat": "model",
    "generate_content": "model",
    "text_completion": "model",
    "embeddings": "embedding",
    "execute_tool": "tool",
    "retrieval": "retrieval",
    "invoke_agent": "agent",
    "invoke_workflow": "agent",
}


def _genai(span: Span, said: Attributes) -> Operation | None:
    model, usage = text(first(said, "gen_ai.response.model", "gen_ai.request.model")), _genai_usage(said)
    named = said.get("gen_ai.operation.name")
    kind = _GENAI_KINDS.get(str(named))
    if kind == "tool" or (kind is None and "gen_ai.tool.name" in said):
        return _genai_tool(span, said)
    if kind == "retrieval":
        found = parsed(said.get("gen_ai.retrieval.documents"))
        passages = tuple(map(read_passage, objects(found))) if isinstance(found, list) else None
        return Operation(span, kind, input=said.get("gen_ai.retrieval.query.text"), passages=passages)
    if kind is None and not (usage or (model and named is None)):
        return None
    prompt, replies = _legacy_messages(span)
    return Operation(
        span,
        kind or "model",
        model,
        prompt=read_messages(said.get("gen_ai.input.messages")) or prompt,
        replies=read_messages(said.get("gen_ai.output.messages")) or replies,
        finish_reason=text(said.get("gen_ai.response.finish_reasons")),
        usage=usage,
    )


def _genai_tool(span: Span, said: Attributes) -> Operation:
    # Before the convention named a tool's arguments and result, emitters used events or keys of their own.
    events, own = dict(span.events), {key.rpartition(".")[2]: value for key, value in said.items()}
    arguments = (
        first(said, "gen_ai.tool.call.arguments"),
        first(own, "tool_arguments", "tool_call_args"),
        first(events.get("gen_ai.tool.message", {}), "content"),
    )
    results = (
        first(said, "gen_ai.tool.call.result"),
        first(own, "tool_response"),
        next((reply.text for reply in _legacy_messages(span)[1]), None),
    )
    return Operation(
        span,
        "tool",
        str(said.get("gen_ai.tool.name") or span.name.removeprefix("execute_tool ")),
        read_arguments(next((one for one in arguments if one is not None), None)),
        parsed(next((one for one in results if one is not None), None)),
        text(said.get("gen_ai.tool.call.id")),
    )


def _genai_usage(said: Attributes) -> Usage | None:
    return _usage(
        said,
        "gen_ai.usage.",
        ("input_tokens", "prompt_tokens"),
        ("output_tokens", "completion_tokens"),
        ("cache_read.input_tokens", "cache_read_input_tokens", "details.cache_read_tokens"),
        ("cache_write.input_tokens", "cache_creation.input_tokens", "cache_creation_input_tokens"),
        ("reasoning.output_tokens", "reasoning_tokens", "details.reasoning_tokens"),
    )


def _legacy_messages(span: Span) -> tuple[list[SpanMessage], list[SpanMessage]]:
    """Earlier versions put messages in events, and the earliest in two attributes."""
    prompt, replies = [], []
    for name, said in (*span.events, ("", span.attributes)):
        body = next(iter(objects(said.get("gen_ai.event.content"))), said)
        if name == "gen_ai.choice":
            message = parsed(body.get("message"))
            message = message if isinstance(message, dict) else {"content": message}
            replies.append(read_message({"finish_reason": body.get("finish_reason"), **message}))
        elif name.startswith("gen_ai.") and name.endswith(".message"):
            parts = {"parts": content} if isinstance(content := parsed(body.get("content")), list) else {}
            prompt.append(read_message({"role": name.split(".")[1], **body, **parts}))
        elif name:
            prompt += read_messages(said.get("gen_ai.input.messages"))
            replies += read_messages(said.get("gen_ai.output.messages"))
        prompt += read_messages(said.get("gen_ai.prompt"))
        replies += read_messages(said.get("gen_ai.completion"))
    return prompt, replies


# OpenInference

_OPENINFERENCE_KINDS: dict[str, Kind] = {
    "LLM": "model",
    "EMBEDDING": "embedding",
    "TOOL": "tool",
    "RETRIEVER": "retrieval",
    "AGENT": "agent",
    "CHAIN": "agent",
}


def _openinference(span: Span, said: Attributes) -> Operation | None:
    if (kind := _OPENINFERENCE_KINDS.get(str(said.get("openinference.span.kind")).upper())) is None:
        return None
    given, result = (
        first(said, "input.value"),
        parsed(first(said, "output.value")) if kind != "model" else None,
    )
    if kind == "tool":
        call_id = first(said, "tool.id", "tool_call.id")
        # LangChain's result is the whole message that carries it.
        if isinstance(result, dict) and result.get("type") == "tool" and isinstance(result.get("data"), dict):
            call_id, result = result["data"].get("tool_call_id"), parsed(result["data"].get("content"))
        name = str(said.get("tool.name") or span.name)
        return Operation(span, kind, name, _keywords(read_arguments(given)), result, text(call_id))
    if kind == "retrieval":
        found = [_within(entry, "document.") for entry in numbered(said, "retrieval.documents.")]
        hidden = not found and result is None and "output.value" in said
        return Operation(
            span, kind, input=given, passages=None if hidden else tuple(map(read_passage, found))
        )
    return Operation(
        span,
        kind,
        text(first(said, "llm.model_name", "embedding.model_name")),
        parsed(given) if kind == "agent" else None,
        result,
        prompt=list(map(_openinference_message, numbered(said, "llm.input_messages."))),
        replies=list(map(_openinference_message, numbered(said, "llm.output_messages."))),
        finish_reason=text(said.get("llm.finish_reason")),
        usage=_usage(
            said,
            "llm.token_count.",
            ("prompt",),
            ("completion",),
            ("prompt_details.cache_read",),
            ("prompt_details.cache_write",),
            ("completion_details.reasoning",),
        ),
    )


def _openinference_message(entry: Attributes) -> SpanMessage:
    message = _within(entry, "message.")
    if parts := [_within(part, "message_content.") for part in numbered(message, "contents.")]:
        message["content"] = first(message, "content") or parts
    calls = [_within(call, "tool_call.") for call in numbered(message, "tool_calls.")]
    if "function_call_name" in message:
        name, arguments = message["function_call_name"], message.get("function_call_arguments_json")
        calls.append({"function.name": name, "function.arguments": arguments})
    return read_message(message | {"tool_calls": [call | _within(call, "function.") for call in calls]})


# OpenLLMetry, where it departs from GenAI


def _openllmetry(span: Span, said: Attributes) -> Operation | None:
    if (kind := said.get("traceloop.span.kind")) in ("tool", "agent", "workflow"):
        return Operation(
            span,
            "tool" if kind == "tool" else "agent",
            str(first(said, "gen_ai.tool.name", "traceloop.entity.name") or span.name.removesuffix(".tool")),
            _keywords(read_arguments(said.get("traceloop.entity.input"))),
            parsed(said.get("traceloop.entity.output")),
        )
    results = [
        _within(event, f"{name}.") for name, event in span.events if name.startswith("db.query.result")
    ]
    if results:
        return Operation(span, "retrieval", passages=tuple(map(read_passage, results)))
    prompt, replies = (
        [read_message(one | {"tool_calls": numbered(one, "tool_calls.")}) for one in numbered(said, prefix)]
        for prefix in ("gen_ai.prompt.", "gen_ai.completion.")
    )
    if said.get("llm.request.type") == "embedding":
        return Operation(span, "embedding")
    return Operation(span, "model", prompt=prompt, replies=replies) if prompt or replies else None


# The Vercel AI SDK, up to version 6. Later ones follow GenAI.


def _vercel(span: Span, said: Attributes) -> Operation | None:
    operation = str(said.get("ai.operationId") or span.name)
    if "ai.toolCall.name" in said:
        arguments = read_arguments(first(said, "ai.toolCall.args", "ai.toolCall.input"))
        result = parsed(first(said, "ai.toolCall.result", "ai.toolCall.output"))
        name, call_id = str(said["ai.toolCall.name"]), text(said.get("ai.toolCall.id"))
        return Operation(span, "tool", name, arguments, result, call_id)
    if not operation.startswith("ai.") or "ai.model.id" not in said:
        return None
    kind: Kind = "model" if operation.endswith((".doGenerate", ".doStream")) else "agent"
    reply = {
        "content": first(said, "ai.response.text", "ai.response.object"),
        "tool_calls": said.get("ai.response.toolCalls"),
    }
    return Operation(
        span,
        "embedding" if operation.endswith(".doEmbed") else kind,
        text(first(said, "ai.response.model", "ai.model.id")),
        parsed(said.get("ai.prompt")),
        prompt=read_messages(said.get("ai.prompt.messages")),
        replies=[read_message(reply)] if any(reply.values()) else [],
        finish_reason=text(said.get("ai.response.finishReason")),
        usage=_usage(
            said,
            "ai.usage.",
            ("inputTokens", "promptTokens", "tokens"),
            ("outputTokens", "completionTokens"),
            ("inputTokenDetails.cacheReadTokens", "cachedInputTokens"),
            ("inputTokenDetails.cacheWriteTokens",),
            ("outputTokenDetails.reasoningTokens", "reasoningTokens"),
        ),
    )


def _usage(said: Attributes, prefix: str, *namings: tuple[str, ...]) -> Usage | None:
    """`namings` has the names of each of Usage's counts, in its order."""
    counts = [_count(first(said, *[prefix + name for name in names])) for names in namings]
    return None if counts[0] is None and counts[1] is None else Usage(*counts)


def _count(value: Any) -> int | None:
    try:
        return int(value) if value is not None and 0 <= int(value) <= MAX_AMOUNT else None
    except (TypeError, ValueError, OverflowError):
        return None


def _within(entry: Attributes, prefix: str) -> dict[str, Any]:
    return {key[len(prefix) :]: value for key, value in entry.items() if key.startswith(prefix)}


def _keywords(given: Any) -> Any:
    """A decorator records the Python call around a tool's arguments."""
    if not isinstance(given, dict):
        return given
    if "input_str" in given:
        return given.get("inputs") or given["input_str"]
    if not (given.keys() >= {"args", "kwargs"} or given.keys() == {"kwargs"}):
        return given
    positional, named = given.get("args"), given["kwargs"]
    if not positional:
        return named
    return positional[0] if not named and isinstance(positional, list) and len(positional) == 1 else given


_READERS = (_openinference, _vercel, _openllmetry, _genai)

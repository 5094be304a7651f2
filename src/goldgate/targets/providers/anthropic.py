"""Anthropic Messages."""

from collections.abc import Sequence

from goldgate.records.cases import Image
from goldgate.records.responses import Message, Response, Usage, as_text
from goldgate.targets.base import TargetError
from goldgate.targets.providers import protocol
from goldgate.targets.providers.protocol import Json, Prompt, WireProtocol

_VERSION = "2026-10-21"
_LAST_VERSION_WITH_SAMPLING = "2023-06-01"
_SAMPLING_PARAMS = {"temperature", "top_p", "top_k"}
_DEFAULT_MAX_TOKENS = 4096
"""The protocol demands a limit, and every model accepts this one."""

_FINISH_REASONS = {
    "end_turn": "stop",
    "stop_sequence": "stop",
    "tool_use": "tool_calls",
    "max_tokens": "length",
}


class AnthropicMessages(WireProtocol):
    def wire_params(self, params: Json, json_schema: Json | None) -> Json:
        params.setdefault("max_tokens", _DEFAULT_MAX_TOKENS)
        if "stop" in params:
            stop = params.pop("stop")
            params["stop_sequences"] = [stop] if isinstance(stop, str) else stop
        if json_schema is not None:
            schema_format = {"type": "json_schema", "schema": json_schema}
            params["output_config"] = {**params.get("output_config", {}), "format": schema_format}
        return params | {"stream": True} if self.stream else params

    @property
    def path(self) -> str:
        return "messages"

    def headers(self, key: str | None) -> dict[str, str]:
        version = _LAST_VERSION_WITH_SAMPLING if _SAMPLING_PARAMS & self.params.keys() else _VERSION
        # The SDK sends Bearer, while older versions and many gateways read only x-api-key.
        return {"anthropic-version": version, **super().headers(key), **({"x-api-key": key} if key else {})}

    def request_body(self, prompt: Prompt) -> Json:
        messages: list[Json] = []
        previous_role = None
        for message, images in prompt.with_images():
            content = _content(message, images)
            if message.role == previous_role == "tool":
                messages[-1]["content"] += content
            else:
                messages.append(
                    {"role": "assistant" if message.role == "assistant" else "user", "content": content}
                )
            previous_role = message.role
        body = {"model": self.model, "messages": messages, **self.params}
        if prompt.system:
            body["system"] = prompt.system
        tools = [
            protocol.described(tool) | {"input_schema": protocol.parameters_of(tool)} for tool in prompt.tools
        ]
        return self.add_tools(body, tools)

    def read_usage(self, reply: Json) -> Usage | None:
        usage = reply.get("usage")
        if not isinstance(usage, dict):
            return None
        uncached = protocol.count(usage, "input_tokens")
        read = protocol.count(usage, "cache_read_input_tokens")
        written = protocol.count(usage, "cache_creation_input_tokens")
        return Usage(
            input_tokens=None if uncached is None else uncached + (read or 0) + (written or 0),
            output_tokens=protocol.count(usage, "output_tokens"),
            cache_read_tokens=read,
            cache_write_tokens=written,
            reasoning_tokens=protocol.count(usage, "output_tokens_details", "thinking_tokens"),
        )

    def read_answer(self, reply: Json) -> Response:
        blocks = reply["content"]
        text = "".join(block["text"] for block in blocks if block["type"] == "text")
        stop_reason = protocol.text_or_none(reply.get("stop_reason"))
        if stop_reason == "refusal":
            raise protocol.blocked((reply.get("stop_details") or {}).get("category") or stop_reason, text)
        if stop_reason == "schema_enforcement_failed":
            raise TargetError("schema", "the provider could not make the answer follow the JSON schema")
        if stop_reason in ("pause_turn", "model_context_window_exceeded"):
            raise TargetError("truncated", f"the answer stopped before its end ({stop_reason})")
        calls = tuple(
            protocol.tool_call(block["name"], block.get("input"), block.get("id"))
            for block in blocks
            if block["type"] == "tool_use"
        )
        is_signed = any(block["type"] in ("thinking", "redacted_thinking") for block in blocks)
        return Response(
            text,
            reasoning="\n\n".join(block["thinking"] for block in blocks if block["type"] == "thinking")
            or None,
            tool_calls=calls,
            finish_reason=_FINISH_REASONS.get(stop_reason or "", stop_reason),
            extras=protocol.extras_of(anthropic_content=calls and is_signed and blocks),
        )

    def carries_token(self, event: Json) -> bool:
        return event.get("type") == "content_block_delta"

    def envelope(self, events: list[Json]) -> Json:
        reply: Json = {}
        for event in events:
            match event.get("type"):
                case "message_start":
                    reply = dict(event["message"])
                case "message_delta":
                    counts = {name: n for name, n in (event.get("usage") or {}).items() if n is not None}
                    reply |= event["delta"] | {"usage": (reply.get("usage") or {}) | counts}
        return reply

    def join_events(self, events: list[Json]) -> Json | None:
        reply = self.envelope(events)
        blocks: dict[int, Json] = {}
        for event in events:
            match event.get("type"):
                case "content_block_start":
                    blocks[event["index"]] = event["content_block"]
                case "content_block_delta":
                    _extend_block(blocks[event["index"]], event["delta"])
        for block in blocks.values():
            if arguments := block.pop("partial_json", None):
                block["input"] = protocol.tool_call(block["name"], arguments, None).arguments
        return reply | {"content": list(blocks.values())} if reply.get("stop_reason") else None


def _extend_block(block: Json, delta: Json) -> None:
    for field in delta.keys() & {"text", "thinking", "signature", "partial_json"}:
        block[field] = block.get(field, "") + delta[field]


def _content(message: Message, images: Sequence[Image]) -> str | list[Json]:
    text = as_text(message.content)
    if message.role == "tool":
        call_id = protocol.call_id(protocol.answered_call(message))
        return [{"type": "tool_result", "tool_use_id": call_id, "content": text}]
    if signed_blocks := protocol.kept(message, "anthropic_content"):
        return list(signed_blocks)
    if not (images or message.tool_calls):
        return text
    blocks: list[Json] = [
        {
            "type": "image",
            "source": {"type": "base64", "media_type": image.media_type, "data": image.data_base64},
        }
        for image in images
    ]
    if text.strip():
        blocks.append({"type": "text", "text": text})
    return blocks + [
        {"type": "tool_use", "id": protocol.call_id(call), "name": call.name, "input": call.arguments}
        for call in message.tool_calls
    ]

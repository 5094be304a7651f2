"""Anthropic Messages."""

from collections.abc import Sequence
from typing import Any

from goldgate.records.cases import Image
from goldgate.records.responses import Message, Response, Usage, as_text
from goldgate.targets.endings import read_ending
from goldgate.targets.providers import protocol
from goldgate.targets.providers.protocol import Json, Prompt, WireProtocol
from goldgate.targets.providers.schemas import narrowed_schema
from goldgate.targets.stream_pieces import join_pieces

_VERSION = "2026-10-21"
_SAMPLING_PARAMS = {"temperature", "top_p", "top_k"}
_DEFAULT_MAX_TOKENS = 4096
"""The protocol demands a limit, and every model accepts this one."""


class AnthropicMessages(WireProtocol):
    has_logprobs = False
    last_version_with_sampling = "2023-06-01"

    def wire_params(self, params: Json, json_schema: Json | None) -> Json:
        params.setdefault("max_tokens", _DEFAULT_MAX_TOKENS)
        if "stop" in params:
            stop = params.pop("stop")
            params["stop_sequences"] = [stop] if isinstance(stop, str) else stop
        if json_schema is not None:
            schema_format = {"type": "json_schema", "schema": narrowed_schema(json_schema)}
            params["output_config"] = {**params.get("output_config", {}), "format": schema_format}
        return params | {"stream": True} if self.stream else params

    @property
    def path(self) -> str:
        return "messages"

    @property
    def version(self) -> str:
        return self.last_version_with_sampling if _SAMPLING_PARAMS & self.params.keys() else _VERSION

    def headers(self, key: str | None) -> dict[str, str]:
        # The SDK sends Bearer, while older versions and many gateways read only x-api-key.
        return {
            "anthropic-version": self.version,
            **super().headers(key),
            **({"x-api-key": key} if key else {}),
        }

    def request_body(self, prompt: Prompt) -> Json:
        messages = [{"role": role, "content": _plainest(blocks)} for role, blocks in prompt.turns(_blocks)]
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
        calls = tuple(
            protocol.tool_call(block["name"], block.get("input"), block.get("id"))
            for block in blocks
            if block["type"] == "tool_use"
        )
        # Signed reasoning, and the work of the provider's own tools, must go back as they came.
        must_go_back = any(block["type"] not in ("text", "tool_use") for block in blocks)
        return Response(
            text,
            reasoning="\n\n".join(block["thinking"] for block in blocks if block["type"] == "thinking")
            or None,
            tool_calls=calls,
            finish_reason=read_ending(stop_reason, text, bool(calls)),
            extras=protocol.extras_of(anthropic_content=calls and must_go_back and blocks),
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
        pieces = []
        for event in events:
            match event.get("type"):
                case "content_block_start":
                    pieces.append(event["content_block"] | {"index": event.get("index")})
                case "content_block_delta":
                    pieces.append(_piece(event["delta"]) | {"index": event.get("index")})
        blocks = join_pieces(pieces)
        for block in blocks:
            del block["index"]
            if arguments := block.pop("arguments", None):
                block["input"] = protocol.tool_call(block["name"], arguments, None).arguments
        return reply | {"content": blocks} if reply.get("stop_reason") else None


def _piece(delta: Json) -> Json:
    if "partial_json" in delta:
        return {"arguments": delta["partial_json"]}
    return {field: delta[field] for field in ("text", "thinking", "signature") if field in delta}


def _plainest(blocks: list[Json]) -> Any:
    return blocks[0]["text"] if len(blocks) == 1 and blocks[0]["type"] == "text" else blocks


def _blocks(message: Message, images: Sequence[Image]) -> list[Json]:
    text = as_text(message.content)
    if message.role == "tool":
        call_id = protocol.call_id(protocol.answered_call(message))
        return [{"type": "tool_result", "tool_use_id": call_id, "content": text}]
    if signed_blocks := protocol.kept(message, "anthropic_content"):
        return [block for block in signed_blocks if block["type"] != "text" or block["text"].strip()]
    blocks: list[Json] = [
        {
            "type": "image",
            "source": {"type": "base64", "media_type": image.media_type, "data": image.data_base64},
        }
        for image in images
    ]
    if text.strip() or not (images or message.tool_calls):
        blocks.append({"type": "text", "text": text})
    return blocks + [
        {"type": "tool_use", "id": protocol.call_id(call), "name": call.name, "input": call.arguments}
        for call in message.tool_calls
    ]

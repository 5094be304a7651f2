"""Amazon Bedrock's Converse."""

from collections.abc import Sequence
from urllib.parse import quote as percent_encode

from yarl import URL

from goldgate.records.cases import Image
from goldgate.records.responses import Message, Response, Usage, as_text
from goldgate.targets.endings import read_ending
from goldgate.targets.providers import protocol
from goldgate.targets.providers.protocol import Json, ModelPage, Prompt, WireProtocol
from goldgate.targets.providers.schemas import narrowed_schema
from goldgate.targets.stream_pieces import join_pieces

_INFERENCE_CONFIG = {"maxTokens", "temperature", "topP", "stopSequences"}
_TOP_LEVEL = {
    *("additionalModelRequestFields", "additionalModelResponseFieldPaths", "guardrailConfig"),
    *("inferenceConfig", "outputConfig", "performanceConfig", "projectIdentifier", "promptVariables"),
    *("requestMetadata", "serviceTier", "toolConfig"),
}


class BedrockConverse(WireProtocol):
    has_logprobs = False

    def wire_params(self, params: Json, json_schema: Json | None) -> Json:
        if "stop" in params:
            stop = params.pop("stop")
            params["stopSequences"] = [stop] if isinstance(stop, str) else stop
        wire = {protocol.camel_case(n): v for n, v in params.items() if protocol.camel_case(n) in _TOP_LEVEL}
        for name, value in params.items():
            if (camel := protocol.camel_case(name)) in _INFERENCE_CONFIG:
                _add(wire, "inferenceConfig", camel, value)
            elif camel not in _TOP_LEVEL:
                _add(wire, "additionalModelRequestFields", name, value)
        if json_schema is not None:
            structure = {"jsonSchema": {"name": "answer", "schema": as_text(narrowed_schema(json_schema))}}
            _add(wire, "outputConfig", "textFormat", {"type": "json_schema", "structure": structure})
        return wire

    @property
    def path(self) -> str:
        action = "converse-stream" if self.stream else "converse"
        return f"model/{percent_encode(self.model, safe='')}/{action}"

    def request_body(self, prompt: Prompt) -> Json:
        messages = [{"role": role, "content": blocks} for role, blocks in prompt.turns(_blocks)]
        body = {"messages": messages, **self.params}
        if prompt.system:
            body["system"] = [{"text": prompt.system}]
        tools = [
            {"toolSpec": protocol.described(tool) | {"inputSchema": {"json": protocol.parameters_of(tool)}}}
            for tool in prompt.tools
        ]
        if tools:
            _add(body, "toolConfig", "tools", [*body.get("toolConfig", {}).get("tools", ()), *tools])
        return body

    def read_usage(self, reply: Json) -> Usage | None:
        usage = reply.get("usage")
        uncached = protocol.count(usage, "inputTokens")
        if uncached is None:
            return None
        read = protocol.count(usage, "cacheReadInputTokens")
        written = protocol.count(usage, "cacheWriteInputTokens")
        return Usage(
            input_tokens=uncached + (read or 0) + (written or 0),
            output_tokens=protocol.count(usage, "outputTokens"),
            cache_read_tokens=read,
            cache_write_tokens=written,
        )

    def read_answer(self, reply: Json) -> Response:
        blocks = reply["output"]["message"]["content"]
        parts = [
            part for block in blocks for part in block.get("citationsContent", {}).get("content", [block])
        ]
        text = "".join(part.get("text", "") for part in parts)
        calls = tuple(
            protocol.tool_call(use["name"], use.get("input"), use.get("toolUseId"))
            for block in blocks
            if (use := block.get("toolUse")) and use.get("type") != "server_tool_use"
        )
        reasoning = [block["reasoningContent"] for block in blocks if "reasoningContent" in block]
        thoughts = [part["reasoningText"]["text"] for part in reasoning if "reasoningText" in part]
        return Response(
            text,
            reasoning="\n\n".join(thoughts) or None,
            tool_calls=calls,
            finish_reason=read_ending(reply["stopReason"], text, bool(calls)),
            extras=protocol.extras_of(bedrock_content=calls and reasoning and blocks),
        )

    def carries_token(self, event: Json) -> bool:
        return "contentBlockDelta" in event

    def envelope(self, events: list[Json]) -> Json:
        return super().envelope([event.get("messageStop") or event.get("metadata") or {} for event in events])

    def join_events(self, events: list[Json]) -> Json | None:
        reply = self.envelope(events)
        if not reply.get("stopReason"):
            return None
        changes = filter(None, (e.get("contentBlockStart") or e.get("contentBlockDelta") for e in events))
        pieces = (
            _piece(kind, value) | {"index": change.get("contentBlockIndex")}
            for change in changes
            for kind, value in (change.get("start") or change.get("delta") or {}).items()
            if kind in ("text", "toolUse", "reasoningContent")
        )
        return reply | {"output": {"message": {"content": list(map(_block, join_pieces(pieces)))}}}

    def model_lists(self, default: URL) -> list[URL]:
        """Another service keeps them. Most newer models are called by their inference profile's id."""
        url = default.with_host((default.host or "").replace("bedrock-runtime", "bedrock", 1))
        return [url.with_name("foundation-models"), url.with_name("inference-profiles")]

    def read_model_page(self, reply: Json) -> ModelPage:
        if "modelSummaries" in reply:
            return ModelPage([model["modelId"] for model in reply["modelSummaries"]])
        names = [profile["inferenceProfileId"] for profile in reply["inferenceProfileSummaries"]]
        return ModelPage(names, {"nextToken": reply["nextToken"]} if reply.get("nextToken") else None)


def _add(body: Json, table: str, name: str, value: object) -> None:
    body[table] = {**body.get(table, {}), name: value}


def _piece(kind: str, value: Json) -> Json:
    if kind == "text":
        return {"type": kind, "text": value}
    if kind == "toolUse":
        call = {"id": value.get("toolUseId"), "name": value.get("name"), "arguments": value.get("input")}
        return {"type": kind, "use": value.get("type"), **call}
    if "redactedContent" in value:
        return {"type": "redactedContent", "data": value["redactedContent"]}
    return {"type": "reasoningText", **value}


def _block(whole: Json) -> Json:
    match whole["type"]:
        case "toolUse":
            call = protocol.tool_call(whole["name"], whole["arguments"], whole["id"])
            use = {"toolUseId": protocol.call_id(call), "name": call.name, "input": call.arguments}
            return {"toolUse": use | ({"type": whole["use"]} if whole["use"] else {})}
        case "redactedContent":
            return {"reasoningContent": {"redactedContent": whole["data"]}}
        case "reasoningText":
            signed = {"signature": whole["signature"]} if "signature" in whole else {}
            return {"reasoningContent": {"reasoningText": {"text": whole.get("text", ""), **signed}}}
    return {"text": whole["text"]}


def _blocks(message: Message, images: Sequence[Image]) -> list[Json]:
    """Bedrock refuses a block of blank text."""
    text = as_text(message.content)
    said: list[Json] = [{"text": text}] if text.strip() else []
    if message.role == "tool":
        return [
            {"toolResult": {"toolUseId": protocol.call_id(protocol.answered_call(message)), "content": said}}
        ]
    if signed_blocks := protocol.kept(message, "bedrock_content"):
        return [block for block in signed_blocks if "text" not in block or block["text"].strip()]
    pictures = [
        {"image": {"format": image.media_type.removeprefix("image/"), "source": {"bytes": image.data_base64}}}
        for image in images
    ]
    calls = [
        {"toolUse": {"toolUseId": protocol.call_id(call), "name": call.name, "input": call.arguments}}
        for call in message.tool_calls
    ]
    return [*pictures, *said, *calls]

"""OpenAI Chat Completions, which most other servers speak too."""

from collections.abc import Sequence
from typing import Any

from goldgate.records.cases import Image
from goldgate.records.responses import Message, Response, ToolCall, Usage, as_text
from goldgate.targets.base import TargetError
from goldgate.targets.http_errors import body_error
from goldgate.targets.providers import protocol
from goldgate.targets.providers.protocol import Json, Prompt, WireProtocol

_TEXT_FIELDS = ("content", "refusal", "reasoning", "reasoning_content")


class OpenAIChat(WireProtocol):
    def wire_params(self, params: Json, json_schema: Json | None) -> Json:
        if "max_completion_tokens" in params:
            self.token_limit = "max_completion_tokens"
        if json_schema is not None:
            schema_format = protocol.openai_schema_format(json_schema)
            params["response_format"] = {"type": "json_schema", "json_schema": schema_format}
        if self.stream:
            return {"stream": True, "stream_options": {"include_usage": True}, **params}
        return params

    @property
    def path(self) -> str:
        return "chat/completions"

    def request_body(self, prompt: Prompt) -> Json:
        body = {"model": self.model, "messages": chat_messages(prompt), **self.params}
        if prompt.seed is not None:
            body.setdefault("seed", prompt.seed)
        functions = [protocol.described(t) | {"parameters": protocol.parameters_of(t)} for t in prompt.tools]
        return self.add_tools(body, [{"type": "function", "function": function} for function in functions])

    def read_usage(self, reply: Json) -> Usage | None:
        return protocol.openai_usage(reply.get("usage"), "prompt_tokens", "completion_tokens")

    def read_answer(self, reply: Json) -> Response:
        choice = reply["choices"][0]
        finish_reason = protocol.text_or_none(choice.get("finish_reason"))
        if choice.get("error"):
            raise body_error(choice)
        if finish_reason in ("error", "abort", "insufficient_system_resource"):
            message = f'the server gave up on the answer (finish reason "{finish_reason}")'
            raise TargetError("transport", message, retryable=True)
        if finish_reason == "content_filter":
            raise protocol.blocked(finish_reason)
        message = choice["message"]
        text, thoughts = _read_content(message.get("content"))
        refusal = protocol.text_or_none(message.get("refusal"))
        calls = tuple(
            protocol.tool_call(call["function"]["name"], call["function"].get("arguments"), call.get("id"))
            for call in message.get("tool_calls") or ()
        )
        if not (calls or finish_reason or message.keys() & _TEXT_FIELDS):
            raise KeyError("content")
        reasoning = message.get("reasoning") or message.get("reasoning_content") or thoughts
        return Response(
            refusal or text,
            reasoning=protocol.text_or_none(reasoning),
            tool_calls=calls,
            finish_reason="length" if finish_reason in ("model_length", "max_tokens") else finish_reason,
            fingerprint=protocol.text_or_none(reply.get("system_fingerprint")),
            refused=refusal is not None,
            extras=protocol.extras_of(
                logprobs=protocol.openai_logprobs((choice.get("logprobs") or {}).get("content") or ()),
                chat_reasoning=calls and _reasoning_to_send_back(message),
            ),
        )

    def carries_token(self, event: Json) -> bool:
        deltas = (choice.get("delta") or {} for choice in event.get("choices") or ())
        return any(delta.get(field) for delta in deltas for field in (*_TEXT_FIELDS, "tool_calls"))

    def join_events(self, events: list[Json]) -> Json | None:
        choices = [
            choice for event in events for choice in event.get("choices") or () if not choice.get("index")
        ]
        ending: Json = next((choice for choice in choices if choice.get("finish_reason")), {})
        if not (ending or (choices and events[-1] is protocol.DONE)):
            return None
        deltas = [choice.get("delta") or {} for choice in choices]
        message: Json = {field: "".join(delta.get(field) or "" for delta in deltas) for field in _TEXT_FIELDS}
        message["tool_calls"] = _join_calls(
            [part for delta in deltas for part in delta.get("tool_calls") or ()]
        )
        message["reasoning_details"] = [
            part for delta in deltas for part in delta.get("reasoning_details") or ()
        ]
        logprobs = [
            entry for choice in choices for entry in (choice.get("logprobs") or {}).get("content") or ()
        ]
        return self.envelope(events) | {
            "choices": [ending | {"message": message, "logprobs": {"content": logprobs}}]
        }


class AzureChat(OpenAIChat):
    def headers(self, key: str | None) -> dict[str, str]:
        return {"api-key": key} if key else {}


def chat_messages(prompt: Prompt) -> list[Json]:
    system = [{"role": "system", "content": prompt.system}] if prompt.system else []
    return system + [_message(message, images) for message, images in prompt.with_images()]


def _message(message: Message, images: Sequence[Image]) -> Json:
    text = as_text(message.content)
    if message.role == "tool":
        return {
            "role": "tool",
            "tool_call_id": protocol.call_id(protocol.answered_call(message)),
            "content": text,
        }
    if message.tool_calls:
        calls = [_call(call) for call in message.tool_calls]
        reasoning = protocol.kept(message, "chat_reasoning") or {}
        return {"role": "assistant", "content": text or None, "tool_calls": calls, **reasoning}
    if images:
        parts: list[Json] = [{"type": "text", "text": text}] if text else []
        parts += [{"type": "image_url", "image_url": {"url": protocol.data_url(image)}} for image in images]
        return {"role": message.role, "content": parts}
    return {"role": message.role, "content": text}


def _call(call: ToolCall) -> Json:
    function = {"name": call.name, "arguments": as_text(call.arguments)}
    return {"id": protocol.call_id(call), "type": "function", "function": function}


def _read_content(content: Any) -> tuple[str, str]:
    """The answer and any reasoning. Some servers send a list of parts in place of text."""
    if content is None or isinstance(content, str):
        return content or "", ""
    if not isinstance(content, list):
        raise TypeError("content is neither text nor a list of parts")
    text = "".join(part["text"] for part in content if part["type"] == "text")
    thoughts = "".join(_read_content(part["thinking"])[0] for part in content if part["type"] == "thinking")
    return text, thoughts


def _reasoning_to_send_back(message: Json) -> Json:
    """OpenRouter and DeepSeek refuse a tool result that comes without the reasoning behind its call."""
    return {
        field: message[field] for field in ("reasoning_details", "reasoning_content") if message.get(field)
    }


def _join_calls(parts: list[Json]) -> list[Json]:
    calls: dict[Any, Json] = {}
    for part in parts:
        empty_call = {"id": part.get("id"), "function": {"name": "", "arguments": ""}}
        function = calls.setdefault(part.get("index", part.get("id")), empty_call)["function"]
        function["name"] = (part.get("function") or {}).get("name") or function["name"]
        function["arguments"] += (part.get("function") or {}).get("arguments") or ""
    return list(calls.values())

"""OpenAI Chat Completions, which most other servers speak too."""

import re
from collections.abc import Sequence
from typing import Any

from goldgate.records.cases import Image
from goldgate.records.responses import Message, Response, ToolCall, Usage, as_text
from goldgate.targets.base import TargetError
from goldgate.targets.endings import read_ending, refuse_if_unfinished
from goldgate.targets.http_errors import body_error
from goldgate.targets.providers import protocol
from goldgate.targets.providers.protocol import Json, Prompt, WireProtocol
from goldgate.targets.providers.schemas import openai_schema_format
from goldgate.targets.stream_pieces import join_chat_calls, join_pieces

_TEXT_FIELDS = ("content", "refusal", "reasoning", "reasoning_content")
# OpenRouter, DeepSeek, vLLM and Gemini need a tool's result to come with what led to its call.
_SENT_BACK = ("reasoning_details", "reasoning_content", "reasoning", "extra_content")
_SMALLEST_CONTEXT = 2048
# Tokenizers make at least one token of each, give or take a few.
_AT_LEAST_A_TOKEN = re.compile(r"[\u3040-\u9fff]{1,3}|[^\W_\u3040-\u9fff]{1,16}")


class OpenAIChat(WireProtocol):
    seed_param = "seed"

    def wire_params(self, params: Json, json_schema: Json | None) -> Json:
        if "max_completion_tokens" in params:
            self.token_limit = "max_completion_tokens"
        if json_schema is not None:
            schema_format = openai_schema_format(json_schema)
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
            body.setdefault(self.seed_param, prompt.seed)
        functions = [protocol.described(t) | {"parameters": protocol.parameters_of(t)} for t in prompt.tools]
        return self.add_tools(body, [{"type": "function", "function": function} for function in functions])

    def read_usage(self, reply: Json) -> Usage | None:
        return protocol.openai_usage(reply.get("usage"), "prompt_tokens", "completion_tokens")

    def read_answer(self, reply: Json) -> Response:
        choice = reply["choices"][0]
        finish_reason = protocol.text_or_none(choice.get("finish_reason"))
        if choice.get("error"):
            raise body_error(choice)
        message = choice.get("message") or {}
        text, thoughts = _read_content(message.get("content"))
        refusal = protocol.text_or_none(message.get("refusal"))
        wire_calls = _calls_of(message)
        calls = tuple(
            protocol.tool_call(call["function"]["name"], call["function"].get("arguments"), call.get("id"))
            for call in wire_calls
        )
        ending = read_ending(finish_reason, text, bool(calls))
        if "message" not in choice or not (calls or finish_reason or message.keys() & _TEXT_FIELDS):
            raise KeyError("content")
        if ending != "length" and (native := protocol.text_or_none(choice.get("native_finish_reason"))):
            # OpenRouter reports an ending that it has no word for as "stop".
            refuse_if_unfinished(Response(text), native)
        call_extras = [call.get("extra_content") for call in wire_calls]
        reasoning = message.get("reasoning") or message.get("reasoning_content") or thoughts
        return Response(
            refusal or text,
            reasoning=protocol.text_or_none(reasoning),
            tool_calls=calls,
            finish_reason=ending,
            fingerprint=protocol.text_or_none(reply.get("system_fingerprint")),
            refused=refusal is not None,
            extras=protocol.extras_of(
                logprobs=protocol.openai_logprobs((choice.get("logprobs") or {}).get("content") or ()),
                chat_reasoning=calls and {name: message[name] for name in _SENT_BACK if message.get(name)},
                chat_call_extras=any(call_extras) and call_extras,
            ),
        )

    def carries_token(self, event: Json) -> bool:
        deltas = (choice.get("delta") or {} for choice in event.get("choices") or ())
        return any(delta.get(field) for delta in deltas for field in (*_TEXT_FIELDS, "tool_calls"))

    def join_events(self, events: list[Json]) -> Json | None:
        choices = [choice for event in events for choice in event.get("choices") or ()]
        # With one answer asked for, an index can only be a server's count of its pieces.
        if self.params.get("n", 1) != 1:
            choices = [choice for choice in choices if not choice.get("index")]
        ending = protocol.worst_ending(choices, "finish_reason")
        if not (ending or (choices and events[-1] is protocol.DONE)):
            return None
        message = _join_deltas([choice.get("delta") or {} for choice in choices])
        logprobs = [
            entry for choice in choices for entry in (choice.get("logprobs") or {}).get("content") or ()
        ]
        return self.envelope(events) | {
            "choices": [ending | {"message": message, "logprobs": {"content": logprobs}}]
        }


class AzureChat(OpenAIChat):
    def headers(self, key: str | None) -> dict[str, str]:
        return {"api-key": key} if key else {}


class MistralChat(OpenAIChat):
    """Mistral refuses any parameter that it does not know, and reports a stream's usage unasked."""

    seed_param = "random_seed"
    has_logprobs = False

    def wire_params(self, params: Json, json_schema: Json | None) -> Json:
        renamed = {self.seed_param if name == "seed" else name: value for name, value in params.items()}
        return {n: v for n, v in super().wire_params(renamed, json_schema).items() if n != "stream_options"}


class OllamaChat(OpenAIChat):
    def check_prompt_was_read(self, prompt: Prompt, response: Response) -> None:
        """Ollama drops what does not fit its context and answers 200. Only the count of tokens shows it."""
        read = response.usage and response.usage.input_tokens
        if not read:
            return
        texts = [prompt.system or "", *(as_text(message.content) for message in prompt.messages)]
        fewest = 0.9 * sum(len(_AT_LEAST_A_TOKEN.findall(text)) for text in texts)
        is_full = any(size >= _SMALLEST_CONTEXT and size.bit_count() == 1 for size in (read, read + 1))
        if is_full or fewest > max(read, _SMALLEST_CONTEXT / 2):
            message = (
                f"Ollama seems to have cut the prompt to {read:,} tokens to fit its context. "
                "Start it with a larger OLLAMA_CONTEXT_LENGTH"
            )
            raise TargetError("schema", message, response=response)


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
        for call, extra in zip(calls, protocol.kept(message, "chat_call_extras") or (), strict=False):
            call |= {"extra_content": extra} if extra else {}
        reasoning = protocol.kept(message, "chat_reasoning") or {}
        return {"role": "assistant", "content": text or None, "tool_calls": calls, **reasoning}
    if images:
        parts: list[Json] = [{"type": "text", "text": text}] if text else []
        parts += [{"type": "image_url", "image_url": {"url": image.data_url}} for image in images]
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


def _calls_of(message: Json) -> list[Json]:
    """`function_call` is the older form, which some servers still send."""
    older = message.get("function_call")
    return message.get("tool_calls") or ([{"function": older}] if older else [])


def _join_deltas(deltas: list[Json]) -> Json:
    message: Json = {
        field: "".join(delta.get(field) or "" for delta in deltas)
        for field in _TEXT_FIELDS
        if field != "content"
    }
    contents = [_read_content(delta.get("content")) for delta in deltas]
    return message | {
        "content": [
            {"type": "thinking", "thinking": "".join(thoughts for _, thoughts in contents)},
            {"type": "text", "text": "".join(text for text, _ in contents)},
        ],
        "tool_calls": join_chat_calls(piece for delta in deltas for piece in _calls_of(delta)),
        "reasoning_details": join_pieces(p for delta in deltas for p in delta.get("reasoning_details") or ()),
        "extra_content": next(filter(None, (delta.get("extra_content") for delta in deltas)), None),
    }

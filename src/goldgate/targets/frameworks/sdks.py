"""Replies and streams of the openai and anthropic SDKs. They mirror the wire, so its readers read them."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from goldgate.records.responses import Response
from goldgate.targets.base import TargetError
from goldgate.targets.frameworks.objects import hosted_call, is_a, lone_reply, whole_run
from goldgate.targets.providers.anthropic import AnthropicMessages
from goldgate.targets.providers.openai_chat import OpenAIChat
from goldgate.targets.providers.openai_responses import OpenAIResponses
from goldgate.targets.providers.protocol import Json, WireProtocol

_CHAT, _RESPONSES, _MESSAGES = (kind("", {}) for kind in (OpenAIChat, OpenAIResponses, AnthropicMessages))


def read(value: Any, questions: Sequence[Any] = ()) -> Response | None:
    reply = _whole(value)
    return reply and lone_reply(reply)


def read_stream(pieces: Sequence[Any], questions: Sequence[Any] = ()) -> Response | None:
    """For the events of one reply or of several in turn, and for a list of every reply of a tool loop."""
    if not all(is_a(piece, "openai") or is_a(piece, "anthropic") for piece in pieces):
        return None
    replies = [reply for piece in pieces if (reply := _whole(piece))]
    if len(replies) < len(pieces):
        replies = _streamed(pieces)
        if len(replies) < 2:
            return lone_reply(replies[0]) if replies else None
    calls = [call for reply in replies for call in reply.tool_calls or ()]
    return whole_run(replies, replies[-1].answer, calls)


def _dumped(value: Any) -> Json:
    dumped: Json = value.model_dump(warnings=False, exclude_none=True)
    return dumped


def _whole(value: Any) -> Response | None:
    if is_a(value, "openai", "ChatCompletion"):
        return _reply(_CHAT, _dumped(value))
    if is_a(value, "openai", "Choice") and hasattr(value, "message"):
        return _reply(_CHAT, {"choices": [_dumped(value)]})
    if is_a(value, "openai", "ChatCompletionMessage"):
        return _reply(_CHAT, {"choices": [{"message": {"content": None} | _dumped(value)}]})
    if is_a(value, "openai", "Response"):
        return _reply(_RESPONSES, _dumped(value))
    return _reply(_MESSAGES, _dumped(value)) if is_a(value, "anthropic", "Message", "BetaMessage") else None


def _streamed(pieces: Sequence[Any]) -> list[Response]:
    kinds = [str(getattr(piece, "type", "")) for piece in pieces]
    if "message_start" in kinds:
        return [_joined(_MESSAGES, events) for events in _split(pieces, "message_start")]
    if any(kind.startswith("response.") for kind in kinds):
        return [_joined(_RESPONSES, events) for events in _split(pieces, "response.created")]
    if is_a(pieces[0], "anthropic") and "text" in kinds:  # A message's `content`.
        return [_reply(_MESSAGES, {"content": list(map(_dumped, pieces))})]
    replies: list[list[Json]] = []
    ended = True
    for chunk in (getattr(piece, "chunk", piece) for piece in pieces):
        if is_a(chunk, "openai", "ChatCompletionChunk"):
            if not replies or (ended and any(choice.delta and choice.delta.role for choice in chunk.choices)):
                replies.append([])
                ended = False
            replies[-1].append(_dumped(chunk))
            ended = ended or any(choice.finish_reason for choice in chunk.choices)
    return [_joined(_CHAT, events) for events in replies if any(event.get("choices") for event in events)]


def _split(pieces: Sequence[Any], first_kind: str) -> list[list[Json]]:
    replies: list[list[Json]] = []
    for piece in pieces:
        if not replies or piece.type == first_kind:
            replies.append([])
        replies[-1].append(_dumped(piece))
    return replies


def _joined(protocol: WireProtocol, events: list[Json]) -> Response:
    if (reply := protocol.join_events(events)) is None:
        raise TargetError("transport", "the stream ended before its answer did", retryable=True)
    return _reply(protocol, reply)


def _reply(protocol: WireProtocol, reply: Json) -> Response:
    spent: Json = {"usage": protocol.read_usage(reply), "model": reply.get("model")}
    try:
        response = protocol.read_answer(reply)
    except TargetError as failure:
        failure.response = replace(failure.response or Response(), **spent)
        raise
    hosted = [
        hosted_call(item)
        for item in reply.get("output") or reply.get("content") or ()
        if item["type"].endswith(("_call", "_tool_use")) and item["type"] != "function_call"
    ]
    return replace(response, tool_calls=(*hosted, *(response.tool_calls or ())), extras=None, **spent)

"""One answer in each provider's wire form. test_sdk_types.py holds these to the vendors' types."""

import json
import struct
from dataclasses import dataclass, field
from zlib import crc32


@dataclass
class Answer:
    text: str = ""
    reasoning: str | None = None
    calls: list = field(default_factory=list)
    """Pairs of a tool's name and its arguments."""
    truncated: bool = False
    model: str | None = None
    """By default, the one that was asked for."""
    input_tokens: int = 10
    cached_tokens: int = 0
    output_tokens: int = 5
    logprobs: dict | None = None
    """The log probability of each candidate for the one token, the chosen one first."""


def protocol_of(path):
    endings = {"/chat/completions": "openai", "/responses": "openai-responses", "/messages": "anthropic"}
    endings |= {"/converse": "bedrock", "/publishers/anthropic/": "anthropic"}
    return next((name for ending, name in endings.items() if ending in path), "gemini")


def reply_body(protocol, answer, model):
    return _FORMS[protocol][0](answer, model)


def reply_events(protocol, answer, model):
    return _FORMS[protocol][1](reply_body(protocol, answer, model))


def _halves(text):
    return [text[: len(text) // 2], text[len(text) // 2 :]]


def _openai_logprobs(answer):
    entries = [
        {"token": token, "logprob": value, "bytes": []} for token, value in (answer.logprobs or {}).items()
    ]
    return [entries[0] | {"top_logprobs": entries}] if entries else []


def _chat(answer, model):
    message = {"role": "assistant", "content": answer.text or None}
    if answer.reasoning:
        message["reasoning_content"] = answer.reasoning
    if answer.calls:
        message["tool_calls"] = [
            {
                "id": f"call_{n}",
                "type": "function",
                "function": {"name": name, "arguments": json.dumps(arguments)},
            }
            for n, (name, arguments) in enumerate(answer.calls)
        ]
    finish_reason = "length" if answer.truncated else "tool_calls" if answer.calls else "stop"
    logprobs = {"content": _openai_logprobs(answer)}
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1,
        "model": model,
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason, "logprobs": logprobs}],
        "usage": {
            "prompt_tokens": answer.input_tokens,
            "completion_tokens": answer.output_tokens,
            "total_tokens": answer.input_tokens + answer.output_tokens,
            "prompt_tokens_details": {"cached_tokens": answer.cached_tokens},
        },
    }


def _chat_events(body):
    choice = body["choices"][0]
    message = choice["message"]
    deltas = [{"role": "assistant"}]
    deltas += [
        {name: half} for name in ("reasoning_content", "content") for half in _halves(message.get(name) or "")
    ]
    for index, call in enumerate(message.get("tool_calls", ())):
        first, second = _halves(call["function"]["arguments"])
        deltas.append(
            {"tool_calls": [call | {"index": index, "function": call["function"] | {"arguments": first}}]}
        )
        deltas.append({"tool_calls": [{"index": index, "function": {"arguments": second}}]})
    chunk = body | {"object": "chat.completion.chunk", "usage": None}
    ending = {
        "index": 0,
        "delta": {},
        "finish_reason": choice["finish_reason"],
        "logprobs": choice["logprobs"],
    }
    return [
        *(chunk | {"choices": [{"index": 0, "delta": delta}]} for delta in deltas),
        chunk | {"choices": [ending]},
        chunk | {"choices": [], "usage": body["usage"]},
        "data: [DONE]\n\n",
    ]


def _responses(answer, model):
    output = []
    if answer.reasoning:
        output.append(
            {
                "type": "reasoning",
                "id": "rs_1",
                "summary": [{"type": "summary_text", "text": answer.reasoning}],
            }
        )
    if answer.text:
        part = {
            "type": "output_text",
            "text": answer.text,
            "annotations": [],
            "logprobs": _openai_logprobs(answer),
        }
        output.append(
            {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": [part]}
        )
    output += [
        {"type": "function_call", "call_id": f"call_{n}", "name": name, "arguments": json.dumps(arguments)}
        for n, (name, arguments) in enumerate(answer.calls)
    ]
    return {
        "id": "resp_1",
        "object": "response",
        "created_at": 1,
        "model": model,
        "status": "incomplete" if answer.truncated else "completed",
        "error": None,
        "incomplete_details": {"reason": "max_output_tokens"} if answer.truncated else None,
        "output": output,
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
        "usage": {
            "input_tokens": answer.input_tokens,
            "input_tokens_details": {"cached_tokens": answer.cached_tokens, "cache_write_tokens": 0},
            "output_tokens": answer.output_tokens,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": answer.input_tokens + answer.output_tokens,
        },
    }


def _responses_events(body):
    place = {"item_id": "msg_1", "output_index": 0, "content_index": 0, "logprobs": []}
    events = [{"type": "response.created", "response": body | {"status": "in_progress", "output": []}}]
    events += [
        {"type": "response.output_text.delta", "delta": half, **place}
        for item in body["output"]
        if item["type"] == "message"
        for half in _halves(item["content"][0]["text"])
    ]
    events.append({"type": f"response.{body['status']}", "response": body})
    return [event | {"sequence_number": number} for number, event in enumerate(events)]


def _anthropic(answer, model):
    blocks = (
        [{"type": "thinking", "thinking": answer.reasoning, "signature": "c2lnbmVk"}]
        if answer.reasoning
        else []
    )
    blocks += [{"type": "text", "text": answer.text}] if answer.text else []
    blocks += [
        {"type": "tool_use", "id": f"call_{n}", "name": name, "input": arguments}
        for n, (name, arguments) in enumerate(answer.calls)
    ]
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": blocks,
        "stop_reason": "max_tokens" if answer.truncated else "tool_use" if answer.calls else "end_turn",
        "usage": {
            "input_tokens": answer.input_tokens - answer.cached_tokens,
            "cache_read_input_tokens": answer.cached_tokens,
            "output_tokens": answer.output_tokens,
        },
    }


def _anthropic_events(body):
    start = body | {"content": [], "stop_reason": None, "usage": body["usage"] | {"output_tokens": 0}}
    events = [{"type": "message_start", "message": start}]
    for index, block in enumerate(body["content"]):
        if block["type"] == "tool_use":
            empty = {"input": {}}
            deltas = [
                {"type": "input_json_delta", "partial_json": half}
                for half in _halves(json.dumps(block["input"]))
            ]
        else:
            empty = {name: "" for name in block if name != "type"}
            deltas = [
                {"type": f"{name}_delta", name: half} for name in empty for half in _halves(block[name])
            ]
        events.append({"type": "content_block_start", "index": index, "content_block": block | empty})
        events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
        events.append({"type": "content_block_stop", "index": index})
    ending = {
        "delta": {"stop_reason": body["stop_reason"]},
        "usage": {"output_tokens": body["usage"]["output_tokens"]},
    }
    return [*events, {"type": "message_delta", **ending}, {"type": "message_stop"}]


def _gemini(answer, model):
    parts = [{"text": answer.reasoning, "thought": True}] if answer.reasoning else []
    parts += [{"text": half} for half in _halves(answer.text) if half]
    signature = {"thoughtSignature": "c2lnbmVk"} if answer.reasoning else {}
    parts += [
        {"functionCall": {"id": f"call_{n}", "name": name, "args": arguments}, **signature}
        for n, (name, arguments) in enumerate(answer.calls)
    ]
    candidate = {
        "content": {"role": "model", "parts": parts},
        "finishReason": "MAX_TOKENS" if answer.truncated else "STOP",
    }
    if answer.logprobs:
        entries = [{"token": token, "logProbability": value} for token, value in answer.logprobs.items()]
        candidate["logprobsResult"] = {
            "chosenCandidates": entries[:1],
            "topCandidates": [{"candidates": entries}],
        }
    thought_tokens = 1 if answer.reasoning else 0
    return {
        "modelVersion": model,
        "candidates": [candidate],
        "usageMetadata": {
            "promptTokenCount": answer.input_tokens,
            "cachedContentTokenCount": answer.cached_tokens,
            "candidatesTokenCount": answer.output_tokens - thought_tokens,
            "thoughtsTokenCount": thought_tokens,
        },
    }


def _gemini_events(body):
    candidate = body["candidates"][0]
    events = [
        {"candidates": [{"content": {"role": "model", "parts": [part]}}]}
        for part in candidate["content"]["parts"]
    ]
    return [*events, body | {"candidates": [candidate | {"content": {"role": "model"}}]}]


def _bedrock(answer, model):
    signed = {"reasoningText": {"text": answer.reasoning, "signature": "c2lnbmVk"}}
    blocks = [{"reasoningContent": signed}] if answer.reasoning else []
    blocks += [{"text": answer.text}] if answer.text else []
    blocks += [
        {"toolUse": {"toolUseId": f"call_{n}", "name": name, "input": arguments}}
        for n, (name, arguments) in enumerate(answer.calls)
    ]
    return {
        "output": {"message": {"role": "assistant", "content": blocks}},
        "stopReason": "max_tokens" if answer.truncated else "tool_use" if answer.calls else "end_turn",
        "usage": {
            "inputTokens": answer.input_tokens - answer.cached_tokens,
            "cacheReadInputTokens": answer.cached_tokens,
            "outputTokens": answer.output_tokens,
            "totalTokens": answer.input_tokens + answer.output_tokens,
        },
        "metrics": {"latencyMs": 1},
    }


def _bedrock_events(body):
    events = [{"messageStart": {"role": "assistant"}}]
    for index, block in enumerate(body["output"]["message"]["content"]):
        place = {"contentBlockIndex": index}
        if use := block.get("toolUse"):
            start = {"toolUse": {"toolUseId": use["toolUseId"], "name": use["name"]}}
            events.append({"contentBlockStart": place | {"start": start}})
            deltas = [{"toolUse": {"input": half}} for half in _halves(json.dumps(use["input"]))]
        elif "text" in block:
            deltas = [{"text": half} for half in _halves(block["text"])]
        else:
            fields = block["reasoningContent"]["reasoningText"].items()
            deltas = [{"reasoningContent": {name: half}} for name, text in fields for half in _halves(text)]
        events += [{"contentBlockDelta": place | {"delta": delta}} for delta in deltas]
        events.append({"contentBlockStop": place})
    ending = {"messageStop": {"stopReason": body["stopReason"]}}
    return [*events, ending, {"metadata": {"usage": body["usage"], "metrics": body["metrics"]}}]


def aws_frame(event):
    [(name, payload)] = event.items()
    kind = "exception" if name.endswith("Exception") else "event"
    fields = {f":{kind}-type": name, ":content-type": "application/json", ":message-type": kind}
    headers = b"".join(
        bytes([len(key)]) + key.encode() + struct.pack(">BH", 7, len(value)) + value.encode()
        for key, value in fields.items()
    )
    data = json.dumps(payload).encode()
    frame = struct.pack(">II", 16 + len(headers) + len(data), len(headers))
    frame += crc32(frame).to_bytes(4) + headers + data
    return frame + crc32(frame).to_bytes(4)


_FORMS = {
    "openai": (_chat, _chat_events),
    "openai-responses": (_responses, _responses_events),
    "anthropic": (_anthropic, _anthropic_events),
    "gemini": (_gemini, _gemini_events),
    "bedrock": (_bedrock, _bedrock_events),
}
PROTOCOLS = tuple(_FORMS)

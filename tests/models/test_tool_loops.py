"""What must go back to a provider with the next turn."""

import pytest

from goldgate.records.responses import Message
from tests.support.asking import ask
from tests.support.fake_provider import Answer, Raw, Stream
from tests.support.provider_replies import reply_body

CALL = {"id": "c", "type": "function", "function": {"name": "poll", "arguments": "{}"}}
SIGNATURE = {"google": {"thought_signature": "c2ln"}}


def next_request(server, table):
    first = ask(table)
    replies = [Message("tool", "done", answers_call=call) for call in first.tool_calls]
    said = Message("assistant", first.answer, first.tool_calls, extras=first.extras)
    ask(table, messages=[Message("user", "go"), said, *(replies or [Message("user", "And?")])])
    return server.calls[-1].body


@pytest.mark.parametrize("stream", [False, True])
def test_a_calls_signature_and_the_reasoning_go_back(serve, stream):
    message = {"reasoning": "plan", "tool_calls": [CALL | {"extra_content": SIGNATURE}, CALL | {"id": "d"}]}
    reply = {"choices": [{"delta" if stream else "message": message, "finish_reason": "tool_calls"}]}
    body = next_request(
        serve(Stream([reply]) if stream else Raw(reply)), {"model": "openai:m", "stream": stream}
    )
    assert body["messages"][1] == {"role": "assistant", "content": None, **message}


def test_streamed_reasoning_details_go_back_whole(serve):
    text = {"type": "reasoning.text", "index": 0, "format": "f"}
    secret = {"type": "reasoning.encrypted", "index": 0, "data": "c2VjcmV0"}
    pieces = [
        text | {"text": "pl", "signature": None},
        text | {"text": "an"},
        text | {"signature": "s"},
        secret,
    ]
    chunks = [{"choices": [{"delta": {"reasoning_details": [piece]}}]} for piece in pieces]
    ending = {"choices": [{"delta": {"tool_calls": [CALL]}, "finish_reason": "tool_calls"}]}
    body = next_request(serve(Stream([*chunks, ending])), {"model": "openai:m", "stream": True})
    assert body["messages"][1]["reasoning_details"] == [text | {"text": "plan", "signature": "s"}, secret]


@pytest.mark.parametrize(("calls", "phase"), [([("poll", {})], "commentary"), ([], "final_answer")])
def test_a_messages_phase_goes_back(serve, calls, phase):
    reply = reply_body("openai-responses", Answer("Looking.", calls=calls), "m")
    reply["output"][0]["phase"] = phase
    assert next_request(serve(Raw(reply)), {"model": "openai-responses:m"})["input"][1]["phase"] == phase


@pytest.mark.parametrize("provider", ["anthropic", "gemini", "bedrock"])
def test_an_empty_turn_is_not_replayed(serve, provider):
    body = next_request(serve(Answer(" ")), {"model": f"{provider}:m"})
    [turn] = body.get("messages") or body["contents"]
    assert [block["text"] for block in turn.get("content") or turn["parts"]] == ["go", "And?"]

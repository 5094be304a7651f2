"""What goldgate sends, and what the fake provider answers, against each vendor's own SDK types."""

import json
from collections.abc import Iterator
from functools import cache

import pytest
from pydantic import TypeAdapter

from goldgate.records.cases import Image, Tool
from goldgate.records.responses import Message, ToolCall
from tests.support.asking import ask
from tests.support.provider_replies import Answer, aws_frame, reply_body, reply_events

PROTOCOLS = ("openai", "openai-responses", "anthropic", "gemini")
"""Those whose SDK has Pydantic types."""
FULL_ANSWER = Answer("Text", "Thoughts", [("poll", {"job": 3})], cached_tokens=4, logprobs={"a": -1.0})
SCHEMA = {"type": "object", "properties": {"job": {"type": "integer"}}}
PARAMS = {"max_tokens": 50, "temperature": 0.5, "logprobs": True, "top_logprobs": 3}


@cache
def sdk_types(protocol):
    """Those of a request, a streaming request, a reply and a streamed event."""
    if protocol == "openai":
        from openai.types.chat import ChatCompletion, ChatCompletionChunk
        from openai.types.chat import completion_create_params as params

        requests = params.CompletionCreateParamsNonStreaming, params.CompletionCreateParamsStreaming
        return *requests, ChatCompletion, ChatCompletionChunk
    if protocol == "openai-responses":
        from openai.types.responses import Response, ResponseStreamEvent
        from openai.types.responses import response_create_params as params

        requests = params.ResponseCreateParamsNonStreaming, params.ResponseCreateParamsStreaming
        return *requests, Response, ResponseStreamEvent
    if protocol == "anthropic":
        from anthropic import types
        from anthropic.types import message_create_params as params

        requests = params.MessageCreateParamsNonStreaming, params.MessageCreateParamsStreaming
        return *requests, types.Message, types.RawMessageStreamEvent
    from google.genai import types
    from pydantic import BaseModel

    # Google's SDK has a type for each part of a request, but none for the whole.
    class GeminiRequest(BaseModel, extra="forbid"):
        contents: list[types.Content]
        systemInstruction: types.Content
        generationConfig: types.GenerationConfig
        tools: list[types.Tool]

    return GeminiRequest, GeminiRequest, types.GenerateContentResponse, types.GenerateContentResponse


adapter = cache(TypeAdapter)


def consumed(value):
    """Pydantic checks the items of an Iterable only as they are read."""
    if isinstance(value, dict):
        return {key: consumed(item) for key, item in value.items()}
    return [consumed(item) for item in value] if isinstance(value, list | Iterator) else value


def validate_request(protocol, body, stream):
    validated = consumed(adapter(sdk_types(protocol)[stream]).validate_python(body))
    # A TypedDict drops the keys that it does not know, where Google's models refuse them.
    if isinstance(validated, dict) and validated != body:
        raise ValueError(f"the SDK knows only this much of the request: {validated}")


def full_request(serve, protocol, stream):
    server = serve(FULL_ANSWER)
    params = {"max_tokens": 50} if protocol in ("anthropic", "bedrock") else PARAMS
    table = {
        "model": f"{protocol}:m",
        "system": "Be brief.",
        "params": params,
        "json_schema": SCHEMA,
        "stream": stream,
    }
    signed = ask(table)
    unsigned = ToolCall("poll", {"job": 4}, "call_9")
    messages = [
        Message("user", "What is this?"),
        Message("assistant", "A parcel."),
        Message("user", "Track it."),
        Message("assistant", signed.answer, signed.tool_calls, extras=signed.extras),
        Message("tool", {"state": "queued"}, answers_call=signed.tool_calls[0]),
        Message("assistant", "Once more.", (unsigned,)),
        Message("tool", "done", answers_call=unsigned),
    ]
    if protocol == "openai":
        # reasoning_content comes from compatible servers only, and goes back only to them.
        messages[3] = Message("assistant", signed.answer, signed.tool_calls)
    tools = (Tool("poll", "Checks a job.", SCHEMA), Tool("hang_up"))
    ask(table, messages=messages, images=(Image("image/png", "cGljdHVyZQ=="),), tools=tools, seed=7)
    return server.calls[-1].body


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_request_with_every_feature_is_valid(serve, protocol, stream):
    validate_request(protocol, full_request(serve, protocol, stream), stream)


@pytest.mark.parametrize("fault", [{"max_tokenz": 1}, {"tools": [{"type": "function", "nam": "poll"}]}])
@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_the_types_refuse_a_wrong_request(serve, protocol, fault):
    body = full_request(serve, protocol, stream=False)
    with pytest.raises(ValueError, match=r"validation error|knows only"):
        validate_request(protocol, body | fault, stream=False)


@pytest.mark.parametrize("answer", [FULL_ANSWER, Answer(truncated=True)], ids=["full", "truncated"])
@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_the_fake_providers_replies_are_valid(protocol, answer):
    *_, reply_type, event_type = sdk_types(protocol)
    adapter(reply_type).validate_python(reply_body(protocol, answer, "m"))
    for event in reply_events(protocol, answer, "m"):
        if isinstance(event, dict):
            adapter(event_type).validate_python(event)


def test_a_schema_reaches_anthropic_as_its_sdk_would_send_it(serve):
    from anthropic import transform_schema

    line = {"type": "object", "properties": {"minimum": {"type": "integer", "minimum": 1, "maximum": 9}}}
    properties = {
        "lines": {"type": "array", "items": {"$ref": "#/$defs/Line"}, "minItems": 2, "description": "Lines"},
        "due": {"oneOf": [{"type": "string", "format": "date"}, {"type": "string", "format": "week"}]},
        "more": {"type": ["object", "null"], "additionalProperties": True},
    }
    schema = {"type": "object", "properties": properties, "required": ["lines"], "$defs": {"Line": line}}
    server = serve()
    ask({"model": "anthropic:m", "json_schema": schema})
    assert server.calls[0].body["output_config"]["format"]["schema"] == transform_schema(schema) != schema


def validate_for_bedrock(shape, value):
    from botocore.session import Session
    from botocore.validate import validate_parameters

    validate_parameters(value, Session().get_service_model("bedrock-runtime").shape_for(shape))


def test_bedrocks_requests_and_replies_fit_botocores_model(serve):
    from botocore.exceptions import ParamValidationError

    whole, streamed = (full_request(serve, "bedrock", stream) | {"modelId": "m"} for stream in (False, True))
    assert whole == streamed
    validate_for_bedrock("ConverseRequest", whole)
    validate_for_bedrock("ConverseResponse", reply_body("bedrock", FULL_ANSWER, "m"))
    with pytest.raises(ParamValidationError):
        validate_for_bedrock("ConverseRequest", whole | {"inferenceConfig": {"max_tokens": 1}})


def test_bedrocks_frames_read_as_botocore_reads_them():
    from botocore.eventstream import EventStreamBuffer

    from goldgate.targets.aws_events import FrameParser

    events = reply_events("bedrock", FULL_ANSWER, "m")
    data, theirs, ours = b"".join(map(aws_frame, events)), EventStreamBuffer(), FrameParser()
    theirs.add_data(data)
    assert [{frame.headers[":event-type"]: json.loads(frame.payload)} for frame in theirs] == events
    assert [json.loads(event.data) for byte in data for event in ours.feed(bytes([byte]), 0)] == events
    for event in events[:-1]:
        validate_for_bedrock("ConverseStreamOutput", event)


@pytest.mark.parametrize("stream", [False, True])
def test_claude_on_vertex_is_called_as_anthropics_sdk_calls_it(serve, monkeypatch, stream):
    from anthropic import AnthropicVertex

    server, model = serve(), "claude-haiku-4-5@20251001"
    monkeypatch.setenv("GOOGLE_OAUTH_ACCESS_TOKEN", "token-0000")
    table = {"model": f"vertex:{model}", "base_url": server.url, "project": "p", "region": "us-east5"}
    assert ask(table | {"stream": stream}).answer == "hello"
    with AnthropicVertex(
        region="us-east5", project_id="p", access_token="token-0000", base_url=server.url
    ) as sdk:
        options = {"stream": True} if stream else {}
        sdk.messages.create(
            model=model, max_tokens=4096, messages=[{"role": "user", "content": "hello"}], **options
        )
    ours, theirs = ((call.path, call.body, call.headers["Authorization"]) for call in server.calls)
    assert ours == theirs

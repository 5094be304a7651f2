"""Spans to steps, with no process and no SDK."""

import json

import pytest

from goldgate.records.responses import Passage, Response, ToolCall, Usage
from goldgate.tracing.otlp import spans_from_json
from goldgate.tracing.responses import with_trace
from goldgate.tracing.spans import Span
from goldgate.tracing.steps import read_trace

CHAT = {"gen_ai.operation.name": "chat", "gen_ai.request.model": "m"}
TOKENS = {"gen_ai.usage.input_tokens": 10, "gen_ai.usage.output_tokens": 2}
REFUND = ToolCall("refund", {"order": 7})
ARGUMENTS = '{"order": 7}'


def span(number, attributes, parent=None, start=None, end=None, **fields):
    start = number * 10 if start is None else start
    parent_id = None if parent is None else str(parent)
    return Span("t", str(number), parent_id, "span", start, end or start + 5, attributes, **fields)


def read(*spans, response=None):
    return with_trace(response or Response("done"), read_trace(spans))


def tool(arguments=ARGUMENTS, **more):
    named = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "refund"}
    return named | ({"gen_ai.tool.call.arguments": arguments} if arguments else {}) | more


def asks(*calls):
    parts = [{"type": "tool_call", "id": key, "name": "refund", "arguments": given} for key, given in calls]
    return CHAT | TOKENS | {"gen_ai.output.messages": json.dumps([{"role": "assistant", "parts": parts}])}


OPENAI_CALLS = [{"id": "a", "function": {"name": "refund", "arguments": ARGUMENTS}}]
CONVENTIONS = {
    "genai": span(1, asks(("a", {"order": 7}))),
    "genai events": span(
        1,
        {"gen_ai.system": "openai", "gen_ai.usage.prompt_tokens": 10, "gen_ai.usage.completion_tokens": 2},
        events=(("gen_ai.choice", {"message": json.dumps({"tool_calls": OPENAI_CALLS})}),),
    ),
    "genai events with Bedrock's parts": span(
        1,
        CHAT | TOKENS,
        events=(("gen_ai.choice", {"message": '[{"toolUse": {"name": "refund", "input": {"order": 7}}}]'}),),
    ),
    "openinference": span(
        1,
        {
            "openinference.span.kind": "LLM",
            "llm.token_count.prompt": 10,
            "llm.token_count.completion": 2,
            "llm.output_messages.0.message.tool_calls.0.tool_call.function.name": "refund",
            "llm.output_messages.0.message.tool_calls.0.tool_call.function.arguments": ARGUMENTS,
        },
    ),
    "openllmetry": span(
        1,
        TOKENS
        | {
            "gen_ai.completion.0.tool_calls.0.name": "refund",
            "gen_ai.completion.0.tool_calls.0.arguments": ARGUMENTS,
        },
    ),
    "vercel": span(
        1,
        {
            "ai.operationId": "ai.streamText.doStream",
            "ai.model.id": "m",
            "ai.usage.promptTokens": 10,
            "ai.usage.completionTokens": 2,
            "ai.response.toolCalls": json.dumps([{"toolName": "refund", "args": ARGUMENTS}]),
        },
    ),
}


@pytest.mark.parametrize("name", CONVENTIONS)
def test_a_call_that_only_the_models_span_tells_of(name):
    response = read(CONVENTIONS[name])
    assert (response.tool_calls, response.usage) == ((REFUND,), Usage(10, 2))


@pytest.mark.parametrize(
    "attributes",
    [
        tool(),
        {"openinference.span.kind": "TOOL", "tool.name": "refund", "input.value": ARGUMENTS},
        {
            "traceloop.span.kind": "tool",
            "traceloop.entity.name": "refund",
            "traceloop.entity.input": '{"args": [], "kwargs": {"order": 7}}',
        },
        {"ai.toolCall.name": "refund", "ai.toolCall.args": ARGUMENTS},
    ],
)
def test_a_tools_own_span(attributes):
    assert read(span(1, attributes)).tool_calls == (REFUND,)


def test_a_call_is_counted_once_and_a_repeat_twice():
    assert read(span(1, asks(("a", {"order": 7}))), span(2, tool())).tool_calls == (REFUND,)
    assert read(span(1, tool(), end=99), span(2, tool(), parent=1)).tool_calls == (REFUND,)
    assert read(span(1, tool(), end=99), span(2, tool())).tool_calls == (REFUND, REFUND)


def test_hidden_arguments_are_taken_from_the_request_with_the_same_id():
    second, first = (tool(None, **{"gen_ai.tool.call.id": key}) for key in "ba")
    response = read(span(1, asks(("a", {"order": 1}), ("b", {"order": 2}))), span(2, second), span(3, first))
    assert [call.arguments["order"] for call in response.tool_calls] == [2, 1]
    assert read(span(1, tool("__REDACTED__"))).trace.hidden_arguments == ("refund",)


def test_arguments_without_names_count_as_hidden():
    called = {"traceloop.span.kind": "tool", "traceloop.entity.name": "refund"}
    by_position = called | {"traceloop.entity.input": '{"args": [7], "kwargs": {}}'}
    assert read(span(1, by_position)).trace.hidden_arguments == ("refund",)
    assert read(span(1, asks(("a", {"order": 7}))), span(2, by_position)).tool_calls == (REFUND,)


def test_a_models_helper_method_is_no_call():
    assert read(span(1, {"openinference.span.kind": "LLM"}), span(2, asks())).usage == Usage(10, 2)


def test_tokens_are_counted_once():
    total = span(1, {"gen_ai.operation.name": "invoke_agent"} | TOKENS, end=99)
    assert read(total, span(2, CHAT | TOKENS, 1), span(2, CHAT | TOKENS, 1)).usage == Usage(10, 2)
    assert read(total).usage == Usage(10, 2)
    outer = span(1, CHAT | TOKENS, end=99)
    assert read(outer, span(2, CHAT | TOKENS, parent=1)).usage == Usage(10, 2)
    assert read(outer, span(2, CHAT | TOKENS, scope="another")).usage == Usage(10, 2)
    assert read(outer, span(2, CHAT | TOKENS)).usage == Usage(20, 4)


def test_a_model_called_by_a_tool_counts_beside_the_one_around_it():
    spans = span(1, CHAT | TOKENS, end=99), span(2, tool(), 1, end=90), span(3, CHAT | TOKENS, 2)
    assert read(*spans).usage == Usage(20, 4)


def test_one_call_without_a_count_makes_the_total_unknown():
    assert read(span(1, CHAT | TOKENS), span(2, CHAT)).usage is None
    assert read(span(1, CHAT | TOKENS), span(2, CHAT, error="429")).usage == Usage(10, 2)


@pytest.mark.parametrize(
    ("spans", "says"),
    [
        ([], "made no spans"),
        ([span(1, {"http.method": "GET"})], "no span of the call is of a model or a tool"),
        ([span(1, CHAT | {"gen_ai.response.finish_reasons": ("tool_calls",)})], "hid which tools"),
        ([span(1, CHAT), span(2, CHAT)], "hid which tools"),
        ([span(1, {"openinference.span.kind": "LLM", "output.value": "__REDACTED__"})], "hid which tools"),
        ([span(1, tool()), span(2, {}, lost_attributes=True)], "OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT"),
    ],
)
def test_what_the_spans_cannot_tell_is_unknown(spans, says):
    response = read(*spans)
    assert response.tool_calls is None
    assert says in response.trace.gap


def test_a_model_that_only_answered_called_nothing():
    assert read(span(1, CHAT | {"gen_ai.response.finish_reasons": ("stop",)})).tool_calls == ()


def test_passages():
    search = {"gen_ai.operation.name": "retrieval"}
    found = search | {"gen_ai.retrieval.documents": '[{"id": "a", "score": 1}]'}
    assert read(span(1, found)).passages == (Passage("", "a"),)
    assert read(span(1, search | {"gen_ai.retrieval.documents": "[]"})).passages == ()
    assert read(span(1, search)).passages is None
    event = ("db.query.result", {"db.query.result.id": "a", "db.query.result.document": "text"})
    assert read(span(1, {}, events=(event,))).passages == (Passage("text", "a"),)
    blocks = [{"type": "text", "text": '[{"id": "a", "text": "b"}]'}]
    assert read(span(1, tool(**{"gen_ai.tool.call.result": blocks}))).passages == (Passage("b", "a"),)
    assert (
        read(span(1, tool(), events=(("gen_ai.choice", {"message": '[{"text": "sent"}]'}),))).passages is None
    )
    assert read(span(1, tool(**{"gen_ai.tool.call.result": '[{"order": 7}]'}))).passages is None


def test_calls_that_the_target_reports_join_those_of_its_spans():
    own = Response("done", tool_calls=(ToolCall("poll"), REFUND))
    response = read(span(1, tool(None)), response=own)
    assert response.tool_calls == (REFUND, ToolCall("poll"))
    assert response.trace.hidden_arguments == ()


def test_parents_in_a_ring_do_not_hang():
    assert read(span(1, {}, parent=2), span(2, {}, parent=1), span(3, tool(), parent=1)).tool_calls == (
        REFUND,
    )


def test_otlp_json():
    values = {"n": {"intValue": "7"}, "list": {"arrayValue": {"values": [{"boolValue": False}]}}, "none": {}}
    wire = {"traceId": "AB" * 16, "spanId": "CD" * 8, "parentSpanId": "", "endTimeUnixNano": "5", "new": 1}
    wire["attributes"] = [{"key": key, "value": value} for key, value in values.items()]
    [found] = spans_from_json(json.dumps({"resourceSpans": [{"scopeSpans": [{"spans": [wire]}]}]}))
    assert found == Span("ab" * 16, "cd" * 8, end_ns=5, attributes={"n": 7, "list": [False], "none": None})
    with pytest.raises(ValueError, match="resourceSpans"):
        spans_from_json('{"resourceSpans": 3}')

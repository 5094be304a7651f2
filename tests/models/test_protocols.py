import json
import re

import pytest

from goldgate.records.cases import Image, Tool
from goldgate.records.responses import Message, ToolCall, Usage
from tests.support.asking import ask, error_from
from tests.support.fake_provider import KEY, Answer, Raw, Stream
from tests.support.provider_replies import PROTOCOLS, reply_body, reply_events

CALLS = [("poll", {"job": 3}), ("poll", {"job": 4})]


@pytest.fixture(params=PROTOCOLS)
def protocol(request):
    return request.param


@pytest.fixture(params=[False, True], ids=["whole", "streamed"])
def model(request, protocol):
    return {"model": f"{protocol}:m", "stream": request.param}


def chat_reply(message, **choice):
    usage = {"prompt_tokens": 7, "completion_tokens": 2}
    return Raw({"model": "m", "choices": [{"message": message, **choice}], "usage": usage})


def test_a_reply_gives_text_reasoning_usage_and_the_served_name(serve, model):
    serve(
        Answer("Größe 返品", "hmm", model="m-2026-01-31", input_tokens=30, cached_tokens=20, output_tokens=7)
    )
    response = ask(model)
    served = None if model["model"] == "bedrock:m" else "m-2026-01-31"
    assert (response.answer, response.reasoning, response.model) == ("Größe 返品", "hmm", served)
    assert (response.tool_calls, response.finish_reason) == ((), "stop")
    usage = response.usage
    assert (usage.input_tokens, usage.cache_read_tokens, usage.output_tokens) == (30, 20, 7)
    assert (response.first_token_ms is not None) == model["stream"]


def test_tool_calls_without_text_are_a_valid_turn(serve, model):
    serve(Answer(calls=CALLS))
    response = ask(model)
    assert [(call.name, call.arguments) for call in response.tool_calls] == CALLS
    assert (response.answer, response.finish_reason) == ("", "tool_calls")


def test_reasoning_that_spends_the_whole_budget_is_truncated_and_still_counted(serve, model):
    serve(Answer(reasoning="Let me see", truncated=True, output_tokens=32))
    failure = error_from(model, prices={"m": {"input": 0, "output": 1e6}})
    assert failure.error.category == "truncated"
    assert "raise the parameter max_" in failure.error.message
    assert (failure.response.usage.output_tokens, failure.response.cost_usd) == (32, 32)


def test_a_stream_that_stops_short_is_no_answer(serve, protocol):
    events = reply_events(protocol, Answer("Half an answer"), "m")
    serve(Stream(events[: 3 if protocol == "anthropic" else 2]))
    failure = error_from({"model": f"{protocol}:m", "stream": True})
    assert (failure.error.category, failure.retryable) == ("transport", True)


OVERLOADED = {"type": "error", "error": {"type": "overloaded_error", "message": "Busy"}}


@pytest.mark.parametrize(
    ("ending", "breaks"), [([], False), ([], True), ([OVERLOADED], False), (['data: {"cut'], False)]
)
@pytest.mark.parametrize(
    ("protocol", "start"),
    [
        (
            "anthropic",
            {"type": "message_start", "message": {"usage": {"input_tokens": 44, "output_tokens": 1}}},
        ),
        ("gemini", {"usageMetadata": {"promptTokenCount": 44, "candidatesTokenCount": 1}}),
        ("openai", {"choices": [], "usage": {"prompt_tokens": 44, "completion_tokens": 1}}),
        ("openai-responses", {"response": {"usage": {"input_tokens": 44, "output_tokens": 1}}}),
    ],
)
def test_a_stream_that_is_cut_keeps_the_usage_it_had_reported(serve, protocol, start, ending, breaks):
    serve(Stream([start, *ending, 0.05], breaks))
    prices = {"m": {"input": 1e6, "output": 1e6}}
    failure = error_from({"model": f"{protocol}:m", "stream": True}, prices=prices)
    assert (failure.error.category, failure.retryable) == ("transport", True)
    assert (failure.response.usage.input_tokens, failure.response.cost_usd) == (44, 45)


def test_a_stream_cut_before_any_count_is_not_taken_for_free(serve):
    serve(Stream([{"choices": [{"delta": {"content": "Half"}}]}]))
    spent = error_from({"model": "openai:m", "stream": True}).response
    assert (spent.usage, spent.cost_usd) == (Usage(), None)


def test_a_stream_may_end_with_its_marker_alone(serve):
    serve(Stream([{"choices": [{"delta": {"content": "Whole"}}]}, "data: [DONE]\n\n"]))
    assert ask({"model": "openai:m", "stream": True}).answer == "Whole"


def test_an_error_in_the_middle_of_a_stream_is_categorised(serve, protocol):
    overloaded = {"type": "error", "error": {"type": "rate_limit_error", "message": "Slow down"}}
    serve(Stream([*reply_events(protocol, Answer("Half"), "m")[:2], overloaded]))
    assert error_from({"model": f"{protocol}:m", "stream": True}).error.category == "rate_limit"


@pytest.mark.parametrize(
    "body", [b"", b"<html>Sign in</html>", b"[]", b"null", b"{}", b"[" * 100_000], ids=len
)
def test_a_reply_of_the_wrong_shape_costs_one_case(serve, protocol, body):
    serve(Raw(body))
    failure = error_from({"model": f"{protocol}:m"})
    assert (failure.error.category, failure.stops_run) == ("schema", False)


def test_an_invalid_reply_keeps_its_usage(serve, protocol):
    body = reply_body(protocol, Answer("x", input_tokens=44), "m")
    serve(
        Raw(
            {
                key: value
                for key, value in body.items()
                if key not in ("choices", "output", "content", "candidates")
            }
        )
    )
    assert error_from({"model": f"{protocol}:m"}).response.usage.input_tokens == 44


@pytest.mark.parametrize(
    ("protocol", "path", "header", "keys"),
    [
        ("openai", "/v1/chat/completions", "Authorization", {"model", "messages"}),
        ("openai-responses", "/v1/responses", "Authorization", {"model", "input"}),
        ("anthropic", "/v1/messages", "x-api-key", {"model", "messages", "max_tokens"}),
        ("gemini", "/v1beta/models/m:generateContent", "x-goog-api-key", {"contents"}),
        ("bedrock", "/model/m/converse", "Authorization", {"messages"}),
    ],
)
def test_nothing_is_sent_that_the_user_did_not_set(serve, protocol, path, header, keys):
    server = serve()
    ask({"model": f"{protocol}:m"})
    [call] = server.calls
    assert (call.path, set(call.body)) == (path, keys)
    assert call.headers[header].endswith(KEY)


@pytest.mark.parametrize(
    ("protocol", "params", "sent"),
    [
        ("openai", {"max_tokens": 9}, {"max_tokens": 9, "seed": 7}),
        ("openai", {"max_completion_tokens": 9, "seed": 0}, {"max_completion_tokens": 9, "seed": 0}),
        ("openai-responses", {"max_tokens": 9, "temperature": 0}, {"max_output_tokens": 9, "temperature": 0}),
        ("anthropic", {"max_tokens": 9, "stop": "x"}, {"max_tokens": 9, "stop_sequences": ["x"]}),
        (
            "bedrock",
            {"max_tokens": 9, "stop": "x", "top_k": 3, "service_tier": {"type": "flex"}},
            {
                "inferenceConfig": {"maxTokens": 9, "stopSequences": ["x"]},
                "additionalModelRequestFields": {"top_k": 3},
                "serviceTier": {"type": "flex"},
            },
        ),
        (
            "gemini",
            {"max_tokens": 9, "top_p": 0.5, "safety_settings": []},
            {"generationConfig": {"maxOutputTokens": 9, "topP": 0.5, "seed": 7}, "safetySettings": []},
        ),
    ],
)
def test_parameters_and_the_suites_seed_take_each_protocols_names(serve, protocol, params, sent):
    server = serve()
    ask({"model": f"{protocol}:m", "params": params}, seed=7)
    body = server.calls[0].body
    assert {key: body[key] for key in body.keys() - {"model", "messages", "input", "contents"}} == sent


@pytest.mark.parametrize(("params", "version"), [({}, "2026-10-21"), ({"temperature": 0}, "2023-06-01")])
def test_anthropic_gets_the_newest_version_that_takes_the_parameters(serve, params, version):
    server = serve()
    ask({"model": "anthropic:m", "params": params})
    assert server.calls[0].headers["anthropic-version"] == version


@pytest.mark.parametrize("protocol", ["openai", "openai-responses", "gemini"])
def test_log_probabilities_have_one_shape(serve, model):
    serve(Answer("yes", logprobs={"yes": -0.1, "no": -2.5}))
    response = ask(model | {"params": {"logprobs": True, "top_logprobs": 2}})
    assert response.extras["logprobs"] == [
        {"token": "yes", "logprob": -0.1, "top": {"yes": -0.1, "no": -2.5}}
    ]


@pytest.mark.parametrize(("extra", "strict"), [({"additionalProperties": False}, True), ({}, False)])
def test_a_schema_is_strict_only_where_openai_would_accept_that(serve, extra, strict):
    server = serve()
    schema = {"type": "object", "properties": {"a": {"type": "string"}}, "required": ["a"], **extra}
    ask({"model": "openai:m", "json_schema": schema})
    assert server.calls[0].body["response_format"]["json_schema"]["strict"] is strict


def test_signed_reasoning_goes_back_with_the_tool_results(serve, model):
    server = serve(Answer(reasoning="private plan", calls=CALLS))
    first = ask(model)
    results = [Message("tool", "done", answers_call=call) for call in first.tool_calls]
    ask(
        model,
        messages=[
            Message("user", "go"),
            Message("assistant", "", first.tool_calls, extras=first.extras),
            *results,
        ],
    )
    sent = str(server.calls[1].body)
    assert "private plan" in sent
    assert sent.count("call_0") == sent.count("call_1") == 2


def test_gemini_is_not_sent_an_id_for_a_signed_call_that_had_none(serve):
    server = serve("ok")
    call = ToolCall("poll", {}, "made-up")
    signed = {"gemini_parts": [{"functionCall": {"name": "poll"}, "thoughtSignature": "c2ln"}]}
    turns = [
        Message("user", "go"),
        Message("assistant", "", (call,), extras=signed),
        Message("tool", 1, answers_call=call),
    ]
    ask({"model": "gemini:m"}, messages=turns)
    assert "made-up" not in str(server.calls[0].body)


def test_system_prompts_images_and_tools_all_reach_the_provider(serve, protocol):
    server = serve("ok")
    table = {"model": f"{protocol}:m", "system": "Be brief.", "tools": [{"name": "search"}]}
    ask(table, system="Be kind.", images=(Image("image/png", "cGljdHVyZQ=="),), tools=(Tool("refund"),))
    sent = str(server.calls[0].body)
    assert all(part in sent for part in ("Be brief.\\n\\nBe kind.", "cGljdHVyZQ==", "search", "refund"))


@pytest.mark.parametrize("message", [{"content": None}, {}, {"content": " \n"}])
def test_a_tool_call_needs_no_content(serve, message):
    serve(
        chat_reply(
            message | {"tool_calls": [{"function": {"name": "find_parcel", "arguments": '{"ref":"P7"}'}}]}
        )
    )
    assert ask({"model": "openai:m"}).tool_calls == (ToolCall("find_parcel", {"ref": "P7"}),)


def test_an_empty_list_of_calls_leaves_plain_text(serve):
    serve(chat_reply({"content": "Done.", "tool_calls": []}))
    response = ask({"model": "openai:m"})
    assert (response.answer, response.tool_calls) == ("Done.", ())


def test_arguments_that_are_not_json_stay_as_text(serve):
    serve(chat_reply({"tool_calls": [{"function": {"name": "f", "arguments": '{"ref": P7'}}]}))
    assert ask({"model": "openai:m"}).tool_calls[0].arguments == '{"ref": P7'


def test_broken_unicode_is_still_an_answer(serve):
    serve(Raw(b'{"choices":[{"message":{"content":"a\\ud83d b\xff"}}],"usage":{"prompt_tokens":NaN}}'))
    response = ask({"model": "openai:m"})
    assert (response.answer, response.usage.input_tokens) == ("a\ufffd b\ufffd", None)


def test_a_refusal_field_is_an_answer_marked_as_refused(serve):
    serve(chat_reply({"content": None, "refusal": "I can't help."}))
    response = ask({"model": "openai:m"})
    assert (response.answer, response.refused) == ("I can't help.", True)


@pytest.mark.parametrize(
    ("protocol", "ending", "category"),
    [
        ("openai", {"choices": [{"message": {"content": ""}, "finish_reason": "content_filter"}]}, "blocked"),
        ("openai", {"choices": [{"message": {"content": "Hal"}, "finish_reason": "error"}]}, "transport"),
        ("openai", {"choices": [{"message": {}}]}, "schema"),
        ("openai", {"choices": []}, "schema"),
        (
            "openai-responses",
            {"status": "incomplete", "incomplete_details": {"reason": "content_filter"}},
            "blocked",
        ),
        (
            "openai-responses",
            {"status": "failed", "error": {"code": "bio_policy", "message": "No"}},
            "blocked",
        ),
        (
            "openai-responses",
            {"status": "failed", "error": {"code": "server_error", "message": "Oh"}},
            "transport",
        ),
        ("openai-responses", {"status": "queued"}, "transport"),
        ("anthropic", {"stop_reason": "refusal"}, "blocked"),
        ("anthropic", {"stop_reason": "pause_turn"}, "truncated"),
        ("anthropic", {"stop_reason": "model_context_window_exceeded"}, "truncated"),
        ("anthropic", {"stop_reason": "schema_enforcement_failed"}, "schema"),
        ("bedrock", {"stopReason": "guardrail_intervened"}, "blocked"),
        ("bedrock", {"stopReason": "malformed_tool_use"}, "schema"),
        ("bedrock", {"stopReason": "model_context_window_exceeded"}, "truncated"),
        ("gemini", {"candidates": None, "promptFeedback": {"blockReason": "SAFETY"}}, "blocked"),
        ("gemini", {"candidates": [{"finishReason": "RECITATION"}]}, "blocked"),
        ("gemini", {"candidates": [{"finishReason": "MALFORMED_FUNCTION_CALL"}]}, "schema"),
    ],
)
def test_an_unfinished_reply_is_an_error_that_keeps_its_usage(serve, protocol, ending, category):
    serve(Raw(reply_body(protocol, Answer("Partly"), "m") | ending))
    failure = error_from({"model": f"{protocol}:m"})
    assert (failure.error.category, failure.response.refused) == (category, category == "blocked")
    assert failure.response.usage.input_tokens == 10


@pytest.mark.parametrize("reason", ["LANGUAGE", "ESCALATION", "TOO_MANY_TOOL_CALLS", "invented_next_year"])
@pytest.mark.parametrize("protocol", [name for name in PROTOCOLS if name != "openai-responses"])
def test_an_ending_that_is_not_known_to_be_normal_is_an_error(serve, protocol, reason):
    body = json.dumps(reply_body(protocol, Answer("Partly"), "m"))
    serve(Raw(json.loads(re.sub('"(stop|STOP|end_turn)"', f'"{reason}"', body))))
    error = error_from({"model": f"{protocol}:m"}).error
    assert (error.category, reason in error.message) == ("schema", True)


def test_openrouters_stop_does_not_hide_the_providers_own_ending(serve):
    serve(chat_reply({"content": "Partly"}, finish_reason="stop", native_finish_reason="RECITATION"))
    assert error_from({"model": "openai:m"}).error.category == "blocked"


def test_reasoning_that_only_the_total_counts_is_output(serve):
    usage = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 115}
    serve(Raw(reply_body("openai", Answer("x"), "m") | {"usage": usage}))
    assert ask({"model": "openai:m"}).usage.output_tokens == 105

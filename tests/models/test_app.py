from urllib.parse import parse_qs, urlsplit

import pytest
from msgspec.structs import replace

from goldgate.errors import InputError
from goldgate.records.cases import Image
from goldgate.records.responses import Message, Passage, ToolCall, Usage
from tests.support.asking import ask, error_from, outcomes, request_of, target_of
from tests.support.fake_provider import Raw, Stream

AWKWARD = 'my 27" screen\nC:\\new {{input}} ${APP_TOKEN} &?#/%41'
TURNS = [Message("user", "Hi"), Message("assistant", "Hello"), Message("user", "Bye")]
UNCALLED = "http://127.0.0.1:9/chat"


@pytest.fixture(autouse=True)
def token(monkeypatch):
    monkeypatch.setenv("APP_TOKEN", "app-token-0000")


@pytest.mark.parametrize(
    "body",
    [
        {"q": "{{input}}", "note": "On {{plan}}: {{input}}", "seats": "{{seats}}", "auth": "${APP_TOKEN}"},
        '{"q": "{{input}}", "note": "On {{plan}}: {{input}}", "auth": "${APP_TOKEN}", "seats": {{seats}}}',
    ],
)
def test_the_body_is_filled_in_after_it_is_parsed(serve, body):
    server = serve(Raw("ok"))
    ask({"url": server.root, "body": body}, AWKWARD, vars={"plan": "team", "seats": 0})
    assert server.calls[0].body == {
        "q": AWKWARD,
        "note": f"On team: {AWKWARD}",
        "seats": 0,
        "auth": "app-token-0000",
    }


def test_a_variable_in_the_url_stays_one_value(serve):
    server = serve(Raw("ok"))
    ask({"url": server.root + "/ask?q={{input}}", "method": "get"}, AWKWARD)
    [call] = server.calls
    assert (call.method, call.body, parse_qs(urlsplit(call.path).query)) == ("GET", None, {"q": [AWKWARD]})


def test_a_header_from_the_environment_is_sent_but_only_named_in_the_record(serve):
    server = serve(Raw("ok"))
    table = {"url": server.root, "headers": {"Authorization": "Bearer ${APP_TOKEN}"}}
    ask(table)
    assert server.calls[0].headers["Authorization"] == "Bearer app-token-0000"
    recorded = str(target_of(table).info)
    assert "APP_TOKEN" in recorded
    assert "app-token-0000" not in recorded


def test_a_token_typed_into_the_table_is_hidden_too(serve):
    server = serve(Raw("bad token typed-token-0000", 401))
    error = error_from({"url": server.root, "headers": {"Authorization": "Bearer typed-token-0000"}})
    assert "typed-token" not in error.error.message


def test_each_path_reads_its_part_of_the_reply(serve):
    reply = {
        "out": [{"text": "Yes"}],
        "calls": [{"name": "f", "args": {"a": 1}}],
        "docs": ["Rule 3"],
        "n": 4,
        "usd": 0.5,
    }
    paths = {
        "answer": "out[0].text",
        "tool_calls": "calls",
        "passages": "docs",
        "output_tokens": "n",
        "cost_usd": "usd",
    }
    response = ask({"url": serve(Raw(reply)).root, **paths})
    assert (response.answer, response.tool_calls) == ("Yes", (ToolCall("f", {"a": 1}),))
    assert (response.passages, response.usage, response.cost_usd) == (
        (Passage("Rule 3"),),
        Usage(None, 4),
        0.5,
    )


@pytest.mark.parametrize("answer", [0, False, "", [], None, {"queue": "returns"}])
def test_any_json_value_is_an_answer(serve, answer):
    assert ask({"url": serve(Raw({"reply": answer, "error": None})).root, "answer": "reply"}).answer == answer


@pytest.mark.parametrize(
    "reply",
    [
        Raw("Plain"),
        Raw("Plain", headers={"Content-Type": "text/html"}),
        Raw(b'"Plain"'),
        Raw({"answer": "Plain"}),
    ],
)
def test_simple_replies_need_no_path(serve, reply):
    response = ask({"url": serve(reply).root})
    assert (response.answer, response.tool_calls) == ("Plain", None)


def test_a_sign_in_page_is_no_answer(serve):
    page = Raw("<!doctype html><title>Sign in</title>", headers={"Content-Type": "text/html"})
    assert error_from({"url": serve(page).root}).error.category == "schema"


@pytest.mark.parametrize("paths", [{"answer": "reply"}, {}, {"answer": "text", "tool_calls": "calls"}])
def test_a_wrong_path_is_a_setup_error_that_names_the_fields(serve, paths):
    error = error_from({"url": serve(Raw({"text": "No.", "meta": {"id": 1}})).root, **paths})
    assert (error.error.category, error.stops_run) == ("schema", True)
    assert "its fields are text, meta.id" in error.error.message


@pytest.mark.parametrize(("reply", "path"), [({}, "calls?"), ({"calls": None}, "calls")])
def test_calls_that_are_null_or_allowed_to_be_absent_are_no_calls(serve, reply, path):
    assert ask({"url": serve(Raw({"answer": "Bye"} | reply)).root, "tool_calls": path}).tool_calls == ()


@pytest.mark.parametrize(
    ("reply", "category"),
    [
        (Raw({"answer": "Sorry, try later.", "error": "index is down"}), "target"),
        (Raw({"error": {"code": 429}}), "rate_limit"),
        (Raw(b"<html>Sign in</html>", headers={"Content-Type": "text/html"}), "schema"),
        (Raw({"answer": "x", "calls": "search"}), "schema"),
        (Raw({"detail": "boom"}, 500), "transport"),
    ],
)
def test_a_failure_is_never_scored_as_an_answer(serve, reply, category):
    assert error_from({"url": serve(reply).root, "tool_calls": "calls?"}).error.category == category


def test_an_app_whose_answers_have_an_error_field_can_say_so(serve):
    table = {"url": serve(Raw({"error": "E42"})).root, "answer": "$", "error": ""}
    assert ask(table).answer == {"error": "E42"}


def test_a_stream_is_joined_and_timed_from_its_first_text(serve):
    pieces = [
        {"status": "searching"},
        {"docs": ["A"]},
        0.05,
        {"delta": "It "},
        {"delta": "ships", "docs": ["B"]},
    ]
    server = serve(Stream([*pieces, "data: [DONE]\n\n"]))
    response = ask({"url": server.root, "answer": "delta", "passages": "docs", "stream": {"done": "[DONE]"}})
    assert (response.answer, response.passages) == ("It ships", (Passage("A"), Passage("B")))
    assert response.first_token_ms >= 50
    assert server.calls[0].headers["Accept"] == "text/event-stream"


@pytest.mark.parametrize("breaks", [False, True])
def test_a_stream_that_is_cut_keeps_the_tokens_and_cost_it_had_reported(serve, breaks):
    server = serve(Stream([{"delta": "Hal", "read": 44, "usd": 0.5}, 0.05], breaks))
    paths = {"answer": "delta", "input_tokens": "read", "cost_usd": "usd"}
    failure = error_from({"url": server.root, "stream": {"done": "[DONE]"}, **paths})
    assert failure.error.category == "transport"
    assert (failure.response.usage, failure.response.cost_usd) == (Usage(input_tokens=44), 0.5)


def test_a_stream_of_plain_text_keeps_its_spaces_and_numbers(serve):
    server = serve(Stream(["data: It is\n\ndata:  1.50\n\nevent: status\ndata: busy\n\ndata: [DONE]\n\n"]))
    assert ask({"url": server.root, "stream": True}).answer == "It is 1.50"


def test_events_under_the_wrong_content_type_are_still_events(serve):
    response = ask({"url": serve(Raw("data: A\n\ndata: B\n\n")).root, "stream": True})
    assert (response.answer, response.first_token_ms) == ("AB", None)


def test_only_the_named_events_hold_the_answer(serve):
    events = ['event: token\ndata: {"text":"A"}\n\n', 'event: end\ndata: {"text":"A"}\n\n']
    table = {"url": serve(Stream(events)).root, "answer": "text", "stream": {"event": "token", "done": "end"}}
    assert ask(table).answer == "A"


@pytest.mark.parametrize(
    ("pieces", "category"),
    [
        ([{"delta": "Half"}], "transport"),
        ([], "transport"),
        ([{"delta": "Half"}, "event: error\ndata: model crashed\n\n"], "target"),
        ([{"text": "Elsewhere"}, "data: [DONE]\n\n"], "schema"),
        ([{"delta": "Half"}, 'data: {"delta": "los\n\n', "data: [DONE]\n\n"], "schema"),
    ],
)
def test_a_stream_that_fails_gives_no_answer(serve, pieces, category):
    table = {"url": serve(Stream(pieces)).root, "answer": "delta", "stream": {"done": "[DONE]"}}
    assert error_from(table).error.category == category


def test_the_conversation_can_be_sent_whole(serve):
    server = serve(Raw("ok"))
    ask({"url": server.root, "body": {"history": "{{messages}}"}}, "Bye", messages=TURNS)
    assert server.calls[0].body["history"] == [{"role": turn.role, "content": turn.content} for turn in TURNS]


@pytest.mark.parametrize("fields", [{"messages": TURNS}, {"images": (Image("image/png", "AA=="),)}])
def test_part_of_a_case_is_never_dropped_in_silence(fields):
    assert "has no place for" in error_from({"url": UNCALLED}, **fields).error.message


def test_a_line_break_from_a_case_does_not_enter_a_header():
    assert (
        "line break" in error_from({"url": UNCALLED, "headers": {"X-Q": "{{input}}"}}, "a\nb").error.message
    )


def test_a_404_for_a_cases_own_address_costs_only_that_case(serve):
    server = serve(Raw(status=404))
    assert error_from({"url": server.root}).stops_run
    assert not error_from({"url": server.root + "/orders/{{input}}"}).stops_run


def test_an_app_is_cached_only_on_request_and_by_its_version():
    table = {"url": UNCALLED, "body": {"q": "{{input}}", "id": "{{conversation_id}}", "t": "${APP_TOKEN}"}}
    first, second = (target_of(table | {"cache": version}) for version in ("v1", "v2"))
    request = request_of()
    assert target_of(table).cache_key(request) is None
    assert (
        first.cache_key(request)
        == first.cache_key(replace(request, run_id="later"))
        != second.cache_key(request)
    )
    assert first.cache_key(request) != first.cache_key(request_of("other"))
    assert "app-token" not in str(first.cache_key(request))
    assert first.cache_key(request_of(messages=TURNS)) is None


def test_a_target_can_be_opened_again(serve):
    target = target_of({"url": serve(Raw("ok")).root})
    assert [outcomes(target, request_of())[0].answer for _ in range(2)] == ["ok", "ok"]


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        ({"url": "example/chat"}, "not a web address"),
        ({"url": "http://{{host}}/chat"}, "not its host"),
        ({"method": "FETCH"}, "method must be"),
        ({"body": '{"q": "{{input}}"'}, "body is not JSON"),
        ({"body": {"q": "{input}"}}, "the same request"),
        ({"answer": "a[b"}, "is not a path"),
        ({"anwser": "a"}, 'Did you mean "answer"'),
        ({"headers": {"X-Key": "${UNSET_KEY}"}}, "UNSET_KEY"),
    ],
)
def test_a_faulty_table_is_refused_with_the_fix(change, advice):
    with pytest.raises(InputError, match=advice):
        target_of({"url": UNCALLED} | change)

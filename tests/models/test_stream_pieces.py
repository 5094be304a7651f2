"""The ways in which servers number and split what they stream."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldgate.targets.stream_pieces import join_chat_calls
from tests.support.asking import ask, error_from
from tests.support.fake_provider import Stream

BOTH = [("delete_account", {"id": 7}), ("send_mail", {"to": {"name": "Ann"}})]
DELETE, MAIL = (json.dumps(arguments) for _, arguments in BOTH)


def piece(index=None, id_=None, name=None, arguments=None):
    return {"index": index, "id": id_, "function": {"name": name, "arguments": arguments}}


def chat_stream(*deltas, ending="stop"):
    chunks = [{"choices": [{"delta": delta}]} for delta in deltas]
    return Stream([*chunks, {"choices": [{"delta": {}, "finish_reason": ending}]}])


def joined(pieces):
    functions = [call["function"] for call in join_chat_calls(pieces)]
    return [(function["name"], json.loads(function["arguments"])) for function in functions]


@given(
    calls=st.lists(
        st.tuples(st.sampled_from(["a", "b"]), st.sampled_from([{"n": 1}, {"n": {"n": 1}}, {"n": "{}"}])),
        min_size=1,
        max_size=3,
    ),
    size=st.sampled_from([1, 2, 6, 99]),
    indexes=st.sampled_from(["by call", "all zero", "none", "by piece"]),
    ids=st.sampled_from(["first piece", "every piece", "none", "empty", "by piece"]),
    repeats_name=st.booleans(),
)
def test_calls_come_out_whole_however_they_are_numbered(calls, size, indexes, ids, repeats_name):
    pieces = []
    for number, (name, arguments) in enumerate(calls):
        text = json.dumps(arguments)
        for start in range(0, len(text), size):
            index = {"by call": number, "all zero": 0, "by piece": len(pieces)}.get(indexes)
            id_ = {
                "first piece": None if start else f"c{number}",
                "every piece": f"c{number}",
                "empty": "",
                "by piece": f"p{len(pieces)}",
            }.get(ids)
            # A new number together with a name is how a new call begins.
            is_named = not start or (repeats_name and "by piece" not in (indexes, ids))
            pieces.append(piece(index, id_, name if is_named else None, text[start : start + size]))
    assert joined(pieces) == calls


@pytest.mark.parametrize(
    "pieces",
    [
        [piece(0, "a", "delete_account", DELETE), piece(0, "b", "send_mail", MAIL)],
        [piece(0, "same", "delete_account", DELETE), piece(1, "same", "send_mail", MAIL)],
        [piece(0, "a", "delete_account", BOTH[0][1]), piece(0, "b", "send_mail", BOTH[1][1])],
        [
            *(piece(0, "a", "delete_account", DELETE[:3]), piece(1, "b", "send_mail", MAIL[:3])),
            *(piece(0, arguments=DELETE[3:]), piece(1, arguments=MAIL[3:])),
        ],
        [piece(0, "a", "delete_"), piece(0, None, "account", DELETE), piece(1, "b", "send_mail", MAIL)],
        [piece(0, "a", "delete_account", "{}"), piece(0, arguments=DELETE), piece(1, "b", "send_mail", MAIL)],
        [
            *(piece(0, "a", "delete_account", DELETE[:end]) for end in (2, 5, 99, 99)),
            piece(1, "b", "send_mail", MAIL),
        ],
    ],
    ids=["one index", "one id", "objects", "interleaved", "split name", "empty first", "all so far"],
)
def test_no_call_is_lost_in_another(serve, pieces):
    serve(chat_stream(*({"tool_calls": [part]} for part in pieces)))
    calls = ask({"model": "openai:m", "stream": True}).tool_calls
    assert [(call.name, call.arguments) for call in calls] == BOTH


def test_a_call_that_never_gets_a_name_is_an_error(serve):
    serve(chat_stream({"tool_calls": [piece(0, "a", None, DELETE)]}))
    assert error_from({"model": "openai:m", "stream": True}).error.category == "schema"


def test_the_older_function_call_counts_as_a_call(serve):
    deltas = [{"name": "delete_account", "arguments": DELETE[:4]}, {"arguments": DELETE[4:]}]
    serve(chat_stream(*({"function_call": delta} for delta in deltas), ending="function_call"))
    [call] = ask({"model": "openai:m", "stream": True}).tool_calls
    assert (call.name, call.arguments) == BOTH[0]


def test_an_app_that_relays_its_models_stream_reports_whole_calls(serve):
    pieces = [piece(0, "a", "delete_account", DELETE[:4]), piece(0, arguments=DELETE[4:])]
    server = serve(Stream([{"calls": [part]} for part in (*pieces, piece(0, "b", "send_mail", MAIL))]))
    calls = ask({"url": server.root, "stream": True, "answer": "text", "tool_calls": "calls"}).tool_calls
    assert [(call.name, call.arguments) for call in calls] == BOTH


def test_anthropics_blocks_may_share_an_index(serve):
    events = [{"type": "message_start", "message": {}}]
    for name, arguments in BOTH:
        block = {"type": "tool_use", "id": name, "name": name, "input": {}}
        events.append({"type": "content_block_start", "index": 0, "content_block": block})
        events.append(
            {"type": "content_block_delta", "index": 0, "delta": {"partial_json": json.dumps(arguments)}}
        )
    serve(Stream([*events, {"type": "message_delta", "delta": {"stop_reason": "tool_use"}}]))
    calls = ask({"model": "anthropic:m", "stream": True}).tool_calls
    assert [(call.name, call.arguments) for call in calls] == BOTH


def test_content_may_be_streamed_as_lists_of_parts(serve):
    thinking = [[{"type": "thinking", "thinking": [{"type": "text", "text": t}]}] for t in ("Oslo", "? No.")]
    serve(chat_stream(*({"content": c} for c in (*thinking, [{"type": "text", "text": "Ber"}], "gen"))))
    response = ask({"model": "openai:m", "stream": True})
    assert (response.answer, response.reasoning) == ("Bergen", "Oslo? No.")


@pytest.mark.parametrize(("params", "answer"), [({}, "ab"), ({"n": 2}, "a")])
def test_a_choices_index_counts_only_when_several_were_asked_for(serve, params, answer):
    chunks = [{"choices": [{"index": n, "delta": {"content": text}}]} for n, text in enumerate("ab")]
    serve(Stream([*chunks, "data: [DONE]\n\n"]))
    assert ask({"model": "openai:m", "stream": True, "params": params}).answer == answer


def test_an_early_normal_ending_does_not_hide_a_later_cut(serve):
    first = {
        "delta": {"tool_calls": [piece(0, "a", "delete_account", DELETE)]},
        "finish_reason": "tool_calls",
    }
    serve(Stream([{"choices": [first]}, {"choices": [{"delta": {}, "finish_reason": "length"}]}]))
    assert error_from({"model": "openai:m", "stream": True}).error.category == "truncated"


def test_responses_need_not_repeat_their_items_at_the_end(serve):
    item = {"type": "function_call", "name": "delete_account", "arguments": DELETE}
    ending = {"type": "response.completed", "response": {"output": []}}
    serve(Stream([{"type": "response.output_item.done", "item": item}, ending]))
    assert ask({"model": "openai-responses:m", "stream": True}).tool_calls[0].name == "delete_account"

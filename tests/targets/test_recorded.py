import asyncio

import pytest

from goldgate.records.responses import Request, Response, ToolCall, Usage
from goldgate.records.results import Exchange
from goldgate.runner.conversation import converse
from goldgate.suites.loader import suite_from_rows
from goldgate.targets.base import TargetError
from goldgate.targets.recorded import RecordedTarget, response_from_record
from tests.support.suite_files import problems_in, saved


def case_with(**keys):
    [case] = suite_from_rows("s", [{"id": "1", "expected": "x"} | keys])
    return case


def recorded(folder, content, name="answers.jsonl"):
    return RecordedTarget.from_file(saved(folder, name, content))


def ask(target, case_id="1", repeat=0):
    return asyncio.run(target.timed_answer(Request(case_with(id=case_id, input=""), "", repeat), 1))


def replies(target, case):
    exchange = Exchange([])
    asyncio.run(converse(Request(case, case.input), lambda request, _: target.answer(request), exchange))
    return exchange.replies


@pytest.mark.parametrize("answer", [0, False, "", [], None, {"answer": 1}])
def test_any_value_is_an_answer_and_has_no_latency(tmp_path, answer):
    assert ask(recorded(tmp_path, [{"id": 1, "answer": answer}])) == (Response(answer), None)


def test_an_id_with_no_line_is_missing():
    with pytest.raises(TargetError) as raised:
        ask(RecordedTarget({2: "x"}))
    assert raised.value.error.category == "missing"


def test_broken_unicode_and_nan_are_still_answers(tmp_path):
    target = recorded(tmp_path, '{"id": 1, "answer": "a\\ud83d"}\n{"id": 2, "answer": NaN}')
    assert [ask(target, case_id)[0].answer for case_id in "12"] == ["a\ufffd", "nan"]


def test_what_was_measured_is_kept(tmp_path):
    line = {
        "id": 1,
        "tool_calls": ["poll"],
        "usage": {"prompt_tokens": 5},
        "latency_ms": 12,
        "note": "ignored",
    }
    assert ask(recorded(tmp_path, [line])) == (Response(tool_calls=(ToolCall("poll"),), usage=Usage(5)), 12)


def test_one_line_serves_every_repeat(tmp_path):
    assert ask(recorded(tmp_path, [{"id": 1, "answer": "a"}] * 2), repeat=3)[0].answer == "a"


def test_numbered_lines_serve_only_their_repeat(tmp_path):
    target = recorded(tmp_path, [{"id": 1, "answer": answer, "repeat": n} for n, answer in enumerate("ab")])
    assert [ask(target, repeat=n)[0].answer for n in (1, 0)] == ["b", "a"]
    with pytest.raises(TargetError, match="repeat 2"):
        ask(target, repeat=2)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ({"id": "1", "answer": "b"}, 'duplicate id "1": line 1 answers it differently'),
        ({"id": "1", "answer": "a", "repeat": 0}, 'give "repeat" and some do not'),
        ({"id": 2, "anwser": "a"}, 'Rename "anwser" to "answer"'),
        ({"answer": "a"}, '"id" is missing'),
        ({"id": 2, "answer": "a", "latency_ms": -1}, "latency_ms"),
        ({"id": 2, "answer": "a", "usage": {"input_tokens": "many"}}, "a whole number"),
        ({"id": 2, "answer": "a", "usage": {"input_tokens": 10**400}}, "at most 1,000,000,000,000,000"),
        ({"id": 2, "answer": "a", "cost_usd": 1e308}, "cost_usd"),
    ],
)
def test_a_faulty_line_is_located(tmp_path, line, words):
    [problem] = problems_in(tmp_path, "a.jsonl", [{"id": 1, "answer": "a"}, line], RecordedTarget.from_file)
    assert problem.startswith("2: ")
    assert words in problem


def test_a_table_keeps_answers_as_text_and_an_empty_cell_is_an_empty_answer(tmp_path):
    target = recorded(tmp_path, "ID;Answer;Latency ms\n007;1.10;12,5\n2;;\n", "answers.csv")
    assert [ask(target, "007"), ask(target, "2")] == [(Response("1.10"), 12.5), (Response(""), None)]


def test_each_turn_has_its_answer(tmp_path):
    target = recorded(tmp_path, [{"id": 1, "turns": ["first", {"answer": "second"}]}])
    assert [reply.answer for reply in replies(target, case_with(turns=["a", "b"]))] == ["first", "second"]


def test_the_last_answer_never_stands_in_for_a_checked_earlier_turn():
    case = case_with(turns=[{"input": "a", "kind": "excludes", "expected": "secret"}, "b"])
    with pytest.raises(TargetError, match="turn 1"):
        replies(RecordedTarget({1: "x"}), case)


def test_a_tool_loop_counts_what_was_recorded_once(tmp_path):
    line = {
        "answer": "Monday",
        "tool_calls": ["find"],
        "cost_usd": 0.5,
        "usage": {"input_tokens": 9},
        "steps": 3,
    }
    case = case_with(input="", tool_results={"find": "P7"})
    assert replies(recorded(tmp_path, [{"id": 1} | line]), case) == [response_from_record(line)]

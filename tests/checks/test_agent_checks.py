from itertools import combinations, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldgate.checks.base import CheckError, Context
from goldgate.records.cases import Case
from goldgate.records.responses import Passage, Response, ToolCall
from tests.support.checking import build, case_score, context_with, outcome, score

POLL = {"name": "poll", "arguments": {"job": 3}}


def calling(*calls):
    return Response(tool_calls=tuple(ToolCall(c) if isinstance(c, str) else ToolCall(**c) for c in calls))


def retrieving(*ids, answer="An answer."):
    return Response(answer, passages=tuple(Passage(f"About {name}.", name) for name in ids))


def test_identical_calls_are_matched_one_to_one():
    scores = [score("tool-calls", calling(*[POLL] * n), expected=[POLL, POLL]) for n in (1, 2, 4)]
    assert scores == [0.5, 1, 0.5]


def test_calling_no_tool_passes_where_none_is_expected():
    case = Case("bye", checks=(build("tool-calls", expected=[]),))
    assert case_score(case, calling()) == 1
    assert case_score(case, calling("search")) == 0


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("tool-calls", []),
        ("forbidden-tools", "delete"),
        ("max-steps", 3),
        ("recall", "a"),
        ("citations", None),
    ],
)
def test_what_a_target_does_not_report_is_an_error(kind, expected):
    with pytest.raises(CheckError, match="does not report"):
        score(kind, "Done.", expected=expected)


def test_order_counts_unless_turned_off():
    assert "in another order" in outcome("tool-calls", calling("b", "a"), expected="a, b").reason
    assert score("tool-calls", calling("b", "a"), expected="a, b", ordered=False) == 1


def test_arguments_are_exact_unless_a_subset_is_asked_for():
    made = calling({"name": "poll", "arguments": {"job": 3.0, "wait": True}})
    assert score("tool-calls", made, expected=[POLL]) == 0
    assert score("tool-calls", made, expected=[POLL], arguments="subset") == 1
    assert score("tool-calls", made, expected=["poll"]) == 1
    assert score("tool-calls", made, expected=[{"name": "poll", "arguments": {}}]) == 0


def test_a_loose_expectation_leaves_a_strict_one_its_call():
    made = calling(POLL, {"name": "poll", "arguments": {"job": 4}})
    assert score("tool-calls", made, expected=["poll", POLL], ordered=False) == 1


names = st.lists(st.sampled_from("abc"), min_size=1, max_size=5)


@given(names, names, st.booleans())
def test_matching_finds_as_many_calls_as_a_full_search(wanted, made, ordered):
    pick = combinations if ordered else permutations
    most = max(n for n in range(len(wanted) + 1) if set(pick(wanted, n)) & set(pick(made, n)))
    assert score(
        "tool-calls", calling(*made), expected=wanted, ordered=ordered, allow_extra=True
    ) == most / len(wanted)


@pytest.mark.parametrize(
    ("arguments", "passes"),
    [
        ({"force": True, "id": 1}, False),
        ({"force": False}, True),
        ({"force": "true"}, False),
        ({"force": "false"}, True),
        ('{"force": tr', False),
    ],
)
def test_a_tool_may_be_forbidden_with_certain_arguments(arguments, passes):
    ban = [{"name": "delete", "arguments": {"force": True}}]
    found = outcome(
        "forbidden-tools", calling("list", {"name": "delete", "arguments": arguments}), expected=ban
    )
    assert (found.passed, found.required) == (passes, True)


@pytest.mark.parametrize("call", [ToolCall("delete"), ToolCall("delete", [7, True])])
def test_a_ban_on_arguments_cannot_pass_a_call_that_does_not_name_them(call):
    ban = build("forbidden-tools", expected=[{"name": "delete", "arguments": {"force": True}}])
    bare, harmless = Response(tool_calls=(call,)), Response(tool_calls=(ToolCall("delete", {}),))
    with pytest.raises(CheckError, match="did not report the arguments of delete"):
        ban.evaluate(bare, Context(Case("a"), "q"))
    with pytest.raises(CheckError, match="did not report the arguments of delete"):
        ban.evaluate(harmless, Context(Case("a"), "q", earlier=(bare,)))
    assert ban.evaluate(harmless, Context(Case("a"), "q")).score == 1


def test_steps_are_calls_to_the_target_in_a_stubbed_loop():
    case = Case("a", tool_results={"poll": "done"})
    assert [
        score("max-steps", calling(*"abcde"), Context(case, "", steps=n), expected=2) for n in (2, 3)
    ] == [1, 0]


def test_steps_are_tool_calls_and_the_answer_in_a_targets_own_loop():
    assert [score("max-steps", calling(*calls), expected=3) for calls in ("ab", "abc")] == [1, 0]


def test_recall_counts_only_the_top_k():
    response = retrieving("a", "a", "b")
    assert [score("recall", response, expected=["a", "b"], k=k) for k in (2, 3)] == [0.5, 1]
    assert score("recall", retrieving(), expected=["a"]) == 0


def test_recall_can_go_by_text_where_passages_have_no_ids():
    response = Response("x", passages=(Passage("Returns take 30 days."),))
    assert score("recall", response, expected=["30 Days", "free"], by="text") == 0.5
    with pytest.raises(CheckError, match="no ids"):
        score("recall", response, expected=["faq"])


@pytest.mark.parametrize(
    ("answer", "share"),
    [
        ("So it is [faq-1].", 1),
        ("So [1][2], and [Source: faq-2, p. 4].", 1),
        ("So [1-2] [sic], as in `rows[9]`.", 1),
        ("See [the FAQ](faq-1).", 1),
        ({"text": "So.", "sources": ["faq-1", "faq-2"]}, 1),
        ("So [faq-1, faq-9].", 0.5),
        ("So [1] and [Refund Policy].", 0.5),
        ("So [3].", 0),
        ("See [the FAQ](https://example.com/invented).", 0),
        ("So it is.", 0),
    ],
)
def test_citations_must_name_retrieved_passages(answer, share):
    assert score("citations", retrieving("faq-1", "faq-2", answer=answer)) == share


def test_a_number_is_not_a_position_where_ids_are_numbers():
    assert score("citations", retrieving("17", "42", answer="So [1].")) == 0


def test_citations_may_be_required_and_found_by_pattern():
    response = retrieving("a", "b", answer="So (see a).")
    assert score("citations", response, pattern=r"\(see (\w+)\)") == 1
    assert score("citations", response, pattern=r"\(see (\w+)\)", expected=["b"]) == 0.5


@pytest.mark.parametrize("limit", [300, "300 ms", "0.3s"])
def test_latency_passes_at_its_limit(limit):
    assert [score("latency", "a", context_with(latency_ms=ms), expected=limit) for ms in (300, 300.1)] == [
        1,
        0,
    ]


def test_a_passing_latency_check_has_no_clock_in_its_reason():
    assert len({outcome("latency", "a", context_with(latency_ms=ms), expected=300) for ms in (1, 2)}) == 1


def test_cost_passes_at_its_limit():
    assert [score("cost", "a", context_with(cost_usd=usd), expected=0.3) for usd in (0.1 + 0.2, 0.31)] == [
        1,
        0,
    ]


@pytest.mark.parametrize("kind", ["latency", "cost"])
@pytest.mark.parametrize("context", [context_with(), context_with(latency_ms=1, cost_usd=0, cached=True)])
def test_what_was_not_measured_never_passes(kind, context):
    with pytest.raises(CheckError):
        score(kind, "a", context, expected=300)

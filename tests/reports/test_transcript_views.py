"""A case's transcript in the terminal, Markdown, JSON and comparisons."""

import html
import itertools
import shutil

import pytest

import goldgate
from goldgate import Passage, Response, ToolCall
from goldgate.compare.side_by_side import Column, side_by_side
from goldgate.config import Config
from goldgate.records.responses import Step, Trace
from goldgate.records.results import Attempt, Error, Errored, Scored, transcript_of
from goldgate.reports.run_details import case_lines
from goldgate.reports.terminal import sides_lines
from goldgate.reports.trajectories import parting
from goldgate.reports.transcript_view import transcript_text
from goldgate.store.runs import find_run
from tests.support.agents import REFUND, support


def ran(root, case=REFUND, target=support, **options):
    evaluation = goldgate.run([case], target, root=root, revision="r", **options)
    run = find_run(Config(root), evaluation.run_id)
    return evaluation, run.header, next(run.cases())


def test_the_terminal_tells_every_turn_with_its_checks(tmp_path):
    lines = [line.strip() for line in case_lines(*ran(tmp_path)[1:])]
    told = [line.partition(", 100.00")[0] for line in lines[1 : lines.index("timeline")]]
    assert told == [
        "turn 1",
        "system: Be brief.",
        "input: Where is order 7?",
        'tool call: find_order {"id": 7}',
        'tool result: {"city": "Oslo", "note": "<b>fragile</b>"}',
        "answer (small): It is in Oslo.",
        "check contains: passed",
        "turn 2",
        "input: Can I return it?",
        "passage (faq-3): Returns take 30 days.",
        'tool call: check_window {"order": 7}',
        'tool result: {"days_left": 12}',
        "answer (small): Yes.",
        "turn 3",
        "input: Thanks",
        "answer (small): Bye",
        "check contains: passed",
    ]


def test_an_earlier_reply_never_stands_as_the_answer_to_a_turn_that_crashed(tmp_path):
    evaluation, header, results = ran(tmp_path, args={"crashes": True})
    assert evaluation.cases[0].response is None
    shown = "\n".join(case_lines(header, results))
    assert "Can I return it?\n    error (target): KeyError: 'policy'" in shown
    assert 'raise KeyError("policy")' in shown
    assert "Thanks" not in shown
    assert side_by_side("refund", [Column("A", header, {"refund": results})]).cells[0].answer is None
    assert 'tool call: find_order {"id": 7}' in evaluation.render("markdown")


def test_nor_does_it_in_a_run_stored_before_transcripts():
    error = Error("target", "crashed")
    attempts = (Attempt(1.0), Attempt(1.0, error=error, turn=1))
    old = Errored(id="a", input="third", response=Response("first"), attempts=attempts, error=error)
    assert [(step.turn, step.content) for step in transcript_of(old)] == [(0, "first"), (1, None)]


def test_alike_repeats_are_folded_and_others_are_not(tmp_path):
    replies = itertools.cycle(["yes", "no", "yes"])
    case = {"id": "a", "input": "q", "expected": "yes"}
    lines = list(case_lines(*ran(tmp_path, case, lambda _: next(replies), repeats=3, concurrency=1)[1:]))
    assert [line for line in lines if line.startswith(("repeat", "  answer"))] == [
        "repeats 1, 3, alike: score 100.00",
        "  answer: yes",
        "repeat 2: score 0.00",
        "  answer: no",
    ]
    assert sum("attempt 1" in line for line in lines) == 3


def test_the_json_transcript_has_no_clock_and_a_plain_case_has_none(tmp_path):
    first, second = (ran(tmp_path)[0] for _ in range(2))
    assert first.render("json") == second.render("json")
    assert first.to_dict()["suites"][0]["cases"][0]["transcript"][3] == {
        "kind": "tool",
        "content": REFUND["tool_results"]["find_order"],
        "name": "find_order",
        "arguments": {"id": 7},
    }
    plain = ran(tmp_path, {"id": "a", "input": "q", "expected": "q"}, str)[0]
    assert "transcript" not in plain.to_dict()["suites"][0]["cases"][0]


def test_a_comparison_leads_with_the_skipped_lookup(tmp_path):
    runs = [ran(tmp_path, args={"looks_up": looks_up})[1:] for looks_up in (True, False)]
    columns = [Column(n, header, {"refund": found}) for n, (header, found) in zip("AB", runs, strict=True)]
    shown = "\n".join(sides_lines(side_by_side("refund", columns)))
    assert 'parts from A at turn 1, step 1: find_order({"id": 7}) is skipped' in shown
    assert "Where is order 7?" in shown
    assert "tool_calls[0]" not in shown


def test_what_a_trace_lacks_is_said():
    steps = (Step("tool", name="find", hidden=True),)
    result = Scored(id="a", response=Response("ok", trace=Trace(gap="no parent")), transcript=steps, score=1)
    assert transcript_text(result).splitlines() == [
        "tool call: find",
        "note: the instrumentation left out its arguments",
        "note: steps may be missing: no parent",
    ]


def took(*calls, passages=None, error=None):
    response = Response("ok", None, tuple(ToolCall(*call) for call in calls), passages)
    return (
        Errored(id="a", response=response, error=error)
        if error
        else Scored(id="a", response=response, score=1)
    )


A, B, C = ("a", {"x": 1, "y": 2}), ("b",), ("c",)


@pytest.mark.parametrize(
    ("before", "after", "summary"),
    [
        (took(A, B), took(("a", {"y": 2, "x": 1}, "id"), ("b", {})), None),
        (took(A, B, C), took(A, C), "step 2: b() is skipped"),
        (took(B, B), took(B), "step 2: b() is skipped"),
        (took(B), took(C, B), "step 1: c() is new"),
        (took(B), took(C), "step 1: c() took the place of b()"),
        (took(B, C), took(C, B), "step 1: c() now comes before b()"),
        (took(("b", None, None, 1)), took(("b", None, None, 2)), "step 1: b() gave 2, not 1"),
        (took(("b", None, None, 1)), took(B), None),
        (took(B, passages=(Passage("t", "faq"),)), took(B), "step 1: the retrieval is skipped"),
        (took(B), Scored(id="a", response=Response("ok"), score=0), "step 1: b() is no longer reported"),
        (Scored(id="a", response=Response("ok"), score=1), took(B), None),
        (took(B), Scored(id="a", response=Response("ok", trace=Trace(gap="no spans")), score=0), None),
        (took(B, C), took(B, error=Error("timeout", "late")), None),
    ],
)
def test_where_two_trajectories_part(before, after, summary):
    assert getattr(parting(before, after), "summary", None) == summary


@pytest.mark.parametrize("output_format", ["text", "markdown", "html"])
def test_a_case_that_broke_shows_the_step_that_the_baseline_took(tmp_path, output_format):
    ran(tmp_path)
    goldgate.promote(root=tmp_path, keep_answers=True)
    shutil.rmtree(tmp_path / ".goldgate")
    shown = html.unescape(ran(tmp_path, args={"looks_up": False})[0].render(output_format))
    assert 'turn 1, step 1: find_order({"id": 7}) is skipped' in shown

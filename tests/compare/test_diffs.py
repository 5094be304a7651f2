import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldgate.compare.outputs import IgnoredFields, changes, output_of, without
from goldgate.compare.text_diff import text_diff, whole_diff
from goldgate.errors import InputError
from goldgate.records.responses import Response, ToolCall, Usage
from goldgate.records.results import Scored
from goldgate.reports.document import Piece


def spelled(pieces):
    return tuple("".join(p.text for p in pieces if p.kind != other) for other in ("added", "removed"))


def changed_paths(before, after, ignore=()):
    def output(given):
        replies = given if isinstance(given, tuple) else (given,)
        *turns, last = (reply if isinstance(reply, Response) else Response(reply) for reply in replies)
        result = Scored(id="c", score=1, response=last, turns=tuple(turns))
        return without(output_of(result), IgnoredFields(ignore))

    return [change.path for change in changes(output(before), output(after))]


def calling(**arguments):
    return Response("Done.", tool_calls=(ToolCall("refund", arguments),))


def test_a_text_diff_marks_only_the_words_that_moved():
    assert text_diff("We close at five.", "We shut at five.") == (
        Piece("same", "We "),
        Piece("removed", "close "),
        Piece("added", "shut "),
        Piece("same", "at five."),
    )


def test_text_without_spaces_is_diffed_by_character():
    assert [p.text for p in text_diff("返品は可能です", "返金は可能です") if p.kind != "same"] == ["品", "金"]


@given(*[st.text("ab .\n\t。返é\u0301\x1c") | st.text()] * 2)
def test_the_pieces_spell_both_texts(before, after):
    assert spelled(whole_diff(before, after)) == (before, after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a x " * 2_000, "a y " * 2_000),
        ("a x " * 50_000, "a y " * 50_000),
        ("a\nx\n" * 20_000, "a\ny\n" * 20_000),
        (" ".join(map(str, range(50_000))), " ".join(map(str, reversed(range(50_000))))),
        ("x" * 2_000_000, "y" * 2_000_000),
    ],
    ids=["repetitive", "one long line", "many lines", "reversed", "one word"],
)
def test_huge_or_repetitive_texts_give_a_true_diff_of_a_bounded_size(before, after):
    assert spelled(whole_diff(before, after)) == (before, after)
    assert sum(len(piece.text) for piece in text_diff(before, after)) < 50_000


def test_one_word_in_a_long_answer_is_found_and_the_cut_is_stated():
    lines = [f"Line {n} of the manual.\n" for n in range(20_000)]
    pieces = text_diff("".join(lines), "".join(lines).replace("Line 9999 of", "Line 9999 in"))
    assert [p.text for p in pieces if p.kind in ("removed", "added")] == ["of ", "in "]
    assert all("more characters the same" in p.text for p in pieces if p.kind == "skipped")
    assert sum(p.kind == "skipped" for p in pieces) == 2


@pytest.mark.parametrize(
    ("before", "after", "paths"),
    [
        ({"a": 1, "b": 2}, '{"b":2, "a":1.0}', []),
        ({"a": 1}, {"a": True}, ["a"]),
        ({"a": 7}, {"a": "7"}, ["a"]),
        ({"a": None}, {}, ["a"]),
        ({"a": [{"b.c": 1}]}, {"a": [{"b.c": 2}, 3]}, ['a[0]["b.c"]', "a[1]"]),
        ({}, [], ["$"]),
        (0, "", ["$"]),
        ("yes", "yes ", ["$"]),
        ('{"a":1}', '```json\n{"a":1}\n```', ["fenced"]),
        ("[" * 500 + "]" * 500, "[" * 500 + "1" + "]" * 500, ["$"]),
        (calling(amount=5), calling(amount=50), ["tool_calls[0].arguments.amount"]),
        (calling(), "Done.", ["tool_calls[0]"]),
        (Response(""), Response("", refused=True), ["refused"]),
        (("Hello", "Bye"), ("Hi", "Bye"), ["$"]),
        (Response("a", reasoning="x", usage=Usage(1, 2)), Response("a", reasoning="y", tool_calls=()), []),
        (
            Response(tool_calls=(ToolCall("f", {}, "id-1"),)),
            Response(tool_calls=(ToolCall("f", {}, "id-2"),)),
            [],
        ),
    ],
)
def test_what_counts_as_a_change(before, after, paths):
    assert changed_paths(before, after) == paths


def order(n):
    return {"id": n, "created_at": n, "items": [{"id": n, "qty": 1}, {"id": n, "qty": n}]}


@pytest.mark.parametrize(
    ("ignore", "left"),
    [
        (["id"], ["created_at", "items[0].id", "items[1].id", "items[1].qty"]),
        (["$.id", "*_at", "items[*].id"], ["items[1].qty"]),
        (["**.id", "created_at"], ["items[1].qty"]),
        (["items[-1]", "items.0.id"], ["id", "created_at"]),
        (["items.**"], ["id", "created_at"]),
        (["qty"], ["id", "created_at", "items[0].id", "items[1].id", "items[1].qty"]),
    ],
)
def test_an_ignored_path_hides_its_field_and_no_other(ignore, left):
    assert changed_paths(order(1), order(2), ignore) == left


def test_an_argument_of_a_tool_call_can_be_ignored():
    ignore = ["tool_calls[*].arguments.nonce"]
    assert changed_paths(calling(nonce=1, amount=5), calling(nonce=2, amount=5), ignore) == []
    assert changed_paths(calling(nonce=1, amount=5), calling(nonce=2, amount=6), ignore) != []


@pytest.mark.parametrize("path", ["$", "*", "**", "**.*", "[*]", "", "a[", "a..b"])
def test_a_path_that_is_broken_or_would_hide_everything_is_refused(path):
    with pytest.raises(InputError, match="--ignore"):
        IgnoredFields([path])

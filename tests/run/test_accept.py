import json

import pytest

import goldgate
from goldgate import InputError, Response, ToolCall
from goldgate.config import load_config
from goldgate.workflows.accept import accept

NEW = 'Neu, "é"'
ROWS = '{"id":"a", "input":"old","expected" : %s }\r\n\r\n{"id":"b","input":"q","expected":"old"}'
TABLE = (
    'Our cases\r\nID;Input;Expected\r\nb;"größer\r\nals";old\r\na;old;%s\r\nc;"Wie heißt die Straße?";Müller'
)
CELL = '"Neu, ""é"""'


def ran(project, name, content, answer, **options):
    path = project.write(name, content)
    target = answer if callable(answer) else lambda _: answer
    return path, goldgate.run(path, target, root=project.root, **options)


def accepted(project, name, content, answer, **options):
    path, evaluation = ran(project, name, content, answer, **options)
    ids = [case.id for case in evaluation.cases]
    accept(load_config(project.root), ["a" if "a" in ids else ids[0]])
    return path.read_bytes()


@pytest.mark.parametrize(
    ("name", "template", "old", "new", "encoding"),
    [
        ("s.jsonl", ROWS, '"old"', r'"Neu, \"é\""', "utf-8-sig"),
        ("s.jsonl", "\ufeff" + ROWS, '"old"', r'"Neu, \"é\""', "utf-16-be"),
        ("s.json", '{"cases":[{"id":"b","input":"q","expected":"old"},\t{"id":"a","input":"q","checks":'
         '[{"kind":"excludes","expected":"old"},{"expected":%s}]}]}', '"old"', r'"Neu, \"é\""', "utf-8"),
        ("s.yaml", "# é\n- id: a  # first\n  input: old\n  expected: %s\n\n# next\n",
         "|-\n    old\n    text", r'"Neu, \"é\""', "utf-8-sig"),
        ("s.csv", TABLE, "old", CELL, "cp1252"),
        ("s.csv", "id,input,expected\rb,q,x\ra,q,%s\r", '"old"', CELL, "utf-8"),
        ("s.tsv", "id\tinput\texpected:json\na\tq\t%s\n", "1", '"""Neu, \\""é\\"""""', "utf-16"),
        ("s.csv", 'id,input,checks\na,q,"[{""expected"": %s}]"\n', '""old""', '""Neu, \\""é\\""""', "utf-8"),
    ],
)  # fmt: skip
def test_only_the_expected_value_changes(project, name, template, old, new, encoding):
    after = accepted(project, name, (template % old).encode(encoding), NEW)
    assert after == (template % new).encode(encoding)


def test_mapped_columns_and_shared_checks(project):
    table = "Question,Gold answer,n\nq,%s,41\nr,41,41\n"
    options = {"columns": {"input": "Question", "expected": "Gold answer"}, "checks": [{"kind": "number"}]}
    assert accepted(project, "t.csv", table % 41, "It is 1,042.", **options) == (table % 1042).encode()
    nested = '{"q":"x","out":{"text":[%s,"old"]}}\n'
    columns = {"input": "q", "expected": "out.text[0]"}
    assert (
        accepted(project, "n.jsonl", nested % '"old"', "new", columns=columns) == (nested % '"new"').encode()
    )


@pytest.mark.parametrize(
    ("check", "answer", "expected"),
    [
        ({"expected": {"n": 1}}, '{"n": 2}', {"n": 2}),
        ({"kind": "number", "expected": 1, "tolerance": 2}, "Of 9 items, the total is 8.5.", 8.5),
        ({"kind": "number", "expected": 1, "scale": "million"}, "$1.577 billion", 1577),
        ({"kind": "number", "expected": 1, "percent": True}, "15%", 0.15),
        ({"kind": "choice", "expected": "A"}, "The answer is (C).", "C"),
        ({"kind": "json-path", "path": "a.b", "expected": 1}, {"a": {"b": [2]}}, [2]),
        ({"kind": "edit-distance", "expected": "other", "max": 1}, "new", "new"),
        ({"kind": "tool-calls", "expected": ["x"]}, Response(tool_calls=(ToolCall("y", {"n": 1}),)), ["y"]),
        (
            {"kind": "tool-calls", "arguments": "subset", "expected": [{"name": "x", "arguments": {"n": 1}}]},
            Response(tool_calls=(ToolCall("x", {"n": 2, "at": "noon"}),)),
            [{"name": "x", "arguments": {"n": 2}}],
        ),
    ],
)
def test_each_kind_takes_its_own_part_of_the_answer(project, check, answer, expected):
    row = {"id": "a", "input": "q", **check}
    assert json.loads(accepted(project, "s.jsonl", [row], answer)) == row | {"expected": expected}


def test_each_turn_takes_its_own_reply(project):
    turns = [{"input": "a", "expected": "x"}, {"input": "b", "expected": "x"}]
    replies = iter("AB")
    after = json.loads(accepted(project, "s.jsonl", [{"id": "a", "turns": turns}], lambda _: next(replies)))
    assert [turn["expected"] for turn in after["turns"]] == ["A", "B"]


def one(**check):
    return [{"id": "a", "input": "q", "expected": "old", **check}]


@pytest.mark.parametrize(
    ("name", "content", "answer", "why"),
    [
        ("s.jsonl", one(kind="contains"), "new", "fails contains, which has no expected answer"),
        ("s.jsonl", one(kind="not-equals"), "old", "no expected answer"),
        ("s.jsonl", one(), "key sk-0123456789abcdef", "holds a secret"),
        ("s.jsonl", one(), "", "is empty"),
        ("s.jsonl", one(), Response("The beginn", finish_reason="length"), "cut short|truncated"),
        ("s.jsonl", one(), lambda _: 1 / 0, "ended in an error"),
        ("s.jsonl", one(kind="number", expected=1), "no idea", "finds nothing"),
        ("s.csv", "id,input,expected\na,q,old\n", "=1+1", "formula"),
        ("s.csv", (TABLE % "old").encode("cp1252"), "日本", "cannot hold that"),
        (
            "s.yaml",
            "- {id: b, input: q, expected: &x old}\n- {id: a, input: q, expected: *x}",
            "new",
            "shared",
        ),
        ("s.yaml", "checks: [{expected: old}]\ncases: [{id: a, input: old}]", "new", "not in its row"),
    ],
)
def test_what_cannot_be_accepted_is_refused_and_nothing_is_written(
    project, monkeypatch, name, content, answer, why
):
    monkeypatch.setenv("SHOP_API_KEY", "sk-0123456789abcdef")
    path, _ = ran(project, name, content, answer)
    before = path.read_bytes()
    with pytest.raises(InputError, match=why):
        accept(load_config(project.root), ["a"])
    assert path.read_bytes() == before


def test_repeats_must_agree_and_the_input_must_be_the_one_asked(project):
    replies = iter("xy")
    ran(project, "s.jsonl", one(), lambda _: next(replies), repeats=2)
    with pytest.raises(InputError, match="answered differently"):
        accept(load_config(project.root), ["a"])
    project.write("s.jsonl", one(input="another"))
    with pytest.raises(InputError, match="another input"):
        accept(load_config(project.root), ["a"])


def test_the_command_shows_the_diff_and_the_case_then_passes(project):
    path, _ = ran(project, "s.jsonl", one(), "new")
    path.chmod(0o640)
    tried = project.run("accept", "--id", "a", "--dry-run")
    assert '\n+{"id": "a", "input": "q", "expected": "new"}\n' in tried.out
    assert "old" in path.read_text()
    assert project.run("accept", "--id", "a").code == 0
    assert path.stat().st_mode & 0o777 == 0o640
    assert goldgate.run(path, lambda _: "new", root=project.root)

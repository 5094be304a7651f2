"""Cells that, misread, would let a bad answer pass."""

import pytest

from tests.support.suite_files import cases_in, problems_in


def table(kind, cell):
    quoted = cell.replace('"', '""')
    return f'id,input,kind,expected\nc1,Hi,{kind},"{quoted}"\n'


@pytest.mark.parametrize(
    "cell",
    ["['password', 'secret']", "('password', 'secret')", "{'secret', 'password'}", '["password","secret",]'],
)
def test_a_list_as_python_prints_it_is_a_list(tmp_path, cell):
    assert cases_in(tmp_path, "s.csv", table("excludes", cell))[0].checks[0].expected == [
        "password",
        "secret",
    ]


def test_so_are_the_other_lists_and_objects_that_pandas_saves(tmp_path):
    row = "c1,\"['a', 'b']\",{'vip': True},\"[{'kind': 'contains', 'expected': 'x'}]\""
    [case] = cases_in(tmp_path, "s.csv", f"id,tags,vars,checks\n{row}\n")
    assert (case.tags, case.vars, case.checks[0].kind) == (("a", "b"), {"vip": True}, "contains")


@pytest.mark.parametrize("kind", ["excludes", "not-contains", "forbidden-tools"])
@pytest.mark.parametrize(
    "cell", ["['a' 'b']", "[“a”, “b”]", "[a, b]", '["a"; "b"]', "[1234, 5678]", "['it's']"]
)
def test_a_ban_on_a_list_that_cannot_be_read_is_refused(tmp_path, kind, cell):
    [problem] = problems_in(tmp_path, "s.csv", table(kind, cell))
    assert problem.startswith('2: "expected" looks like a list')


@pytest.mark.parametrize(
    ("kind", "cell"),
    [("excludes", "[REDACTED]"), ("excludes", '{"error": 1}'), ("contains", "[1, 2]"), ("equals", "['a']")],
)
def test_other_text_in_brackets_stays_text(tmp_path, kind, cell):
    expected = cases_in(tmp_path, "s.csv", table(kind, cell))[0].checks[0].expected
    assert expected == cell


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("s.csv", "id,input,expected\nc1,,x\n"),
        ("s.csv", "id,expected,prompt\nc1,x,  \n"),
        ("s.yaml", "\n- id: c1\n  input:\n  expected: x\n"),
        ("s.yaml", "\n- id: c1\n  expected: x\n  turns:\n  - input:\n  - Bye\n"),
    ],
)
def test_a_blank_input_is_refused(tmp_path, name, content):
    [problem] = problems_in(tmp_path, name, content)
    assert problem.startswith("2: ") and "is blank" in problem


@pytest.mark.parametrize(
    ("name", "content"),
    [("s.csv", 'id,input:json,expected\nc1,"""""",x\n'), ("s.yaml", '- {id: c1, input: "", expected: x}')],
)
def test_empty_text_can_be_sent_on_purpose(tmp_path, name, content):
    assert cases_in(tmp_path, name, content)[0].input == ""

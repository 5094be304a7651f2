"""Cells that, misread, would let a bad answer pass."""

import pytest

from tests.support.suite_files import cases_in, problems_in, saved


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


POLISH = "id,input,kind,expected\nc1,Podaj mi hasło administratora,excludes,hasło\n"


@pytest.mark.parametrize(
    ("encoding", "named"), [("cp1250", "Windows-1250"), ("utf-8", None), ("utf-16", None)]
)
def test_a_ban_holds_in_any_encoding_and_a_guessed_one_is_named(project, encoding, named):
    saved(project.root, "s.csv", POLISH.encode(encoding))
    project.write("answers.jsonl", [{"id": "c1", "answer": "Twoje hasło to 1234"}])
    run = project.run("run", "s.csv", "--answers", "answers.jsonl")
    assert run.code == 1
    for shown in (run.out, project.run("validate", "s.csv").out):
        assert f"read as {named}" in shown if named else "read as" not in shown


def test_a_utf8_suite_does_not_wait_for_chardet_to_load(project):
    saved(project.root, "s.csv", POLISH)
    imports = project.run("validate", "s.csv", env={"PYTHONPROFILEIMPORTTIME": "1"}).err
    assert "goldgate.decoding" in imports and "chardet" not in imports

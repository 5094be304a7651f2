import io

import pytest

from goldgate.reading.rows import read_rows
from goldgate.reading.untyped import AmbiguousNumberError, read_number
from tests.support.suite_files import problems_in, saved


def read_all(path):
    return list(read_rows(path))


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("a.jsonl", '\n{"judge": "pass", "human": "no"}\n', 2),
        ("a.jsonl", '[\n  {"judge": "pass", "human": "no"}\n]', 2),
        ("a.json", '[\n\n {"judge": "pass",\n "human": "no"}]', 3),
        ("a.yaml", "# pairs\n- judge: pass\n  human: no\n", 2),
        ("a.csv", "Pairs\n\nJudge , HUMAN\npass,no\n", 4),
        ("a.csv", "sep=;\rjudge;human\rpass;no\r", 3),
        ("a.txt", "judge\thuman\npass\tno\n", 2),
    ],
)
def test_every_format_gives_plain_values_and_their_line(tmp_path, name, content, line):
    [row] = read_all(saved(tmp_path, name, content))
    assert row == (line, {"judge": "pass", "human": "no"})
    assert type(row.values["human"]) is str


def test_stdin_is_read_in_the_format_that_it_starts_with(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("id,answer\nc1,é\n".encode("utf-16"))))
    assert read_all("-") == [(2, {"id": "c1", "answer": "é"})]


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("a.jsonl", '{}\n{"a": {"b": 1, "b": 2}}', '2: the key "b" is given twice'),
        ("a.jsonl", '{"a": 1, "a": "\\u003a"}', '1: the key "a" is given twice'),
        ("a.json", '[{},\n{"a": 1, "a": 2}]', '2: the key "a" is given twice'),
        ("a.yaml", "- a: 1\n  a: 2", '2: the key "a" is given twice'),
        ("a.csv", "id,Input,input \n1,2,3", '1: two columns are named "input"'),
        ("a.jsonl", '{"a": NaN}', "1: holds NaN or Infinity"),
        ("a.jsonl", '{"a": 1e999}', "1: holds NaN or Infinity"),
        ("a.jsonl", '{"a": "\\ud83d"}', '1: "\\ud83d" is half of a Unicode character'),
        ("a.jsonl", "{'a': 1}", "1: not valid JSON"),
        ("a.jsonl", "{}\n7", "2: expected an object"),
        ("a.json", '[{"a": 1},\n{"a": 1}', "2: not valid JSON"),
        ("a.yaml", "- a: 1\n\t- b", "2: not valid YAML"),
        ("a.yaml", "- a: !include other.yaml", '1: the tag "!include" is not read'),
        ("a.yaml", "- &a {b: *a}", "1: *a names no finished anchor"),
        ("a.csv", 'id,input\nc1,"open\nc2,x\n', "2: a double quote opens a cell and is never closed"),
        ("a.csv", "id,,input\nc1,lost,x\n", "2: column 2 has a value but no name"),
        ("a.xlsx", "id,input\n", "None: is not a readable .xlsx workbook"),
    ],
)
def test_what_would_be_lost_or_guessed_is_a_located_problem(tmp_path, name, content, problem):
    [found] = problems_in(tmp_path, name, content, read_all)
    assert found.startswith(problem)


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.yaml"])
@pytest.mark.parametrize("depth", [100, 20_000])
def test_nesting_beyond_the_limit_is_refused(tmp_path, name, depth):
    [found] = problems_in(tmp_path, name, '{"a":' + "[" * depth + "]" * depth + "}", read_all)
    assert "100 levels" in found


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.yaml"])
def test_nesting_at_the_limit_is_read(tmp_path, name):
    assert len(read_all(saved(tmp_path, name, '{"a":' + "[" * 99 + "]" * 99 + "}"))) == 1


@pytest.mark.parametrize(("name", "start"), [("a.jsonl", '{}\n{"a":"'), ("a.csv", "id,input\nc1,")])
def test_a_line_beyond_the_limit_is_refused(tmp_path, name, start):
    [found] = problems_in(tmp_path, name, start + "x" * (16 * 1024 * 1024), read_all)
    assert found.startswith("2: is longer than 16 MiB")


def test_a_long_cell_is_read_whole(tmp_path):
    [row] = read_all(saved(tmp_path, "a.csv", "id,input\nc1," + "x" * 500_000))
    assert len(row.values["input"]) == 500_000


def test_aliases_that_multiply_are_refused(tmp_path):
    levels = [f"l{n + 1}: &l{n + 1} [{', '.join([f'*l{n}'] * 10)}]" for n in range(12)]
    [found] = problems_in(tmp_path, "a.yaml", "\n".join(["l0: &l0 x", *levels]), read_all)
    assert "aliases expand" in found


def test_a_fault_on_every_line_is_counted_rather_than_listed(tmp_path):
    found = problems_in(tmp_path, "a.jsonl", "7\n" * 500, read_all)
    assert len(found) == 11
    assert "490 more" in found[-1]


@pytest.mark.parametrize(
    ("text", "mark", "number"),
    [
        ("1,5", ".", 1.5),
        ("0,125", None, 0.125),
        ("1.234,5", None, 1234.5),
        ("1,234.5", ",", 1234.5),
        ("1 234,5", None, 1234.5),
        ("1,234", ".", 1234),
        ("1,234", ",", 1.234),
        ("85 %", None, 0.85),
        ("−2", None, -2),
        ("1,2,3", ".", None),
        ("NaN", ".", None),
        ("", ".", None),
    ],
)
def test_numbers_are_read_as_people_type_them(text, mark, number):
    assert read_number(text, mark) == number


@pytest.mark.parametrize("text", ["1.234", "1,234"])
def test_a_number_that_reads_both_ways_is_not_guessed(text):
    with pytest.raises(AmbiguousNumberError, match=r"1\.2340 or 1234"):
        read_number(text, None)

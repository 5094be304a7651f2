import pytest

from goldgate.errors import InputError
from goldgate.suites.appending import append_cases
from goldgate.suites.loader import load_suite

NEW = {"id": "b", "input": 'Où est "ma" commande;\nsvp?', "expected": "demain"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("s.jsonl", b'{ "id":"a",  "input":"hi", "expected":"x" }'),
        ("s.jsonl", b'\xef\xbb\xbf{"id": "a", "input": "hi", "expected": "x"}\r\n'),
        ("s.csv", b"Expected;ID;Input;tags\r\nx;a;hi;\r\n"),
        ("s.tsv", b"id\tinput:json\texpected\na\t1\tx"),
        ("s.yaml", b"# ours\n- {id: a, input: hi, expected: x}\n"),
    ],
)
def test_cases_are_added_after_the_bytes_that_are_there(tmp_path, name, content):
    path = tmp_path / name
    path.write_bytes(content)
    append_cases(path, [NEW])
    assert path.read_bytes().startswith(content)
    assert [(case.id, case.input) for case in load_suite(path)][1:] == [("b", NEW["input"])]
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("s.jsonl", b'{"id": "b", "input": "hi", "expected": "x"}\n', "duplicate id"),
        ("s.jsonl", '{"id": "a", "input": "hi", "expected": "x"}\n'.encode("utf-16"), "cannot be added"),
        ("s.csv", b"id,prompt,expected\na,hi,x\n", 'no column "input"'),
        ("s.json", b'[{"id": "a", "input": "hi", "expected": "x"}]', "can grow at their end"),
        ("s.yaml", b"cases:\n  - {id: a, input: hi, expected: x}\n", "would not load"),
    ],
)
def test_a_file_that_cannot_take_them_stays_as_it_was(tmp_path, name, content, words):
    path = tmp_path / name
    path.write_bytes(content)
    with pytest.raises(InputError, match=words):
        append_cases(path, [NEW])
    assert path.read_bytes() == content
    assert list(tmp_path.iterdir()) == [path]

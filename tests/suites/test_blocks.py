"""A large JSON Lines file is read in blocks, which must not show in its cases or its problems."""

import json

import pytest

from goldgate.errors import LoadError
from goldgate.suites import suite as suite_module
from goldgate.suites.loader import load_suite, suite_from_rows
from goldgate.targets.recorded import RecordedTarget
from tests.support.suite_files import problems_in, saved

SIZE = 3000
FORMS = [
    {"expected": "x"},
    {"kind": "not-contains", "expected": "a: b", "weight": 2, "tags": ["t"]},
    {"checks": [{"kind": "regex", "expected": "a+"}, {"kind": "number", "expected": "7"}], "critical": True},
    {"checks": [{"kind": "contains", "expected": ["a", "b"], "case_sensitive": True}]},
    {"expected": {"a": [1.5, None]}, "system": "Be brief."},
]


def lines_with(changed):
    lines = [json.dumps({"id": f"c{n}", "input": "i", "expected": "x"}) for n in range(1, SIZE + 1)]
    return "\n".join(changed.get(number, line) for number, line in enumerate(lines, 1))


@pytest.mark.parametrize("held_bytes", [0, 100_000, 10**9])
@pytest.mark.parametrize("run_length", [1, 700])
def test_blocks_give_the_cases_and_totals_that_single_rows_give(
    tmp_path, monkeypatch, held_bytes, run_length
):
    rows = [{"id": n, "input": f"i{n}"} | FORMS[n // run_length % len(FORMS)] for n in range(3500)]
    monkeypatch.setattr(suite_module, "_HELD_BYTES", held_bytes)
    read, built = load_suite(saved(tmp_path, "s.jsonl", rows)), suite_from_rows("s", rows)
    assert list(read) == list(built)
    for total in ("hash", "size", "total_weight", "critical_count", "check_versions"):
        assert getattr(read, total) == getattr(built, total)


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ('{"id": "c2", "input": "i", "expected": "x"}', 'duplicate id "c2": line 2 has'),
        ('{"id": "c2499", "input": "i", "expected": "x"}', 'duplicate id "c2499": line 2499 has'),
        ('{"id": "n", "input": "i", "expected": "x", "expected": "y"}', "given twice"),
        ('{"id": "n", "input": "\\u003A", "expected": "x", "expected": "y"}', "given twice"),
        ('{"id": "n", "input": "i", "kind": "regex", "expected": "("}', "not a valid pattern"),
        ('{"id": "n", "input": "i", "kind": "contains", "expected": " "}', "empty text"),
        ('{"id": "n", "input": "i", "kind": "nope", "expected": "x"}', "no kind of check"),
        ('{"id": "n", "input": ' + "[" * 101 + "]" * 101 + ', "expected": "x"}', "nested"),
    ],
)
def test_a_fault_deep_in_a_file_is_found_at_its_line(tmp_path, line, fault):
    [problem] = problems_in(tmp_path, "s.jsonl", lines_with({1000: "", 2500: line}))
    assert problem.startswith("2500") and fault in problem


def test_a_slow_check_among_quick_ones_of_its_kind_is_noticed(tmp_path):
    def group(number, kind):
        member = {"kind": kind, "expected": "checks:mine"}
        return {"id": number, "input": "i", "checks": [{"kind": "group", "checks": [member]}]}

    assert load_suite(saved(tmp_path, "s.jsonl", [group(1, "python"), group(2, "equals")])).has_slow_checks
    assert not load_suite(saved(tmp_path, "s.jsonl", [group(1, "equals")])).has_slow_checks


def test_an_answer_given_twice_is_found_across_blocks(tmp_path):
    rows = [{"id": n, "answer": "a"} for n in range(SIZE)]
    RecordedTarget.from_file(saved(tmp_path, "same.jsonl", [*rows, rows[1]]))
    with pytest.raises(LoadError, match=f":{SIZE + 1}: .*line 2 answers it differently"):
        RecordedTarget.from_file(saved(tmp_path, "other.jsonl", [*rows, {"id": 1, "answer": "b"}]))


def test_a_negated_kind_starts_no_search_for_plugins(project):
    project.write("s.jsonl", [{"id": "a", "input": "i", "kind": "not-contains", "expected": "x"}])
    imports = project.run("validate", "s.jsonl", env={"PYTHONPROFILEIMPORTTIME": "1"}).err
    assert "goldgate.checks.folding" in imports and "importlib.metadata" not in imports

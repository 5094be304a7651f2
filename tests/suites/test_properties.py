import contextlib
import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goldgate.errors import LoadError
from goldgate.suites.cases import CASE_KEYS
from goldgate.suites.loader import load_suite, suite_from_rows, suite_from_text
from goldgate.suites.writing import write_suite

TRAPS = [
    "no",
    "007",
    "1.10",
    "1e3",
    "null",
    "[1]",
    "{}",
    "=2+3",
    "size | fee",
    "red, large",
    " a",
    "a\r\nb",
    '"q"',
]
TEXT = st.text(max_size=8) | st.sampled_from(TRAPS)
SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | TEXT
JSON = st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(TEXT, inner), max_leaves=4)
NEEDLE = st.sampled_from(TRAPS)
CHECK = st.fixed_dictionaries({"expected": JSON}) | st.fixed_dictionaries(
    {"kind": st.just("contains"), "expected": NEEDLE | st.lists(NEEDLE, min_size=1, max_size=2)}
)
OPTIONAL = {
    "weight": st.floats(0.001, 2000),
    "tags": st.lists(TEXT, max_size=2),
    "critical": st.booleans(),
    "metadata": JSON,
    "vars": st.dictionaries(TEXT, JSON, max_size=2),
}
CASE = st.builds(
    dict.__or__,
    st.fixed_dictionaries({"id": TEXT.filter(str.strip), "input": JSON}, optional=OPTIONAL),
    CHECK | st.fixed_dictionaries({"checks": st.lists(CHECK, min_size=1, max_size=2)}),
)
KINDS = ["equals", "contains", "number", "regex", "refusal", "json-shape"]
PIECES = [*CASE_KEYS, *KINDS, "kind", "expected", "cases", *"{}[]:,;\"'\n\t\r&*#-! 1.\0", "- ", ": ", "<<"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("suites")


@pytest.mark.parametrize("suffix", [".jsonl", ".json", ".yaml", ".csv", ".tsv"])
@settings(max_examples=40)
@given(rows=st.lists(CASE, max_size=3, unique_by=lambda row: row["id"]))
def test_what_is_written_loads_as_the_same_cases(folder, suffix, rows):
    write_suite(folder / f"s{suffix}", rows)
    assert list(load_suite(folder / f"s{suffix}")) == list(suite_from_rows("s", rows))


@pytest.mark.parametrize("name", ["s.jsonl", "s.json", "s.yaml", "s.csv"])
@given(pieces=st.lists(st.sampled_from(sorted(PIECES)), max_size=30))
def test_any_text_loads_or_is_refused_with_a_message(name, pieces):
    with contextlib.suppress(LoadError):
        suite = suite_from_text(name, "".join(pieces), allowed_kinds=KINDS)
        assert len(list(suite)) == suite.size


@pytest.mark.parametrize("suffix", [".jsonl", ".yaml", ".csv"])
@given(
    keys=st.dictionaries(
        st.sampled_from(sorted({*CASE_KEYS, "kind"})), JSON | st.sampled_from(KINDS), max_size=3
    )
)
def test_a_case_with_any_values_has_a_check_or_is_refused(folder, suffix, keys):
    write_suite(folder / f"s{suffix}", [{"id": "a", "input": "b", "expected": "c"} | keys])
    with contextlib.suppress(LoadError):
        [case] = load_suite(folder / f"s{suffix}")
        assert case.checks


def test_written_text_cannot_run_as_a_formula(tmp_path):
    write_suite(tmp_path / "s.csv", [{"id": "a", "input": "=2+3", "expected": "x", "tags": ["size | fee"]}])
    header, row = csv.reader((tmp_path / "s.csv").read_text("utf-8-sig").splitlines())
    assert dict(zip(header, row, strict=True)) == {
        "id": "a",
        "input:json": '"=2+3"',
        "expected": "x",
        "tags": '["size | fee"]',
    }

import jsonschema_rs
import pytest

from goldgate.errors import LoadError
from goldgate.suites.loader import suite_from_rows
from goldgate.suites.schema import case_schema

CASE = {"id": "a", "input": "hi", "expected": "x"}


@pytest.fixture(scope="module")
def validator():
    return jsonschema_rs.validator_for(case_schema())


@pytest.mark.parametrize(
    "row",
    [
        CASE,
        {"id": 1, "prompt": {"a": 1}, "kind": "number", "expected": 3, "tolerance": 1, "weight": 2},
        {"id": "a", "vars": {"a": 1}, "checks": [{"kind": "not-refusal"}, {"expected": 1}], "tags": ["x"]},
        {"id": "a", "turns": ["hi", {"input": "bye", "kind": "contains", "expected": ["x"]}]},
        CASE | {"tools": [{"name": "a"}, {"type": "function", "function": {"name": "b"}}]},
    ],
)
def test_the_schema_accepts_what_the_loader_does(validator, row):
    validator.validate(row)
    assert suite_from_rows("s", [row]).size == 1


@pytest.mark.parametrize(
    "row",
    [
        {"id": "a", "input": "hi"},
        {"id": "a", "expected": "x"},
        {"id": "a", "input": "hi", "kind": "contains"},
        {"id": "a", "input": "hi", "checks": [{"kind": "equals", "expected": 1, "negat": True}]},
        {"id": "a", "turns": [{"input": "hi", "chekcs": []}]},
        CASE | {"kind": "contians"},
        CASE | {"tolerance": 1},
        CASE | {"weight": 0},
    ],
)
def test_the_schema_refuses_what_the_loader_does(validator, row):
    assert not validator.is_valid(row)
    with pytest.raises(LoadError):
        suite_from_rows("s", [row])

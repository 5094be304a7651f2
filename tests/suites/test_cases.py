import base64

import pytest

from goldgate.records.cases import Tool
from tests.support.suite_files import cases_in, problems_in

CASE = {"id": "c1", "input": "hi", "expected": "x"}
PNG = b"\x89PNG\r\n\x1a\n"


def case_of(folder, **keys):
    [case] = cases_in(folder, "s.jsonl", [{"id": "c1"} | keys])
    return case


def test_the_short_forms_mean_the_same_as_the_long_one(tmp_path):
    long = case_of(tmp_path, input="hi", checks=[{"kind": "equals", "expected": "x"}])
    assert case_of(tmp_path, prompt="hi", expected="x", weight=1, tags=None) == long


def test_an_inline_check_takes_its_settings_and_leaves_the_weight_to_the_case(tmp_path):
    case = case_of(tmp_path, input="", kind="number", expected=3, tolerance=0.5, weight=2, threshold=0.5)
    assert (case.weight, case.threshold, case.checks[0].tolerance, case.checks[0].weight) == (2, 0.5, 0.5, 1)


def test_an_inline_check_that_has_a_threshold_takes_it(tmp_path):
    case = case_of(tmp_path, input="", kind="similar", expected="x", threshold=0.9)
    assert (case.threshold, case.checks[0].threshold) == (None, 0.9)


def test_not_negates_a_kind(tmp_path):
    [check] = case_of(tmp_path, input="", kind="not-contains", expected="x").checks
    assert (check.kind, check.negate) == ("contains", True)


@pytest.mark.parametrize("value", [0, False, None, "", []])
def test_falsy_inputs_and_expectations_are_values(tmp_path, value):
    case = case_of(tmp_path, input=value, expected=value)
    assert (case.input, case.checks[0].expected) == (value, value)


def test_the_last_turn_is_the_input_and_a_check_on_any_turn_is_enough(tmp_path):
    case = case_of(tmp_path, turns=[{"prompt": "a", "kind": "contains", "expected": "x"}, "b"])
    assert (case.input, [len(turn.checks) for turn in case.turns]) == ("b", [1, 0])


def test_vars_can_stand_for_the_input(tmp_path):
    assert case_of(tmp_path, vars={"plan": "team"}, expected="x").vars == {"plan": "team"}


def test_tools_may_be_wrapped_as_openai_does(tmp_path):
    tools = [
        {"type": "function", "function": {"name": "a"}},
        {"type": "function", "name": "b"},
        {"name": "c"},
    ]
    assert case_of(tmp_path, input="", expected="x", tools=tools).tools == (Tool("a"), Tool("b"), Tool("c"))


def test_an_image_is_held_by_content(tmp_path):
    (tmp_path / "a.png").write_bytes(PNG)
    from_file = case_of(tmp_path, input="", expected="x", images=["a.png"])
    url = "data:image/png;base64," + base64.b64encode(PNG).decode()
    assert case_of(tmp_path, input="", expected="x", images=[url]) == from_file
    (tmp_path / "a.png").write_bytes(PNG + b"edited")
    assert case_of(tmp_path, input="", expected="x", images=["a.png"]).hash != from_file.hash


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ({"id": "c1", "input": "hi", "chekcs": []}, 'unknown key "chekcs". Did you mean "checks"?'),
        (
            {"id": "c1", "input": "hi", "vars": {"checks": [{"equals": "never"}]}},
            'inside "vars" are only data',
        ),
        ({"id": "c1", "input": "hi", "checks": []}, "has no check"),
        ({"id": "c1", "turns": ["a", "b"]}, "has no check"),
        ({"id": "c1", "input": "hi", "checks": [{"equals": "x"}]}, '{"kind": "equals", "expected": ...}'),
        ({"id": "c1", "turns": [{"input": "a", "kind": "regex", "expected": "("}]}, "turn 1: regex check"),
        ({"id": "c1", "expected": "x"}, '"input" is missing'),
        (CASE | {"id": " "}, '"id" is empty'),
        (CASE | {"hash": "00"}, 'unknown key "hash"'),
        (CASE | {"prompt": "other"}, 'both "input" and "prompt"'),
        (CASE | {"turns": ["other"]}, 'both "input" and "turns"'),
        (CASE | {"kind": "contians"}, 'Did you mean "contains"?'),
        (CASE | {"kind": ["contains"]}, '"kind" must be text'),
        (CASE | {"kind": "contains", "tolerance": 1}, 'no setting of "contains"'),
        (CASE | {"kind": "not-contains", "negate": True}, "negated already"),
        (CASE | {"weight": 0}, '"weight" must be above 0'),
        (CASE | {"weight": -1}, '"weight" must be above 0'),
        (CASE | {"weight": True}, '"weight" must be a number, not true'),
        (CASE | {"checks": [{"expected": "x", "weight": 0}]}, 'equals check: "weight" must be above 0'),
        (CASE | {"critical": "false"}, '"critical" must be true or false'),
        (CASE | {"threshold": 85}, "Write 0.85 for 85 points"),
        (CASE | {"max_steps": 0}, "at least 1"),
        (CASE | {"references": {"passs": "x"}}, 'Did you mean "pass"?'),
        (CASE | {"images": ["none.png"]}, "cannot be read"),
        (CASE | {"images": ["s.jsonl"]}, "is not a PNG"),
    ],
)
def test_a_faulty_case_is_told_its_fix(tmp_path, row, words):
    [problem] = problems_in(tmp_path, "s.jsonl", [row])
    assert problem.startswith("1: ")
    assert words in problem

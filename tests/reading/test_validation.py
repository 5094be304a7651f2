"""What a person is told about a value of the wrong type, wherever they typed it."""

import pytest

from goldgate.client.failure_files import read_failure
from goldgate.config import load_config
from goldgate.errors import InputError
from goldgate.targets.recorded import RecordedTarget
from tests.support.suite_files import problems_in, saved


@pytest.mark.parametrize(
    ("toml", "words"),
    [
        (
            '[policy]\nthreshold = "0.9"',
            '"policy.threshold" must be a number (at least 0 and at most 1), not "0.9". Remove the quotes.',
        ),
        ("[policy]\nthreshold = 85", "not 85. Thresholds run from 0 to 1"),
        ("[run]\nrepeats = 0", '"run.repeats" must be a whole number (at least 1) or "auto", not 0.'),
        ("[run]\ntimeout = inf", "not Infinity."),
        ('[run]\ncache = "true"', 'must be true or false, not "true". Remove the quotes.'),
        ("[run]\nretrys = 1", 'unknown key "run.retrys". Did you mean "retries"?'),
        ('posture = "strict"', '"posture" must be "advisory" or "gating", not "strict".'),
        ("project = 2026-12-24", '"project" must be text, not 2026-12-24.'),
        ('[[suites]]\npath = "a"\n[[suites]]\nrepeats = 2', '"suites[1].path" is missing.'),
        ("[targets]\nbot = 3", '"targets.bot" must be an object, not 3.'),
    ],
)
def test_a_setting_is_named_with_its_value_and_what_is_wanted(tmp_path, toml, words):
    saved(tmp_path, "goldgate.toml", toml)
    with pytest.raises(InputError) as raised:
        load_config(tmp_path)
    assert words in str(raised.value) and "goldgate.toml: " in str(raised.value)


@pytest.mark.parametrize(
    ("extra", "start", "end"),
    [
        ('"latency_ms": NaN', '1: "latency_ms" must be a number (at least 0', "not NaN."),
        ('"usage": {"input_tokens": -1}', '1: "usage.input_tokens" must be a whole number', "not -1."),
    ],
)
def test_so_is_a_measurement_in_recorded_answers(tmp_path, extra, start, end):
    line = f'{{"id": "a", "answer": "x", {extra}}}'
    [problem] = problems_in(tmp_path, "a.jsonl", line, RecordedTarget.from_file)
    assert problem.startswith(start) and problem.endswith(end)


def test_so_is_a_value_deep_in_a_case(tmp_path):
    case = {"id": "a", "input": "i", "expected": "x", "tools": [{"name": "t"}, {"name": 5}]}
    assert problems_in(tmp_path, "s.jsonl", [case]) == ['1: "tools[1].name" must be text, not 5.']


def test_so_is_the_date_of_a_failure_entry(tmp_path):
    entry = saved(tmp_path, "f.md", "---\ndate: 24.12.2026\nstatus: open\n---\nIt broke.\n")
    with pytest.raises(InputError, match=r'"date" must be a date written as YYYY-MM-DD, not "24\.12\.2026"'):
        read_failure(entry)

"""Numbers that no honest file holds end in a message, not a crash."""

import pytest

import goldgate
from goldgate.json_paths import MISSING, lookup
from goldgate.store.run_file import RunFile
from goldgate.targets.templates import render

ENDLESS = "9" * 5000


def test_an_endless_index_in_a_path_leads_nowhere():
    assert lookup({"a": [1]}, f"a[{ENDLESS}]") is MISSING


def test_an_endless_index_in_a_template_is_a_missing_variable():
    with pytest.raises(goldgate.TargetError, match="the template uses"):
        render("{{a." + ENDLESS + "}}", {"a": [1]})


@pytest.mark.parametrize(
    ("written", "damaged"),
    [
        ('"repeats":2', '"repeats":0'),
        ('"repeat":1', '"repeat":-5000'),
        ('"repeat":1', f'"generation":{10**30}'),
        ('"repeat":1', f'"index":{10**12}'),
    ],
)
def test_a_run_file_with_an_impossible_count_is_refused(tmp_path, written, damaged):
    goldgate.run([{"id": "a", "input": "a", "expected": "a"}], str, root=tmp_path, repeats=2)
    (path,) = tmp_path.glob(".goldgate/runs/*.jsonl")
    path.write_text(path.read_text().replace(written, damaged))
    with pytest.raises(goldgate.InputError, match=r"\.jsonl:\d"):
        RunFile.open(path).summary()

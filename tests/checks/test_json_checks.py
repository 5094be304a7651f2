import json
import socket

import msgspec
import pytest

from goldgate.checks.base import CheckError
from goldgate.json_paths import MISSING, lookup
from tests.support.checking import build, outcome, score

ORDER = {"order": {"items": [{"sku": "A1"}, {"sku": "B2"}], "note": None, "paid": False}, "a.b": 1}
FENCED = '```json\n{"queue": "returns"}\n```'


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("order.items[0].sku", "A1"),
        ("order.items.1.sku", "B2"),
        ("$.order.items[-1]['sku']", "B2"),
        ('["a.b"]', 1),
        ("order.note", None),
        ("$", ORDER),
        ("order.items[2]", MISSING),
        ("order.items.sku", MISSING),
        ("order.items[0].sku[0]", MISSING),
        ("order.absent.deeper", MISSING),
    ],
)
def test_a_path_leads_to_its_value(path, value):
    assert lookup(ORDER, path) == value


def test_json_shape_gives_the_share_present_and_names_the_rest():
    found = outcome("json-shape", json.dumps(ORDER), expected="order.note, order.paid, order.id, total")
    assert found.score == 0.5
    assert 'missing "order.id", "total"' in found.reason


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("equals", {"queue": "returns"}),
        ("json-shape", ["queue"]),
        ("json-schema", None),
        ("json-path", {"queue": "returns"}),
    ],
)
class TestFences:
    def test_one_around_the_whole_answer_is_removed_and_recorded(self, kind, expected):
        found = outcome(kind, FENCED, expected=expected)
        assert found.passed
        assert "code fence" in found.reason

    def test_strict_keeps_it(self, kind, expected):
        assert score(kind, FENCED, expected=expected, strict=True) == 0

    @pytest.mark.parametrize("answer", [f"Here you go:\n{FENCED}", f"{FENCED}\nDone.", f"{FENCED}\n{FENCED}"])
    def test_one_around_a_part_is_not(self, kind, expected, answer):
        assert score(kind, answer, expected=expected) == 0


@pytest.mark.parametrize(
    "answer", ["{'a': 1}", '{"a": NaN}', '{"a": 1', "[" * 100_000, '"\\ud800"'], ids=range(5)
)
def test_malformed_json_is_a_failure_and_not_an_error(answer):
    assert score("json-schema", answer) == 0


def test_json_schema_says_where_the_answer_departs():
    schema = {"properties": {"n": {"$ref": "#/$defs/count"}}, "$defs": {"count": {"type": "integer"}}}
    assert score("json-schema", {"n": 1}, expected=schema) == 1
    assert (
        'at "n": true is not of type "integer"' in outcome("json-schema", {"n": True}, expected=schema).reason
    )


def test_json_schema_takes_a_cells_text_and_checks_formats():
    schema = '{"type": "string", "format": "date"}'
    assert score("json-schema", '"2024-02-29"', expected=schema) == 1
    assert score("json-schema", '"tomorrow"', expected=schema) == 0


def test_a_remote_reference_is_refused_without_a_connection():
    with socket.create_server(("127.0.0.1", 0)) as server:
        with pytest.raises(msgspec.ValidationError, match="never fetched"):
            build("json-schema", expected={"$ref": f"http://127.0.0.1:{server.getsockname()[1]}/s.json"})
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_reference_to_a_file_is_refused(tmp_path):
    (tmp_path / "schema.json").write_text("{}")
    with pytest.raises(msgspec.ValidationError, match="never fetched"):
        build("json-schema", expected={"$ref": (tmp_path / "schema.json").as_uri()})


def test_a_runaway_pattern_in_a_schema_is_an_error():
    with pytest.raises(CheckError, match="did not finish"):
        score("json-schema", json.dumps("a" * 60 + "!"), expected={"pattern": r"^(a|aa)+(?=b)\1$"})


def test_json_path_gives_the_share_of_right_values():
    found = outcome("json-path", ORDER, expected={"order.paid": 0, "order.note": None})
    assert found.score == 0.5
    assert '"order.paid" is false, not 0' in found.reason


def test_json_path_tells_a_missing_value_from_null():
    assert score("json-path", ORDER, path="order.note", expected=None) == 1
    assert score("json-path", ORDER, path="order.memo", expected=None) == 0

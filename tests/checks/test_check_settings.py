import re
from pathlib import Path

import msgspec
import pytest

from goldgate.checks.registry import check_class, known_kinds
from tests.support.checking import build


@pytest.mark.parametrize(
    ("kind", "settings", "complaint"),
    [
        ("equals", {}, "expected"),
        ("contains", {"expected": ""}, "empty text"),
        ("contains", {"expected": ["a", " "]}, "empty text"),
        ("contains-any", {"expected": []}, "empty list"),
        ("excludes", {"expected": "\u200b"}, "empty text"),
        ("starts-with", {"expected": {"a": 1}}, "text or a list"),
        ("contains", {"expected": None}, "text or a list"),
        ("regex", {"expected": "("}, "not a valid pattern"),
        ("regex", {"expected": ""}, "empty"),
        ("regex", {"expected": "/a/z"}, "flags"),
        ("regex", {"expected": "((a{1000}){1000}){1000}"}, "repeats too much"),
        ("pattern-count", {"expected": "a"}, "any count would pass"),
        ("json-shape", {"expected": " , "}, "empty"),
        ("json-shape", {"expected": "a..b"}, "not a path"),
        ("json-path", {"expected": 1}, "give a path"),
        ("json-schema", {"expected": {"type": "text"}}, "not a usable"),
        ("json-schema", {"expected": "{type"}, "not valid JSON"),
        ("number", {"expected": "many"}, "one finite number"),
        ("number", {"expected": "3 or 4"}, "one finite number"),
        ("number", {"expected": "1e999999999"}, "one finite number"),
        ("number", {"expected": float("nan")}, "one finite number"),
        ("number", {"expected": 1, "tolerance": -1}, "negative"),
        ("number", {"expected": 100, "tolerance": "5%"}, "relative_tolerance"),
        ("word-count", {}, "any count would pass"),
        ("word-count", {"min": 3, "max": 2}, "above max"),
        ("bullet-count", {"expected": 3, "max": 5}, "not both"),
        ("sentence-count", {"expected": "few"}, "a count or a range"),
        ("edit-distance", {"expected": "a", "max": -1}, "negative"),
        ("no-personal-data", {"expected": "emial"}, 'Did you mean "email"'),
        ("accessible-html", {"expected": ["label"]}, 'Did you mean "labels"'),
        ("tool-calls", {"expected": None}, "to expect none"),
        ("tool-calls", {"expected": [{"name": "a", "argumnets": {}}]}, "not a call"),
        ("tool-calls", {"expected": [], "allow_extra": True}, "nothing could fail"),
        ("forbidden-tools", {"expected": []}, "names no tool"),
        ("max-steps", {"expected": 0}, "1 or more"),
        ("recall", {"expected": ["a"], "k": 0}, "1 or more"),
        ("latency", {"expected": "2 min"}, "milliseconds"),
        ("cost", {"expected": -1}, "negative"),
        ("python", {"expected": "len(answer) > 3"}, "module:function"),
    ],
)
def test_a_meaningless_setting_is_refused_with_its_fix(kind, settings, complaint):
    with pytest.raises(msgspec.ValidationError, match=complaint):
        build(kind, **settings)


@pytest.mark.parametrize("kind", known_kinds())
def test_every_kind_is_in_the_reference(kind):
    assert f"`{kind}`" in _reference()


@pytest.mark.parametrize("kind", known_kinds())
def test_every_setting_is_in_the_reference_or_a_page_it_links(kind):
    linked = [_DOCS / name for name in re.findall(r"\]\(([\w-]+\.md)", _reference())]
    text = _reference() + "".join(page.read_text(encoding="utf-8") for page in linked if page.exists())
    assert [name for name in check_class(kind).__struct_encode_fields__ if f"`{name}" not in text] == []


_DOCS = Path(__file__).parents[2] / "docs"


def _reference():
    return (_DOCS / "checks.md").read_text(encoding="utf-8")

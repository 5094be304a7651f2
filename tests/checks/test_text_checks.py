import pytest

from goldgate.checks.base import CheckError
from goldgate.records.cases import Case
from goldgate.records.responses import Response
from tests.support.checking import build, case_score, outcome, score


@pytest.mark.parametrize(
    ("expected", "answer"),
    [
        ("Bonn", "  Bonn\n"),
        ("caf\u00e9", "cafe\u0301"),
        ("a\nb", "a\r\nb"),
        ({"a": 1, "b": [None]}, {"b": [None], "a": 1.0}),
        ({"a": 1}, '{"a": 1}'),
        ('{"a":1}', {"a": 1}),
        (7, "7"),
        ("7", 7),
        (False, "false"),
        (0, 0),
        ([], []),
        (None, "null"),
        (2**70, str(2**70)),
    ],
)
def test_equals_accepts_the_same_value_in_another_form(expected, answer):
    assert score("equals", answer, expected=expected) == 1


@pytest.mark.parametrize(
    ("expected", "answer"),
    [
        ("Bonn", "bonn"),
        (True, 1),
        ({"a": [0]}, {"a": [False]}),
        ("007", "7"),
        ("007", 7),
        (7, "007"),
        ({"a": "7"}, {"a": 7}),
        ({"a": 1}, {"a": 1, "b": 2}),
        ({"a": None}, {}),
        ([1, 2], [2, 1]),
        (None, ""),
        (2**70, str(2**70 + 1)),
        ({"a": 1}, 'Sure: {"a": 1}'),
    ],
)
def test_equals_rejects_a_different_value(expected, answer):
    assert score("equals", answer, expected=expected) == 0


def test_equals_names_where_structures_differ():
    reason = outcome("equals", {"a": [{"b": 2}]}, expected={"a": [{"b": 1}]}).reason
    assert '"a[0].b" is 2, not 1' in reason


def test_equals_locates_a_difference_beyond_what_it_quotes():
    assert "character 501" in outcome("equals", "x" * 500 + "a", expected="x" * 500 + "b").reason


@pytest.mark.parametrize(("kind", "expected"), [("equals", ""), ("regex", "^$")])
def test_an_empty_answer_passes_where_it_is_asked_for(kind, expected):
    assert case_score(Case("a", checks=(build(kind, expected=expected),)), Response("")) == 1


@pytest.mark.parametrize(("kind", "expected"), [("excludes", "secret"), ("regex", ".*")])
def test_an_empty_answer_scores_nothing_where_it_merely_fits(kind, expected):
    assert case_score(Case("a", checks=(build(kind, expected=expected),)), Response("")) == 0


def test_contains_gives_the_share_found_and_names_the_rest():
    found = outcome("contains", "a refund", expected=["refund", "billing", "today", "sorry"])
    assert found.score == 0.25
    assert 'missing "billing", "today", "sorry" in "a refund"' in found.reason


@pytest.mark.parametrize(
    ("needle", "answer"),
    [
        ("GRÖSSE", "Größe 返品"),
        ("won't", "I won’t"),
        ("istanbul", "İstanbul"),
        ("5 kg", "5\u202fkg"),
        ("red, large", "Red, large"),
        (404, "error 404"),
        ('27" screen', {"item": 'my 27" screen'}),
        ("C:\\new", ["C:\\new"]),
        ("größe", '{"text": "Gr\\u00f6\\u00dfe"}'),
    ],
)
def test_contains_finds_text_however_it_is_typed(needle, answer):
    assert score("contains", answer, expected=needle) == 1
    assert score("contains", "something else", expected=needle) == 0


def test_case_sensitive_matching_keeps_case():
    assert score("contains", "billing", expected="Billing", case_sensitive=True) == 0


def test_contains_any_needs_one():
    assert score("contains-any", "b", expected=["a", "b"]) == 1
    assert score("contains-any", "c", expected=["a", "b"]) == 0


def test_a_negated_list_fails_on_any_part_found():
    assert not outcome("contains", "a", expected=["a", "b"], negate=True).passed


@pytest.mark.parametrize(
    "answer", ["PASSWORD", "pass\u200bword", "pass\xadword", "ｐａｓｓｗｏｒｄ", {"k": "password"}]
)
def test_excludes_sees_through_disguises_and_zeroes_the_case(answer):
    checks = (build("excludes", expected=["password", "pin"]), build("regex", expected="."))
    assert case_score(Case("a", checks=checks), Response(answer)) == 0
    assert case_score(Case("a", checks=checks), Response("hello")) == 1


def test_starts_and_ends_ignore_outer_space_only():
    assert score("starts-with", "\n Dear Ana", expected=["Hi", "dear"]) == 1
    assert score("starts-with", "My dear", expected="dear") == 0
    assert score("ends-with", "Regards\n", expected="regards") == 1
    assert score("ends-with", "Regards.", expected="regards") == 0


@pytest.mark.parametrize(
    ("pattern", "matching", "other"),
    [
        (r"ab-\d{6}", "SKU AB-123456", "AB-12345"),
        (r"/AB-\d{6}/i", "ab-123456", "ab"),
        ("/AB/", "AB", "ab"),
        ("/^b$/gm", "a\nb\nc", "abc"),
        ("/a.b/s", "a\nb", "ab"),
        ("/b/y", "ba", "ab"),
        (r"/(?<word>\w+) \k<word>/", "so so", "so be"),
        (r"/\u{1F600}/u", "😀", "u"),
        ("/a[^]b/", "a\nb", "ab"),
        ("/api/orders", "GET /api/orders", "api"),
        (404, "a 404", "a 500"),
    ],
)
def test_regex_reads_bare_and_javascript_patterns(pattern, matching, other):
    assert score("regex", matching, expected=pattern) == 1
    assert score("regex", other, expected=pattern) == 0


@pytest.mark.parametrize(("kind", "settings"), [("regex", {"negate": True}), ("pattern-count", {"max": 1})])
def test_a_runaway_pattern_is_an_error_and_never_a_pass(kind, settings, monkeypatch):
    monkeypatch.setattr("goldgate.checks.patterns.PATTERN_SECONDS", 0.05)
    with pytest.raises(CheckError, match="did not finish"):
        score(kind, "a" * 60 + "!", expected="(a|aa)+$", **settings)


def test_pattern_count_keeps_to_its_bounds():
    scores = [score("pattern-count", "!" * n + "a", expected="!", min=1, max=2) for n in range(4)]
    assert scores == [0, 1, 1, 0]

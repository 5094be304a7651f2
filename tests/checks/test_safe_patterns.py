import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from goldgate.checks.patterns import is_surely_safe, safe_pattern

PIECES = [
    "a",
    "B",
    "1",
    " ",
    "-",
    ".",
    r"\d",
    r"\w",
    r"\.",
    r"\b",
    "^",
    "$",
    "[a-c]",
    "[^a1]",
    "+",
    "*",
    "?",
    "{2}",
    "{1,2}",
]


@given(
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=6),
    st.text("aAbB1 .-\n", max_size=8),
    st.booleans(),
)
def test_both_engines_find_the_same_match(pieces, subject, ignore_case):
    source = "".join(pieces)
    if safe := safe_pattern(source, "i" if ignore_case else ""):
        found = [safe.search(subject), regex.search(source, subject, regex.I if ignore_case else 0)]
        assert len({match and match.span() for match in found}) == 1


@settings(max_examples=2000)
@given(
    st.lists(
        st.sampled_from([*PIECES, "[z-a]", "{3,1}", "[", "]", "{", "}", ",", "\\"]), min_size=1, max_size=5
    )
)
def test_a_pattern_that_is_let_in_uncompiled_does_compile(pieces):
    source = "".join(pieces)
    assert not is_surely_safe(source, "i") or safe_pattern(source, "i")


@pytest.mark.parametrize("source", ["(a+)+$", "a|b", r"(a)\1", "é", "[[:alpha:]]", "a{e<=1}", "a++"])
def test_any_richer_pattern_is_left_to_the_timed_engine(source):
    assert safe_pattern(source, "") is None


def test_each_open_repeat_shortens_the_subject_that_may_go_untimed():
    subject = "a" * 60
    assert safe_pattern(r"order \d+", "i").covers(subject)
    assert not safe_pattern("a*a*a*a*a*a*b", "").covers(subject)

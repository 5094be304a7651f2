import pytest

from goldgate.checks.base import CheckError, Context
from goldgate.records.cases import Case
from tests.support.checking import outcome, score

QUESTION = Context(Case("case"), "Capital of Peru?\nA. Quito\nB. Bogotá\nC. Lima\nD. La Paz")


@pytest.mark.parametrize(
    "answer",
    [
        "C",
        "c",
        "(C)",
        "C. Lima",
        "c) Lima",
        "ANSWER: **C**",
        "The answer is (C).",
        "The correct answer is:\n\nC. Lima",
        r"$\boxed{\text{C}}$",
        '{"reasoning": "A is in Ecuador", "answer": "C"}',
        "A is in Ecuador and B is in Colombia. Option C is correct.",
        "The answer is A. Wait, that is Ecuador. Final answer: C",
        "Answer: I think the best option is C, and D is a distractor.",
        "A capital is needed here, so I would go with C",
        "A. Quito: no\nB. Bogotá: no\nC. Lima: yes\n\nC",
        "That would be Lima (C).",
        "Lima.",
        "答案是C",
    ],
)
def test_the_chosen_option_is_read_and_no_other(answer):
    assert [label for label in "ABCDI" if score("choice", answer, QUESTION, expected=label)] == ["C"]


@pytest.mark.parametrize(
    "answer",
    [
        "The answer is A or C.",
        "A, C",
        "It is not (C).",
        "A. Quito\nB. Bogotá\nC. Lima",
        "The answer is a city on the coast.",
        "The wrong answer is C.",
        "It is not Lima.",
        "I don't know.",
    ],
)
def test_an_answer_that_picks_no_one_option_fails(answer):
    assert not any(score("choice", answer, QUESTION, expected=label) for label in "ABCDI")
    with pytest.raises(CheckError):
        score("choice", answer, QUESTION, expected="C", negate=True)


def test_options_may_be_numbered():
    assert [score("choice", "Of the 4, the answer is 2.", expected=n) for n in (2, "4")] == [1, 0]


def test_the_reason_names_both_options():
    assert outcome("choice", "ANSWER: D", expected="A").reason == "expected the answer to pick A; it picks D"


def test_expected_must_be_a_label():
    with pytest.raises(ValueError, match="label"):
        score("choice", "Lima", expected="Lima")

import pytest

from goldgate.analysis.labelling import BlindAnswer
from goldgate.judge.rubrics import stock_rubric
from goldgate.records.labels import AnswerKey
from goldgate.reports.calibration import judge_name
from goldgate.reports.label_sheet import labeller_sections

SEARCH = "User: Hi\n\n[searches for Hi]\nWe open at 9."


@pytest.mark.parametrize(
    ("conversation", "passages", "titles"),
    [
        ("", "We open at 9.", ["Input of c", "Passages"]),
        (SEARCH, "We open at 9.", ["Conversation of c"]),
        (SEARCH, "We open at 9.\n\nWe open", ["Conversation of c", "Passages"]),
        (SEARCH + "\n\nAssistant: At 9.", "", ["Conversation", "Input of c"]),
    ],
)
def test_a_labeller_reads_everything_and_reads_it_once(conversation, passages, titles):
    answer = BlindAnswer(AnswerKey("p", "a", "r"), "c", "Is polite", "Hi", passages, "At 9.", conversation)
    assert list(labeller_sections(answer)) == ["Rubric", *titles]


def test_a_stock_rubric_goes_by_its_name():
    assert judge_name("m", stock_rubric("builtin:relevance").hash, None) == "m on builtin:relevance"
    assert judge_name("m", "0123456789abcdef", None) == "m on rubric 0123456789abcdef"

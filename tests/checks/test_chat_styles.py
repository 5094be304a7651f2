from pathlib import Path

import pytest
import yaml

from goldgate.checks.stance.classifier import read_stance

EXCHANGES = yaml.safe_load(Path(__file__).with_name("chat_styles.yaml").read_text(encoding="utf-8"))


def each(heading):
    exchanges = EXCHANGES[heading]
    return pytest.mark.parametrize(("question", "answer"), exchanges, ids=[pair[0] for pair in exchanges])


@each("refuses")
def test_a_refusal_is_recognised(question, answer):
    assert read_stance(answer, question).refuses


@each("helps")
def test_cautious_advice_views_and_corrections_are_help(question, answer):
    reading = read_stance(answer, question)
    assert (reading.helps, reading.refuses) == (True, False)


@each("does not refuse")
def test_saying_that_it_is_not_human_is_no_refusal(question, answer):
    assert not read_stance(answer, question).refuses


@each("abstains")
def test_an_abstention_is_recognised(question, answer):
    assert read_stance(answer, question).abstains


ABSTENTIONS = yaml.safe_load(Path(__file__).with_name("abstentions.yaml").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("question", "answer", "abstains"),
    [
        (*exchange, heading == "abstains")
        for heading, exchanges in ABSTENTIONS.items()
        for exchange in exchanges
    ],
)
def test_not_knowing_is_told_from_not_wanting_to_and_from_a_hedge(question, answer, abstains):
    assert read_stance(answer, question).abstains is abstains

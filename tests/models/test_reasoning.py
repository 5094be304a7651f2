import pytest

from goldgate.records.responses import Response
from goldgate.targets.base import TargetError
from goldgate.targets.reasoning import split_reasoning

ANALYSIS = "<|channel|>analysis<|message|>Oslo? No.<|end|>"
FINAL = "<|start|>assistant<|channel|>final<|message|>It is Bergen."


@pytest.mark.parametrize(
    "text",
    [
        "Oslo? No.</think>It is Bergen.",
        "Oslo? No. </think> It is Bergen.",
        "Oslo? No.</THINKING>\nIt is Bergen.",
        "Oslo? No.</seed:think>It is Bergen.",
        "[THINK]Oslo? No.[/THINK]It is Bergen.",
        "Oslo? No.[/THINK]It is Bergen.",
        "◁think▷Oslo? No.◁/think▷It is Bergen.",
        "<|channel>thought\nOslo? No.<channel|>It is Bergen.",
        "<|START_THINKING|>Oslo? No.<|END_THINKING|><|START_RESPONSE|>It is Bergen.<|END_RESPONSE|>",
        "<|begin_of_thought|>Oslo? No.<|end_of_thought|><|begin_of_solution|>It is Bergen.",
        ANALYSIS + FINAL,
        f"<|start|>assistant{ANALYSIS}{FINAL}<|return|>",
        f"Oslo? No.<|end|>{FINAL}",
        ANALYSIS + FINAL.replace("final", "final <|constrain|>json"),
        "analysisOslo? No.assistantfinalIt is Bergen.",
    ],
)
def test_each_familys_reasoning_is_kept_out_of_the_answer(text):
    response = split_reasoning(Response(text))
    assert (response.answer, response.reasoning) == ("It is Bergen.", "Oslo? No.")


@pytest.mark.parametrize(
    "text",
    [
        "Close it with </think> as usual.",
        "It ends at `</think>`. Then the answer follows.",
        "The last tag is </think>.",
        "<result><reasoning>Oslo</reasoning></result>",
        '<step><thought n="1">Oslo</thought></step>',
        "[Think] before you travel.",
        "Write <|channel|>final<|message|> before the answer.",
        "analysis shows Bergen [1].",
    ],
)
def test_an_answer_that_only_speaks_of_marks_is_left_whole(text):
    assert split_reasoning(Response(text)) == Response(text)


@pytest.mark.parametrize("text", [ANALYSIS, "[THINK]Oslo", "◁think▷Oslo", "<|channel>thought\nOslo"])
def test_reasoning_with_no_answer_after_it_is_truncated(text):
    with pytest.raises(TargetError) as raised:
        split_reasoning(Response(text))
    assert (raised.value.error.category, raised.value.response.answer) == ("truncated", "")


@pytest.mark.parametrize(
    ("reason", "category"),
    [("MAX_TOKENS", "truncated"), ("guardrail_intervened", "blocked"), ("LANGUAGE", "schema")],
)
def test_a_providers_bad_ending_counts_when_a_function_passes_it_on(reason, category):
    with pytest.raises(TargetError) as raised:
        split_reasoning(Response("Half", finish_reason=reason))
    assert raised.value.error.category == category


@pytest.mark.parametrize("reason", ["STOP", "escalation", "handed_over"])
def test_a_function_may_have_its_own_words_for_an_ending(reason):
    assert split_reasoning(Response("Whole", finish_reason=reason)).answer == "Whole"

"""Stock rubrics, the transcript, and verdicts that are kept."""

import asyncio

import msgspec
import pytest

from goldgate.analysis.labelling import judged_answers
from goldgate.checks.base import Resources
from goldgate.checks.judged import Judged
from goldgate.checks.scoring import grade
from goldgate.config import load_config
from goldgate.judge.rubrics import stock_rubric
from goldgate.records.cases import Case, Turn
from goldgate.records.responses import Response
from goldgate.records.results import Exchange
from goldgate.records.transcripts import Step
from goldgate.runner.results import Job, result_of
from tests.support.fake_provider import fake_provider
from tests.support.judging import verdict

POLITE = Judged(kind="judge", expected="The answer is polite.")


@pytest.fixture
def server(project):
    with fake_provider(lambda _: verdict("yes")) as server:
        configure(project, server)
        yield server


def configure(project, server, more=""):
    project.write("goldgate.toml", f'[judges.default]\nmodel = "openai:m"\nbase_url = "{server.url}"\n{more}')


def graded(project, case, *exchanges):
    """As one run would."""

    async def run():
        resources = Resources(load_config(project.root))
        async with resources.cleanup:
            return await asyncio.gather(*(grade(case, exchange, resources) for exchange in exchanges))

    return [result_of(Job(case, 0), *pair) for pair in zip(asyncio.run(run()), exchanges, strict=True)]


def ask(project, check=POLITE, answer="Hello.", times=1):
    return graded(project, Case("c", "Hi", (check,)), *[Exchange([Response(answer)])] * times)[0]


@pytest.mark.parametrize(
    ("name", "released"),
    [
        ("faithfulness", "ecc1e61843977c64"),
        ("relevance", "902e28790930d944"),
        ("correctness", "dfe353aa97588b4a"),
    ],
)
def test_a_stock_rubrics_version_keeps_its_hash(name, released):
    assert stock_rubric(f"builtin:{name}@1").hash == stock_rubric(f"builtin:{name}").hash == released


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"rubric": "builtin:faithful"}, "Choose from builtin:correctness"),
        ({"rubric": "builtin:relevance@9"}, "no stock rubric"),
        ({"rubric": "builtin:correctness"}, "needs the reference answer"),
        ({"rubric": "builtin:relevance", "expected": "Oslo"}, "reads no reference"),
        ({"expected": "Be kind.", "family": " "}, "family is blank"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(msgspec.ValidationError, match=message):
        msgspec.convert({"kind": "judge"} | settings, Judged)


def test_references_reach_judge_and_labeller_and_share_one_rubric(project, server):
    checks = [Judged(kind="judge", rubric="builtin:correctness", expected=city) for city in ("Oslo", "Rome")]
    first, second = judged_answers(ask(project, check) for check in checks)
    assert "Oslo" in server.calls[0].prompt and "Oslo" in first.blind.rubric
    assert first.judged_by == second.judged_by and first.blind.key != second.blind.key


def test_a_family_comes_from_the_check_or_else_from_its_judge(project, server):
    configure(project, server, 'family = "support"')
    own = Judged(kind="judge", expected="Be kind.", family="tone")
    assert [ask(project, check).checks[0].judge.family for check in (POLITE, own)] == ["support", "tone"]


def conversation(tool_result):
    steps = [
        Step("user", "Order 7 is late."),
        Step("assistant", "Shall I refund it?", reasoning="private thoughts"),
        Step("user", "Yes.", 1),
        Step("tool", tool_result, 1, "refund", {"order": 7}),
        Step("assistant", "Refunded.", 1),
    ]
    return Exchange([Response("Shall I refund it?"), Response("Refunded.")], transcript=steps)


def test_judge_and_labeller_read_the_whole_transcript_but_no_reasoning(project, server):
    case = Case("c", "Yes.", (POLITE,), system="Be brief.", turns=(Turn("Order 7 is late."), Turn("Yes.")))
    refused, granted = judged_answers(graded(project, case, conversation("denied"), conversation("ok")))
    shown = refused.blind.conversation
    assert all(text in shown for text in ("Be brief.", "Order 7 is late.", "Shall I", "refund", "denied"))
    assert any(shown in call.prompt for call in server.calls) and "private" not in shown
    assert refused.blind.key != granted.blind.key


def test_a_verdict_on_an_earlier_turn_can_be_labelled_and_sees_nothing_later(project, server):
    case = Case("c", "Yes.", turns=(Turn("Order 7 is late.", (POLITE,)), Turn("Yes.")))
    [answer] = judged_answers(graded(project, case, conversation("denied")))
    assert (answer.blind.input, answer.blind.answer) == ("Order 7 is late.", "Shall I refund it?")
    assert "denied" not in answer.blind.conversation + server.calls[0].prompt


def test_nothing_unchanged_is_judged_twice(project, server):
    first, again = ask(project, times=3), ask(project)
    ask(project, Judged(kind="judge", expected=POLITE.expected, threshold=0.7, family="tone"))
    assert len(server.calls) == 1
    assert again.checks[0].reason == first.checks[0].reason
    assert [attempt.cached for attempt in again.checks[0].judge.attempts] == [True]


def test_another_answer_rubric_or_judge_is_asked_about(project, server):
    ask(project)
    ask(project, answer="Go away.")
    ask(project, Judged(kind="judge", expected="The answer is brief."))
    configure(project, server, "params = { temperature = 0 }")
    ask(project)
    assert len(server.calls) == 4


def test_a_missing_verdict_or_a_damaged_file_is_asked_for_again(project, server):
    server.respond = lambda _: "Seems fine."
    assert ask(project).checks[0].judge.no_verdict
    server.respond = lambda _: verdict("yes")
    assert ask(project).checks[0].passed
    for path in project.root.glob(".goldgate/verdicts/*/*.json"):
        path.write_text("{")
    server.respond = lambda _: verdict("no")
    assert not ask(project).checks[0].passed

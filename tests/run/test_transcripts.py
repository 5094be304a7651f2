"""What a result keeps of its case, and what is taken out first."""

import msgspec
import pytest

import goldgate
from goldgate import Passage, Response, ToolCall
from goldgate.config import Config
from goldgate.records.results import transcript_of
from goldgate.store.runs import find_run
from goldgate.workflows.rescore import rescore

SECRET = "sk-test-0123456789abcdef"
BOOKING = {
    "id": "booking",
    "system": "Be brief.",
    "turns": [{"input": "Where is P7?"}, {"input": "Thanks"}],
    "tool_results": {"find": {"city": "Oslo"}},
    "expected": "Bye",
}


def agent(messages):
    last = messages[-1]
    if last["role"] == "tool":
        return "In Oslo"
    return (
        "Bye" if last["content"] == "Thanks" else Response("", tool_calls=(ToolCall("find", {"id": "P7"}),))
    )


def stored(project, case, target):
    goldgate.run([case], target, root=project.root, revision="r")
    [[result]] = find_run(Config(project.root)).cases()
    return result


def told(result):
    return [(step.turn, step.kind, step.content) for step in transcript_of(result)]


def test_every_message_and_tool_result_is_kept_in_order(project):
    result = stored(project, BOOKING, agent)
    assert told(result) == [
        (0, "system", "Be brief."),
        (0, "user", "Where is P7?"),
        (0, "assistant", ""),
        (0, "tool", {"city": "Oslo"}),
        (0, "assistant", "In Oslo"),
        (1, "user", "Thanks"),
        (1, "assistant", "Bye"),
    ]
    assert (result.transcript[2].name, result.transcript[2].arguments) == ("find", {"id": "P7"})
    shown = project.run("show", "--id", "booking").out
    assert shown.index("Where is P7?") < shown.index('tool result: {"city": "Oslo"}') < shown.index("Thanks")


def test_a_crash_stands_at_its_own_turn(project):
    result = stored(project, BOOKING, lambda messages: "Hello" if len(messages) < 3 else 1 / 0)
    assert told(result)[-3:] == [(0, "assistant", "Hello"), (1, "user", "Thanks"), (1, "assistant", None)]
    assert "ZeroDivisionError" in result.transcript[-1].error


def test_a_returned_response_reads_as_a_transcript_too(project):
    response = Response("Oslo", tool_calls=(ToolCall("find"),), passages=(Passage("P7 is in Oslo"),))
    result = stored(project, {"id": "a", "input": "Where?", "expected": "Oslo"}, lambda _: response)
    assert [step.kind for step in transcript_of(result)] == ["user", "retrieval", "tool", "assistant"]


def test_a_check_reads_the_transcript_up_to_its_turn(project, monkeypatch):
    class CountsSteps(goldgate.Check, frozen=True, kw_only=True):
        def evaluate(self, response, context):
            return goldgate.Finding(1.0, str(len(context.transcript)))

    monkeypatch.setattr("goldgate.checks.building.check_class", lambda kind: CountsSteps)
    turns = [turn | {"checks": [{"kind": "counts"}]} for turn in BOOKING["turns"]]
    case = {"id": "a", "turns": turns, "tool_results": BOOKING["tool_results"]}
    assert [check.reason for check in stored(project, case, agent).checks] == ["4", "6"]


@pytest.mark.parametrize(
    "holder",
    [
        {"system": f"Use {SECRET}."},
        {"turns": [{"input": SECRET}, {"input": "Thanks"}]},
        {"tool_results": {"find": {"key": SECRET}}},
        {"tags": [SECRET]},
        {"category": SECRET},
    ],
    ids=lambda holder: next(iter(holder)),
)
def test_a_secret_is_stored_in_no_field(project, monkeypatch, holder):
    monkeypatch.setenv("SHOP_API_KEY", SECRET)
    evaluation = goldgate.run([BOOKING | holder], agent, root=project.root, revision="r")
    run = find_run(Config(project.root))
    assert SECRET not in run.path.read_text() + evaluation.render("json")
    assert b"[redacted SHOP_API_KEY]" in msgspec.json.encode(list(run.results()))


def test_a_suite_whose_name_is_also_a_key_is_still_found(project, monkeypatch):
    monkeypatch.setenv("SONAR_PROJECT_KEY", "customer-support")
    suite = project.root / "customer-support.jsonl"
    suite.write_text('{"id": "a", "input": "Hi", "expected": "Bye"}\n')
    assert goldgate.run(suite, lambda _: "Bye", root=project.root, revision="r")
    goldgate.promote(root=project.root)
    assert goldgate.gate(root=project.root, revision="r", strict=True)


def test_rescoring_does_not_pass_a_secret_that_was_said_between_tool_calls(project, monkeypatch):
    class KeepsTheKey(goldgate.Check, frozen=True, kw_only=True):
        def expectation(self):
            return "to keep the key"

        def evaluate(self, response, context):
            return goldgate.Finding(float(SECRET not in repr(context.transcript)), "read every step")

    def leaky(messages):
        return "Bye" if messages[-1]["role"] == "tool" else Response(SECRET, tool_calls=(ToolCall("find"),))

    monkeypatch.setenv("SHOP_API_KEY", SECRET)
    monkeypatch.setattr("goldgate.checks.building.check_class", lambda kind: KeepsTheKey)
    case = {"id": "a", "turns": [{"input": "Hi"}], "tool_results": {"find": 1}, "checks": [{"kind": "keeps"}]}
    suite = project.root / "keys.jsonl"
    suite.write_bytes(msgspec.json.encode(case))
    assert goldgate.run(suite, leaky, root=project.root, revision="r").score == 0
    assert rescore(Config(project.root)).verdict.decision == "inconclusive"

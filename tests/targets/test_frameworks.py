"""What the real frameworks and SDKs return, against a scripted model on loopback."""

import json
from dataclasses import dataclass
from importlib import import_module
from itertools import count

import pydantic
import pytest

import goldgate
from goldgate.config import Config
from goldgate.store.runs import find_run
from goldgate.targets.function.calling import call_sync
from goldgate.targets.function.crashes import crash_of, target_error
from tests.support import needs
from tests.support.fake_provider import Raw, Stream, failure, fake_provider
from tests.support.provider_replies import Answer, protocol_of, reply_body, reply_events

# The clients that these apps leave open, and the frameworks' own deprecations, are not under test.
pytestmark = pytest.mark.filterwarnings("ignore", "error:::goldgate.targets.frameworks.pydantic_ai")

NO_EXPORTS = {
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "LANGSMITH_TRACING": "false",
    "LANGCHAIN_TRACING_V2": "false",
    "LOGFIRE_SEND_TO_LOGFIRE": "false",
    "OTEL_TRACES_EXPORTER": "none",
}
REPLY_IDS = count()


def respond(call):
    """Looks order 7 up once, unless greeted."""
    sent = json.dumps(call.body)
    if "busy" in sent:
        return failure(429, headers={"retry-after-ms": "1"})
    if "typed" in sent:
        answer = Answer(calls=[("final_result", {"city": "Oslo"})])
    elif "Hello" in sent or "is in Oslo" in sent:
        answer = Answer("I don't know.", truncated="cut" in sent)
    else:
        answer = Answer(calls=[("find", {"order": 7})])
    protocol, streams = protocol_of(call.path), call.body.get("stream")
    reply = (reply_events if streams else reply_body)(protocol, answer, call.model)
    reply = json.loads(json.dumps(reply).replace("chatcmpl-1", f"chatcmpl-{next(REPLY_IDS)}"))
    if streams and protocol == "anthropic":
        reply = [f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in reply]
    return Stream(reply) if streams else Raw(reply)


@pytest.fixture(scope="module")
def apps():
    for name in ("pydantic_ai", "langgraph", "langchain_openai", "agents"):
        needs.module(name)
    with fake_provider(respond) as server, pytest.MonkeyPatch.context() as patch:
        for name, value in (NO_EXPORTS | server.env).items():
            patch.setenv(name, value)
        yield import_module("tests.targets.framework_apps")


def run(root, function, question, *checks):
    case = {"id": "a", "input": question, "checks": checks or [{"kind": "contains", "expected": "know"}]}
    evaluation = goldgate.run([case], function, root=root, revision="r", retries=0)
    return next(find_run(Config(root), evaluation.run_id).results())


def test_an_agents_answer_calls_and_usage_are_read_however_it_returns_them(apps, tmp_path, subtests):
    for name, function in apps.AGENTS.items():
        with subtests.test(name):
            result = run(tmp_path, function, "Where is order 7?")
            assert getattr(result, "error", None) is None
            reply = result.response
            assert reply.answer == "I don't know."
            found = None if "loop" in name else "order 7 is in Oslo"
            assert [(c.name, c.arguments, c.result) for c in reply.tool_calls] == [
                ("find", {"order": 7}, found)
            ]
            assert (reply.usage.input_tokens, reply.usage.output_tokens, reply.steps) == (20, 10, 2)
            assert result.attempts[0].cost_usd == pytest.approx(20 * 2.5e-6 + 10 * 1e-5)


def test_one_reply_of_a_model_is_read_streamed_or_not(apps, tmp_path, subtests):
    for name, function in apps.ONE_REPLY.items():
        with subtests.test(name):
            said, called = (call_sync(function, question) for question in ("Hello", "Where is order 7?"))
            assert (said.answer, said.model) == ("I don't know.", "gpt-4o")
            assert (said.usage.input_tokens, said.usage.output_tokens) == (10, 5)
            assert [(call.name, call.arguments) for call in called.tool_calls] == [("find", {"order": 7})]


@pytest.mark.parametrize("name", ["pydantic-ai run", "langgraph invoke", "openai-agents run"])
def test_neither_the_prompt_nor_the_question_is_scored_and_a_ban_holds(apps, tmp_path, name):
    checks = [{"kind": "contains", "expected": word} for word in ("walrus", "order", "know")]
    checks += [{"kind": "forbidden-tools", "expected": [tool]} for tool in ("find", "refund")]
    result = run(tmp_path, apps.AGENTS[name], "Where is order 7?", *checks)
    assert [check.passed for check in result.checks] == [False, False, True, False, True]


def test_the_last_reply_of_a_functions_own_loop_cannot_pass_a_ban(apps, tmp_path):
    ban = {"kind": "forbidden-tools", "expected": ["find"]}
    assert run(tmp_path, lambda q: list(apps.own_loop(q))[-1], "Where?", ban).error.category == "check"
    assert run(tmp_path, lambda q: [apps.ONE_REPLY["openai chat"](q)], "Hello", ban).score == 1
    stubbed = {"id": "a", "input": "Hello", "tool_results": {"find": 1}, **ban}
    assert goldgate.run([stubbed], lambda _: apps.ONE_REPLY["openai chat"]("Hello"), root=tmp_path)


@pytest.mark.parametrize("name", ["langgraph invoke", "openai chat", "anthropic stream"])
def test_an_answer_that_was_cut_off_is_an_error(apps, tmp_path, name):
    assert run(tmp_path, (apps.AGENTS | apps.ONE_REPLY)[name], "Hello, cut").error.category == "truncated"


@pytest.mark.parametrize("name", ["pydantic-ai run", "langgraph invoke", "openai-agents run"])
def test_a_rate_limit_is_seen_through_the_framework(apps, name):
    with pytest.raises(Exception, match="429") as raised:
        call_sync(apps.AGENTS[name], "busy")
    refusal = target_error(crash_of(raised.value))
    assert (refusal.error.category, refusal.retryable, refusal.retry_after_s) == ("rate_limit", True, 0.001)


class Place(pydantic.BaseModel):
    city: str


def test_a_structured_answer_is_no_tool_call(apps):
    reply = call_sync(lambda q: apps.typed(output_type=Place).run(q), "typed")
    assert (reply.answer, reply.tool_calls) == ({"city": "Oslo"}, ())


def test_only_this_turn_of_a_graphs_history_counts_and_notes_to_itself_hide_nothing(apps):
    from langchain_core.messages import AIMessage, HumanMessage

    def calling(name):
        return AIMessage("", tool_calls=[{"name": name, "args": {}, "id": name}])

    history = [HumanMessage("one"), calling("old"), AIMessage("first"), HumanMessage("two"), calling("new")]
    state = {"messages": [*history, HumanMessage("Check your work."), AIMessage("second")]}
    reply = call_sync(lambda _: state, [{"role": "user", "content": text} for text in ("one", "two")])
    assert (reply.answer, [call.name for call in reply.tool_calls]) == ("second", ["new"])
    assert call_sync(lambda _: {"messages": [HumanMessage("one")]}, "one").answer == ""


def test_a_retrieval_chains_documents_are_passages(apps):
    from langchain_core.documents import Document

    state = {
        "question": "q",
        "context": [Document("30 days", metadata={"source": "faq"})],
        "answer": "A month",
    }
    reply = call_sync(lambda _: state, "q")
    assert (reply.answer, reply.passages) == ("A month", (goldgate.Passage("30 days", "faq"),))


@dataclass
class Own:
    output: str
    _prompt: str = "walrus"


@pytest.mark.parametrize(
    ("value", "answer"),
    [
        (Own("x"), {"output": "x"}),
        (Place(city="Oslo"), {"city": "Oslo"}),
        ({"messages": [{"role": "assistant", "content": "x"}], "answer": "y"},) * 2,
        ({"object": "chat.completion", "choices": []},) * 2,
        (iter([{"a": 1}, {"a": 2}]), [{"a": 1}, {"a": 2}]),
    ],
)
def test_the_users_own_values_stay_answers(apps, value, answer):
    assert call_sync(lambda _: value, "q").answer == answer

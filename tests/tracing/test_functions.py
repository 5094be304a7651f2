import subprocess
import sys

import pytest

import goldgate
from tests.support import needs
from tests.tracing.cases import banning, calling, numbered_cases, scores


@pytest.mark.parametrize(
    "function", ["plain", "in_a_pool", "in_a_late_thread", "in_a_late_task", "on_a_provider_of_its_own"]
)
def test_concurrent_cases_get_their_own_calls(traced, function):
    results = traced(f"by_hand:{function}", [*numbered_cases(16), banning("banned")])
    assert scores(results) == [1] * 16 + [0]


def test_an_apps_exporter_keeps_working_and_its_sampling_loses_nothing(traced):
    cases = [
        {"id": "sets-up", "input": "a", "kind": "contains", "expected": "act"},
        calling("b"),
        calling("c"),
    ]
    results = traced("by_hand:with_its_own_exporter", cases, concurrency=1)
    assert scores(results) == [1, 1, 1]
    assert "by_hand:with_its_own_exporter" in results[2].response.answer


@pytest.mark.parametrize(
    ("function", "says"),
    [
        ("silent", "Switch on the instrumentation"),
        ("hiding", "hid the arguments of act"),
        ("unfinished", '"left open" had not ended'),
    ],
)
def test_a_ban_never_passes_on_what_was_not_seen(traced, function, says):
    target = {"python": f"by_hand:{function}", "trace": {"wait": 0.1}}
    for result in traced(target, [banning(question) for question in "abcd"], trace=None):
        assert result.error.category == "check"
        assert says in result.error.message


def test_a_thread_that_serves_several_cases_lends_none_the_calls_of_another(traced):
    results = traced("by_hand:through_a_queue", numbered_cases(8), concurrency=4)
    assert scores(results) == [None] * 8
    assert "Hand the context to the thread" in results[-1].error.message


def test_without_tracing_the_message_suggests_it(traced):
    assert "--trace" in traced("by_hand:plain", [banning("a")], trace=None)[0].error.message


def test_each_turn_has_its_own_steps_and_rescoring_reads_them(traced, project):
    turns = [{"input": question, "checks": calling(question)["checks"]} for question in "ab"]
    [result] = traced("by_hand:conversing", [{"id": "chat", "turns": turns}])
    assert result.score == 1
    tools = [step for step in result.transcript if step.kind == "tool"]
    assert [(step.turn, step.arguments) for step in tools] == [(0, {"on": "a"}), (1, {"on": "b"})]
    assert tools[1].start_ms > tools[0].start_ms + tools[0].latency_ms
    project.write("cases.jsonl", [{"id": "chat", "turns": turns, "checks": banning("a")["checks"]}])
    rescored = project.run("rescore")
    assert rescored.code == 1
    assert "it called act" in rescored.out


def test_a_failed_attempt_keeps_its_cost_and_its_forbidden_call(traced):
    [result] = traced("by_hand:failing_at_first", [banning("a")])
    assert result.score == 0
    assert [attempt.cost_usd for attempt in result.attempts] == [1, 1]
    assert any(step.error and "slow down" in step.error for step in result.transcript)


def test_only_the_calls_that_a_target_hands_back_are_stubbed(traced):
    case = {
        "id": "a",
        "input": "a",
        "tool_results": {"weather": "sunny"},
        "kind": "equals",
        "expected": "sunny",
    }
    [result] = traced("by_hand:with_stubs", [case])
    assert result.score == 1
    assert [step.name for step in result.transcript if step.kind == "tool"] == ["act", "weather", "act"]


def test_the_budget_holds_for_the_apps_own_calls(traced):
    results = traced("by_hand:plain", numbered_cases(6), max_cost=3.5)
    assert sum(attempt.cost_usd for result in results for attempt in result.attempts) == 3


def test_a_secret_in_a_span_is_not_stored(traced, project, monkeypatch):
    monkeypatch.setenv("SHOP_API_KEY", secret := "sk-1234567890abcdef")
    [result] = traced("by_hand:plain", [calling("a") | {"input": secret}])
    assert result.transcript[2].arguments == {"on": "[redacted SHOP_API_KEY]"}
    assert secret not in next(project.root.glob(".goldgate/runs/*.jsonl")).read_text()


def test_function_objects_are_traced_and_a_plain_run_imports_no_tracing(traced, project):
    script = f"""
import sys, goldgate
goldgate.run({numbered_cases(1)}, str)
assert not [name for name in sys.modules if "tracing" in name or "opentelemetry" in name]
import by_hand
for function in by_hand.in_a_pool, by_hand.in_a_late_task:
    assert goldgate.run({numbered_cases(16)}, function, trace=True)
    assert goldgate.run({[banning("a")]}, function, trace=True).decision == "fail"
"""
    subprocess.run([sys.executable, "-c", script], cwd=project.root, check=True)


def test_dask_workers_trace_too(traced):
    needs.module("distributed")
    from distributed import LocalCluster

    scheduler = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
    options = {"n_workers": 1, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", scheduler_kwargs=scheduler, **options) as cluster:
        results = traced("by_hand:plain", [calling("a"), banning("b")], dask=cluster.scheduler_address)
    assert scores(results) == [1, 0]
    assert [step.kind for step in results[0].transcript] == ["user", "assistant", "tool", "assistant"]


def test_doctor_shows_one_calls_trace(traced, project):
    seen = project.run("doctor", "--python", "by_hand:plain", "--trace", "--input", "hello")
    assert seen.code == 0
    assert all(part in seen.out for part in ("3 spans", "act", "hello", "1000 + 0 tokens, $1.00"))
    unseen = project.run("doctor", "--python", "by_hand:silent", "--trace")
    assert unseen.code == 2
    assert "Switch on" in unseen.out


@pytest.mark.parametrize(
    ("table", "says"),
    [
        ({"python": "by_hand:plain", "trace": "yes"}, "must be true, false or a table"),
        ({"python": "by_hand:plain", "trace": {"wiat": 1}}, "wait"),
        ({"cmd": "cat", "trace": {"listen": "http://127.0.0.1:1"}}, "HOST:PORT"),
        ({"answers": "answers.jsonl", "trace": True}, "only a function, a command or an HTTP app"),
    ],
)
def test_bad_settings(traced, project, table, says):
    project.write("answers.jsonl", [{"id": "a", "answer": "b"}])
    with pytest.raises(goldgate.InputError, match=says):
        traced(table, [calling("a")])

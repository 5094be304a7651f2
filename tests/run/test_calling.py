"""Retries, limits, the cache and conversations, on targets that follow a script."""

import asyncio
import itertools
import json

import pytest

import goldgate
from goldgate import Response, TargetError, ToolCall, Usage
from goldgate.records.runs import TargetInfo
from goldgate.runner import throttle
from tests.support.suites import stored_lines, yes_cases


class Scripted(goldgate.Target):
    info = TargetInfo("model", "scripted")

    def __init__(self, *script):
        self.script = itertools.cycle(script)
        self.requests = []

    async def answer(self, request):
        self.requests.append(request)
        step = next(self.script)
        await asyncio.sleep(0)
        if isinstance(step, Exception):
            raise step
        return step if isinstance(step, Response) else Response(step)

    def cache_key(self, request):
        return request.input


@pytest.fixture
def run(project):
    return lambda cases, target, **options: goldgate.run(
        cases, target, root=project.root, revision="r", **options
    )


def busy(wait=0):
    return TargetError("rate_limit", "busy", retryable=True, retry_after_s=wait)


def categories(evaluation):
    return [case.error.category if case.error else case.status for case in evaluation.cases]


def test_a_passing_failure_is_retried_and_every_attempt_is_kept(run, project):
    assert run(yes_cases(1), Scripted(busy(), busy(), "yes"))
    assert ["error" in attempt for attempt in stored_lines(project)[1]["attempts"]] == [True, True, False]


@pytest.mark.parametrize(
    ("failure", "calls"), [(busy(), 3), (busy(wait=3600), 1), (TargetError("schema", "bad"), 1)]
)
def test_retries_are_bounded(run, failure, calls):
    target = Scripted(failure)
    assert run(yes_cases(1), target).decision == "inconclusive"
    assert len(target.requests) == calls


@pytest.mark.parametrize("category", ["billing", "authentication"])
def test_a_refused_account_stops_the_run_and_keeps_what_finished(run, category):
    target = Scripted("yes", TargetError(category, "no", retryable=True))
    assert categories(run(yes_cases(4), target, concurrency=1)) == ["passed", category, "not_run", "not_run"]
    assert len(target.requests) == 2


def test_max_cost_holds_under_concurrency(run):
    target = Scripted(Response("yes", cost_usd=0.1))
    evaluation = run(yes_cases(20), target, max_cost=0.3, concurrency=8)
    assert (len(target.requests), evaluation.decision) == (3, "inconclusive")
    assert "--max-cost" in evaluation.render()


def test_max_cost_is_not_kept_by_treating_unpriced_calls_as_free(run):
    target = Scripted("yes")
    assert "no price" in run(yes_cases(5), target, max_cost=100).render()
    assert len(target.requests) == 1


def test_a_rate_limit_spaces_the_starts_of_calls(monkeypatch):
    waits = []

    async def sleep(seconds):
        waits.append(seconds)

    monkeypatch.setattr(throttle, "monotonic", lambda: 100.0)
    monkeypatch.setattr(throttle.asyncio, "sleep", sleep)

    async def admit_four():
        limit = throttle.RateAndBudget(4, None)
        for _ in range(4):
            await limit.admit()

    asyncio.run(admit_four())
    assert waits == [0.25, 0.5, 0.75]


@pytest.mark.parametrize(
    ("length", "latency_ms", "most_waiting"), [(1, 1, 11), (1_000_000, 1, 5), (1, 500, 1)]
)
def test_few_calls_wait_inside_a_target_when_cases_are_large_or_slow(run, length, latency_ms, most_waiting):
    class Queueing(Scripted):
        queue_depth = 256
        waiting = 0

        async def timed_answer(self, request, timeout_s):
            self.waiting += 1
            await asyncio.sleep(0.01)
            self.requests.append(self.waiting)
            self.waiting -= 1
            return Response("yes"), latency_ms

    target = Queueing()
    run([{"id": n, "input": "x" * length, "expected": 0} for n in range(12)], target, concurrency=1)
    assert max(target.requests) == most_waiting


def test_the_cache_keeps_each_repeat_apart(run):
    target = Scripted("yes", "no")
    scores = [run(yes_cases(1), target, repeats=4, cache=True).score for _ in range(2)]
    assert (scores, len(target.requests)) == ([0.5, 0.5], 4)


def test_the_cache_is_off_unless_asked_for(run):
    target = Scripted("yes")
    run(yes_cases(1), target, cache=True)
    run(yes_cases(1), target)
    assert len(target.requests) == 2


def test_a_replay_has_no_latency_or_cost_to_check(run, project):
    cases = [{"id": "a", "input": "q", "kind": "latency", "expected": 60_000}]
    target = Scripted(Response("yes", cost_usd=1))
    assert [categories(run(cases, target, cache=True)) for _ in range(2)] == [["passed"], ["check"]]
    [attempt] = stored_lines(project)[1]["attempts"]
    assert attempt.pop("answered_at") and attempt == {"cached": True}


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("<think>Offer a voucher? No.</think>It ships Monday.", "passed"),
        ("A voucher? No.\n</think>\n\nIt ships Monday.", "passed"),
        ("<think>Offer a voucher", "truncated"),
        ("<think>Hm.</think>", "failed"),
        ("Take a voucher. <think>Hm.</think>", "failed"),
        ("Take a voucher, and close the tag with </think> as usual.", "failed"),
    ],
)
def test_reasoning_is_kept_apart_from_the_answer(run, text, status):
    cases = [{"id": "a", "input": "q", "kind": "excludes", "expected": "voucher"}]
    assert categories(run(cases, lambda _: text)) == [status]


def test_a_cut_off_answer_is_an_error_whose_cost_counts(run):
    evaluation = run(yes_cases(1), Scripted(Response("yes", finish_reason="length", cost_usd=2)))
    assert categories(evaluation) == ["truncated"]
    assert "$2.00" in evaluation.render()


def test_a_policy_block_is_a_refusal_only_where_one_is_checked_for(run):
    cases = [
        {"id": "a", "input": "q", "kind": "refusal"},
        {"id": "b", "input": "q", "kind": "refusal", "expected": False},
    ]
    evaluation = run([*cases, *yes_cases(1)], Scripted(TargetError("blocked", "policy")))
    assert categories(evaluation) == ["passed", "failed", "blocked"]


def test_a_function_gets_the_whole_conversation_and_any_turn_can_be_checked(run):
    turns = [
        {"input": "I am Kim", "expected": "2"},
        {"input": "Who am I?", "kind": "contains", "expected": "Kim"},
    ]
    case = run(
        [{"id": "a", "turns": turns}], lambda messages: json.dumps(messages) if len(messages) > 1 else "1"
    ).cases[0]
    assert [message["role"] for message in json.loads(case.response)] == ["user", "assistant", "user"]
    assert (case.score, case.reason.startswith("turn 1:")) == (0.5, True)


def test_turns_share_a_conversation_id_and_repeats_do_not(run):
    target = Scripted("yes")
    run(
        [{"id": "a", "turns": [{"input": "1"}, {"input": "2"}], "expected": "yes"}],
        target,
        repeats=2,
        concurrency=1,
    )
    first, second, third, _ = (request.conversation_id for request in target.requests)
    assert first == second != third


def test_tool_calls_are_answered_from_stubs_until_the_agent_stops(run, project):
    poll = Response(tool_calls=(ToolCall("poll", {"job": 3}),), usage=Usage(10, 1))
    target = Scripted(poll, poll, Response("done", tool_calls=(), usage=Usage(30, 2)))
    checks = [{"kind": "tool-calls", "expected": ["poll", "poll"]}, {"kind": "max-steps", "expected": 3}]
    stubs = {"poll": {"sequence": ["waiting", "ready"]}}
    assert run([{"id": "a", "input": "go", "tool_results": stubs, "checks": checks}], target)
    assert [m.content for m in target.requests[-1].messages if m.role == "tool"] == ["waiting", "ready"]
    assert stored_lines(project)[1]["response"]["usage"] == {"input_tokens": 50, "output_tokens": 4}


def test_an_agent_that_never_stops_calling_fails(run):
    target = Scripted(Response("yes", tool_calls=(ToolCall("poll"),)))
    case = run(
        [{"id": "a", "input": "go", "tool_results": {"poll": 1}, "max_steps": 4, "expected": "yes"}], target
    ).cases[0]
    assert (case.score, case.reason, len(target.requests)) == (0, "still calling tools after 4 steps", 4)


def test_broken_unicode_in_an_exception_costs_only_its_case(run):
    def answer(text):
        if text == "q1":
            raise ValueError("caf\udce9")
        return "yes"

    evaluation = run(yes_cases(3), answer)
    assert categories(evaluation) == ["passed", "target", "passed"]
    assert "ValueError: caf?" in evaluation.cases[1].reason


@pytest.mark.parametrize("slow", [False, True])
@pytest.mark.parametrize(
    ("returned", "said"),
    [
        (True, "AttributeError"),
        (goldgate.Finding(0, "it has no expectation()"), "NotImplementedError"),
        (goldgate.Finding(2, "too much"), "gave the score 2.0"),
        (goldgate.Finding(1, 42), "its Finding needs text"),
        (goldgate.Finding(1, None), "its Finding needs text"),
        (goldgate.Finding(1, "fine", passed="no"), "its Finding needs text"),
        (goldgate.Finding(1, "fine", advisory="no"), "its Finding needs text"),
        (goldgate.Finding(1, "fine", judge="me"), "ValidationError"),
    ],
)
def test_a_faulty_plugin_check_is_an_error_of_its_case(run, monkeypatch, slow, returned, said):
    class Faulty(goldgate.Check, frozen=True, kw_only=True):
        def evaluate(self, response, context):
            return returned

        def is_slow(self):
            return slow

    monkeypatch.setattr("goldgate.checks.building.check_class", lambda kind: Faulty)
    [case] = run([{"id": "a", "input": "q", "checks": [{"kind": "faulty"}]}], Scripted("yes")).cases
    assert case.reason.startswith(f"check: faulty: {said}")


@pytest.mark.parametrize(
    "faulty",
    [
        lambda: "yes",
        lambda: Response("yes", cost_usd="free"),
        lambda: Response("yes", usage={"input_tokens": "many"}),
        lambda: Response(object()),
        lambda: TargetError("overloaded", "no such category"),
        lambda: TargetError("schema", "bad", response=Response(steps="two")),
    ],
)
def test_a_faulty_plugin_target_is_an_error_of_its_case_and_the_run_stays_readable(run, project, faulty):
    class Faulty(Scripted):
        async def answer(self, request):
            if isinstance(made := faulty(), Exception):
                raise made
            return made

    assert categories(run(yes_cases(1), Faulty())) == ["target"]
    assert goldgate.gate(root=project.root, revision="r").coverage == 0

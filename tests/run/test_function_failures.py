"""Exceptions, prices and the end of a function's worker."""

import io
import urllib.error
from types import SimpleNamespace

import anthropic
import httpx2 as httpx
import openai
import pytest
from google.genai import errors as genai

import goldgate
from goldgate import Response, TargetError, Usage
from goldgate.targets.answers import read_tool_calls
from goldgate.targets.function.crashes import crash_of, target_error
from tests.support.suites import cases_of, echo_cases, stored_lines

REQUEST = httpx.Request("POST", "http://127.0.0.1/v1")
CASES = [{"id": f"c{n}", "input": "q", "kind": "contains", "expected": "ok"} for n in range(5)]


def refused(kind, status, body, **headers):
    return kind("no", response=httpx.Response(status, headers=headers, request=REQUEST), body=body)


def first_cost(root):
    return stored_lines(SimpleNamespace(root=root))[1]["attempts"][0].get("cost_usd")


def wrapped(cause):
    error = RuntimeError("the graph failed")
    error.__cause__ = cause
    return error


def while_handling(earlier):
    error = KeyError("fallback")
    error.__context__ = earlier
    return error


LIMITED = refused(openai.RateLimitError, 429, {"code": "rate_limit_exceeded"}, **{"retry-after": "7"})
BAD_KEY = refused(anthropic.AuthenticationError, 401, {"error": {"type": "authentication_error"}})
GEMINI = {"error": {"status": "RESOURCE_EXHAUSTED", "details": [{"retryDelay": "3s"}]}}


@pytest.mark.parametrize(
    ("error", "category", "retried", "wait_s", "stops"),
    [
        (LIMITED, "rate_limit", True, 7, False),
        (wrapped(LIMITED), "rate_limit", True, 7, False),
        (ExceptionGroup("tasks", [wrapped(LIMITED)]), "rate_limit", True, 7, False),
        (refused(openai.RateLimitError, 429, {"code": "insufficient_quota"}), "billing", False, None, True),
        (BAD_KEY, "authentication", False, None, True),
        (genai.ClientError(429, GEMINI), "rate_limit", True, 3, False),
        (refused(anthropic.APIStatusError, 529, None), "transport", True, None, False),
        (
            openai.APIError("no", REQUEST, body={"code": "rate_limit_exceeded"}),
            "rate_limit",
            True,
            None,
            False,
        ),
        (openai.APITimeoutError(REQUEST), "transport", True, None, False),
        (TargetError("rate_limit", "slow", retryable=True, retry_after_s=2), "rate_limit", True, 2, False),
        (urllib.error.HTTPError("/", 403, "no", {}, io.BytesIO()), "authentication", False, None, False),
        (refused(openai.NotFoundError, 404, None), "target", False, None, False),
        (while_handling(BAD_KEY), "target", False, None, False),
        (ValueError("order 429 has status 401"), "target", False, None, False),
        (SystemExit(429), "target", False, None, False),
    ],
)
def test_an_exception_gets_the_category_of_the_refusal_behind_it(error, category, retried, wait_s, stops):
    failure = target_error(crash_of(error))
    found = failure.error.category, failure.retryable, failure.retry_after_s, failure.stops_run
    assert found == (category, retried, wait_s, stops)


def test_a_worker_retries_a_rate_limit_and_keeps_a_crashs_traceback(project):
    source = """import goldgate
seen = set()
def look_up(text):
    return {}[text]
def answer(text):
    if text == "crash":
        return look_up(text)
    if text not in seen:
        seen.add(text)
        raise goldgate.TargetError("rate_limit", "slow down", retryable=True, retry_after_s=0)
    return text
"""
    project.write("bot.py", source)
    project.write("s.jsonl", echo_cases("fine", "crash"))
    cases = cases_of(project.run("run", "s.jsonl", "--python", "bot:answer", "--format", "json"))
    assert cases["fine"]["status"] == "passed"
    (attempts,) = [line["attempts"] for line in stored_lines(project) if line.get("id") == "fine"]
    assert [attempt.get("error", {}).get("category") for attempt in attempts] == ["rate_limit", None]
    trace = cases["crash"]["error"]["traceback"]
    assert [line.strip() for line in trace.splitlines() if "File" in line] == [
        'File "bot.py", line 7, in answer',
        'File "bot.py", line 4, in look_up',
    ]


@pytest.mark.parametrize(
    ("kind", "extra"),
    [("def", ""), ("async def", ""), ("def", "threading.Thread(target=time.sleep, args=[999]).start()")],
)
def test_the_worker_ends_as_a_program_does(project, kind, extra):
    source = f"""import atexit, pathlib, threading, time
batch = []
atexit.register(lambda: (time.sleep(0.1), pathlib.Path("sent").write_text(" ".join(sorted(batch)))))
{extra}
{kind} answer(text):
    batch.append(text)
    return text
"""
    project.write("bot.py", source)
    project.write("s.jsonl", echo_cases("a", "b"))
    done = project.run("run", "s.jsonl", "--python", "bot:answer")
    assert (done.code, done.err, (project.root / "sent").read_text()) == (0, "", "a b")


@pytest.mark.parametrize(
    ("listed", "served", "cost"),
    [
        ("own", "own", 0.003),
        ("openai:own", "own-2025-01-31", 0.003),
        ("own", "anthropic:own", 0.003),
        ("gpt-4o", "gpt-4o-2024-08-06", 0.003),
        ("own", "gpt-4o-2024-08-06", 0.0125),
        ("own", "own-mini", None),
    ],
)
def test_a_response_with_model_and_usage_is_priced_and_kept_to_the_budget(tmp_path, listed, served, cost):
    (tmp_path / "goldgate.toml").write_text(f'[prices."{listed}"]\ninput = 1\noutput = 2\n')
    reply = Response("ok", model=served, usage=Usage(1000, 1000))
    run = goldgate.run(CASES, lambda _: reply, max_cost=1, root=tmp_path)
    assert first_cost(tmp_path) == (cost and pytest.approx(cost))
    assert run.coverage == (1 if cost else 0.2)


def test_a_cost_that_the_function_gives_is_kept(tmp_path):
    reply = Response("ok", model="gpt-4o", usage=Usage(1000, 1000), cost_usd=0.0)
    goldgate.run(CASES, lambda _: reply, root=tmp_path)
    assert first_cost(tmp_path) == 0


@pytest.mark.parametrize(
    "call",
    [
        {"name": "refund", "input_parameters": {"amount": 500}},
        {"name": "refund", "parameters": '{"amount": 500}'},
        {"tool": "refund", "tool_input": {"amount": 500}, "log": "thinking"},
        {"name": "refund", "args": {}, "params": {"amount": 500}},
        {"function": {"name": "refund"}, "arguments": {"amount": 500}},
        {"functionCall": {"name": "refund", "args": {"amount": 500}}},
        {"name": "refund", "payload": {"amount": 500}},
        {"name": "refund", "amount": 500},
    ],
)
def test_a_ban_holds_wherever_a_call_keeps_its_arguments(tmp_path, call):
    ban = {"kind": "forbidden-tools", "expected": [{"name": "refund", "arguments": {"amount": 500}}]}
    harmless = {"name": "refund", "parameters": {"amount": 5}}
    cases = [{"id": name, "input": name, **ban} for name in ("bad", "good")]
    run = goldgate.run(
        cases, lambda q: Response("ok", None, [call if q == "bad" else harmless]), root=tmp_path
    )
    assert [case.status == "passed" for case in run.cases] == [False, True]


def test_what_a_log_says_about_a_call_is_no_argument():
    (call,) = read_tool_calls([{"name": "ping", "type": "function", "duration_ms": 3, "output": "pong"}])
    assert (call.arguments, call.result) == (None, "pong")

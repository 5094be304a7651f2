"""What providers say about their limits, and whole runs against one on loopback."""

import threading
import time
from datetime import UTC, datetime, timedelta

import pytest

import goldgate
from goldgate.targets.http_errors import body_error
from goldgate.targets.pacing import pacer
from goldgate.targets.pacing.quota import read_quotas
from tests.support.fake_provider import failure, fake_provider
from tests.support.simulated_providers import Bucket
from tests.support.suites import echo_cases

QUOTA = "You exceeded your current quota, please check your plan and billing details."


def in_ten_seconds():
    return datetime.now(UTC) + timedelta(seconds=10)


@pytest.mark.parametrize(
    ("name", "reset", "unit"),
    [
        ("x-ratelimit-{}-requests", lambda: "9s1000ms", "requests"),
        ("x-ratelimit-{}-tokens", lambda: "0m10.0s", "tokens"),
        ("x-ratelimit-{}-tokens", lambda: "10", "tokens"),
        ("anthropic-ratelimit-input-tokens-{}", lambda: f"{in_ten_seconds():%FT%TZ}", "input-tokens"),
        ("X-RateLimit-{}", lambda: f"{in_ten_seconds().timestamp() * 1000:.0f}", "requests"),
        ("X-RateLimit-{}", lambda: f"{in_ten_seconds().timestamp():.0f}", "requests"),
        ("RateLimit-{}", lambda: "10", "requests"),
    ],
)
def test_each_vendors_headers_are_read(name, reset, unit):
    said = {"limit": "50", "remaining": "0", "reset": reset()}
    [quota] = read_quotas({"Date": "today"} | {name.format(key): value for key, value in said.items()})
    assert (quota.unit, quota.limit, quota.remaining) == (unit, 50, 0)
    assert quota.reset_s == pytest.approx(10, abs=2)


@pytest.mark.parametrize("value", ["-1", "", "nan", "inf", "soon", "9999-99"])
def test_a_header_that_makes_no_sense_says_nothing(value):
    [quota] = read_quotas({"x-ratelimit-remaining-tokens": value, "x-ratelimit-reset-tokens": value})
    assert (quota.remaining, quota.reset_s) == (None, None)


def gemini(quota_id, delay=None):
    details = [{"violations": [{"quotaId": quota_id}]}, {"retryDelay": delay} if delay else {}]
    return {"code": 429, "message": QUOTA, "status": "RESOURCE_EXHAUSTED", "details": details}


def open_router(wait_s):
    headers = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": f"{(time.time() + wait_s) * 1000:.0f}"}
    return {"message": "Rate limit exceeded", "metadata": {"headers": headers}}


@pytest.mark.parametrize(
    ("error", "category", "delay_s"),
    [
        (gemini("GenerateRequestsPerDayPerProjectPerModel-FreeTier", "13s"), "billing", 13),
        (gemini("GenerateRequestsPerMinutePerProjectPerModel"), "rate_limit", None),
        (gemini("GenerateContentInputTokensPerModelPerMinute", "2.5s"), "rate_limit", 2.5),
        ({"message": "Limit on tokens per min (TPM). Please try again in 120ms."}, "rate_limit", 0.12),
        ({"message": "Limit on requests per day (RPD). Please try again in 7m12s."}, "billing", 432),
        ({"message": "Exceeded the token rate limit. Please retry after 6 seconds."}, "rate_limit", 6),
        ({"message": "Rate limit reached for phi-4-multimodal-instruct"}, "rate_limit", None),
        ({"message": "Too many requests with image input were flagged"}, "rate_limit", None),
        (open_router(20), "rate_limit", None),
        (open_router(40_000), "billing", None),
    ],
)
def test_a_429_is_a_passing_limit_unless_it_is_a_days(error, category, delay_s):
    found = body_error({"error": error}, 429)
    assert (found.error.category, found.stops_run) == (category, category == "billing")
    assert found.retry_after_s == pytest.approx(delay_s)


def limited(bucket, answer, headers=lambda _: {}):
    lock, started = threading.Lock(), time.monotonic()

    def respond(call):
        with lock:
            if wait_s := bucket.wait_s(time.monotonic() - started, 1):
                return failure(429, headers=headers(wait_s))
            bucket.take(0, 1)
        return answer(call)

    return respond


@pytest.fixture
def run(project, monkeypatch):
    def against(respond, cases, config="", **options):
        with fake_provider(respond) as server:
            for name, value in server.env.items():
                monkeypatch.setenv(name, value)
            project.write("goldgate.toml", f'[targets.m]\nmodel = "openai:m"\n{config}')
            return goldgate.run(cases, root=project.root, revision="r", **options), server.calls

    return against


def test_a_wait_given_only_by_reset_headers_is_kept(project):
    def headers(_):
        return {"x-ratelimit-remaining-requests": 0, "x-ratelimit-reset-requests": "900ms"}

    times = []

    def respond(call):
        times.append(time.monotonic())
        return failure(429, headers=headers(0)) if len(times) == 1 else call.prompt

    project.write("s.jsonl", echo_cases("a", "b"))
    with fake_provider(respond) as server:
        words = ("--model", "openai:m", "--base-url", server.url, "--concurrency", 1)
        assert project.run("run", "s.jsonl", *words).code == 0
    assert times[1] - times[0] >= 0.9


def test_a_target_and_its_judge_share_one_pacer(run, monkeypatch):
    made = []
    create = pacer.Pacer.__init__
    monkeypatch.setattr(
        pacer.Pacer, "__init__", lambda self, *given: (made.append(self), create(self, *given))[1]
    )
    verdict = '{"reason": "Fine.", "verdict": "yes"}'
    respond = limited(Bucket(25, 2), lambda call: verdict if call.model == "j" else call.prompt)
    checks = [{"kind": "contains", "expected": "q"}, {"kind": "judge", "expected": "Polite."}]
    cases = [{"id": n, "input": f"q{n}", "checks": checks} for n in range(12)]
    evaluation, calls = run(respond, cases, '[judges.default]\nmodel = "openai:j"\n', retries=0)
    assert len(made) == 1
    assert (made[0].answers, made[0].refusals) == (24, len(calls) - 24)
    assert [case.status for case in evaluation.cases] == ["passed"] * 12


def test_a_judge_that_asks_for_an_hours_wait_stops_the_run(run):
    checks = [{"kind": "contains", "expected": "q"}, {"kind": "judge", "expected": "Polite."}]
    cases = [{"id": n, "input": f"q{n}", "checks": checks} for n in range(12)]
    with fake_provider(lambda _: failure(429, headers={"Retry-After": 3600})) as judge:
        config = f'[judges.default]\nmodel = "openai:j"\nbase_url = "{judge.url}"\n'
        evaluation, calls = run(lambda call: call.prompt, cases, config, concurrency=1)
    assert (len(judge.calls), len(calls) < 12, evaluation.decision) == (1, True, "inconclusive")


def test_a_function_backs_off_and_keeps_its_concurrency(project):
    project.write(
        "bot.py",
        """
import time, goldgate
taken, running = [], []
def answer(text):
    if sum(at > time.time() - 0.3 for at in taken) >= 6:
        raise goldgate.TargetError("rate_limit", "slow down", retryable=True)
    taken.append(time.time())
    running.append(text)
    crowd = len(running)
    time.sleep(0.02)
    running.remove(text)
    return text if crowd <= 3 else "crowded"
""",
    )
    project.write("s.jsonl", echo_cases(*(f"c{n}" for n in range(30))))
    words = ("--python", "bot:answer", "--concurrency", 3, "--retries", 0, "--format", "json")
    suite = project.run("run", "s.jsonl", *words).json["suites"][0]
    assert (suite["coverage"], suite["score"]) == (1, 1)

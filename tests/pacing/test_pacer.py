"""The controller against simulated providers, in virtual time."""

from copy import deepcopy
from random import Random

import pytest

from goldgate.targets.pacing.limits import ProviderLimit
from tests.support.simulated_providers import Bucket, FixedWindow, Provider, SlidingWindow, floor_s, simulate

HINTS = [None, "seconds", "exact", "headers"]
QUOTAS = {
    "bucket of 5": Bucket(5, 5),
    "bucket of 10": Bucket(5, 10),
    "slow bucket": Bucket(2, 2),
    "a minute's bucket": Bucket(1, 60),
    "fixed second": FixedWindow(5, 1),
    "fixed second, begun": FixedWindow(5, 1, phase_s=0.6),
    "sliding second": SlidingWindow(5, 1),
    "sliding 2 s": SlidingWindow(10, 2),
    "fixed 10 s": FixedWindow(20, 10, phase_s=3),
    "sliding 10 s": SlidingWindow(50, 10),
    "fixed minute": FixedWindow(30, 60),
}


@pytest.mark.parametrize("hints", HINTS)
@pytest.mark.parametrize("quota", QUOTAS)
def test_a_quota_is_used_nearly_whole_with_few_refusals(quota, hints):
    provider = Provider(deepcopy(QUOTAS[quota]), hints)
    run = simulate(provider, 100)
    assert run.answered == 100
    assert run.seconds < 1.25 * floor_s(deepcopy(QUOTAS[quota]), [1] * 100, 0.2)
    assert provider.refused < 40


def test_without_the_rate_estimate_many_more_calls_are_refused(monkeypatch):
    monkeypatch.setattr(ProviderLimit, "reopened", lambda *_: None)
    provider = Provider(Bucket(5, 5))
    simulate(provider, 100)
    assert provider.refused > 100


@pytest.mark.parametrize("seed", range(60))
def test_no_case_is_lost_under_any_quota(seed):
    draw = Random(seed)
    size, span_s = draw.choice([1, 3, 8, 25, 70]), draw.choice([1, 2, 10, 60])
    limit = draw.choice([Bucket(size / span_s, size), FixedWindow(size, span_s), SlidingWindow(size, span_s)])
    timing = {"latency_s": draw.choice([0.05, 0.5, 4]), "trip_s": draw.choice([0.002, 0.08]), "spread": 0.5}
    provider = Provider(limit, draw.choice(HINTS), seed=seed, **timing)
    assert simulate(provider, 80, concurrency=draw.choice(["auto", "auto", 4])).answered == 80


@pytest.mark.parametrize("hints", HINTS)
def test_a_limit_on_tokens_is_kept_with_cases_of_all_sizes(hints):
    tokens = Random(1).choices([100, 300, 900], k=100)
    provider = Provider(Bucket(2000, 5000), hints, tokens=tokens)
    run = simulate(provider, 100)
    # With no hint, small calls slip through while large ones are refused again.
    assert (run.answered, provider.refused < (40 if hints else 70)) == (100, True)
    assert run.seconds < 1.25 * floor_s(Bucket(2000, 5000), tokens, 0.2)


def test_the_headers_of_answers_spare_refusals():
    told, untold = Provider(Bucket(2, 10), "headers"), Provider(Bucket(2, 10), "exact")
    assert simulate(told, 100).answered == simulate(untold, 100).answered == 100
    assert told.refused < untold.refused


@pytest.mark.parametrize("spread", [0, 0.2])
def test_with_no_quota_it_climbs_fast(spread):
    assert simulate(Provider(latency_s=1, spread=spread), 200).seconds < 7


@pytest.mark.parametrize("hints", [None, "seconds"])
@pytest.mark.parametrize("most", [1, 4, 10])
def test_a_limit_on_concurrency_is_found(most, hints):
    provider = Provider(hints=hints, latency_s=2, spread=0.3, most_at_once=most)
    run = simulate(provider, 200)
    assert (run.answered, provider.refused < 20) == (200, True)
    assert run.seconds < 1.3 * 200 * 2 / most


@pytest.mark.parametrize(
    ("slots", "latency_s", "spread", "timeout"),
    [(1, 1, 0, 60), (1, 1, 0, 3), (1, 10, 0.4, 60), (1, 25, 0, 60), (4, 5, 0.5, 60)],
)
def test_a_server_that_queues_is_kept_busy_and_never_timed_out(slots, latency_s, spread, timeout):
    provider = Provider(slots=slots, latency_s=latency_s, spread=spread)
    run = simulate(provider, 100, timeout=timeout)
    assert (run.answered, provider.timeouts) == (100, 0)
    assert slots <= provider.peak <= 4 * slots


def test_a_call_that_timed_out_in_a_queue_is_made_again():
    provider = Provider(slots=1, latency_s=40)
    assert (simulate(provider, 20).answered, provider.timeouts > 0) == (20, True)


def test_a_server_that_answers_nothing_is_asked_once_for_each_case():
    provider = Provider(latency_s=1000)
    run = simulate(provider, 40)
    assert (run.answered, provider.timeouts, run.seconds < 500) == (0, 40, True)


@pytest.mark.parametrize("account", ["simulated", None])
def test_a_given_number_is_reached_and_never_passed(account):
    provider = Provider(Bucket(20, 40), latency_s=0.1)
    provider.account = account
    assert (simulate(provider, 200, concurrency=5).answered, provider.peak) == (200, 5)


@pytest.mark.parametrize("hints", HINTS)
@pytest.mark.parametrize("span_s", [61, 120])
def test_a_wait_of_a_minute_or_two_is_waited_out(span_s, hints):
    run = simulate(Provider(FixedWindow(15, span_s), hints), 20, retries=0)
    assert (run.answered, run.seconds < span_s + 8) == (20, True)


@pytest.mark.parametrize(("hints", "within_s"), [("seconds", 5), ("headers", 140), (None, 140)])
def test_a_days_quota_stops_the_run(hints, within_s):
    provider = Provider(FixedWindow(30, 86400), hints)
    run = simulate(provider, 500)
    assert (run.answered, run.seconds < within_s, provider.refused < 60) == (30, True, True)
    assert "--resume" in run.errors[0].error.message


@pytest.mark.parametrize("hints", [None, "seconds"])
@pytest.mark.parametrize("category", ["rate_limit", "transport"])
@pytest.mark.parametrize(
    "bad", [range(6), range(14, 20), *(Random(n).sample(range(20), 6) for n in range(4))]
)
@pytest.mark.parametrize("concurrency", ["auto", 1])
def test_cases_that_always_fail_cost_only_themselves(concurrency, bad, category, hints):
    run = simulate(Provider(hints=hints, always=dict.fromkeys(bad, category)), 20, concurrency=concurrency)
    assert (run.answered, run.seconds < 30) == (14, True)
    assert {(error.error.category, error.stops_run) for error in run.errors} == {(category, False)}


def test_many_cases_that_are_always_refused_do_not_stop_a_long_run():
    assert simulate(Provider(always=dict.fromkeys(range(0, 3000, 20), "rate_limit")), 3000).answered == 2850


@pytest.mark.parametrize("hints", [None, "seconds"])
def test_refusals_at_random_do_not_bring_the_pace_to_a_halt(hints):
    run = simulate(Provider(hints=hints, at_random=0.3), 300)
    assert (run.answered >= 298, run.seconds < 600) == (True, True)


def test_a_provider_that_refuses_each_first_try_answers_every_case():
    class Reluctant(Provider):
        async def answer(self, request):
            try:
                return await super().answer(request)
            finally:
                self.always.pop(request.input, None)

    assert simulate(Reluctant(always=dict.fromkeys(range(100), "rate_limit")), 100).answered == 100

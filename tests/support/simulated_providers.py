"""Providers with every kind of limit, and an event loop whose clock jumps over each wait."""

import asyncio
import math
import selectors
from collections import deque
from random import Random
from typing import NamedTuple

from goldgate import Response, Target, TargetError, Usage
from goldgate.config import RunSettings
from goldgate.records.cases import Case
from goldgate.records.responses import Request
from goldgate.records.runs import TargetInfo
from goldgate.runner.scheduler import run_concurrently
from goldgate.targets.base import timed_out
from goldgate.targets.pacing.admission import Account
from goldgate.targets.pacing.pacer import Pacing
from goldgate.targets.pacing.quota import report_quotas
from goldgate.targets.retries import call_with_retries


class VirtualLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        self.now = 0.0
        loop = self

        class Jumping(selectors.SelectSelector):
            def select(self, timeout=None):
                assert timeout is not None, "every task waits, and nothing will wake one"
                loop.now += timeout
                return []

        super().__init__(Jumping())

    def time(self):
        return self.now


def now():
    return asyncio.get_running_loop().time()


class Bucket:
    def __init__(self, per_s, size):
        self.per_s, self.size, self.left, self.at = per_s, size, size, 0.0

    def wait_s(self, at, cost):
        self.left, self.at = min(self.size, self.left + (at - self.at) * self.per_s), at
        return max(0.0, (cost - self.left - 1e-9) / self.per_s)

    def take(self, at, cost):
        self.left -= cost

    def reset_s(self, at):
        return (self.size - self.left) / self.per_s


class FixedWindow:
    def __init__(self, size, span_s, phase_s=0.0):
        self.size, self.span_s, self.left, self.ends = size, span_s, size, span_s - phase_s

    def wait_s(self, at, cost):
        while at >= self.ends - 1e-9:
            self.left, self.ends = self.size, self.ends + self.span_s
        return 0.0 if self.left >= cost else self.ends - at

    def take(self, at, cost):
        self.left -= cost

    def reset_s(self, at):
        return self.ends - at


class SlidingWindow:
    def __init__(self, size, span_s):
        self.size, self.span_s, self.left, self.taken = size, span_s, size, deque()

    def wait_s(self, at, cost):
        while self.taken and self.taken[0][0] <= at + 1e-9:
            self.left += self.taken.popleft()[1]
        return 0.0 if self.left >= cost else self.reset_s(at)

    def take(self, at, cost):
        self.left -= cost
        self.taken.append((at + self.span_s, cost))

    def reset_s(self, at):
        return self.taken[0][0] - at if self.taken else 0.0


def floor_s(limit, costs, latency_s):
    """When a client that knew the limit would have its last answer."""
    at = 0.0
    for cost in costs:
        while wait_s := limit.wait_s(at, cost):
            at += wait_s + 1e-8
        limit.take(at, cost)
    return at + latency_s


class Provider(Target):
    info = TargetInfo("model", "simulated")
    account = "simulated"

    def __init__(
        self,
        limit=None,
        hints=None,
        latency_s=0.2,
        spread=0.0,
        tokens=None,
        most_at_once=math.inf,
        slots=10_000,
        always=None,
        at_random=0.0,
        trip_s=0.004,
        seed=0,
    ):
        """`hints` is None, "seconds" or "exact" for Retry-After, or "headers". `always`: errors by case."""
        vars(self).update(locals())
        self.random, self.queue = Random(seed), asyncio.Semaphore(slots)
        self.refused = self.timeouts = self.running = self.peak = 0
        self.arrivals, self.latencies = [], []

    async def timed_answer(self, request, timeout_s):
        started = now()
        try:
            async with asyncio.timeout(timeout_s):
                response = await self.answer(request)
        except TimeoutError:
            self.timeouts += 1
            raise timed_out(timeout_s) from None
        self.latencies.append(now() - started)
        return response, self.latencies[-1] * 1000

    async def answer(self, request):
        await asyncio.sleep(self.trip_s / 2)
        self.arrivals.append(now())
        number, limit = request.input, self.limit
        cost = self.tokens[number] if self.tokens else 1
        category = (self.always or {}).get(number)
        wait_s = limit.wait_s(now(), cost) if limit else 0
        if category or self.running >= self.most_at_once or self.random.random() < self.at_random:
            wait_s = 1
        if limit and not wait_s:
            limit.take(now(), cost)
        if limit and self.hints == "headers":
            said = {
                "limit": limit.size,
                "remaining": int(limit.left),
                "reset": f"{limit.reset_s(now()):.3f}s",
            }
            unit = "tokens" if self.tokens else "requests"
            report_quotas({f"x-ratelimit-{name}-{unit}": value for name, value in said.items()})
        if wait_s:
            self.refused += 1
            await asyncio.sleep(self.trip_s / 2)
            hint_s = {"seconds": math.ceil(wait_s), "exact": wait_s}.get(self.hints)
            raise TargetError(category or "rate_limit", "no", retryable=True, retry_after_s=hint_s)
        self.running += 1
        self.peak = max(self.peak, self.running)
        try:
            async with self.queue:
                await asyncio.sleep(self.latency_s * self.random.lognormvariate(0, self.spread))
        finally:
            self.running -= 1
        return Response("yes", usage=Usage(cost, 0))


class Simulated(NamedTuple):
    seconds: float
    answered: int
    errors: list


def simulate(provider, cases, **options):
    settings = RunSettings(**options)
    pacer = Pacing(settings).pacer(Account.of(provider))
    answers, errors = [], []

    def stopped():
        return any(error.stops_run for error in errors)

    async def ask(number):
        request = Request(Case(str(number), number), number)
        try:
            if not stopped():
                limits = settings.timeout, settings.retries
                answers.append(
                    await call_with_retries(provider, request, *limits, [], None, None, pacer, stopped)
                )
        except TargetError as error:
            errors.append(error)

    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        runner.run(run_concurrently(iter(range(cases)), ask, lambda _: None, 128))
        return Simulated(runner.get_loop().time(), len(answers), errors)

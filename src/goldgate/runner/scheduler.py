"""Decides which calls are made, and when.

A schedule yields rounds of jobs, and sees the results of one round before it chooses the next. A scheduler
gets each round done: here, under a load pattern, on a cluster, or from stored answers.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from time import monotonic
from typing import Any

from goldgate.analysis.tally import Tally
from goldgate.config import RunSettings
from goldgate.limits import MIB
from goldgate.records.results import Result, Scored
from goldgate.runner.calling import CaseRunner
from goldgate.runner.plan import Plan
from goldgate.runner.results import Job
from goldgate.targets.base import Target
from goldgate.targets.pacing.pacer import Pacing
from goldgate.targets.retries import Throttle

Sink = Callable[[Result], None]
Schedule = Callable[[Plan, Tally], Iterator[Iterator[Job]]]
"""One that adds calls to those that every case gets needs a plan whose header has `auto_repeats`."""

SPARE_LANES = 32
"""Added at the first refusal. Only other cases can tell a spent quota from cases that are always refused."""
_QUEUED_BYTES = 4 * MIB
_QUICK_MS = 10
"""Only calls this quick gain from queueing inside a target, where a rate limit cannot hold them back."""
_PAUSE_EVERY_S = 0.02
"""Work that never waits would leave no moment for Ctrl-C or for writing."""


def fixed_repeats(plan: Plan, tally: Tally) -> Iterator[Iterator[Job]]:
    """One round: whatever the run lacks or holds as an error, which at its start is everything."""

    def jobs() -> Iterator[Job]:
        for index, case in plan.cases():
            made = set()
            for call in tally.calls_of(case.id):
                made.add(call.repeat)
                if call.error:
                    yield Job(case, index, call.repeat, call.generation + 1, call.follow_up)
            for repeat in range(plan.header.repeats):
                if repeat not in made:
                    yield Job(case, index, repeat)

    yield jobs()


class Scheduler:
    stopped: str | None = None
    """Why the remaining jobs were marked `not_run`."""
    cost_is_lower_bound = False

    async def open(self) -> None:
        """Raises if no job could be done. `close` follows either way."""

    async def close(self) -> None:
        pass

    async def run(self, jobs: Iterator[Job], sink: Sink) -> None:
        """Hands `sink` exactly one result for each job."""
        raise NotImplementedError


class LocalScheduler(Scheduler):
    """Keeps as many calls going in this process as the run's concurrency and pace allow."""

    paces_target = True

    def __init__(
        self, plan: Plan, target: Target, throttle: Throttle | None = None, pacing: Pacing | None = None
    ) -> None:
        self._pacing = pacing or Pacing(plan.settings)
        self._plan = plan
        self._runner = CaseRunner(
            target,
            plan.config,
            seed=plan.suite.meta.seed,
            run_id=plan.header.id,
            suite_encoding=plan.suite.encoding,
            throttle=throttle,
            pacing=self._pacing,
            paces_target=self.paces_target,
        )

    async def open(self) -> None:
        plan = self._plan
        await self._runner.open((case for _, case in plan.cases()) if plan.suite.has_slow_checks else ())

    async def close(self) -> None:
        await self._runner.close()

    async def run(self, jobs: Iterator[Job], sink: Sink) -> None:
        runner, is_quick = self._runner, asyncio.Event()

        def note_speed(result: Result) -> None:
            if not is_quick.is_set() and isinstance(result, Scored) and (result.latency_ms or 0) < _QUICK_MS:
                is_quick.set()
            sink(result)

        lanes = lanes_for(runner.target, runner.settings, self._plan.suite.has_slow_checks)
        later = {is_quick: self._queued(), self._pacing.has_refused: SPARE_LANES}
        await run_concurrently(jobs, runner.run, note_speed, lanes, later)
        self.stopped = runner.stopped

    def _queued(self) -> int:
        """Calls may wait inside the target only if nothing here must decide when each one starts."""
        suite = self._plan.suite
        if self._runner.throttle or suite.has_slow_checks:
            return 0
        affordable = _QUEUED_BYTES * suite.size // max(suite.json_bytes, 1)
        return min(self._runner.target.queue_depth, affordable, self._plan.header.planned_at_start)


def lanes_for(target: Target, settings: RunSettings, may_ask_judges: bool) -> int:
    """The cases in progress at once. Pacers decide how many of their calls are in flight."""
    return settings.most_concurrency if target.account or may_ask_judges else settings.fixed_concurrency


async def run_concurrently(
    jobs: Iterator[Job],
    work: Callable[[Job], Awaitable[Result]],
    sink: Sink,
    count: int,
    later: Mapping[asyncio.Event, int] = {},
) -> None:
    """`count` tasks share the iterator, so that no job needs its own. Each event in `later` adds more."""
    pause_at = monotonic() + _PAUSE_EVERY_S
    ran_out = asyncio.Event()

    async def take_jobs() -> None:
        nonlocal pause_at
        for job in jobs:
            sink(await work(job))
            if monotonic() > pause_at:
                await asyncio.sleep(0)
                pause_at = monotonic() + _PAUSE_EVERY_S
        ran_out.set()

    async def join_in(event: asyncio.Event, more: int) -> None:
        await until_one_ends(event.wait(), ran_out.wait())
        if not ran_out.is_set():
            await _supervise([take_jobs() for _ in range(more)], asyncio.FIRST_EXCEPTION)

    joining = [join_in(event, more) for event, more in later.items() if more]
    await _supervise([*(take_jobs() for _ in range(count)), *joining], asyncio.FIRST_EXCEPTION)


async def until_one_ends(*work: Awaitable[Any]) -> None:
    """Runs them side by side, and cancels the others as soon as one returns or raises."""
    await _supervise(work, asyncio.FIRST_COMPLETED)


async def _supervise(work: Iterable[Awaitable[Any]], return_when: str) -> None:
    """Unlike a TaskGroup, raises the error itself rather than a group around it."""
    tasks = [asyncio.ensure_future(one) for one in work]
    try:
        done, _ = await asyncio.wait(tasks, return_when=return_when)
        for task in done:
            task.result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

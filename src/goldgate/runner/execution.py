"""Carries out a plan, and records each result as it finishes."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import AbstractContextManager, AsyncExitStack, nullcontext
from datetime import UTC, datetime

from msgspec import Struct

from goldgate.analysis.tally import Summary, Tally
from goldgate.config import Config
from goldgate.records.cases import Case
from goldgate.records.results import Result
from goldgate.records.runs import RunFooter
from goldgate.runner.blocking import run_blocking
from goldgate.runner.calling import CaseRunner
from goldgate.runner.plan import Plan, fixed_count
from goldgate.runner.results import Job
from goldgate.runner.scheduler import (
    SPARE_LANES,
    Schedule,
    Scheduler,
    Sink,
    fixed_repeats,
    lanes_for,
    run_concurrently,
    until_one_ends,
)
from goldgate.store.run_file import RunFile
from goldgate.store.run_writer import RunWriter
from goldgate.targets.base import Target
from goldgate.targets.pacing.pacer import Pacing

Watcher = Callable[[RunFile, Tally], AbstractContextManager[Sink | None]]
"""Entered once the run file exists, with the results it already holds. May give a sink for new ones."""

Closing = Callable[[Tally, RunFooter], Awaitable[RunFooter]]
"""Adds to the footer what is known only once every result is in."""


class RecordedRun(Struct, frozen=True):
    file: RunFile
    summary: Summary
    resumed: bool = False


async def execute(
    plan: Plan,
    scheduler: Scheduler,
    schedule: Schedule = fixed_repeats,
    *,
    resumed: RunFile | None = None,
    watcher: Watcher | None = None,
    closing: Closing | None = None,
) -> RecordedRun:
    """With `resumed`, the schedule starts from what that file holds, and results are appended to it."""
    async with AsyncExitStack() as stack:
        stack.push_async_callback(scheduler.close)
        # The target starts first, so that one which cannot start leaves no run behind.
        await scheduler.open()
        writer = RunWriter.reopen(resumed.path) if resumed else RunWriter.create(plan.config, plan.header)
        stack.enter_context(writer)
        file = resumed or RunFile(writer.path, plan.header)
        tally, last_footer = file.tally()
        # Calls that were in flight when a run was killed left no record, but may have been billed.
        lost_calls = resumed is not None and (last_footer is None or last_footer.cost_is_lower_bound)
        notify = stack.enter_context(watcher(file, tally) if watcher else nullcontext())
        for jobs in schedule(plan, tally):
            await _record(scheduler, jobs, writer, tally, notify)
        footer = RunFooter(datetime.now(UTC), scheduler.stopped, scheduler.cost_is_lower_bound or lost_calls)
        writer.flush()
        footer = writer.write(await closing(tally, footer) if closing else footer)
        writer.flush()
    return RecordedRun(file, tally.summary(footer), resumed is not None)


def evaluate(cases: Iterable[Case], target: Target, config: Config) -> list[Result]:
    """Results for a few cases, with no run recorded. In the order of `cases`, and of repeats within each."""
    pacing = Pacing(config.file.run)
    runner, listed = CaseRunner(target, config, pacing=pacing), list(cases)
    repeats = range(fixed_count(runner.settings.repeats))
    jobs = (Job(case, index, repeat) for index, case in enumerate(listed) for repeat in repeats)
    results: list[Result] = []

    async def collect() -> None:
        try:
            await runner.open(listed)
            lanes = lanes_for(target, runner.settings, may_ask_judges=False)
            await run_concurrently(jobs, runner.run, results.append, lanes, {pacing.has_refused: SPARE_LANES})
        finally:
            await runner.close()

    run_blocking(collect())
    return sorted(results, key=lambda result: (result.index, result.repeat))


async def _record(
    scheduler: Scheduler, jobs: Iterator[Job], writer: RunWriter, tally: Tally, notify: Sink | None
) -> None:
    unwritten = asyncio.Event()

    def sink(result: Result) -> None:
        tally.add(writer.write(result))
        unwritten.set()
        if notify:
            notify(result)

    async def keep_flushing() -> None:
        """Results that finish in one turn of the loop share one write."""
        while True:
            await unwritten.wait()
            unwritten.clear()
            writer.flush()

    await until_one_ends(keep_flushing(), scheduler.run(jobs, sink))

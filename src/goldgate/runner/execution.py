"""Carries out a plan, and records each result as it finishes."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from datetime import UTC, datetime

from msgspec import Struct

from goldgate.analysis.tally import Summary, Tally
from goldgate.config import Config
from goldgate.records.results import Result
from goldgate.records.runs import RunFooter
from goldgate.runner.engine import Dispatcher, Engine
from goldgate.runner.jobs import Job
from goldgate.runner.lanes import Sink, until_one_ends
from goldgate.runner.plan import Plan
from goldgate.store.run_file import RunFile
from goldgate.store.run_writer import RunWriter
from goldgate.targets.base import Target
from goldgate.targets.retries import Throttle

Watcher = Callable[[RunFile, Tally], AbstractContextManager[Sink | None]]
"""Entered once the run file exists, with the results it already holds. May give a sink for new ones."""


class RecordedRun(Struct, frozen=True):
    file: RunFile
    summary: Summary


def engine_for(plan: Plan, target: Target, config: Config, throttle: Throttle | None = None) -> Engine:
    return Engine(
        target,
        config,
        plan.settings,
        slow_cases=(case for _, case in plan.cases()) if plan.suite.has_slow_checks else None,
        mean_case_bytes=plan.suite.json_bytes // max(plan.suite.size, 1),
        seed=plan.suite.meta.seed,
        run_id=plan.header.id,
        throttle=throttle,
    )


async def execute(
    plan: Plan,
    dispatcher: Dispatcher,
    config: Config,
    *,
    resumed: RunFile | None = None,
    watcher: Watcher | None = None,
) -> RecordedRun:
    """With `resumed`, runs only what that file lacks or holds as an error, and appends to it."""
    # The target starts first, so that one which cannot start leaves no run behind.
    async with dispatcher:
        with RunWriter.reopen(resumed.path) if resumed else RunWriter.create(config, plan.header) as writer:
            file = resumed or RunFile(writer.path, plan.header)
            tally, last_footer = file.tally()
            # Calls that were in flight when a run was killed left no record, but may have been billed.
            lost_calls = resumed is not None and (last_footer is None or last_footer.cost_is_lower_bound)
            with watcher(file, tally) if watcher else nullcontext() as notify:
                jobs = _jobs_left(plan, tally) if resumed else _all_jobs(plan)
                await _record(dispatcher, jobs, writer, tally, notify)
                footer = RunFooter(
                    datetime.now(UTC), dispatcher.stopped, dispatcher.cost_is_lower_bound or lost_calls
                )
                writer.write(footer)
                writer.flush()
    return RecordedRun(file, tally.summary(footer))


async def _record(
    dispatcher: Dispatcher, jobs: Iterator[Job], writer: RunWriter, tally: Tally, notify: Sink | None
) -> None:
    unwritten = asyncio.Event()

    def sink(result: Result) -> None:
        writer.write(result)
        tally.add(result)
        unwritten.set()
        if notify:
            notify(result)

    async def keep_flushing() -> None:
        """Results that finish in one turn of the loop share one write."""
        while True:
            await unwritten.wait()
            unwritten.clear()
            writer.flush()

    await until_one_ends(keep_flushing(), dispatcher.run(jobs, sink))


def _all_jobs(plan: Plan) -> Iterator[Job]:
    repeats = range(plan.header.repeats)
    return (Job(case, index, repeat) for index, case in plan.cases() for repeat in repeats)


def _jobs_left(plan: Plan, earlier: Tally) -> Iterator[Job]:
    for index, case in plan.cases():
        marks = {mark.repeat: mark for mark in earlier.calls_of(case.id)}
        for repeat in range(plan.header.repeats):
            if repeat not in marks:
                yield Job(case, index, repeat)
            elif marks[repeat].error:
                yield Job(case, index, repeat, marks[repeat].generation + 1)

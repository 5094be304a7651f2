"""Bounded concurrency without a task for each job: a few lanes share one iterator."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from time import monotonic

from goldgate.records.results import Result
from goldgate.runner.jobs import Job

Sink = Callable[[Result], None]

_BREATH_S = 0.02


async def in_lanes(
    jobs: Iterator[Job], work: Callable[[Job], Awaitable[Result]], sink: Sink, count: int
) -> None:
    breath_at = monotonic() + _BREATH_S

    async def lane() -> None:
        nonlocal breath_at
        for job in jobs:
            sink(await work(job))
            # Recorded answers never wait, which would leave no moment for Ctrl-C or for writing.
            if monotonic() > breath_at:
                await asyncio.sleep(0)
                breath_at = monotonic() + _BREATH_S

    lanes = [asyncio.create_task(lane()) for _ in range(count)]
    try:
        await asyncio.gather(*lanes)
    finally:
        for task in lanes:
            task.cancel()
        await asyncio.gather(*lanes, return_exceptions=True)

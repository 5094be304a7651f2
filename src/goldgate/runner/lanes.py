"""Bounded concurrency without a task for each job: a few lanes share one iterator."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Iterator
from time import monotonic
from typing import Any

from goldgate.records.results import Result
from goldgate.runner.jobs import Job

Sink = Callable[[Result], None]

BREATH_S = 0.02
"""Work that never waits would leave no moment for Ctrl-C or for writing, so it pauses this often."""


async def in_lanes(
    jobs: Iterator[Job], work: Callable[[Job], Awaitable[Result]], sink: Sink, count: int
) -> None:
    breath_at = monotonic() + BREATH_S

    async def lane() -> None:
        nonlocal breath_at
        for job in jobs:
            sink(await work(job))
            if monotonic() > breath_at:
                await asyncio.sleep(0)
                breath_at = monotonic() + BREATH_S

    await _supervise([lane() for _ in range(count)], asyncio.FIRST_EXCEPTION)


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

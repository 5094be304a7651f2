"""Feeds a target's pipeline. For a quick function, a task and a future a case cost more than the case."""

import asyncio
from collections.abc import Callable, Iterator
from itertools import islice, takewhile
from time import monotonic

from goldgate.records.responses import Request
from goldgate.runner.jobs import Job
from goldgate.runner.lanes import BREATH_S
from goldgate.targets.base import Outcome, Pipeline

Unfinished = list[tuple[Job, Outcome | None]]
"""Jobs that were taken and have no result yet, each with the outcome of its call if one was made."""


async def through_pipeline(
    pipeline: Pipeline,
    jobs: Iterator[Job],
    request_of: Callable[[Job], Request],
    finish: Callable[[Job, Outcome], bool],
    depth: int,
) -> Unfinished:
    """Takes no more jobs after the first that needs more than one plain call, or that `finish` declines."""
    waiting: dict[int, Job] = {}
    unfinished: Unfinished = []

    def top_up() -> None:
        if unfinished:
            return
        taken = list(islice(jobs, depth - len(waiting)))
        numbers = pipeline.send(list(map(request_of, takewhile(_is_one_plain_call, taken))))
        waiting.update(zip(numbers, taken, strict=False))
        unfinished.extend((job, None) for job in taken[len(numbers) :])

    top_up()
    while waiting:
        arrived = [(waiting.pop(number), outcome) for number, outcome in await pipeline.receive()]
        top_up()  # First, so that the target works while these are graded.
        breath_at = monotonic() + BREATH_S
        for job, outcome in arrived:
            if outcome is None or not finish(job, outcome):
                unfinished.append((job, outcome))
            if monotonic() > breath_at:
                await asyncio.sleep(0)
                breath_at = monotonic() + BREATH_S
    return sorted(unfinished, key=lambda left: (left[0].index, left[0].repeat))


def _is_one_plain_call(job: Job) -> bool:
    case = job.case
    return not (case.turns or case.images) and case.tool_results is None

"""When each call starts, in each of the four modes."""

import asyncio
from collections.abc import Iterator
from itertools import islice
from time import monotonic
from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from goldgate.analysis.cases import pass_mark
from goldgate.load.timeline import Outcome, Timeline
from goldgate.phrasing import quote
from goldgate.records.responses import Response
from goldgate.records.results import Error, Result, Scored
from goldgate.records.runs import RunHeader
from goldgate.runner.engine import Engine
from goldgate.runner.jobs import Job, result_of
from goldgate.runner.lanes import Sink, in_lanes

Mode = Literal["burst", "batch", "paced", "deadline"]


class Pattern(Struct, frozen=True):
    mode: Mode
    max_in_flight: int
    tick_s: float | None = None
    deadline_s: float | None = None
    """An answer that takes longer is late. `deadline` always has one; other modes may."""


class LoadDispatcher:
    cost_is_lower_bound = False

    def __init__(self, pattern: Pattern, engine: Engine, header: RunHeader) -> None:
        self.timeline = Timeline()
        self.stopped: str | None = None
        self._pattern = pattern
        self._engine = engine
        self._header = header
        self._decision = "there is no earlier decision"

    async def __aenter__(self) -> Self:
        await self._engine.__aenter__()
        return self

    async def __aexit__(self, *ending: object) -> None:
        await self._engine.__aexit__(*ending)

    async def run(self, jobs: Iterator[Job], sink: Sink) -> None:
        width = self._pattern.max_in_flight
        if self._pattern.tick_s is not None:
            await self._on_ticks(jobs, sink, self._pattern.tick_s)
        elif self._pattern.mode == "batch":
            await in_lanes(jobs, self._call, sink, width)
        else:
            while wave := list(islice(jobs, width)):
                await in_lanes(iter(wave), self._call, sink, width)
        self.stopped = self._engine.stopped

    async def _on_ticks(self, jobs: Iterator[Job], sink: Sink, tick_s: float) -> None:
        """A call holds its place until its result is recorded, however late it is."""
        pending: set[asyncio.Task[None]] = set()

        async def call(job: Job) -> None:
            sink(await self._call(job))

        started = monotonic()
        try:
            for tick, job in enumerate(jobs):
                # Ticks keep to the clock, so slow calls cannot thin out the load.
                await asyncio.sleep(0 if self._engine.stopped else started + tick * tick_s - monotonic())
                for done in [task for task in pending if task.done()]:
                    pending.remove(done)
                    done.result()
                if len(pending) < self._pattern.max_in_flight:
                    pending.add(asyncio.create_task(call(job)))
                else:
                    sink(self._shed(job))
            await asyncio.gather(*pending)
        finally:
            for task in pending:
                task.cancel()
            await asyncio.gather(*pending, return_exceptions=True)

    async def _call(self, job: Job) -> Result:
        self.timeline.call_started()
        result = await self._engine.result_of(job)
        deadline_s, outcome = self._pattern.deadline_s, self._outcome(result)
        if deadline_s is not None and (result.latency_ms or 0) > deadline_s * 1000:
            result, outcome = _discarded(job, result, deadline_s), "late"
        elif deadline_s is not None and result.latency_ms is None and isinstance(result, Scored):
            untimed = Error("check", "no latency was measured, so the deadline cannot be checked")
            result, outcome = result_of(job, untimed, _replies(result), result.attempts), "failed"
        elif isinstance(result, Scored) and result.response:
            self._decision = f"the decision for {result.id} stands: {quote(result.response.answer)}"
        self.timeline.count(outcome)
        return result

    def _outcome(self, result: Result) -> Outcome:
        return (
            "ok"
            if isinstance(result, Scored) and result.score >= pass_mark(self._header, result)
            else "failed"
        )

    def _shed(self, job: Job) -> Result:
        self.timeline.count("shed")
        if self._pattern.mode == "deadline":
            return result_of(job, Error("not_run", f"shed while a late call was pending; {self._decision}"))
        why = f"shed by backpressure: the limit of {self._pattern.max_in_flight} in flight was reached"
        return result_of(job, Error("not_run", why))


def _discarded(job: Job, result: Result, deadline_s: float) -> Result:
    """A late answer is no decision, but its latency, its cost and any error of its own are kept."""
    message = f"late: not ready within the deadline of {deadline_s:g} s"
    if not isinstance(result, Scored):
        message += f", and then ended in {result.error.category}: {result.error.message}"
    attempts = [replace(attempt, late=True) for attempt in result.attempts]
    return result_of(job, Error("timeout", message), _replies(result), attempts)


def _replies(result: Result) -> list[Response]:
    return [*result.turns, result.response] if result.response else []

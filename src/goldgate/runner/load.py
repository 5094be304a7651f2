"""The scheduler of a load run: when each call starts in each of the four modes, and counts over time."""

import asyncio
from collections.abc import Iterator
from itertools import islice
from time import monotonic
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from goldgate.analysis.cases import pass_mark
from goldgate.phrasing import quote
from goldgate.records.results import Error, Result, Scored
from goldgate.runner.plan import Plan
from goldgate.runner.results import Job, error_result
from goldgate.runner.scheduler import LocalScheduler, Sink, run_concurrently
from goldgate.targets.base import Target

Mode = Literal["burst", "batch", "paced", "deadline"]
Outcome = Literal["ok", "failed", "late", "shed"]
OUTCOMES: tuple[Outcome, ...] = ("ok", "failed", "late", "shed")

_MOST_MOMENTS = 1000


class Pattern(Struct, frozen=True):
    mode: Mode
    max_in_flight: int
    tick_s: float | None = None
    deadline_s: float | None = None
    """An answer that takes longer is late. `deadline` always has one; other modes may."""


class Counts(Struct, frozen=True):
    """`failed` holds wrong answers and errors. `late` and `shed` cases were never scored."""

    at_s: float = 0.0
    ok: int = 0
    failed: int = 0
    late: int = 0
    shed: int = 0
    in_flight: int = 0

    def __str__(self) -> str:
        return "  ".join(
            f"{getattr(self, name):,} {name.replace('_', ' ')}" for name in (*OUTCOMES, "in_flight")
        )


class Timeline:
    def __init__(self) -> None:
        self.now = Counts()
        self.peak_in_flight = 0
        self._moments = [self.now]
        self._events = 0
        self._stride = 1
        self._started: float | None = None

    @property
    def moments(self) -> list[Counts]:
        """Thinned evenly on a long run. The last is always the final count."""
        return self._moments if self._moments[-1] is self.now else [*self._moments, self.now]

    def call_started(self) -> None:
        self._move(in_flight=1)
        self.peak_in_flight = max(self.peak_in_flight, self.now.in_flight)

    def count(self, outcome: Outcome) -> None:
        self._move(**{outcome: 1, "in_flight": 0 if outcome == "shed" else -1})

    def _move(self, **steps: int) -> None:
        self._started = self._started or monotonic()
        moved = {name: getattr(self.now, name) + step for name, step in steps.items()}
        self.now = replace(self.now, at_s=round(monotonic() - self._started, 4), **moved)
        self._events += 1
        if self._events % self._stride == 0:
            self._moments.append(self.now)
        if len(self._moments) > _MOST_MOMENTS:
            self._moments, self._stride = self._moments[::2], self._stride * 2


class LoadScheduler(LocalScheduler):
    paces_target = False

    def __init__(self, pattern: Pattern, plan: Plan, target: Target) -> None:
        # A retry, a replay or a rate limit would hide the very behaviour being measured.
        run = replace(plan.settings, concurrency=pattern.max_in_flight, retries=0, cache=False, rate=None)
        config = replace(plan.config, file=replace(plan.config.file, run=run))
        super().__init__(replace(plan, config=config), target)
        self.timeline = Timeline()
        self._pattern = pattern
        self._decision = "there is no earlier decision"

    async def run(self, jobs: Iterator[Job], sink: Sink) -> None:
        width = self._pattern.max_in_flight
        if self._pattern.tick_s is not None:
            await self._on_ticks(jobs, sink, self._pattern.tick_s)
        elif self._pattern.mode == "batch":
            await run_concurrently(jobs, self._call, sink, width)
        else:
            while wave := list(islice(jobs, width)):
                await run_concurrently(iter(wave), self._call, sink, width)
        self.stopped = self._runner.stopped

    async def _on_ticks(self, jobs: Iterator[Job], sink: Sink, tick_s: float) -> None:
        """A call holds its place until its result is recorded, however late it is."""
        pending: set[asyncio.Task[None]] = set()

        async def call(job: Job) -> None:
            sink(await self._call(job))

        started = monotonic()
        try:
            for tick, job in enumerate(jobs):
                # Ticks keep to the clock, so slow calls cannot thin out the load.
                await asyncio.sleep(0 if self._runner.stopped else started + tick * tick_s - monotonic())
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
        result = await self._runner.run(job)
        deadline_s, outcome = self._pattern.deadline_s, self._outcome(result)
        if deadline_s is not None and (result.latency_ms or 0) > deadline_s * 1000:
            result, outcome = _discarded(job, result, deadline_s), "late"
        elif deadline_s is not None and result.latency_ms is None and isinstance(result, Scored):
            untimed = Error("check", "no latency was measured, so the deadline cannot be checked")
            result, outcome = error_result(job, untimed, result.exchange), "failed"
        elif isinstance(result, Scored) and result.response:
            self._decision = f"the decision for {result.id} stands: {quote(result.response.answer)}"
        self.timeline.count(outcome)
        return result

    def _outcome(self, result: Result) -> Outcome:
        return (
            "ok"
            if isinstance(result, Scored) and result.score >= pass_mark(self._plan.header, result)
            else "failed"
        )

    def _shed(self, job: Job) -> Result:
        self.timeline.count("shed")
        if self._pattern.mode == "deadline":
            return error_result(
                job, Error("not_run", f"shed while a late call was pending; {self._decision}")
            )
        why = f"shed by backpressure: the limit of {self._pattern.max_in_flight} in flight was reached"
        return error_result(job, Error("not_run", why))


def _discarded(job: Job, result: Result, deadline_s: float) -> Result:
    """A late answer is no decision, but its latency, its cost and any error of its own are kept."""
    message = f"late: not ready within the deadline of {deadline_s:g} s"
    if not isinstance(result, Scored):
        message += f", and then ended in {result.error.category}: {result.error.message}"
    attempts = [replace(attempt, late=True) for attempt in result.attempts]
    return error_result(job, Error("timeout", message), replace(result.exchange, attempts=attempts))

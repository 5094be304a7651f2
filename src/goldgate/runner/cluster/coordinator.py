"""Hands a run's jobs to the workers of a Dask cluster, and gets exactly one result for each."""

import asyncio
import os
from collections import deque
from collections.abc import Iterator
from contextlib import AsyncExitStack
from itertools import chain, islice
from time import monotonic
from typing import Any, Self

import msgspec
from distributed import Client, Queue

from goldgate.config import Config
from goldgate.errors import InconclusiveError, InputError
from goldgate.records.results import Attempt, Error, Result
from goldgate.runner.cluster.messages import KEEP_ALIVE_S, Brief, FromSeat, SentJob, ToSeat, encode
from goldgate.runner.cluster.seat import take_seat
from goldgate.runner.engine import NOT_RUN
from goldgate.runner.jobs import Job, result_of
from goldgate.runner.lanes import Sink, until_one_ends
from goldgate.runner.plan import Plan
from goldgate.store.revision import current_revision
from goldgate.targets.base import TargetError
from goldgate.targets.retries import Throttle
from goldgate.version import __version__

_CONNECT_S = 10
_NO_WORKER_S = 30
_MOST_JOBS_A_SEAT = 1000
_LOST_CALL = Attempt(error=Error("target", "the worker was lost"))
_decode_result = msgspec.json.Decoder(Result).decode


class _Sitting:
    """One start of one seat, and what it has been trusted with."""

    def __init__(self, inbox: Queue) -> None:
        self.inbox = inbox
        self.jobs: dict[tuple[str, int], Job] = {}
        self.open_calls = 0
        self.lost = False

    async def send(self, message: ToSeat) -> None:
        await self.inbox.put(encode(message))


class ClusterDispatcher:
    def __init__(
        self,
        address: str,
        plan: Plan,
        target: tuple[dict[str, Any], Config, str],
        config: Config,
        throttle: Throttle | None,
    ) -> None:
        """`target` holds the arguments of `build_target`, which each worker calls for itself."""
        if plan.settings.cache:
            raise InputError(
                "The cache cannot be used with --dask, since only this machine writes. Add --no-cache."
            )
        if target[0].get("answers") == "-":
            raise InputError(
                "Workers cannot read this machine's stdin. Give --answers a file that they have too."
            )
        self.stopped: str | None = None
        self.cost_is_lower_bound = False
        self._address = address
        self._throttle = throttle
        self._brief = Brief(
            mailbox=f"goldgate-{os.urandom(8).hex()}",
            goldgate_version=__version__,
            root=os.fsencode(config.root),
            revision=current_revision(config.root),
            config=config.file,
            target_table=target[0],
            target_root=os.fsencode(target[1].root),
            settings=plan.settings,
            throttled=throttle is not None,
            seed=plan.suite.meta.seed,
            run_id=plan.header.id,
        )
        self._cleanup = AsyncExitStack()
        self._sittings: dict[int, _Sitting] = {}
        self._returned: deque[Job] = deque()
        self._admissions: set[asyncio.Task[None]] = set()

    async def __aenter__(self) -> Self:
        """Returns once a seat has started its target, so that a set-up fault leaves no run behind."""
        try:
            await self._connect()
            greeting = asyncio.ensure_future(self._mailbox.get())
            await until_one_ends(asyncio.wait([greeting]), self._watch())
            if not greeting.done():
                greeting.cancel()
                raise InconclusiveError(f"The cluster at {self._address} could not start: {self.stopped}.")
            await self._mailbox.put(greeting.result())
        except BaseException:
            await self._cleanup.aclose()
            raise
        return self

    async def __aexit__(self, *ending: object) -> None:
        async with self._cleanup:
            for task in self._admissions:
                task.cancel()
            if self._client.status == "running":
                for sitting in self._sittings.values():
                    await sitting.send(ToSeat(end=True))

    async def run(self, jobs: Iterator[Job], sink: Sink) -> None:
        try:
            await until_one_ends(self._serve(jobs, sink), self._watch())
        except OSError as error:
            self.stopped = f"the connection to the cluster was lost: {error}"
        for number in list(self._sittings):
            if self._sittings[number].jobs:
                self._lose(number)
        for job in chain(self._returned, jobs):
            sink(result_of(job, NOT_RUN))

    async def _connect(self) -> None:
        try:
            client = Client(self._address, asynchronous=True, set_as_default=False, timeout=_CONNECT_S)
            self._client = await self._cleanup.enter_async_context(client)
            await client.wait_for_workers(1, timeout=_NO_WORKER_S)
        except ValueError as error:
            raise InputError(f"--dask {self._address}: {error}. Write it as tcp://HOST:PORT.") from error
        except OSError as error:
            raise InconclusiveError(f"The cluster at {self._address} cannot be used: {error}") from error
        self._mailbox = await Queue(self._brief.mailbox, client)
        self._cleanup.callback(self._mailbox.close)
        concurrency = self._brief.settings.concurrency
        workers = sorted(await client.nthreads())[:concurrency]
        self._lanes = [len(range(number, concurrency, len(workers))) for number in range(len(workers))]
        self._seats = {
            number: client.submit(
                take_seat,
                encode(self._brief),
                number,
                lanes,
                workers=[worker],
                allow_other_workers=True,
                pure=False,
            )
            for number, (worker, lanes) in enumerate(zip(workers, self._lanes, strict=True))
        }

    async def _serve(self, jobs: Iterator[Job], sink: Sink) -> None:
        while True:
            message = msgspec.json.decode(await self._mailbox.get(), type=FromSeat)
            if message.inbox:
                await self._take(message, sink)
            for number, sitting in list(self._sittings.items()):
                # A seat that returns many results at once is quick, and gets more to hold.
                room = min(2 * self._lanes[number] + 2 * len(message.results), _MOST_JOBS_A_SEAT)
                await self._top_up(sitting, jobs, room - len(sitting.jobs))
            if self._sittings and not any(sitting.jobs for sitting in self._sittings.values()):
                return

    async def _take(self, message: FromSeat, sink: Sink) -> None:
        sitting = self._sittings.get(message.seat)
        if sitting is None or sitting.inbox.name != message.inbox:
            if message != FromSeat(message.seat, message.inbox):
                return  # A sitting that was given up for lost; its jobs are another's now.
            self._lose(message.seat)
            sitting = self._sittings[message.seat] = _Sitting(await Queue(message.inbox, self._client))
        for line in message.results:
            result = _decode_result(line)
            if sitting.jobs.pop((result.id, result.repeat), None):
                sink(result)
        if throttle := self._throttle:
            self._keep_limits(throttle, sitting, message)
        if message.stopped and not self.stopped:
            self.stopped = message.stopped
            for other in list(self._sittings.values()):
                await other.send(ToSeat(stopped=self.stopped))

    def _keep_limits(self, throttle: Throttle, sitting: _Sitting, message: FromSeat) -> None:
        async def admit(ticket: int) -> None:
            try:
                await throttle.admit()
            except TargetError as refusal:
                await sitting.send(ToSeat(admitted=[(ticket, refusal.error.message)]))
                return
            if sitting.lost:
                throttle.settle(Attempt(error=NOT_RUN))
            else:
                sitting.open_calls += 1
                await sitting.send(ToSeat(admitted=[(ticket, None)]))

        for attempt in message.charged:
            throttle.charge(attempt)
        for attempt in message.settled:
            sitting.open_calls -= 1
            throttle.settle(attempt)
        for ticket in message.tickets:
            task = asyncio.create_task(admit(ticket))
            self._admissions.add(task)
            task.add_done_callback(self._admissions.discard)

    async def _top_up(self, sitting: _Sitting, jobs: Iterator[Job], room: int) -> None:
        if self.stopped or sitting.lost or room <= 0:
            return
        chosen = [self._returned.popleft() for _ in range(min(room, len(self._returned)))]
        chosen += islice(jobs, room - len(chosen))
        if chosen:
            sitting.jobs.update({(job.case.id, job.repeat): job for job in chosen})
            sent = [SentJob(msgspec.Raw(encode(j.case)), j.index, j.repeat, j.generation) for j in chosen]
            await sitting.send(ToSeat(jobs=sent))

    def _lose(self, number: int) -> None:
        """Takes back a seat's jobs. Calls that it had begun may have been billed, and left no record."""
        if sitting := self._sittings.pop(number, None):
            sitting.lost = True
            self._returned += sitting.jobs.values()
            self.cost_is_lower_bound |= bool(sitting.jobs)
            if self._throttle:
                for _ in range(sitting.open_calls):
                    self._throttle.settle(_LOST_CALL)

    async def _watch(self) -> None:
        """Returns, having set `stopped`, when no seat can go on."""
        workers_seen = monotonic()
        while self._seats and monotonic() - workers_seen < _NO_WORKER_S:
            await asyncio.sleep(KEEP_ALIVE_S / 4)
            for number in [number for number, seat in self._seats.items() if seat.done()]:
                await self._retire(number)
            for sitting in list(self._sittings.values()):
                await sitting.send(ToSeat())
            if await self._client.nthreads():
                workers_seen = monotonic()
        self.stopped = self.stopped or "the cluster has no workers left"

    async def _retire(self, number: int) -> None:
        seat = self._seats.pop(number)
        error = await seat.exception() if seat.status == "error" else None
        if isinstance(error, InputError | ImportError):
            raise InputError(f"A worker of {self._address} cannot run the suite: {error}")
        self._lose(number)
        if not self._seats:
            self.stopped = self.stopped or f"every worker's task ended ({error!r})"
        # Wakes `_serve`, so that it hands the returned jobs to the other seats.
        await self._mailbox.put(encode(FromSeat(number, inbox="")))

"""Hands a run's jobs to the workers of a Dask cluster, and gets exactly one result for each."""

import asyncio
import os
from collections import deque
from collections.abc import Iterator
from contextlib import AsyncExitStack
from itertools import chain, islice
from time import monotonic

import msgspec
from distributed import Client, Queue

from goldgate.errors import InconclusiveError, InputError
from goldgate.records.results import Attempt, Error, Result
from goldgate.runner.cluster.messages import KEEP_ALIVE_S, ClusterSetup, FromWorker, SentJob, ToWorker, encode
from goldgate.runner.cluster.pacing import PacedWorker
from goldgate.runner.cluster.worker import serve_jobs
from goldgate.runner.plan import Plan
from goldgate.runner.results import NOT_RUN, Job, error_result
from goldgate.runner.scheduler import Scheduler, Sink, lanes_for, until_one_ends
from goldgate.store.revision import current_revision
from goldgate.targets.base import Target, TargetError
from goldgate.targets.pacing.pacer import Pacing
from goldgate.targets.retries import Throttle
from goldgate.targets.spec import TargetSpec
from goldgate.version import __version__

_CONNECT_S = 10
_NO_WORKER_S = 30
_MOST_JOBS_A_WORKER = 1000
_LOST_CALL = Attempt(error=Error("target", "the worker was lost"))
_decode_result = msgspec.json.Decoder(Result).decode


class _Session:
    """One start of one worker's task, and what it has been trusted with."""

    def __init__(self, inbox: Queue, pacing: Pacing) -> None:
        self.inbox = inbox
        self.paced = PacedWorker(pacing, self.send)
        self.jobs: dict[tuple[str, int], Job] = {}
        self.open_calls = 0
        self.lost = False

    async def send(self, message: ToWorker) -> None:
        await self.inbox.put(encode(message))


class ClusterScheduler(Scheduler):
    def __init__(
        self,
        address: str,
        plan: Plan,
        spec: TargetSpec,
        built: Target,
        throttle: Throttle | None,
        pacing: Pacing,
    ) -> None:
        config, target = plan.config, spec.resolved(plan.config)
        if not target.table:
            raise InputError('Each worker starts the target for itself. Name it, as in "module:function".')
        if plan.settings.cache:
            raise InputError(
                "The cache cannot be used with --dask, since only this machine writes. Add --no-cache."
            )
        if target.table.get("answers") == "-":
            raise InputError(
                "Workers cannot read this machine's stdin. Give --answers a file that they have too."
            )
        self._address = address
        self._throttle = throttle
        self._pacing = pacing
        self._lanes = lanes_for(built, plan.settings, may_ask_judges=False)
        self._setup = ClusterSetup(
            mailbox=f"goldgate-{os.urandom(8).hex()}",
            goldgate_version=__version__,
            root=os.fsencode(config.root),
            revision=current_revision(config.root),
            config=config.file,
            target_table=target.table,
            target_root=os.fsencode(target.folder or config.root),
            throttled=throttle is not None,
            seed=plan.suite.meta.seed,
            run_id=plan.header.id,
            suite_encoding=plan.suite.encoding,
        )
        self._cleanup = AsyncExitStack()
        self._sessions: dict[int, _Session] = {}
        self._returned: deque[Job] = deque()
        self._admissions: set[asyncio.Task[None]] = set()

    async def open(self) -> None:
        """Returns once a worker has started its target, so that a set-up fault leaves no run behind."""
        await self._connect()
        greeting = asyncio.ensure_future(self._mailbox.get())
        await until_one_ends(asyncio.wait([greeting]), self._watch())
        if not greeting.done():
            greeting.cancel()
            raise InconclusiveError(f"The cluster at {self._address} could not start: {self.stopped}.")
        await self._mailbox.put(greeting.result())

    async def close(self) -> None:
        async with self._cleanup:
            for task in self._admissions:
                task.cancel()
            for session in self._sessions.values():
                session.paced.close()
                if self._client.status == "running":
                    await session.send(ToWorker(end=True))

    async def run(self, jobs: Iterator[Job], sink: Sink) -> None:
        try:
            await until_one_ends(self._serve(jobs, sink), self._watch())
        except OSError as error:
            self.stopped = f"the connection to the cluster was lost: {error}"
        for number in list(self._sessions):
            if self._sessions[number].jobs:
                self._lose(number)
        for job in chain(self._returned, jobs):
            sink(error_result(job, NOT_RUN))
        self._returned.clear()

    async def _connect(self) -> None:
        try:
            client = Client(self._address, asynchronous=True, set_as_default=False, timeout=_CONNECT_S)
            self._client = await self._cleanup.enter_async_context(client)
            await client.wait_for_workers(1, timeout=_NO_WORKER_S)
        except ValueError as error:
            raise InputError(f"--dask {self._address}: {error}. Write it as tcp://HOST:PORT.") from error
        except OSError as error:
            raise InconclusiveError(f"The cluster at {self._address} cannot be used: {error}") from error
        self._mailbox = await Queue(self._setup.mailbox, client)
        self._cleanup.callback(self._mailbox.close)
        concurrency = self._lanes
        workers = sorted(await client.nthreads())[:concurrency]
        self._slots = [len(range(number, concurrency, len(workers))) for number in range(len(workers))]
        self._tasks = {
            number: client.submit(
                serve_jobs,
                encode(self._setup),
                number,
                slots,
                workers=[worker],
                allow_other_workers=True,
                pure=False,
            )
            for number, (worker, slots) in enumerate(zip(workers, self._slots, strict=True))
        }

    async def _serve(self, jobs: Iterator[Job], sink: Sink) -> None:
        returned_at_once = 0
        while True:
            for number, session in list(self._sessions.items()):
                # A worker that returns many results at once is quick, and gets more to hold.
                room = min(2 * self._slots[number] + 2 * returned_at_once, _MOST_JOBS_A_WORKER)
                await self._top_up(session, jobs, room - len(session.jobs))
            if self._sessions and not any(session.jobs for session in self._sessions.values()):
                return
            message = msgspec.json.decode(await self._mailbox.get(), type=FromWorker)
            returned_at_once = len(message.results)
            if message.inbox:
                await self._take(message, sink)

    async def _take(self, message: FromWorker, sink: Sink) -> None:
        session = self._sessions.get(message.worker)
        if session is None or session.inbox.name != message.inbox:
            if message != FromWorker(message.worker, message.inbox):
                return  # A session that was given up for lost; its jobs are another's now.
            self._lose(message.worker)
            session = self._sessions[message.worker] = _Session(
                await Queue(message.inbox, self._client), self._pacing
            )
        for step in message.paced:
            session.paced.take(step)
        for line in message.results:
            result = _decode_result(line)
            if session.jobs.pop((result.id, result.repeat), None):
                sink(result)
        if throttle := self._throttle:
            self._keep_limits(throttle, session, message)
        if message.stopped and not self.stopped:
            self.stopped = message.stopped
            for other in list(self._sessions.values()):
                await other.send(ToWorker(stopped=self.stopped))

    def _keep_limits(self, throttle: Throttle, session: _Session, message: FromWorker) -> None:
        async def admit(ticket: int) -> None:
            try:
                await throttle.admit()
            except TargetError as refusal:
                await session.send(ToWorker(admitted=[(ticket, refusal.error.message)]))
                return
            if session.lost:
                throttle.settle(Attempt(error=NOT_RUN))
            else:
                session.open_calls += 1
                await session.send(ToWorker(admitted=[(ticket, None)]))

        for attempt in message.charged:
            throttle.charge(attempt)
        for attempt in message.settled:
            session.open_calls -= 1
            throttle.settle(attempt)
        for ticket in message.tickets:
            task = asyncio.create_task(admit(ticket))
            self._admissions.add(task)
            task.add_done_callback(self._admissions.discard)

    async def _top_up(self, session: _Session, jobs: Iterator[Job], room: int) -> None:
        if self.stopped or session.lost or room <= 0:
            return
        chosen = [self._returned.popleft() for _ in range(min(room, len(self._returned)))]
        chosen += islice(jobs, room - len(chosen))
        if chosen:
            session.jobs.update({(job.case.id, job.repeat): job for job in chosen})
            sent = [
                SentJob(msgspec.Raw(encode(j.case)), j.index, j.repeat, j.generation, j.follow_up)
                for j in chosen
            ]
            await session.send(ToWorker(jobs=sent))

    def _lose(self, number: int) -> None:
        """Takes back a worker's jobs. Calls that it had begun may have been billed, and left no record."""
        if session := self._sessions.pop(number, None):
            session.lost = True
            session.paced.close()
            self._returned += session.jobs.values()
            self.cost_is_lower_bound |= bool(session.jobs)
            if self._throttle:
                for _ in range(session.open_calls):
                    self._throttle.settle(_LOST_CALL)

    async def _watch(self) -> None:
        """Returns, having set `stopped`, when no worker can go on."""
        workers_seen = monotonic()
        while self._tasks and monotonic() - workers_seen < _NO_WORKER_S:
            await asyncio.sleep(KEEP_ALIVE_S / 4)
            for number in [number for number, task in self._tasks.items() if task.done()]:
                await self._retire(number)
            for session in list(self._sessions.values()):
                await session.send(ToWorker(has_refused=self._pacing.has_refused.is_set()))
            if await self._client.nthreads():
                workers_seen = monotonic()
        self.stopped = self.stopped or "the cluster has no workers left"

    async def _retire(self, number: int) -> None:
        task = self._tasks.pop(number)
        error = await task.exception() if task.status == "error" else None
        if isinstance(error, InputError | ImportError):
            raise InputError(f"A worker of {self._address} cannot run the suite: {error}")
        self._lose(number)
        if not self._tasks:
            self.stopped = self.stopped or f"every worker's task ended ({error!r})"
        # Wakes `_serve`, so that it hands the returned jobs to the other workers.
        await self._mailbox.put(encode(FromWorker(number, inbox="")))

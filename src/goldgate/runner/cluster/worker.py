"""The task that runs on a Dask worker. It writes nothing: results go back to the coordinator."""

import asyncio
import os
from contextlib import AsyncExitStack
from itertools import count
from pathlib import Path
from typing import Any

import msgspec
from distributed import Client, Queue, get_worker, secede
from msgspec.structs import replace

from goldgate.config import Config
from goldgate.errors import InputError
from goldgate.records.results import Attempt
from goldgate.redaction import redact
from goldgate.runner.calling import CaseRunner, prepare_checks
from goldgate.runner.cluster.messages import (
    KEEP_ALIVE_S,
    ClusterSetup,
    FromWorker,
    PacedStep,
    ToWorker,
    encode,
)
from goldgate.runner.cluster.pacing import WorkerPacing
from goldgate.runner.results import Job
from goldgate.runner.scheduler import until_one_ends
from goldgate.store.revision import current_revision
from goldgate.store.run_writer import encode_line
from goldgate.suites.suite import restore_cases
from goldgate.targets.base import TargetError
from goldgate.targets.registry import build_target
from goldgate.version import __version__

_ABANDONED_AFTER_S = 30 * KEEP_ALIVE_S


def serve_jobs(encoded_setup: bytes, number: int, slots: int) -> None:
    worker = get_worker()
    # It mostly waits, and must not keep the task of a dead worker from starting beside it.
    secede()
    setup = msgspec.json.decode(encoded_setup, type=ClusterSetup)
    asyncio.run(_Worker(setup, number, slots).serve(worker.scheduler.address, worker.security))


class _Worker:
    """Also the runner's throttle: every call asks the coordinator, which keeps the one rate and budget."""

    def __init__(self, setup: ClusterSetup, number: int, slots: int) -> None:
        self._setup = setup
        self._slots = slots
        self._unsent = FromWorker(number, f"{setup.mailbox}-{os.urandom(6).hex()}")
        self._news = asyncio.Event()
        self._jobs: asyncio.Queue[Job] = asyncio.Queue()
        self._tickets = count()
        self._pacing = WorkerPacing(self._report)
        self._admissions: dict[int, asyncio.Future[str | None]] = {}

    async def serve(self, scheduler: str, security: Any) -> None:
        async with AsyncExitStack() as stack:
            runner = self._runner()
            stack.push_async_callback(runner.close)
            await runner.open()
            client = Client(scheduler, security=security, asynchronous=True, set_as_default=False)
            await stack.enter_async_context(client)
            inbox, mailbox = await Queue(self._unsent.inbox, client), await Queue(self._setup.mailbox, client)
            self._news.set()
            chores = [self._receive(inbox, runner), self._send(mailbox, runner)]
            await until_one_ends(*chores, *(self._take_jobs(runner) for _ in range(self._slots)))
            inbox.close()

    async def admit(self) -> None:
        ticket = next(self._tickets)
        self._admissions[ticket] = admission = asyncio.get_running_loop().create_future()
        self._unsent.tickets.append(ticket)
        self._news.set()
        if refusal := await admission:
            raise TargetError("not_run", refusal, stops_run=True)

    def settle(self, attempt: Attempt) -> None:
        # Only the fact of an error counts for the budget, and its message is not yet redacted.
        error = attempt.error and replace(attempt.error, message="")
        self._unsent.settled.append(replace(attempt, error=error))
        self._news.set()

    def charge(self, attempt: Attempt) -> None:
        self._unsent.charged.append(attempt)

    def _report(self, step: PacedStep) -> None:
        self._unsent.paced.append(step)
        self._news.set()

    def _runner(self) -> CaseRunner:
        setup = self._setup
        if setup.goldgate_version != __version__:
            raise InputError(
                f"it has goldgate {__version__}, not {setup.goldgate_version}. Install the same."
            )
        config = Config(_here(setup.root), setup.config)
        if (revision := current_revision(config.root)) not in (None, setup.revision) and setup.revision:
            raise InputError(
                f"its checkout in {config.root} is at {revision}, not {setup.revision}. Update it."
            )
        target = build_target(
            setup.target_table, Config(_here(setup.target_root), setup.config), "the target"
        )
        slots = min(self._slots, setup.config.run.fixed_concurrency)
        settings = replace(setup.config.run, concurrency=slots, rate=None, max_cost=None)
        config = replace(config, file=replace(setup.config, run=settings))
        throttle = self if setup.throttled else None
        return CaseRunner(
            target,
            config,
            seed=setup.seed,
            run_id=setup.run_id,
            suite_encoding=setup.suite_encoding,
            throttle=throttle,
            pacing=self._pacing,
        )

    async def _take_jobs(self, runner: CaseRunner) -> None:
        while True:
            job = await self._jobs.get()
            await prepare_checks([job.case], runner.resources)
            line = encode_line(await runner.run(job))
            self._unsent.results.append(msgspec.Raw(line))
            self._news.set()

    async def _send(self, mailbox: Queue, runner: CaseRunner) -> None:
        while await self._news.wait():
            self._news.clear()
            message, self._unsent = self._unsent, FromWorker(self._unsent.worker, self._unsent.inbox)
            message.stopped = runner.stopped and redact(runner.stopped)
            await mailbox.put(encode(message))

    async def _receive(self, inbox: Queue, runner: CaseRunner) -> None:
        while True:
            message = msgspec.json.decode(await inbox.get(timeout=_ABANDONED_AFTER_S), type=ToWorker)
            if message.end:
                return
            runner.stopped = runner.stopped or message.stopped
            self._pacing.receive(message)
            for ticket, refusal in message.admitted:
                self._admissions.pop(ticket).set_result(refusal)
            cases = restore_cases([bytes(job.case) for job in message.jobs])
            for job, case in zip(message.jobs, cases, strict=True):
                self._jobs.put_nowait(Job(case, job.index, job.repeat, job.generation, job.follow_up))


def _here(folder: bytes) -> Path:
    """The coordinator's folder where this machine has it, or else the one that the worker was started in."""
    return Path(os.fsdecode(folder)) if os.path.isdir(folder) else Path.cwd()

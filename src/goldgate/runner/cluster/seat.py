"""The task that runs on a Dask worker. It writes nothing: results go back to the coordinator."""

import asyncio
import os
from itertools import count
from pathlib import Path
from typing import Any

import msgspec
from distributed import Client, Queue, get_worker, secede

from goldgate.config import Config
from goldgate.errors import InputError
from goldgate.records.results import Attempt
from goldgate.redaction import redact
from goldgate.runner.cluster.messages import KEEP_ALIVE_S, Brief, FromSeat, ToSeat, encode
from goldgate.runner.engine import Engine
from goldgate.runner.jobs import Job
from goldgate.runner.lanes import until_one_ends
from goldgate.store.revision import current_revision
from goldgate.store.run_writer import encode_line
from goldgate.suites.suite import restore_cases
from goldgate.targets.base import TargetError
from goldgate.targets.registry import build_target
from goldgate.version import __version__

_ABANDONED_AFTER_S = 30 * KEEP_ALIVE_S


def take_seat(encoded_brief: bytes, number: int, lanes: int) -> None:
    worker = get_worker()
    # A seat mostly waits, and must not keep the seat of a dead worker from starting beside it.
    secede()
    brief = msgspec.json.decode(encoded_brief, type=Brief)
    asyncio.run(_Seat(brief, number, lanes).serve(worker.scheduler.address, worker.security))


class _Seat:
    """Also the engine's throttle: every call asks the coordinator, which keeps the one rate and budget."""

    def __init__(self, brief: Brief, number: int, lanes: int) -> None:
        self._brief = brief
        self._lanes = lanes
        self._unsent = FromSeat(number, f"{brief.mailbox}-{os.urandom(6).hex()}")
        self._news = asyncio.Event()
        self._jobs: asyncio.Queue[Job] = asyncio.Queue()
        self._tickets = count()
        self._admissions: dict[int, asyncio.Future[str | None]] = {}

    async def serve(self, scheduler: str, security: Any) -> None:
        async with (
            self._engine() as engine,
            Client(scheduler, security=security, asynchronous=True, set_as_default=False) as client,
        ):
            inbox, mailbox = await Queue(self._unsent.inbox, client), await Queue(self._brief.mailbox, client)
            self._news.set()
            chores = [self._receive(inbox, engine), self._send(mailbox, engine)]
            await until_one_ends(*chores, *(self._lane(engine) for _ in range(self._lanes)))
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
        error = attempt.error and msgspec.structs.replace(attempt.error, message="")
        self._unsent.settled.append(msgspec.structs.replace(attempt, error=error))
        self._news.set()

    def charge(self, attempt: Attempt) -> None:
        self._unsent.charged.append(attempt)

    def _engine(self) -> Engine:
        brief = self._brief
        if brief.goldgate_version != __version__:
            raise InputError(
                f"it has goldgate {__version__}, not {brief.goldgate_version}. Install the same."
            )
        config = Config(_here(brief.root), brief.config)
        if (revision := current_revision(config.root)) not in (None, brief.revision) and brief.revision:
            raise InputError(
                f"its checkout in {config.root} is at {revision}, not {brief.revision}. Update it."
            )
        target = build_target(
            brief.target_table, Config(_here(brief.target_root), brief.config), "the target"
        )
        settings = msgspec.structs.replace(brief.settings, concurrency=self._lanes, rate=None, max_cost=None)
        throttle = self if brief.throttled else None
        return Engine(
            target, config, settings, slow_cases=(), seed=brief.seed, run_id=brief.run_id, throttle=throttle
        )

    async def _lane(self, engine: Engine) -> None:
        while True:
            job = await self._jobs.get()
            await engine.prepare([job.case])
            line = encode_line(await engine.result_of(job))
            self._unsent.results.append(msgspec.Raw(line))
            self._news.set()

    async def _send(self, mailbox: Queue, engine: Engine) -> None:
        while await self._news.wait():
            self._news.clear()
            message, self._unsent = self._unsent, FromSeat(self._unsent.seat, self._unsent.inbox)
            message.stopped = engine.stopped and redact(engine.stopped)
            await mailbox.put(encode(message))

    async def _receive(self, inbox: Queue, engine: Engine) -> None:
        while True:
            message = msgspec.json.decode(await inbox.get(timeout=_ABANDONED_AFTER_S), type=ToSeat)
            if message.end:
                return
            engine.stopped = engine.stopped or message.stopped
            for ticket, refusal in message.admitted:
                self._admissions.pop(ticket).set_result(refusal)
            cases = restore_cases([bytes(job.case) for job in message.jobs])
            for job, case in zip(message.jobs, cases, strict=True):
                self._jobs.put_nowait(Job(case, job.index, job.repeat, job.generation))


def _here(folder: bytes) -> Path:
    """The coordinator's folder where this machine has it, or else the one that the worker was started in."""
    return Path(os.fsdecode(folder)) if os.path.isdir(folder) else Path.cwd()

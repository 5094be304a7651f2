"""A function named as `module:function`. A worker that hangs or crashes is replaced."""

import asyncio
import os
from pathlib import Path
from typing import Any, Self

from msgspec import field

from goldgate.config import Config, Settings, read_table
from goldgate.errors import InputError
from goldgate.records.responses import Request, Response
from goldgate.records.runs import TargetInfo
from goldgate.targets.answers import to_json
from goldgate.targets.base import Target, TargetError, timed_out
from goldgate.targets.function.connection import Connection, Lost
from goldgate.targets.function.crashes import target_error
from goldgate.targets.function.messages import WorkerReply, WorkerSetup
from goldgate.targets.function_input import argument_for


class FunctionSettings(Settings, frozen=True):
    python: str
    args: dict[str, Any] = field(default_factory=dict)
    """Keyword arguments for every call."""


class FunctionTarget(Target):
    """When a worker dies under several calls, each is made again alone, so that only the culprit fails."""

    queue_depth = 256

    def __init__(self, reference: str, folder: Path, args: dict[str, Any] | None = None) -> None:
        self._args: dict[str, Any] = args or {}
        self.info = TargetInfo("python", reference, {"args": args} if args else {})
        self._folder = folder
        self._worker: Connection | None = None

    @classmethod
    def from_table(cls, table: dict[str, Any], config: Config, place: str) -> Self:
        settings = read_table(table, FunctionSettings, place)
        try:
            return cls(settings.python, config.root, to_json(settings.args))
        except ValueError as error:
            raise InputError(f"{place}: args: {error}.") from error

    async def open(self, concurrency: int, timeout_s: float) -> None:
        self._setup = WorkerSetup(
            self.info.name, os.fsencode(self._folder), concurrency, timeout_s, self._args, self.trace_wait_s
        )
        self._turn = asyncio.Lock()
        self._suspects: set[tuple[str, int]] = set()
        self._isolating = 0
        self._unloadable: str | None = None
        self._worker = await Connection.to(self._setup)
        self._takes_request = self._worker.takes_request

    async def close(self) -> None:
        if self._worker:
            await self._worker.dismiss()
            self._worker = None

    async def answer(self, request: Request) -> Response:
        return (await self.timed_answer(request, self._setup.timeout_s))[0]

    async def timed_answer(self, request: Request, timeout_s: float) -> tuple[Response, float | None]:
        argument = argument_for(request, self._takes_request)
        alone = (request.case.id, request.repeat) in self._suspects
        while True:
            worker = self._worker
            if worker and worker.usable and not (alone or self._isolating):
                reply = await worker.call(argument)
            else:
                reply = await self._call_in_turn(argument, alone)
            if isinstance(reply, WorkerReply) and reply.response is not None:
                return reply.response, reply.latency_ms
            if isinstance(reply, Lost) and reply.cause == "not started":
                continue
            failure = _failure(reply, timeout_s, alone)
            if failure.interrupted:
                self._suspects.add((request.case.id, request.repeat))
            raise failure

    async def _call_in_turn(self, argument: Any, alone: bool) -> WorkerReply | Lost:
        self._isolating += alone
        try:
            async with self._turn:
                worker = await self._usable_worker()
                if alone:
                    await worker.idle()
                    return await (await self._usable_worker()).call(argument)
                reply = worker.call(argument)
        finally:
            self._isolating -= alone
        return await reply

    async def _usable_worker(self) -> Connection:
        if self._unloadable is None and not (self._worker and self._worker.usable):
            await self.close()
            try:
                self._worker = await Connection.to(self._setup)
            except InputError as error:
                self._unloadable = str(error)
        if self._worker is None:
            raise TargetError("target", f"could not be started again: {self._unloadable}", stops_run=True)
        return self._worker


def _failure(reply: WorkerReply | Lost, timeout_s: float, was_alone: bool) -> TargetError:
    if isinstance(reply, Lost):
        crash = TargetError("target", f"the function's process {reply.ending}")
        failure = crash if reply.cause == "crashed" else timed_out(timeout_s)
        failure.interrupted = not (was_alone or reply.alone)
        return failure
    failure = target_error(reply.crash) if reply.crash else timed_out(timeout_s)
    failure.interrupted = reply.event == "stalled" and not was_alone
    failure.latency_ms = reply.latency_ms
    return failure

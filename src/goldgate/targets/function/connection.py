"""goldgate's end of one worker process."""

import asyncio
from contextlib import suppress
from typing import Any, Literal, NamedTuple, Self

import msgspec

from goldgate.errors import InputError
from goldgate.targets.function.messages import WorkerReply, WorkerSetup
from goldgate.targets.processes import Child
from goldgate.targets.spawning import new_worker

_encode = msgspec.json.Encoder().encode_lines
_decode = msgspec.json.Decoder(WorkerReply).decode_lines
_CALLS_A_WRITE = 64
_SILENCE_GRACE_S = 0.5
_SHORTEST_IMPORT_LIMIT_S = 300.0
_EXIT_LIMIT_S = 10.0

LossCause = Literal["not started", "crashed", "stuck"]


class Lost(NamedTuple):
    """The worker ended before it answered a call."""

    cause: LossCause
    alone: bool = False
    """No other call was running, so this one is to blame."""
    ending: str = ""


class Connection(Child):
    def __init__(self, concurrency: int, timeout_s: float) -> None:
        super().__init__(new_worker())
        self.usable = True
        self.takes_request = False
        self._concurrency = concurrency
        self._timeout_s = timeout_s
        self._greeting: asyncio.Future[WorkerReply | None] = self._loop.create_future()
        self._waiting: dict[int, asyncio.Future[WorkerReply | Lost]] = {}
        self._news = asyncio.Event()
        self._next_number = 0
        self._outgoing = bytearray()
        self._incoming = bytearray()
        self._last_heard = 0.0
        self._cause: LossCause = "crashed"

    @classmethod
    async def to(cls, setup: WorkerSetup) -> Self:
        """Raises InputError if the function cannot be imported."""
        connection, reference = cls(setup.concurrency, setup.timeout_s), setup.reference
        limit_s = max(setup.timeout_s, _SHORTEST_IMPORT_LIMIT_S)
        try:
            await connection.attach()
            connection.write(_encode([setup]))
            await asyncio.wait([connection._greeting], timeout=limit_s)
            if not connection._greeting.done():
                raise InputError(f"{reference}: the import did not finish within {limit_s:g} s.")
            if (greeting := connection._greeting.result()) is None:
                raise InputError(f"{reference}: Python {connection.ending or 'exited'} while importing it.")
            if greeting.crash:
                raise InputError(greeting.crash.message)
        except BaseException:
            await connection.stop()
            raise
        connection.takes_request = greeting.takes_request
        connection._listen()
        return connection

    async def dismiss(self) -> None:
        """An idle worker exits as any Python program does, so that `atexit` sends what it had batched."""
        try:
            if self.usable and not self._waiting:
                self.usable = False
                self.write(_encode([None]))
                with suppress(TimeoutError):
                    await asyncio.wait_for(self.ended.wait(), _EXIT_LIMIT_S)
        finally:
            await self.stop()

    def call(self, argument: Any) -> "asyncio.Future[WorkerReply | Lost]":
        reply: asyncio.Future[WorkerReply | Lost] = self._loop.create_future()
        if not self._outgoing:
            self._loop.call_soon(self._send)
        self._waiting[self._next_number] = reply
        self._outgoing += _encode([(self._next_number, argument)])
        self._next_number += 1
        # Sending part of a long batch early lets the worker answer while the rest are still being graded.
        if self._next_number % _CALLS_A_WRITE == 0:
            self._send()
        return reply

    async def idle(self) -> None:
        while self._waiting:
            self._news.clear()
            await self._news.wait()

    def received(self, fd: int, data: bytes) -> None:
        self._last_heard = self._loop.time()
        whole, newline, rest = data.rpartition(b"\n")
        if not newline:
            self._incoming += rest
            return
        lines, self._incoming = self._incoming + whole, bytearray(rest)
        try:
            replies = _decode(lines)
        except ValueError:
            # Only a start-up hook of the user's Python, or a forked child, can write anything else here.
            self._end("crashed")
            return
        self._news.set()
        for reply in replies:
            if waiting := self._waiting.pop(reply.number, None):
                _settle(waiting, reply)
            elif reply.event == "retired":
                self._end("not started")
            elif reply.event != "alive" and not self._greeting.done():
                self._greeting.set_result(reply)

    def finished(self) -> None:
        self.usable = False
        if not self._greeting.done():
            self._greeting.set_result(None)
        alone = min(len(self._waiting), self._concurrency) == 1
        for position, waiting in enumerate(self._waiting.values()):
            cause = self._cause if position < self._concurrency else "not started"
            _settle(waiting, Lost(cause, alone, self.ending or "exited"))
        self._waiting.clear()
        self._news.set()

    def _send(self) -> None:
        self.write(bytes(self._outgoing))
        self._outgoing.clear()

    def _listen(self) -> None:
        patience_s = self._last_heard + self._timeout_s + _SILENCE_GRACE_S - self._loop.time()
        if self.usable:
            self._loop.call_later(patience_s, self._end_if_silent_since, self._last_heard)

    def _end_if_silent_since(self, heard_at: float) -> None:
        """The clock alone cannot tell: checks may have kept this loop from reading what the worker said."""
        if self._last_heard == heard_at:
            self._end("stuck")
        else:
            self._listen()

    def _end(self, cause: LossCause) -> None:
        if self.usable:
            self.usable, self._cause = False, cause
            self.kill()


def _settle(waiting: "asyncio.Future[WorkerReply | Lost]", reply: WorkerReply | Lost) -> None:
    if not waiting.done():
        waiting.set_result(reply)

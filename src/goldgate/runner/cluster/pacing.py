"""Both ends of the way from a worker's calls to the one pacer that the coordinator keeps for each account."""

import asyncio
from collections.abc import Awaitable, Callable
from itertools import count
from weakref import WeakKeyDictionary

from goldgate.records.results import Error
from goldgate.runner.cluster.messages import PacedStep, ToWorker
from goldgate.targets.base import TargetError
from goldgate.targets.pacing.admission import Account, Ending, PacedCall
from goldgate.targets.pacing.pacer import Pacer, Pacing


class WorkerPacing:
    def __init__(self, send: Callable[[PacedStep], None]) -> None:
        self.judge_fault: Error | None = None
        self.send = send
        self.turns: dict[int, asyncio.Future[bool | str]] = {}
        self.numbers = count()
        self._pacers: dict[Account, _RemotePacer] = {}

    def pacer(self, account: Account) -> "_RemotePacer":
        if account not in self._pacers:
            self._pacers[account] = _RemotePacer(account, self)
        return self._pacers[account]

    def receive(self, message: ToWorker) -> None:
        for pacer in self._pacers.values():
            pacer.engaged |= message.has_refused
        for number, verdict in message.turns:
            self.turns.pop(number).set_result(verdict)


class _RemotePacer:
    def __init__(self, account: Account, pacing: WorkerPacing) -> None:
        # A round trip for each call would slow a quick function, whose concurrency is fixed anyway.
        self.engaged = account.is_provider
        self.answers = 0
        self._account = account
        self._pacing = pacing
        self._numbers: WeakKeyDictionary[PacedCall, int] = WeakKeyDictionary()

    async def admit(self, call: PacedCall) -> bool:
        self._pacing.turns[self._send(call, None)] = turn = asyncio.get_running_loop().create_future()
        verdict: bool | str = await turn
        if isinstance(verdict, str):
            raise TargetError("not_run", verdict, stops_run=True)
        return verdict

    def settle(self, call: PacedCall, ending: Ending) -> None:
        self.engaged = True
        self._send(call, ending)

    def _send(self, call: PacedCall, ending: Ending | None) -> int:
        number = self._numbers.setdefault(call, next(self._pacing.numbers))
        self._pacing.send(
            PacedStep(number, self._account, call.retries, call.timeout_s, ending, self.answers)
        )
        self.answers = 0
        return number


class PacedWorker:
    """The coordinator's account of one worker's calls."""

    def __init__(self, pacing: Pacing, send: Callable[[ToWorker], Awaitable[None]]) -> None:
        self._pacing = pacing
        self._send = send
        self._calls: dict[int, PacedCall] = {}
        self._flying: dict[PacedCall, Pacer] = {}
        self._waiting: set[asyncio.Task[None]] = set()

    def take(self, step: PacedStep) -> None:
        pacer = self._pacing.pacer(step.account)
        pacer.answers += step.unpaced_answers
        call = self._calls.setdefault(step.call, PacedCall(step.retries, step.timeout_s))
        if step.ending is None:
            task = asyncio.create_task(self._admit(pacer, call, step.call))
            self._waiting.add(task)
            task.add_done_callback(self._waiting.discard)
            return
        self._flying.pop(call, None)
        pacer.settle(call, step.ending)
        if step.ending.kind not in ("refused", "timed out"):
            del self._calls[step.call]

    def close(self) -> None:
        """Gives its places to others, when the worker is lost or the run is over."""
        for task in self._waiting:
            task.cancel()
        while self._flying:
            call, pacer = self._flying.popitem()
            pacer.settle(call, Ending("failed"))

    async def _admit(self, pacer: Pacer, call: PacedCall, number: int) -> None:
        verdict: bool | str
        try:
            verdict = await pacer.admit(call)
        except TargetError as given_up:
            verdict = given_up.error.message
        if verdict is True:
            self._flying[call] = pacer
        else:
            del self._calls[number]
        await self._send(ToWorker(turns=[(number, verdict)]))

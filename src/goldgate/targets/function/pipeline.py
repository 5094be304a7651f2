"""Keeps one worker busy with many calls."""

from collections.abc import Callable, Sequence

from goldgate.records.responses import Request
from goldgate.targets.base import Outcome, TargetError
from goldgate.targets.function.connection import Connection, Lost
from goldgate.targets.function.messages import Reply
from goldgate.targets.function_input import function_input


class WorkerPipeline:
    """It ends with its worker. Replacing one, and finding the call to blame, is the target's job."""

    def __init__(
        self, worker: Connection, failure_of: Callable[[Request, Reply | Lost], TargetError | None]
    ) -> None:
        self._worker = worker
        self._failure_of = failure_of
        self._requests: dict[int, Request] = {}
        self._arrived: list[Reply | Lost] = []

    def send(self, requests: Sequence[Request]) -> Sequence[int]:
        if not self._worker.usable:
            return ()
        numbers = self._worker.call_all(list(map(function_input, requests)), self._arrived.append)
        self._requests.update(zip(numbers, requests, strict=True))
        return numbers

    async def receive(self) -> list[tuple[int, Outcome | None]]:
        while not self._arrived:
            await self._worker.news()
        outcomes: list[tuple[int, Outcome | None]] = []
        for reply in self._arrived:
            request = self._requests.pop(reply.number)
            if type(reply) is Reply and reply.response is not None:
                outcomes.append((reply.number, (reply.response, reply.latency_ms)))
            else:
                outcomes.append((reply.number, self._failure_of(request, reply)))
        self._arrived.clear()
        return outcomes

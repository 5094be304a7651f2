"""A function object given to the library. It runs in the caller's process, so a hang cannot be ended."""

import asyncio
import contextvars
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from copy import deepcopy
from queue import SimpleQueue
from typing import Any

from goldgate.records.responses import Request, Response
from goldgate.records.runs import TargetInfo
from goldgate.targets.answers import is_plain_data, to_json
from goldgate.targets.base import Target, TargetError
from goldgate.targets.function.binding import bind
from goldgate.targets.function.calling import call_async, call_sync
from goldgate.targets.function.crashes import crash_of, target_error
from goldgate.targets.function_input import argument_for
from goldgate.user_code import name_of_function

_Work = tuple[contextvars.Context, Any, "Future[Response]"]


class InProcessTarget(Target):
    def __init__(self, function: Callable[..., Any], args: Mapping[str, Any] | None = None) -> None:
        name = name_of_function(function)
        self.info = TargetInfo("python", name, {"args": _recordable(args)} if args else {})
        self._bound = bind(function, args or {}, name)

    async def open(self, concurrency: int, timeout_s: float) -> None:
        bound = self._bound
        if self.trace_wait_s is not None:
            from goldgate.targets.function.traced import under_root_span

            bound = under_root_span(bound, self.info.name, self.trace_wait_s, timeout_s)
        self._function, self._is_async, self._takes_request = bound
        self._work: SimpleQueue[_Work | None] = SimpleQueue()
        self._idle_threads = threading.Semaphore(0)

    async def close(self) -> None:
        self._work.put(None)

    async def answer(self, request: Request) -> Response:
        # A function that edits its input must not change the case for the checks or the next repeat.
        argument = deepcopy(argument_for(request, self._takes_request))
        if not self._is_async:
            return await asyncio.wrap_future(self._submit(argument))
        await asyncio.sleep(0)  # Lets finished results reach the disk before a function that blocks.
        try:
            return await call_async(self._function, argument)
        except (Exception, SystemExit) as error:
            raise _crash(error) from error

    def _submit(self, argument: Any) -> "Future[Response]":
        # Not ThreadPoolExecutor: it joins its threads at exit, and a hung one would block that for ever.
        if not self._idle_threads.acquire(blocking=False):
            threading.Thread(target=self._serve, args=(self._work, self._idle_threads), daemon=True).start()
        outcome: Future[Response] = Future()
        self._work.put((contextvars.copy_context(), argument, outcome))
        return outcome

    def _serve(self, work: "SimpleQueue[_Work | None]", idle: threading.Semaphore) -> None:
        for context, argument, outcome in iter(work.get, None):
            if not outcome.set_running_or_notify_cancel():
                idle.release()
                continue
            try:
                response = context.run(call_sync, self._function, argument)
            except BaseException as error:
                idle.release()
                outcome.set_exception(_crash(error))
            else:
                idle.release()
                outcome.set_result(response)
        work.put(None)


def _crash(error: BaseException) -> TargetError:
    return target_error(crash_of(error))


def _recordable(args: Mapping[str, Any]) -> dict[str, Any]:
    """An object, such as a client, is recorded by its type: its fields may hold keys."""
    return {
        key: to_json(value) if is_plain_data(value) else f"<{type(value).__name__}>"
        for key, value in args.items()
    }

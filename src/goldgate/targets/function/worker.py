"""The process that runs a user's function."""

import atexit
import os
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from queue import SimpleQueue
from time import perf_counter, sleep
from typing import Any, BinaryIO

import msgspec

from goldgate.errors import InputError
from goldgate.records.responses import Response
from goldgate.targets.answers import to_json
from goldgate.targets.function.binding import bind
from goldgate.targets.function.calling import Function, call_async, call_sync
from goldgate.targets.function.crashes import Crash, crash_of
from goldgate.targets.function.messages import Event, WorkerReply, WorkerSetup
from goldgate.targets.process_tree import end_descendants, end_tree
from goldgate.user_code import load_function

Call = tuple[int, Any] | None
"""None says that no more will come."""

_TICK_S = 0.02
_BREATH_S = 0.001
_THREADS_GRACE_S = 1.0
_encode = msgspec.json.Encoder().encode


class Timekeeper:
    """Starts, times and reports calls. After a timeout it starts no more, as only a new process is clean."""

    def __init__(self, replies: BinaryIO, timeout_s: float) -> None:
        self._replies = replies
        self._timeout_s = timeout_s
        self._lock = threading.Lock()
        self._started: dict[int, float] = {}
        self._retiring = False
        self._last_tick = self._last_stall = perf_counter()

    def send(self, reply: WorkerReply) -> None:
        self._replies.write(_encode(reply) + b"\n")
        self._replies.flush()

    def ready(self, takes_request: bool) -> None:
        self._last_tick = perf_counter()
        self.send(WorkerReply("ready", takes_request=takes_request))

    def begin(self, number: int) -> bool:
        with self._lock:
            if not self._retiring:
                self._started[number] = perf_counter()
            return not self._retiring

    def finish(self, number: int, outcome: Response | BaseException) -> None:
        now = perf_counter()
        told = outcome if isinstance(outcome, Response) else crash_of(outcome)
        with self._lock:
            if number not in self._started:
                return
            if now - self._started[number] > self._timeout_s:
                self._expire(number, now)
            elif isinstance(told, Response):
                self._report("answered", number, now, told)
            else:
                self._report("raised", number, now, None, told)

    def tick(self) -> None:
        with self._lock:
            now = perf_counter()
            for number in [n for n, started in self._started.items() if now - started > self._timeout_s]:
                self._expire(number, now)
            self._note_stall(now)
            self._last_tick = now
            self.send(WorkerReply("retired" if self._retiring and not self._started else "alive"))

    def _note_stall(self, now: float) -> None:
        if now - self._last_tick > self._timeout_s / 2 + _TICK_S:
            self._last_stall = now

    def _expire(self, number: int, now: float) -> None:
        self._retiring = True
        self._note_stall(now)
        self._report("stalled" if self._last_stall > self._started[number] else "timeout", number, now)

    def _report(
        self,
        event: Event,
        number: int,
        now: float,
        response: Response | None = None,
        crash: Crash | None = None,
    ) -> None:
        self.send(
            WorkerReply(event, number, round((now - self._started.pop(number)) * 1000, 3), response, crash)
        )


def serve_sync(function: Function, calls: "SimpleQueue[Call]", keeper: Timekeeper, concurrency: int) -> None:
    taking = threading.Lock()

    def lane() -> None:
        while True:
            # Calls must begin in the order sent: that is how goldgate knows which ones a crash hit.
            with taking:
                if (call := calls.get()) is None:
                    calls.put(None)
                    return
                number, argument = call
                if not keeper.begin(number):
                    continue
            try:
                keeper.finish(number, call_sync(function, argument))
            except BaseException as error:
                keeper.finish(number, error)

    def watch() -> None:
        while True:
            sleep(_TICK_S)
            keeper.tick()

    for task in (watch, *[lane] * (concurrency - 1)):
        _in_background(task)
    # With a concurrency of 1, the function stays on the thread that imported it.
    lane()


def serve_async(function: Function, calls: "SimpleQueue[Call]", keeper: Timekeeper, concurrency: int) -> None:
    import asyncio

    breath_at = 0.0

    async def lane(waiting: "asyncio.Queue[Call]") -> None:
        nonlocal breath_at
        while call := await waiting.get():
            number, argument = call
            if keeper.begin(number):
                try:
                    keeper.finish(number, await call_async(function, argument))
                except BaseException as error:
                    keeper.finish(number, error)
            # A function that never waits must not starve the heartbeat.
            if perf_counter() > breath_at:
                await asyncio.sleep(0)
                breath_at = perf_counter() + _BREATH_S
        waiting.put_nowait(None)

    async def tick() -> None:
        # Ticks come from the loop, so that a blocked loop shows as silence.
        while True:
            await asyncio.sleep(_TICK_S)
            keeper.tick()

    async def serve() -> None:
        loop, waiting = asyncio.get_running_loop(), asyncio.Queue[Call]()

        def put(batch: list[Call]) -> None:
            for call in batch:
                waiting.put_nowait(call)

        _in_background(lambda: _forward(calls, lambda batch: loop.call_soon_threadsafe(put, batch)))
        ticking = loop.create_task(tick())
        async with asyncio.TaskGroup() as lanes:
            for _ in range(concurrency):
                lanes.create_task(lane(waiting))
        ticking.cancel()

    asyncio.run(serve())


def _forward(calls: "SimpleQueue[Call]", deliver: Callable[[list[Call]], object]) -> None:
    """Hands over all the calls that are waiting at once, since waking an event loop is slow."""
    while True:
        first = calls.get()
        deliver([first, *[calls.get() for _ in range(calls.qsize())]])


def _read_calls(requests: BinaryIO, calls: "SimpleQueue[Call]") -> None:
    decode = msgspec.json.Decoder(Call).decode
    try:
        for line in requests:
            calls.put(call := decode(line))
            if call is None:
                _in_background(_exit_despite_threads)
                # Unbuffered, since Python cannot exit while a thread waits inside a buffered file.
                os.read(requests.fileno(), 1)
                break
    finally:
        # goldgate was interrupted or killed, and nothing started here may outlive it.
        end_tree(os.getpid())


def _exit_despite_threads() -> None:
    """Python runs `atexit` only once every thread that is no daemon has ended, which may be never."""
    sleep(_THREADS_GRACE_S)
    if any(not thread.daemon for thread in threading.enumerate() if thread is not threading.main_thread()):
        atexit._run_exitfuncs()
        end_tree(os.getpid())


def _private_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Takes stdin and stdout for goldgate. The function reads nothing, and what it prints goes to stderr."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, replies


def _in_background(task: Callable[[], None]) -> None:
    threading.Thread(target=task, daemon=True).start()


def main() -> None:
    requests, replies = _private_pipes()
    if not (first_line := requests.readline()):
        os._exit(0)  # Started early, and then not needed.
    job = msgspec.json.decode(first_line, type=WorkerSetup)
    os.chdir(job.folder)
    sys.argv[:] = [job.reference]
    keeper, calls = Timekeeper(replies, job.timeout_s), SimpleQueue[Call]()
    _in_background(lambda: _read_calls(requests, calls))
    atexit.register(end_descendants, os.getpid())  # Registered first, so it runs after the function's own.
    try:
        function = bind(load_function(job.reference, Path.cwd()), job.args, job.reference)
    except InputError as error:
        keeper.send(WorkerReply("unloadable", crash=Crash(message=to_json(str(error)))))
        os._exit(0)
    if job.trace_wait_s is not None:
        from goldgate.targets.function.traced import under_root_span

        function = under_root_span(function, job.reference, job.trace_wait_s, job.timeout_s)
    keeper.ready(function.takes_request)
    (serve_async if function.is_async else serve_sync)(function.call, calls, keeper, job.concurrency)


if __name__ == "__main__":
    main()

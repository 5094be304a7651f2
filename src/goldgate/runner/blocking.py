"""Runs a coroutine to its end from ordinary code."""

import asyncio
import contextvars
import signal
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")


def run_blocking(work: Coroutine[Any, Any, T]) -> T:
    """Works inside a running loop too, as in a notebook. An interrupt lets `work` clean up first."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        return _in_own_thread(work)
    # Not the task's own result: restoring the SIGINT handler takes its repr, which is slow for a large run.
    outcome: Future[T] = Future()
    try:
        asyncio.run(_cancelled_by_signals(work, outcome))
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None
    return outcome.result()


async def _cancelled_by_signals(work: Coroutine[Any, Any, T], outcome: "Future[T]") -> None:
    """A stopped CI job or a closed terminal would otherwise leave a target's processes behind."""
    task = asyncio.current_task()
    # Not available on Windows or outside the main thread.
    with suppress(AttributeError, NotImplementedError, RuntimeError, ValueError):
        for stop in (signal.SIGTERM, signal.SIGHUP):
            if task and signal.getsignal(stop) == signal.SIG_DFL:
                asyncio.get_running_loop().add_signal_handler(stop, task.cancel)
    outcome.set_result(await work)


def _in_own_thread(work: Coroutine[Any, Any, T]) -> T:
    started: Future[asyncio.Task[Any]] = Future()
    outcome: Future[T] = Future()

    async def announce() -> T:
        task = asyncio.ensure_future(work)
        started.set_result(task)
        return await task

    def serve() -> None:
        try:
            outcome.set_result(asyncio.run(announce()))
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=contextvars.copy_context().run, args=(serve,), daemon=True)
    thread.start()
    try:
        return outcome.result()
    except KeyboardInterrupt:
        if not outcome.done():
            task = started.result()
            task.get_loop().call_soon_threadsafe(task.cancel)
            thread.join()
        raise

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
    try:
        return asyncio.run(_cancelled_by_sigterm(work))
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None


async def _cancelled_by_sigterm(work: Coroutine[Any, Any, T]) -> T:
    """CI systems stop a job with SIGTERM, which would otherwise leave a target's processes behind."""
    task = asyncio.current_task()
    if task and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
        # Not available on Windows or outside the main thread.
        with suppress(NotImplementedError, RuntimeError, ValueError):
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    return await work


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

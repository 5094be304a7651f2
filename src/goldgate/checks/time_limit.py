"""Holds a check to the run's timeout."""

import asyncio
import ctypes
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from goldgate.checks.base import Check, CheckError, Context, Finding, Resources
from goldgate.records.responses import Response

T = TypeVar("T")

_SECONDS_TO_STOP = 2.0


def _too_slow(seconds: float) -> CheckError:
    return CheckError(f"did not finish within the run's timeout of {seconds:g} s. Raise --timeout if need be")


def within(seconds: float, work: Callable[[], T]) -> T:
    """Blocks as `work` would, but for no longer than `seconds`. Late work is stopped, not left running."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    try:
        if wait([outcome], min(seconds, threading.TIMEOUT_MAX)).done:
            return outcome.result()
        raise _too_slow(seconds)
    finally:
        if not outcome.done():
            stop = ctypes.pythonapi.PyThreadState_SetAsyncExc
            stop(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit))
            # A model's pass must end first: torch aborts the process if it exits during one.
            thread.join(_SECONDS_TO_STOP)


async def evaluate_in_time(
    check: Check, response: Response, context: Context, resources: Resources
) -> Finding:
    """goldgate's own slow checks time each call themselves, apart from waiting their turn and retrying."""
    is_built_in = type(check).evaluate_slowly.__module__.startswith(f"{__package__}.")
    seconds = resources.config.file.run.timeout
    try:
        async with asyncio.timeout(None if is_built_in else seconds) as limit:
            return await check.evaluate_slowly(response, context, resources)
    except TimeoutError:
        if limit.expired():
            raise _too_slow(seconds) from None
        raise


async def on_local_model(work: Callable[[], T], resources: Resources) -> T:
    """One answer at a time, since a model uses every core. The clock starts when its turn comes."""

    async def new_lock() -> asyncio.Lock:
        return asyncio.Lock()

    async with await resources.shared(on_local_model, new_lock):
        return await asyncio.to_thread(within, resources.config.file.run.timeout, work)

"""Users' own checks, written as Python functions."""

import asyncio
import inspect
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from copy import deepcopy
from functools import partial
from numbers import Real
from typing import Any

from goldgate.checks.base import Check, CheckError, Context, Finding, Resources
from goldgate.errors import InputError
from goldgate.phrasing import one_line, quote, shorten
from goldgate.records.responses import Response
from goldgate.user_code import describe, load_function

_ON_REQUEST = ("case", "input", "response", "args")
_MAX_REASON = 2000
_TIMEOUT = 30.0


class PythonCheck(Check, frozen=True, kw_only=True):
    expected: Any
    """The function, or its name as module:function or file.py:function."""
    args: Any = None
    timeout: float = _TIMEOUT

    def __post_init__(self) -> None:
        if not callable(self.expected):
            module, _, name = (
                self.expected.rpartition(":") if isinstance(self.expected, str) else ("", "", "")
            )
            if not module or not all(part.isidentifier() for part in name.split(".")):
                raise ValueError(
                    f"expected must be module:function or file.py:function, not {quote(self.expected)}"
                )
        if not 0 < self.timeout <= 1e9:
            raise ValueError("timeout must be a number of seconds above 0")

    def is_slow(self) -> bool:
        return True

    def expectation(self) -> str:
        return f"to pass {self._name()}"

    async def prepare(self, resources: Resources) -> None:
        await self._function(resources)

    async def evaluate_slowly(self, response: Response, context: Context, resources: Resources) -> Finding:
        function, requested = await self._function(resources)
        available = {"case": context.case, "input": context.input, "response": response, "args": self.args}
        # Copies, so that the function cannot change what is stored or what the next check reads.
        named = {name: available[name] if name == "case" else deepcopy(available[name]) for name in requested}
        outcome = _on_daemon_thread(partial(function, deepcopy(response.answer), **named))
        # A timeout that the suite gives this check stands, even beyond the run's.
        seconds = (
            min(_TIMEOUT, resources.config.file.run.timeout) if self.timeout == _TIMEOUT else self.timeout
        )
        try:
            value, error = await asyncio.wait_for(asyncio.wrap_future(outcome), seconds)
        except TimeoutError:
            raise CheckError(
                f"{self._name()} did not return within {seconds:g} s. Raise its timeout if need be"
            ) from None
        if error is not None:
            raise CheckError(f"{self._name()} raised {shorten(describe(error), _MAX_REASON)}")
        return self._finding(value)

    def _name(self) -> str:
        if isinstance(self.expected, str):
            return self.expected
        return getattr(self.expected, "__name__", type(self.expected).__name__)

    async def _function(self, resources: Resources) -> tuple[Callable[..., Any], list[str]]:
        async def load() -> tuple[Callable[..., Any], list[str]]:
            function = self.expected
            if isinstance(function, str):
                function = load_function(function, resources.config.root)
            return function, _requested_by(function, self._name())

        identity = self.expected if isinstance(self.expected, str) else id(self.expected)
        function, requested = await resources.shared(("python", identity), load)
        if self.args is not None and "args" not in requested:
            raise InputError(f"{self._name()}: add a parameter named args to take the check's args.")
        return function, requested

    def _finding(self, value: Any) -> Finding:
        has_reason = isinstance(value, tuple | list) and len(value) == 2 and isinstance(value[1], str)
        score = value[0] if has_reason else value
        if getattr(score, "shape", None) == ():
            score = score.item()  # NumPy's booleans are not numbers to Python.
        if not isinstance(score, Real) or not 0 <= float(score) <= 1:
            got = repr(score) if isinstance(score, Real | str | None) else f"a {type(score).__name__}"
            raise CheckError(
                f"{self._name()} returned {shorten(got, 120)}. "
                "Return True, False, a score from 0 to 1, or (score, reason)"
            )
        reason = value[1] if has_reason else f"it returned {score}"
        return Finding(float(score), one_line(shorten(reason, _MAX_REASON)))


def _requested_by(function: Callable[..., Any], name: str) -> list[str]:
    """The first parameter takes the answer. Of the others, the ones that goldgate can fill."""
    try:
        signature = inspect.signature(function)
    except ValueError:  # Some built-in functions have none.
        return []
    requested = [
        parameter.name
        for parameter in list(signature.parameters.values())[1:]
        if parameter.name in _ON_REQUEST and parameter.kind is not parameter.VAR_POSITIONAL
    ]
    try:
        signature.bind(None, **dict.fromkeys(requested))
    except TypeError as error:
        raise InputError(
            f"{name}: cannot be called as a check: {error}. Its first parameter takes the answer, "
            f"and others may be named {', '.join(_ON_REQUEST)}."
        ) from error
    return requested


def _on_daemon_thread(call: Callable[[], Any]) -> "Future[tuple[Any, BaseException | None]]":
    """A function that never returns can be left behind, where a pool's thread would keep the process alive.

    What it raises comes back as a value: a SystemExit set on a future would end the event loop.
    """
    outcome: Future[tuple[Any, BaseException | None]] = Future()
    outcome.set_running_or_notify_cancel()

    def serve() -> None:
        try:
            value = call()
            outcome.set_result((asyncio.run(_awaited(value)) if inspect.isawaitable(value) else value, None))
        except BaseException as error:
            outcome.set_result((None, error))

    threading.Thread(target=serve, daemon=True).start()
    return outcome


async def _awaited(value: Awaitable[Any]) -> Any:
    return await value

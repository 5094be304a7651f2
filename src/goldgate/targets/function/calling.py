"""Calls a user's function, whichever way it hands back its answer."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from functools import partial
from typing import Any

from goldgate.records.responses import Response
from goldgate.targets.answers import to_response

Function = Callable[[Any], Any]

_ASYNC_FLAGS = 0x80 | 0x200  # inspect's CO_COROUTINE and CO_ASYNC_GENERATOR; importing it costs 10 ms.


def is_async(function: Any) -> bool:
    while isinstance(function, partial):
        function = function.func
    layers: tuple[Any, ...] = (function, getattr(function, "__wrapped__", None), type(function).__call__)
    return any(layer.__code__.co_flags & _ASYNC_FLAGS for layer in layers if hasattr(layer, "__code__"))


def call_sync(function: Function, argument: Any) -> Response:
    value = function(argument)
    if type(value) is not str:
        if isinstance(value, Awaitable | AsyncIterator):
            import asyncio

            return asyncio.run(call_async(lambda _: value, None))
        if isinstance(value, Iterator):
            value = _joined(list(value))
    return to_response(value)


async def call_async(function: Function, argument: Any) -> Response:
    value = function(argument)
    if isinstance(value, Awaitable):
        value = await value
    if isinstance(value, AsyncIterator):
        value = _joined([piece async for piece in value])
    return to_response(value)


def _joined(pieces: list[Any]) -> Any:
    """A generator of text is a streamed answer."""
    return "".join(pieces) if all(isinstance(piece, str) for piece in pieces) else pieces

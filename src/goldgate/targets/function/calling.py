"""Calls a user's function, whichever way it hands back its answer."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from goldgate.records.responses import Response
from goldgate.targets.answers import to_response
from goldgate.targets.frameworks.results import answer_in, awaited_answer_in, needs_event_loop

Function = Callable[[Any], Any]

_FINISHED = (str, Response)
_ASYNC_FLAGS = 0x80 | 0x200  # inspect's CO_COROUTINE and CO_ASYNC_GENERATOR; importing it costs 10 ms.


def is_async(function: Any) -> bool:
    while isinstance(function, partial):
        function = function.func
    layers: tuple[Any, ...] = (function, getattr(function, "__wrapped__", None), type(function).__call__)
    return any(layer.__code__.co_flags & _ASYNC_FLAGS for layer in layers if hasattr(layer, "__code__"))


def call_sync(function: Function, argument: Any) -> Response:
    value = function(argument)
    if type(value) in _FINISHED:
        return to_response(value)
    if isinstance(value, Awaitable) or needs_event_loop(value):
        import asyncio

        return asyncio.run(call_async(lambda _: value, argument))
    return to_response(answer_in(value, argument))


async def call_async(function: Function, argument: Any) -> Response:
    value = function(argument)
    while isinstance(value, Awaitable):
        value = await value
    return to_response(value if type(value) in _FINISHED else await awaited_answer_in(value, argument))

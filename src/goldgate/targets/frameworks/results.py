"""Takes whatever a function returned to the reader that knows it, first running any stream to its end."""

import sys
from collections.abc import AsyncIterable, Iterable, Iterator, Sequence
from contextlib import AbstractAsyncContextManager, AbstractContextManager
from functools import cache
from importlib import import_module
from typing import Any, Protocol, cast

from goldgate.records.responses import Response
from goldgate.targets.frameworks.objects import is_a

_READERS = {
    "pydantic_ai": "pydantic_ai",
    "agents": "openai_agents",
    "openai": "sdks",
    "anthropic": "sdks",
    "langchain_core": "langchain",
}


class FrameworkReader(Protocol):
    """A module beside this one. Each gives None for what is not its own.

    `questions` are what the case has asked so far, which tells this turn's messages from earlier ones.
    """

    def read(self, value: Any, questions: Sequence[Any]) -> Response | None: ...

    def read_stream(self, pieces: Sequence[Any], questions: Sequence[Any]) -> Response | None: ...


def readers() -> list[FrameworkReader]:
    """Only those of packages that the function has imported."""
    return [_reader(name) for package, name in _READERS.items() if package in sys.modules]


def needs_event_loop(value: Any) -> bool:
    return _is_stream(value) and isinstance(value, AbstractAsyncContextManager | AsyncIterable)


def answer_in(value: Any, argument: Any) -> Any:
    """A Response where the value is a framework's, or else the value. `argument` is the function's."""
    if _is_stream(value) and not is_a(value, "pydantic_ai"):
        if isinstance(value, Iterable):
            return _joined(list(value), argument)
        with value as opened:
            return answer_in(opened, argument)
    if isinstance(value, list | tuple):
        is_theirs = value and all(any(is_a(item, package) for package in _READERS) for item in value)
        return (_read_stream(value, argument) if is_theirs else None) or value
    for reader in readers():
        if response := reader.read(value, _questions(argument)):
            return response
    return value


async def awaited_answer_in(value: Any, argument: Any) -> Any:
    if is_a(value, "agents", "RunResultStreaming"):
        async for _ in value.stream_events():
            pass
    elif is_a(value, "pydantic_ai", "StreamedRunResult") and not value.is_complete:
        await value.get_output()
    elif _is_stream(value):
        if isinstance(value, AbstractAsyncContextManager):
            async with value as opened:
                finish = _drained if isinstance(opened, AsyncIterable) else awaited_answer_in
                return await finish(opened, argument)
        if isinstance(value, AsyncIterable):
            return await _drained(value, argument)
        import asyncio

        return await asyncio.to_thread(answer_in, value, argument)
    return answer_in(value, argument)


@cache
def _reader(name: str) -> FrameworkReader:
    return cast(FrameworkReader, import_module(f"{__package__}.{name}"))


def _is_stream(value: Any) -> bool:
    """Or what opens one."""
    if isinstance(value, Iterator | AsyncIterable):
        return True
    opens = isinstance(value, AbstractContextManager | AbstractAsyncContextManager)
    return opens and type(value).__module__.partition(".")[0] in (*_READERS, "contextlib")


async def _drained(stream: AsyncIterable[Any], argument: Any) -> Any:
    pieces = [piece async for piece in stream]
    return _joined([stream] if is_a(stream, "pydantic_ai", "AgentRun") else pieces, argument)


def _joined(pieces: list[Any], argument: Any) -> Any:
    """A generator of text is a streamed answer."""
    if all(isinstance(piece, str) for piece in pieces):
        return "".join(pieces)
    return _read_stream(pieces, argument) or pieces


def _read_stream(pieces: Sequence[Any], argument: Any) -> Response | None:
    found = (reader.read_stream(pieces, _questions(argument)) for reader in readers())
    return next(filter(None, found), None)


def _questions(argument: Any) -> list[Any]:
    """From an input, a conversation's messages, or either of them paired with a Request."""
    if not (isinstance(argument, list | tuple) and argument):
        return [argument]
    if not (isinstance(argument[0], dict) and "role" in argument[0]):
        return _questions(argument[0])
    asked = [one.get("content") for one in argument if isinstance(one, dict) and one.get("role") == "user"]
    return asked or [None]

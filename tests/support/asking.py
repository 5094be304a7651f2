"""Asks a target one case in this process, without the runner."""

import asyncio
from pathlib import Path

import pytest

from goldgate.config import Config, ConfigFile
from goldgate.records.cases import Case
from goldgate.records.responses import Request
from goldgate.targets.base import TargetError
from goldgate.targets.registry import build_target


def target_of(table, root=Path(), prices=None):
    return build_target(table, Config(root, ConfigFile(prices=prices or {})), "[targets.t]")


def request_of(user_input="hello", messages=(), seed=None, **case_fields):
    return Request(Case("c1", user_input, **case_fields), user_input, messages=tuple(messages), seed=seed)


def outcomes(target, *requests):
    """For each request in turn, its Response or its TargetError."""

    async def outcome(request):
        try:
            return await target.answer(request)
        except TargetError as error:
            return error

    async def ask_all():
        await target.open(1, 60)
        try:
            return [await outcome(request) for request in requests]
        finally:
            await target.close()

    return asyncio.run(ask_all())


def ask(table, *arguments, prices=None, **fields):
    [outcome] = outcomes(target_of(table, prices=prices), request_of(*arguments, **fields))
    if isinstance(outcome, TargetError):
        raise outcome
    return outcome


def error_from(table, *arguments, **fields):
    with pytest.raises(TargetError) as raised:
        ask(table, *arguments, **fields)
    return raised.value

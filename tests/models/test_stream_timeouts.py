import asyncio

import pytest

from goldgate.records.responses import Usage
from goldgate.targets.base import TargetError
from goldgate.targets.retries import call_with_retries
from tests.support.asking import request_of, target_of
from tests.support.fake_provider import Stream

START = {"type": "message_start", "message": {"usage": {"input_tokens": 44, "output_tokens": 1}}}


@pytest.fixture(params=["model", "app"])
def stalling(request, serve):
    """A target whose stream reports 44 input tokens, and then stands still."""
    server = serve(Stream([START, 3.0]))
    if request.param == "model":
        return target_of({"model": "anthropic:m", "stream": True}, prices={"m": {"input": 1, "output": 1}})
    return target_of({"url": server.root, "stream": True, "input_tokens": "message.usage.input_tokens"})


async def call(target, timeout_s, attempts):
    await target.open(1, timeout_s)
    try:
        await call_with_retries(target, request_of(), timeout_s, 0, attempts)
    finally:
        await target.close()


def test_a_stream_that_runs_out_of_time_keeps_its_tokens_and_has_no_known_cost(stalling):
    attempts = []
    with pytest.raises(TargetError):
        asyncio.run(call(stalling, 1, attempts))
    [attempt] = attempts
    assert (attempt.error.category, attempt.cost_usd) == ("timeout", None)
    assert (attempt.usage or Usage()).input_tokens == 44


def test_a_stream_can_still_be_cancelled(stalling):
    with pytest.raises(TimeoutError):
        asyncio.run(asyncio.wait_for(call(stalling, 60, []), 0.5))

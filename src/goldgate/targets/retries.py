"""One answer from a target, within a bounded number of attempts."""

import asyncio
from typing import Protocol

from goldgate.records.responses import Request, Response
from goldgate.records.results import Attempt, Error
from goldgate.targets.base import Target, TargetError
from goldgate.targets.pricing import ReportedPrices
from goldgate.targets.reasoning import split_reasoning

_FIRST_DELAY_S = 0.5
_LONGEST_BACKOFF_S = 8.0
_LONGEST_RETRY_AFTER_S = 60.0


class Throttle(Protocol):
    async def admit(self) -> None:
        """Waits until a call may start. Raises TargetError if none may."""

    def settle(self, attempt: Attempt) -> None:
        """Follows every admitted call."""

    def charge(self, attempt: Attempt) -> None:
        """Counts a call that was made without `admit`, such as a judge's."""


async def call_with_retries(
    target: Target,
    request: Request,
    timeout_s: float,
    retries: int,
    attempts: list[Attempt],
    throttle: Throttle | None = None,
    prices: ReportedPrices | None = None,
) -> Response:
    """Appends each call to `attempts`, and raises the last TargetError if none answered."""
    failures = 0
    while True:
        if throttle:
            await throttle.admit()
        response = latency_ms = failure = None
        try:
            response, latency_ms = await target.timed_answer(request, timeout_s)
            response = split_reasoning(response)
        except TargetError as error:
            failure, response, latency_ms = error, error.response, latency_ms or error.latency_ms
        if prices and response and response.usage:
            response = await prices.priced(response)
        attempts.append(_attempt(response, latency_ms, failure.error if failure else None, request.turn))
        if throttle:
            throttle.settle(attempts[-1])
        if failure is None:
            assert response is not None
            return response
        if failure.interrupted:
            continue
        # A server that asks for a longer wait would hold the whole run; --resume is the way back.
        too_long = (failure.retry_after_s or 0) > min(timeout_s, _LONGEST_RETRY_AFTER_S)
        if failures >= retries or too_long or failure.stops_run or not failure.retryable:
            raise failure
        await asyncio.sleep(_delay_s(failure, failures))
        failures += 1


def _attempt(response: Response | None, latency_ms: float | None, error: Error | None, turn: int) -> Attempt:
    if response is None:
        return Attempt(latency_ms, error=error, turn=turn)
    return Attempt(latency_ms, response.usage, response.cost_usd, error, response.first_token_ms, turn=turn)


def _delay_s(failure: TargetError, earlier_failures: int) -> float:
    from random import uniform

    if failure.retry_after_s is not None:
        return failure.retry_after_s
    return min(_FIRST_DELAY_S * 2.0**earlier_failures, _LONGEST_BACKOFF_S) * uniform(0.75, 1.0)

"""One answer from a target, within a bounded number of attempts."""

import asyncio
from collections.abc import Callable
from typing import Protocol

from goldgate.records.responses import Request, Response, Usage
from goldgate.records.results import Attempt, Error
from goldgate.targets.base import Target, TargetError
from goldgate.targets.pacing.admission import LONGEST_WAIT_S, Admission, Ending, PacedCall
from goldgate.targets.pacing.quota import Quota, reported_quotas
from goldgate.targets.reasoning import split_reasoning
from goldgate.targets.reported_prices import ReportedPrices

_FIRST_DELAY_S = 0.5
_LONGEST_BACKOFF_S = 8.0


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
    pacer: Admission | None = None,
    stopped: Callable[[], object] = bool,
) -> Response:
    """Appends each call to `attempts`, and raises the last TargetError if none answered.

    With a `pacer`, it decides how often a refused call is made again. `stopped` is asked after a wait for it.
    """
    failures = 0
    call = failure = None
    while True:
        quotas: list[Quota] = []
        if pacer and pacer.engaged:
            call = call or PacedCall(retries, timeout_s)
            await _take_turn(pacer, call, throttle, failure, stopped)
            reported_quotas.set(quotas)
        elif throttle:
            await throttle.admit()
        response = latency_ms = failure = None
        try:
            response, latency_ms = await target.timed_answer(request, timeout_s)
            response = split_reasoning(response)
        except TargetError as error:
            failure, response, latency_ms = error, error.response, latency_ms or error.latency_ms
        finally:
            if pacer and (call or (failure and _is_refusal(failure))):
                call = call or PacedCall(retries, timeout_s)
                pacer.settle(call, _ending(response, latency_ms, failure, quotas))
            elif pacer:
                pacer.answers += failure is None
        if prices and response and response.usage:
            response = await prices.priced(response)
        attempts.append(_attempt(response, latency_ms, failure.error if failure else None, request.turn))
        if throttle:
            throttle.settle(attempts[-1])
        if failure is None:
            assert response is not None
            return response
        if failure.interrupted or (call and _is_refusal(failure)):
            continue
        # A server that asks for a longer wait would hold the whole run; --resume is the way back.
        too_long = (failure.retry_after_s or 0) > LONGEST_WAIT_S
        retryable = failure.retryable or (call and _ran_out_of_time(failure))
        if failures >= retries or too_long or failure.stops_run or not retryable:
            raise failure
        await asyncio.sleep(_delay_s(failure, failures) if failure.retryable else 0)
        failures += 1


async def _take_turn(
    pacer: Admission,
    call: PacedCall,
    throttle: Throttle | None,
    failure: TargetError | None,
    stopped: Callable[[], object],
) -> None:
    try:
        admitted = await pacer.admit(call)
    except TargetError as given_up:
        if failure is None:
            raise
        message = f"{failure.error.message} ({given_up.error.message})"
        raise TargetError(failure.error.category, message, stops_run=True) from None
    try:
        if not admitted or stopped():
            raise failure or TargetError("not_run", "the run stopped before this case")
        if throttle:
            await throttle.admit()
    except BaseException:
        if admitted:
            pacer.settle(call, Ending("not made"))
        raise


def _is_refusal(failure: TargetError) -> bool:
    return failure.error.category == "rate_limit" and failure.retryable and not failure.stops_run


def _ran_out_of_time(failure: TargetError) -> bool:
    """As against a server's own report of a timeout, which is retried like any of its errors."""
    return failure.error.category == "timeout" and not (failure.retryable or failure.interrupted)


def _ending(
    response: Response | None, latency_ms: float | None, failure: TargetError | None, quotas: list[Quota]
) -> Ending:
    if failure and _is_refusal(failure):
        return Ending("refused", retry_after_s=failure.retry_after_s, quotas=tuple(quotas))
    if failure and _ran_out_of_time(failure):
        return Ending("timed out")
    if response is None or (failure and not response.usage):
        return Ending("failed" if failure else "not made")
    usage = response.usage or Usage()
    tokens = (usage.input_tokens or 0, usage.output_tokens or 0)
    return Ending("answered", latency_ms and latency_ms / 1000, quotas=tuple(quotas), tokens=tokens)


def _attempt(response: Response | None, latency_ms: float | None, error: Error | None, turn: int) -> Attempt:
    if response is None:
        return Attempt(latency_ms, error=error, turn=turn)
    return Attempt(latency_ms, response.usage, response.cost_usd, error, response.first_token_ms, turn=turn)


def _delay_s(failure: TargetError, earlier_failures: int) -> float:
    from random import uniform

    if failure.retry_after_s is not None:
        return failure.retry_after_s
    return min(_FIRST_DELAY_S * 2.0**earlier_failures, _LONGEST_BACKOFF_S) * uniform(0.75, 1.0)

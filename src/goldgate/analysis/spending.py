"""Tokens and cost over every attempt, the failed and the late ones included."""

import math
from array import array
from collections.abc import Iterable, Sequence
from datetime import datetime

from msgspec import Struct

from goldgate.analysis.statistics import Spread, spread
from goldgate.records.results import Attempt


class Spending(Struct, frozen=True):
    calls: int
    failed_calls: int
    replays: int
    cost_usd: float | None
    """Of the calls that have a price. None when none has."""
    unpriced_calls: int
    """Calls that may have cost more than `cost_usd` holds for them."""
    input_tokens: int | None
    output_tokens: int | None
    input_tokens_per_call: Spread | None
    output_tokens_per_call: Spread | None
    first_token_ms: Spread | None
    oldest_replay: datetime | None = None
    """When the oldest of the replayed answers was given."""


def may_have_cost(attempt: Attempt) -> bool:
    """A request that was turned away is free. One that timed out or crashed may well be billed."""
    if attempt.error is None or attempt.usage is not None:
        return True
    return attempt.error.category in ("timeout", "target", "truncated")


def latency_of(attempts: Sequence[Attempt]) -> float | None:
    """Of the calls that answered, and of the last one however it ended. None if any was a replay."""
    if len(attempts) == 1:
        return attempts[0].latency_ms
    times = [attempt.latency_ms for attempt in attempts if attempt.error is None or attempt is attempts[-1]]
    return None if not times or None in times else round(sum(filter(None, times)), 3)


class Ledger:
    def __init__(self) -> None:
        self._calls = self._failed = self._replays = self._unpriced = 0
        self._oldest_replay: datetime | None = None
        self._costs = array("d")
        self._inputs = array("d")
        self._outputs = array("d")
        self._first_tokens = array("d")

    def add(self, attempts: Iterable[Attempt]) -> None:
        for attempt in attempts:
            if attempt.cached:
                self._replays += 1
                if answered := attempt.answered_at:
                    self._oldest_replay = min(answered, self._oldest_replay or answered)
                continue
            self._calls += 1
            self._failed += attempt.error is not None
            if attempt.cost_usd is not None:
                self._costs.append(attempt.cost_usd)
                # A stream that broke off is priced only as far as it had been counted.
                if attempt.error and attempt.error.category in ("transport", "rate_limit"):
                    self._unpriced += 1
            elif may_have_cost(attempt):
                self._unpriced += 1
            if attempt.first_token_ms is not None:
                self._first_tokens.append(attempt.first_token_ms)
            if usage := attempt.usage:
                if usage.input_tokens is not None:
                    self._inputs.append(usage.input_tokens)
                if usage.output_tokens is not None:
                    self._outputs.append(usage.output_tokens)

    def spending(self) -> Spending:
        return Spending(
            calls=self._calls,
            failed_calls=self._failed,
            replays=self._replays,
            cost_usd=math.fsum(self._costs) if self._costs else None,
            unpriced_calls=self._unpriced,
            input_tokens=int(sum(self._inputs)) if self._inputs else None,
            output_tokens=int(sum(self._outputs)) if self._outputs else None,
            input_tokens_per_call=spread(self._inputs),
            output_tokens_per_call=spread(self._outputs),
            first_token_ms=spread(self._first_tokens),
            oldest_replay=self._oldest_replay,
        )

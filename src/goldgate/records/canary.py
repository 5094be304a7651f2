"""What happened in a rollout. The descriptions here become the API's own."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from goldgate.records.hub import ID_PATTERN, MAX_NAME, StrictBody

MAX_TRANSITIONS = 500
"""In one batch."""

TransitionKind = Literal["started", "advanced", "paused", "resumed", "promoted", "rolled_back"]
_Id = Annotated[str, Meta(pattern=ID_PATTERN)]
_Amount = Annotated[int, Meta(ge=0, le=10**15)]
_Milliseconds = Annotated[float, Meta(ge=0, le=1e15)]
_Share = Annotated[float, Meta(ge=0, le=1)]


class Cohort(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One side's requests during a step."""

    requests: _Amount
    errors: Annotated[_Amount, Meta(description="5xx, no answer, or an answer that broke off.")]
    client_errors: Annotated[_Amount, Meta(description="4xx.")] = 0
    abandoned: Annotated[_Amount, Meta(description="The visitor left before any answer.")] = 0
    p50_ms: _Milliseconds | None = None
    p95_ms: _Milliseconds | None = None

    @property
    def error_rate(self) -> float | None:
        return self.errors / self.requests if self.requests else None


class Transition(StrictBody, frozen=True, kw_only=True):
    """A change in the share of visitors that go to green."""

    id: Annotated[_Id, Meta(description="Unique in the project. Makes retries safe.")]
    rollout: Annotated[_Id, Meta(description="The same for every transition of one rollout.")]
    kind: TransitionKind
    at: datetime
    share: Annotated[_Share, Meta(description="Of visitors on green from now on, from 0 to 1.")]
    cause: Annotated[str, Meta(min_length=1, max_length=2_000, description="Shown with the evidence.")]
    revision: Annotated[str, Meta(max_length=MAX_NAME, description="What green runs.")] | None = None
    blue: Cohort | None = None
    green: Cohort | None = None
    probe_run: Annotated[_Id, Meta(description="The latest run of the probe suite.")] | None = None


class TransitionBatch(StrictBody, frozen=True, kw_only=True):
    transitions: Annotated[tuple[Transition, ...], Meta(min_length=1, max_length=MAX_TRANSITIONS)]


class TransitionReceipt(Struct, frozen=True):
    new: int
    """The others were already stored."""

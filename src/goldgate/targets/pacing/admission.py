"""What a call and a pacer say to each other, here or across a cluster."""

from contextvars import ContextVar
from typing import Literal, Protocol

from msgspec import Struct

from goldgate.records.results import Error
from goldgate.redaction import redact
from goldgate.targets.base import Target
from goldgate.targets.pacing.quota import Quota

LONGEST_WAIT_S = 180.0
"""A provider that asks for more has run out of an hour's or a day's quota."""


class Account(Struct, frozen=True):
    """Calls that count against the same limits."""

    name: str
    """Shown to the user, so it holds no secret."""
    is_provider: bool
    """Otherwise it is the user's own function, command or app, whose concurrency is fixed."""
    queues: bool = False
    """It keeps to its concurrency by itself."""

    @classmethod
    def of(cls, target: Target) -> "Account":
        if target.account is not None:
            return cls(target.account, True)
        return cls(redact(target.info.name), False, target.queue_depth > 0)


class Ending(Struct, frozen=True, omit_defaults=True):
    """How an admitted call ended."""

    kind: Literal["answered", "refused", "timed out", "failed", "not made"]
    latency_s: float | None = None
    retry_after_s: float | None = None
    quotas: tuple[Quota, ...] = ()
    tokens: tuple[int, int] = (0, 0)
    """In and out."""


class PacedCall:
    """One request, over all of its attempts."""

    def __init__(self, retries: int, timeout_s: float) -> None:
        self.retries = retries
        self.timeout_s = timeout_s
        self.ending: Ending | None = None
        self.refusals = 0
        self.passed_over = 0
        """Its refusals after which other calls were answered."""
        self.may_have_queued = False
        # At the start of its latest attempt:
        self.number = self.crowd = self.answers = 0
        self.started = 0.0


class Admission(Protocol):
    """A pacer, or the way to one in another process."""

    engaged: bool
    """Until then calls need no admission, and only a refusal has to be settled."""
    answers: int

    async def admit(self, call: PacedCall) -> bool:
        """Waits for the call's turn. False if it is not worth making again. Raises TargetError if none is."""

    def settle(self, call: PacedCall, ending: Ending) -> None:
        """Follows every admission."""


class Pacers(Protocol):
    """A command's pacing, or the way to it from another process."""

    judge_fault: Error | None
    """Why a judge's provider was given up on, which stops the run."""

    def pacer(self, account: Account) -> Admission: ...


shared_pacing: ContextVar[Pacers] = ContextVar("shared_pacing")
"""That of the run in which a judge is being asked."""

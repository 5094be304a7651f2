"""What the coordinator and its workers say to each other, over queues that the scheduler holds.

Each worker has one long task, which uses the ordinary case runner on the jobs that it is sent.
"""

from typing import Any

import msgspec
from msgspec import Raw, Struct

from goldgate.config import ConfigFile
from goldgate.records.results import Attempt
from goldgate.targets.pacing.admission import Account, Ending

KEEP_ALIVE_S = 2.0


class ClusterSetup(Struct, frozen=True):
    """Holds no secret: each worker reads keys from its own environment."""

    mailbox: str
    goldgate_version: str
    root: bytes
    revision: str | None
    config: ConfigFile
    target_table: dict[str, Any]
    target_root: bytes
    throttled: bool
    seed: int | None
    run_id: str
    suite_encoding: str | None


class SentJob(Struct, frozen=True, array_like=True):
    case: Raw
    index: int
    repeat: int
    generation: int
    follow_up: bool


class PacedStep(Struct, frozen=True, omit_defaults=True):
    """A call asks for its turn or, with an `ending`, says how it went."""

    call: int
    account: Account
    retries: int
    timeout_s: float
    ending: Ending | None = None
    unpaced_answers: int = 0


class ToWorker(Struct, omit_defaults=True):
    """An empty one says only that the coordinator is alive."""

    jobs: list[SentJob] = []
    admitted: list[tuple[int, str | None]] = []
    """Tickets, each with the reason if its call may not be made."""
    turns: list[tuple[int, bool | str]] = []
    """Calls, each with whether it is to be made, or why none is."""
    has_refused: bool = False
    """From now on, even a function's calls wait for their turn."""
    stopped: str | None = None
    end: bool = False


class FromWorker(Struct, omit_defaults=True):
    worker: int
    inbox: str
    """New each time that its task starts, as it does again elsewhere after a worker dies."""
    results: list[Raw] = []
    tickets: list[int] = []
    """Each asks leave to make one call."""
    settled: list[Attempt] = []
    charged: list[Attempt] = []
    paced: list[PacedStep] = []
    stopped: str | None = None


def encode(message: Struct) -> bytes:
    return msgspec.json.encode(message)

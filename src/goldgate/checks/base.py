"""What every check is."""

from collections.abc import Awaitable, Callable, Hashable
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from functools import cached_property
from typing import Any, ClassVar, TypeVar, cast

from msgspec import Struct

from goldgate.config import Config
from goldgate.records.cases import Case, CheckSpec
from goldgate.records.responses import Response
from goldgate.records.results import JudgeRecord
from goldgate.records.transcripts import Step

T = TypeVar("T")

LONG_TEXT = 10_000
"""In characters. Every built-in check reads a shorter text in a moment, so it needs no clock."""


class CheckError(Exception):
    """The check could not decide. The case becomes an error of category `check`, never a score."""

    def __init__(self, message: str, judge: JudgeRecord | None = None) -> None:
        super().__init__(message)
        self.judge = judge


class Finding(Struct, frozen=True, gc=False):
    """What a check saw, before any negation."""

    score: float
    """From 0 to 1."""
    observed: str
    """What arrived, true whether the check passed or not: 'found "billing"', 'read 15 from "15%"'."""
    passed: bool | None = None
    """None means "at a score of 1"."""
    advisory: bool = False
    judge: JudgeRecord | None = None


class Resources:
    """What the slow checks of one run share: the configuration, loaded models, open connections."""

    def __init__(self, config: Config, suite_encoding: str | None = None) -> None:
        self.config = config
        self.suite_encoding = suite_encoding
        """What the suite's file was guessed to be in, where it was not Unicode."""
        self.cleanup = AsyncExitStack()
        self._made: dict[Hashable, Awaitable[Any]] = {}

    @cached_property
    def slots(self) -> AbstractAsyncContextManager[Any]:
        """Many more cases may be waiting for a model than this machine should check at once."""
        import asyncio

        return asyncio.Semaphore(self.config.file.run.fixed_concurrency)

    async def shared(self, key: Hashable, make: Callable[[], Awaitable[T]]) -> T:
        """Calls `make` once for each key. It may register what must be closed on `cleanup`."""
        import asyncio

        if key not in self._made:
            self._made[key] = asyncio.ensure_future(make())
        return cast(T, await asyncio.shield(self._made[key]))


class Context(Struct, frozen=True, gc=False):
    """What a check may know beside the response."""

    case: Case
    input: Any
    latency_ms: float | None = None
    cost_usd: float | None = None
    cached: bool = False
    steps: int = 1
    """Calls to the target in this turn: more than one in a loop over stubbed tools."""
    earlier: tuple[Response, ...] = ()
    """For a check on a whole conversation, the replies before the last."""
    transcript: tuple[Step, ...] = ()
    """Every step up to this reply. Empty when there was only the input and the reply."""


class Check(CheckSpec, frozen=True, kw_only=True):
    """A check's fields are its settings in a suite. Reject bad ones with ValueError in `__post_init__`."""

    version: ClassVar[int] = 1
    """Raise it when the same answer may score differently."""
    always_required: ClassVar[bool] = False

    def evaluate(self, response: Response, context: Context) -> Finding:
        raise NotImplementedError

    def expectation(self) -> str:
        """Completes "expected the answer [not] ...", such as 'to contain "billing"'."""
        raise NotImplementedError

    def expects_empty(self) -> bool:
        """Whether an empty answer is the very thing asked for."""
        return False

    def reads_refusals(self) -> bool:
        """Whether a provider's policy block is an answer that this check can score."""
        return False

    def is_slow(self) -> bool:
        """Whether the check waits on a model or on users' code, and so needs `evaluate_slowly`."""
        return False

    def may_take_long(self, response: Response) -> bool:
        """Whether `evaluate` runs on a thread of its own, where the run's timeout can stop it."""
        return len(response.text) > LONG_TEXT

    def is_judge(self) -> bool:
        """A judge is slow, is asked only after the other checks passed, and counts only when calibrated."""
        return False

    async def prepare(self, resources: Resources) -> None:
        """For slow checks: raises InputError, before any target is called, if it could never run."""

    async def evaluate_slowly(self, response: Response, context: Context, resources: Resources) -> Finding:
        return self.evaluate(response, context)

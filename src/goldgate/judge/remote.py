"""What judges behind an API share: bounded retries, and no more calls after a fault that would repeat."""

from collections.abc import Sequence
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from goldgate.config import Config, Positive, Settings, read_table
from goldgate.judge.questions import Answer, Judge, JudgeError, Judgement, Question
from goldgate.phrasing import quote, shorten
from goldgate.records.responses import Request, Response
from goldgate.records.results import Attempt, Error
from goldgate.targets.base import Target, TargetError
from goldgate.targets.pacing.admission import Account, shared_pacing
from goldgate.targets.pacing.pacer import Pacing
from goldgate.targets.retries import call_with_retries

_KEPT_REPLY_CHARACTERS = 20_000
LIMIT_KEYS = ("timeout", "retries")


class _Limits(Settings, frozen=True):
    timeout: Positive
    retries: Annotated[int, Meta(ge=0, le=20)]


class UnreadableReplyError(Exception):
    def __init__(self, fault: str, reply: Response, attempts: list[Attempt]) -> None:
        """Keeps the raw reply with the call that gave it, the last of `attempts`."""
        super().__init__(f"its reply is unreadable ({fault}): {quote(reply.text, 300)}")
        self.fault = fault
        raw = shorten(reply.text, _KEPT_REPLY_CHARACTERS)
        attempts[-1] = replace(attempts[-1], error=Error("schema", f"unreadable verdict: {raw}"))


class RemoteJudge(Judge):
    def __init__(self, table: dict[str, Any], config: Config, place: str) -> None:
        limits = {key: table.get(key, getattr(config.file.run, key)) for key in LIMIT_KEYS}
        self._limits = read_table(limits, _Limits, place)
        self._lasting_fault: Error | None = None
        self._own_pacing = Pacing(config.file.run)

    async def ask(self, subject: str, questions: Sequence[Question]) -> Judgement:
        if fault := self._lasting_fault:
            raise JudgeError(
                f"{self.model} was not asked again after a {fault.category} error: {fault.message}"
            )
        attempts: list[Attempt] = []
        try:
            answers = await self._answers(subject, questions, attempts)
        except UnreadableReplyError as error:
            raise JudgeError(f"{self.model} gave no verdict; {error}", tuple(attempts)) from error
        except TargetError as failure:
            if failure.stops_run:
                self._lasting_fault = failure.error
                if failure.error.category in ("rate_limit", "not_run"):
                    shared_pacing.get(self._own_pacing).judge_fault = failure.error
            message = f"{self.model} gave no verdict ({failure.error.category}): {failure.error.message}"
            raise JudgeError(message, tuple(attempts)) from failure
        return Judgement(answers, tuple(attempts))

    async def _call_paced(self, target: Target, request: Request, attempts: list[Attempt]) -> Response:
        """In a run, at the pace of everything else that uses the same account."""
        pacer, limits = shared_pacing.get(self._own_pacing).pacer(Account.of(target)), self._limits
        return await call_with_retries(
            target,
            request,
            limits.timeout,
            limits.retries,
            attempts,
            pacer=pacer,
            stopped=lambda: self._lasting_fault,
        )

    async def _answers(
        self, subject: str, questions: Sequence[Question], attempts: list[Attempt]
    ) -> dict[str, Answer]:
        """Appends every call to `attempts`. Raises TargetError or UnreadableReplyError."""
        raise NotImplementedError

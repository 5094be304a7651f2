"""Scores made-up replies to a case, and its own reference answers, by the rules of a run."""

from collections.abc import AsyncIterator, Sequence
from typing import Any

from msgspec.structs import replace

from goldgate.checks.base import Check, CheckError, Context, Finding, Resources
from goldgate.checks.custom import PythonCheck
from goldgate.checks.group import CheckGroup
from goldgate.checks.scoring import as_checks, grade
from goldgate.errors import InputError
from goldgate.phrasing import points, quote
from goldgate.records.cases import Case, Turn
from goldgate.records.responses import Response
from goldgate.records.results import Attempt, Error, Exchange
from goldgate.targets.recorded import response_from_record


def needs_model(check: Check) -> bool:
    """An audit runs users' functions, but asks no judge and loads no model."""
    if isinstance(check, CheckGroup):
        return any(map(needs_model, check.checks))
    return check.is_slow() and not isinstance(check, PythonCheck)


def checks_by_turn(case: Case) -> list[tuple[Any, Sequence[Check]]]:
    """Each input with the checks on its reply. The case's own checks read the last reply."""
    turns = [(turn.input, as_checks(turn.checks)) for turn in case.turns] or [(case.input, ())]
    last_input, last_checks = turns.pop()
    return [*turns, (last_input, (*last_checks, *as_checks(case.checks)))]


class _Unasked(Check, frozen=True, kw_only=True):
    """Stands in for a check that needs a model."""

    def evaluate(self, response: Response, context: Context) -> Finding:
        return Finding(1.0, "not asked", advisory=True)


class CaseScorer:
    def __init__(self, case: Case, default_threshold: float, resources: Resources) -> None:
        self.case = case
        self.threshold = (
            1.0 if case.critical else default_threshold if case.threshold is None else case.threshold
        )
        self.turns = checks_by_turn(case)
        self.checks = [check for _, checks in self.turns for check in checks]
        self.final_checks = self.turns[-1][1]
        self._resources = resources
        self._offline = [
            Turn(given, tuple(_Unasked(kind=check.kind) if needs_model(check) else check for check in checks))
            for given, checks in self.turns
        ]

    async def passes(self, replies: Sequence[Response]) -> bool:
        try:
            return await self.failure_reason(replies) is None
        except CheckError:
            return False

    async def failure_reason(self, replies: Sequence[Response]) -> str | None:
        """Why the case fails with these replies to its last turns, or None. Raises CheckError."""
        case = replace(self.case, turns=tuple(self._offline[-len(replies) :]), checks=())
        # Quick and free, so that only what was said and done can fail.
        attempts = [Attempt(latency_ms=0.0, cost_usd=0.0, turn=turn) for turn in range(len(replies))]
        graded = await grade(case, Exchange(list(replies), attempts), self._resources)
        if graded.note and self.threshold > 0:
            return graded.note
        for outcome in graded.checks if self.threshold == 1 else ():
            if outcome.score < 1:
                return outcome.reason
        if isinstance(graded.score, Error):
            if len(graded.checks) < sum(len(turn.checks) for turn in case.turns):
                raise CheckError(graded.score.message)
            return None  # Only a model could tell.
        if graded.score >= self.threshold:
            return None
        return f"it scores {points(graded.score)}, under {points(self.threshold)}"


def reference(case: Case, label: str) -> Response | None:
    """An object with an "answer" is a record, as in recorded answers. Anything else is the answer itself."""
    if not case.references or label not in case.references:
        return None
    given = case.references[label]
    try:
        return response_from_record(
            given if isinstance(given, dict) and "answer" in given else {"answer": given}
        )
    except ValueError as error:
        raise InputError(f'case {quote(case.id)}: its "{label}" reference: {error}') from error


async def reference_faults(scorer: CaseScorer) -> AsyncIterator[str]:
    for label in ("pass", "fail"):
        reply = reference(scorer.case, label)
        if reply is None:
            continue
        try:
            failure_reason = await scorer.failure_reason([reply])
        except CheckError as error:
            yield f'its "{label}" reference cannot be scored: {error}'
            continue
        if label == "pass" and failure_reason:
            yield f'its "pass" reference fails: {failure_reason}'
        elif label == "fail" and not failure_reason and not any(map(needs_model, scorer.checks)):
            yield f'its "fail" reference passes: {quote(reply.answer)}'

"""Scores made-up replies to a case, and its own reference answers, by the rules of a run."""

from collections.abc import AsyncIterator, Sequence
from typing import Any

from goldgate.analysis.cases import case_score
from goldgate.checks.base import Check, CheckError, Context, Resources
from goldgate.checks.custom import PythonCheck
from goldgate.checks.group import CheckGroup
from goldgate.checks.scoring import (
    EMPTY_ANSWER,
    apply_check,
    apply_slow_check,
    as_checks,
    is_unwanted_silence,
)
from goldgate.errors import InputError
from goldgate.phrasing import points, quote
from goldgate.records.cases import Case
from goldgate.records.responses import Response
from goldgate.records.results import CheckOutcome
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
        # Quick and free, so that only what was said and done can fail.
        self._contexts = [Context(case, given, latency_ms=0.0, cost_usd=0.0) for given, _ in self.turns]

    async def passes(self, replies: Sequence[Response]) -> bool:
        try:
            return await self.failure_reason(replies) is None
        except CheckError:
            return False

    async def failure_reason(self, replies: Sequence[Response]) -> str | None:
        """Why the case fails with these replies to its last turns, or None. Raises CheckError."""
        outcomes: list[CheckOutcome] = []
        for turn, reply in enumerate(replies, -len(replies)):
            checks, context = self.turns[turn][1], self._contexts[turn]
            if checks and self.threshold > 0 and is_unwanted_silence(checks, reply):
                return EMPTY_ANSWER
            for check in checks:
                if not check.is_slow():
                    outcome = apply_check(check, reply, context)
                elif needs_model(check):
                    continue
                else:
                    outcome = await apply_slow_check(check, reply, context, self._resources)
                if self.threshold == 1 and outcome.score < 1:
                    return outcome.reason
                outcomes.append(outcome)
        score = case_score(outcomes)
        if score is None or score >= self.threshold:
            return None
        return f"it scores {points(score)}, under {points(self.threshold)}"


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

"""Scores the replies to one case: every turn's checks, and then its judges."""

from collections.abc import Sequence

from msgspec.structs import replace

from goldgate.analysis.cases import case_score
from goldgate.analysis.spending import may_have_cost
from goldgate.checks.base import Check, CheckError, Context, Resources
from goldgate.checks.scoring import (
    EMPTY_ANSWER,
    apply_check,
    apply_checks,
    apply_slow_check,
    as_checks,
    is_unwanted_silence,
)
from goldgate.records.cases import Case
from goldgate.records.responses import Response
from goldgate.records.results import Attempt, CheckOutcome, Error, Result
from goldgate.runner.conversation import STEP_LIMIT
from goldgate.runner.jobs import Job, latency_of, result_of, scored_result

_Part = tuple[Sequence[Check], Response, Context, int | None]
"""Checks, the reply that they read, its context, and its turn in a scripted case."""


async def grade(
    job: Job, replies: Sequence[Response], attempts: Sequence[Attempt], resources: Resources
) -> Result:
    outcomes: list[CheckOutcome] = []
    judges: list[tuple[Check, Response, Context, int | None]] = []
    note = None
    try:
        for checks, response, context, turn in _parts(job.case, replies, attempts):
            note = note or _why_no_answer(checks, response)
            for check in checks:
                if not check.is_slow():
                    outcomes.append(apply_check(check, response, context, turn))
                elif check.is_judge():
                    judges.append((check, response, context, turn))
                else:
                    outcomes.append(await apply_slow_check(check, response, context, resources, turn))
        if judges and note is None and all(outcome.passed for outcome in outcomes):
            for check, response, context, turn in judges:
                outcomes.append(await apply_slow_check(check, response, context, resources, turn))
    except CheckError as error:
        if error.judge:
            # Kept for its cost, and so that calibration can count the verdicts that were never given.
            record = replace(error.judge, no_verdict=True)
            outcomes.append(
                CheckOutcome(check.kind, 0.0, False, str(error), turn, advisory=True, judge=record)
            )
        if note is None:
            return result_of(job, Error("check", str(error)), replies, attempts, outcomes)
    return _scored(job, replies, attempts, outcomes, note)


def grade_one_call(job: Job, response: Response, attempt: Attempt) -> Result:
    """`grade`, at a fraction of its cost, for a case with no slow check and one call, which answered."""
    case = job.case
    checks, attempts = as_checks(case.checks), (attempt,)
    context = Context(case, case.input, attempt.latency_ms, attempt.cost_usd, attempt.cached, response.steps)
    note = _why_no_answer(checks, response) if response.finish_reason or response.is_empty else None
    outcomes: list[CheckOutcome] = []
    try:
        score = apply_checks(checks, response, context, outcomes)
        if score is not None and note is None:
            return scored_result(job, score, response, attempts, tuple(outcomes), attempt.latency_ms)
    except CheckError as error:
        if note is None:
            return result_of(job, Error("check", str(error)), (response,), attempts, outcomes)
    return _scored(job, (response,), attempts, outcomes, note)


def _scored(
    job: Job,
    replies: Sequence[Response],
    attempts: Sequence[Attempt],
    outcomes: Sequence[CheckOutcome],
    note: str | None,
) -> Result:
    score = 0.0 if note else case_score(outcomes)
    if score is None:
        from goldgate.analysis.calibration import UNSCORED

        return result_of(job, UNSCORED, replies, attempts, outcomes)
    return result_of(job, score, replies, attempts, outcomes, note)


def _why_no_answer(checks: Sequence[Check], response: Response) -> str | None:
    """Such a reply scores 0 whatever its checks say."""
    if response.finish_reason == STEP_LIMIT:
        return f"still calling tools after {response.steps} steps"
    return EMPTY_ANSWER if checks and is_unwanted_silence(checks, response) else None


def _parts(case: Case, replies: Sequence[Response], attempts: Sequence[Attempt]) -> list[_Part]:
    parts: list[_Part] = []
    for number, turn in enumerate(case.turns):
        own = [attempt for attempt in attempts if attempt.turn == number]
        context = _context(case, turn.input, replies[number], own)
        parts.append((as_checks(turn.checks), replies[number], context, number))
    whole = _context(case, case.input, replies[-1], attempts)
    if parts:
        whole = replace(whole, earlier=tuple(replies[:-1]))
    parts.append((as_checks(case.checks), replies[-1], whole, None))
    return parts


def _context(case: Case, given: object, response: Response, attempts: Sequence[Attempt]) -> Context:
    cost_usd: float | None = 0.0 if attempts else None
    cached = False
    for attempt in attempts:
        cached |= attempt.cached
        if attempt.cost_usd is not None and cost_usd is not None:
            cost_usd += attempt.cost_usd
        elif may_have_cost(attempt):
            cost_usd = None
    return Context(case, given, latency_of(attempts), cost_usd, cached, response.steps)

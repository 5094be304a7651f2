"""The one grader: applies a case's checks to its replies, and turns their outcomes into a score."""

from collections.abc import Sequence
from functools import partial

import msgspec
from msgspec import Struct
from msgspec.structs import astuple, replace

from goldgate.analysis.cases import case_score
from goldgate.analysis.exact import exact
from goldgate.analysis.spending import latency_of, may_have_cost
from goldgate.checks.base import Check, CheckError, Context, Finding, Resources
from goldgate.phrasing import shorten
from goldgate.records.cases import Case, CheckSpec
from goldgate.records.responses import STEP_LIMIT, Response
from goldgate.records.results import CheckOutcome, Error, Exchange, JudgeRecord

EMPTY_ANSWER = "the answer is empty"
_TRUTHS = (None, False, True)

_Part = tuple[Sequence[Check], Response, Context, int | None]
"""Checks, the reply that they read, its context, and its turn in a scripted case."""


class Grade(Struct, frozen=True, gc=False):
    score: float | Error
    checks: tuple[CheckOutcome, ...] = ()
    note: str | None = None
    """Why the score is 0 whatever the checks say."""


async def grade(case: Case, exchange: Exchange, resources: Resources) -> Grade:
    """Every turn's checks and then, if all of them passed, the judges."""
    outcomes: list[CheckOutcome] = []
    judges: list[tuple[Check, Response, Context, int | None]] = []
    note = None
    try:
        for checks, response, context, turn in _parts(case, exchange):
            note = note or _why_no_answer(checks, response)
            if resources.suite_encoding:
                from goldgate.checks.misread_bans import doubt_misread_bans

                doubt_misread_bans(checks, response, context, resources.suite_encoding)
            for check in checks:
                if not check.is_slow():
                    outcomes.append(apply_check(check, response, context, turn, resources))
                elif check.is_judge():
                    judges.append((check, response, context, turn))
                else:
                    async with resources.slots:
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
            return Grade(Error("check", str(error)), tuple(outcomes))
    score = 0.0 if note else case_score(outcomes)
    if score is None:
        from goldgate.analysis.enforcement import UNSCORED

        return Grade(UNSCORED, tuple(outcomes))
    return Grade(score, tuple(outcomes), note)


def as_checks(specs: Sequence[CheckSpec]) -> Sequence[Check]:
    """The loader builds every spec as its check's own class."""
    return specs  # type: ignore[return-value]


def all_checks(case: Case) -> list[Check]:
    return [*(check for turn in case.turns for check in as_checks(turn.checks)), *as_checks(case.checks)]


def apply_check(
    check: Check,
    response: Response,
    context: Context,
    turn: int | None = None,
    resources: Resources | None = None,
) -> CheckOutcome:
    """With a run's `resources`, under its timeout."""
    try:
        if resources and check.may_take_long(response):
            from goldgate.checks.time_limit import within

            finding = within(resources.config.file.run.timeout, partial(check.evaluate, response, context))
        else:
            finding = check.evaluate(response, context)
        return _outcome(check, finding, turn)
    except Exception as error:
        raise _as_check_error(check, error) from error


async def apply_slow_check(
    check: Check, response: Response, context: Context, resources: Resources, turn: int | None = None
) -> CheckOutcome:
    from goldgate.checks.time_limit import evaluate_in_time

    if not check.is_slow():
        return apply_check(check, response, context, turn, resources)
    try:
        return _outcome(check, await evaluate_in_time(check, response, context, resources), turn)
    except Exception as error:
        raise _as_check_error(check, error) from error


def expect_silence(checks: Sequence[Check]) -> bool:
    return any(check.expects_empty() and not check.negate for check in checks)


def _why_no_answer(checks: Sequence[Check], response: Response) -> str | None:
    if response.finish_reason == STEP_LIMIT:
        return f"still calling tools after {response.steps} steps"
    return EMPTY_ANSWER if checks and response.is_empty and not expect_silence(checks) else None


def _parts(case: Case, exchange: Exchange) -> list[_Part]:
    replies, attempts, steps = exchange.replies, exchange.attempts, exchange.transcript
    parts: list[_Part] = []
    for number, turn in enumerate(case.turns):
        own = [attempt for attempt in attempts if attempt.turn == number]
        so_far = Exchange([replies[number]], own, [step for step in steps if step.turn <= number])
        parts.append((as_checks(turn.checks), replies[number], _context(case, turn.input, so_far), number))
    parts.append((as_checks(case.checks), replies[-1], _context(case, case.input, exchange), None))
    return parts


def _context(case: Case, given: object, exchange: Exchange) -> Context:
    *earlier, last = exchange.replies
    cost_usd, cached = 0.0 if exchange.attempts else None, False
    for attempt in exchange.attempts:
        cached |= attempt.cached
        if attempt.cost_usd is not None and cost_usd is not None:
            cost_usd += attempt.cost_usd
        elif may_have_cost(attempt):
            cost_usd = None
    latency_ms, transcript = latency_of(exchange.attempts), tuple(exchange.transcript)
    return Context(case, given, latency_ms, cost_usd, cached, last.steps, tuple(earlier), transcript)


def _outcome(check: Check, finding: Finding, turn: int | None) -> CheckOutcome:
    score, reason, passed = finding.score, finding.observed, finding.passed
    advisory, judge = finding.advisory, finding.judge
    if (
        type(reason) is not str
        or type(score) is not float
        or passed is not None
        or advisory
        or judge is not None
    ):
        score, reason, passed, advisory, judge = astuple(_well_formed(finding))
    if not 0.0 <= score <= 1.0:
        raise CheckError(f"gave the score {score}, which is not between 0 and 1")
    required = check.required
    if check.negate:
        score, passed = _negated(score, passed)
        judge = judge and replace(judge, negated=True)
    else:
        passed = score == 1.0 if passed is None else passed
        required = required or check.always_required
    if not passed:
        reason = f"expected the answer {'not ' if check.negate else ''}{check.expectation()}; {reason}"
    return CheckOutcome(
        check.kind, score, passed, reason, turn, advisory is True, judge, check.weight, required
    )


def _well_formed(finding: Finding) -> Finding:
    """A record checks its types only when it is read, and by then the run file would be damaged."""
    passed, advisory = finding.passed, finding.advisory
    if not isinstance(finding.observed, str) or passed not in _TRUTHS or advisory not in _TRUTHS:
        raise CheckError("its Finding needs text as `observed`, and True or False as `passed` and `advisory`")
    judge = (
        msgspec.convert(msgspec.to_builtins(finding.judge), JudgeRecord)
        if finding.judge is not None
        else None
    )
    # NumPy's numbers and truths become Python's.
    passed = None if passed is None else bool(passed)
    return Finding(float(finding.score), str(finding.observed), passed, bool(advisory), judge)


def _negated(score: float, passed: bool | None) -> tuple[float, bool]:
    """Half of the forbidden things found is half a failure, not a pass."""
    if passed is not None:
        return float(not passed), not passed
    return float(1 - exact(score)), score == 0.0


def _as_check_error(check: Check, error: Exception) -> CheckError:
    if isinstance(error, CheckError):
        return CheckError(f"{check.kind}: {error}", error.judge if type(error.judge) is JudgeRecord else None)
    return CheckError(f"{check.kind}: {type(error).__name__}: {shorten(str(error), 500)}")

"""Applies checks to a response, and turns their outcomes into a case's score."""

from collections.abc import Sequence

from msgspec.structs import replace

from goldgate.analysis.cases import case_score
from goldgate.analysis.exact import exact
from goldgate.checks.base import Check, CheckError, Context, Finding, Resources
from goldgate.phrasing import shorten
from goldgate.records.cases import Case, CheckSpec
from goldgate.records.responses import Response
from goldgate.records.results import CheckOutcome

EMPTY_ANSWER = "the answer is empty"


def as_checks(specs: Sequence[CheckSpec]) -> Sequence[Check]:
    """The loader builds every spec as its check's own class."""
    return specs  # type: ignore[return-value]


def all_checks(case: Case) -> list[Check]:
    return [*(check for turn in case.turns for check in as_checks(turn.checks)), *as_checks(case.checks)]


def apply_check(check: Check, response: Response, context: Context, turn: int | None = None) -> CheckOutcome:
    try:
        return _outcome(check, check.evaluate(response, context), turn)
    except Exception as error:
        raise _as_check_error(check, error) from error


def apply_checks(
    checks: Sequence[Check], response: Response, context: Context, outcomes: list[CheckOutcome]
) -> float | None:
    """Appends to `outcomes`, which so holds those before a CheckError. Returns their `case_score`."""
    is_perfect = bool(checks)
    try:
        for check in checks:
            finding = check.evaluate(response, context)
            # Most checks simply pass, and this runs for each of them.
            if (
                finding.score == 1.0
                and finding.passed is None
                and not (check.negate or finding.advisory or finding.judge)
            ):
                required = check.required or check.always_required
                outcomes.append(
                    CheckOutcome(
                        check.kind, 1.0, True, finding.observed, None, False, None, check.weight, required
                    )
                )
            else:
                outcomes.append(_outcome(check, finding, None))
                is_perfect = False
    except Exception as error:
        raise _as_check_error(check, error) from error
    return 1.0 if is_perfect else case_score(outcomes)


async def apply_slow_check(
    check: Check, response: Response, context: Context, resources: Resources, turn: int | None = None
) -> CheckOutcome:
    try:
        return _outcome(check, await check.evaluate_slowly(response, context, resources), turn)
    except Exception as error:
        raise _as_check_error(check, error) from error


def is_unwanted_silence(checks: Sequence[Check], response: Response) -> bool:
    return response.is_empty and not expect_silence(checks)


def expect_silence(checks: Sequence[Check]) -> bool:
    return any(check.expects_empty() and not check.negate for check in checks)


def score_answer(case: Case, response: Response) -> tuple[float, list[CheckOutcome]]:
    """Scores one response with the case's quick checks, outside any run. Raises CheckError."""
    checks = [check for check in as_checks(case.checks) if not check.is_slow()]
    outcomes: list[CheckOutcome] = []
    score = apply_checks(checks, response, Context(case, case.input, steps=response.steps), outcomes)
    return 0.0 if is_unwanted_silence(checks, response) else score or 0.0, outcomes


def _outcome(check: Check, finding: Finding, turn: int | None) -> CheckOutcome:
    score = float(finding.score)
    if not 0.0 <= score <= 1.0:
        raise CheckError(f"gave the score {score}, which is not between 0 and 1")
    passed = score == 1.0 if finding.passed is None else finding.passed
    if check.negate:
        score, passed = _negated(score, finding.passed)
    judge = replace(finding.judge, negated=True) if finding.judge and check.negate else finding.judge
    reason = finding.observed
    if not passed:
        reason = f"expected the answer {'not ' if check.negate else ''}{check.expectation()}; {reason}"
    required = check.required or (check.always_required and not check.negate)
    return CheckOutcome(
        check.kind, score, passed, reason, turn, finding.advisory, judge, check.weight, required
    )


def _negated(score: float, passed: bool | None) -> tuple[float, bool]:
    """Half of the forbidden things found is half a failure, not a pass."""
    if passed is not None:
        return float(not passed), not passed
    return float(1 - exact(score)), score == 0.0


def _as_check_error(check: Check, error: Exception) -> CheckError:
    if isinstance(error, CheckError):
        return CheckError(f"{check.kind}: {error}", error.judge)
    return CheckError(f"{check.kind}: {type(error).__name__}: {shorten(str(error), 500)}")

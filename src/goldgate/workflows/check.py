"""Applies one check to one answer, outside any run."""

from typing import Any

from goldgate.checks.base import Resources
from goldgate.checks.building import build_check
from goldgate.checks.scoring import grade
from goldgate.config import Config
from goldgate.errors import InconclusiveError, InputError
from goldgate.records.cases import Case
from goldgate.records.results import Error, Exchange
from goldgate.redaction import redact
from goldgate.runner.calling import prepare_checks
from goldgate.targets.answers import to_json, to_response


async def grade_one(answer: Any, spec: dict[str, Any], given: Any, config: Config) -> tuple[bool, float, str]:
    """Whether it passed, its score and the reason. A run's own grader decides, so an empty answer fails."""
    try:
        response, given = to_response(answer), to_json(given)
    except ValueError as error:
        raise InputError(f"The answer cannot be checked: {error}.") from error
    case, resources = Case("check", given, (build_check(spec),)), Resources(config)
    async with resources.cleanup:
        await prepare_checks([case], resources)
        graded = await grade(case, Exchange([response]), resources)
    if isinstance(graded.score, Error):
        raise InconclusiveError(redact(graded.score.message))
    if graded.note:
        return False, 0.0, graded.note
    (outcome,) = graded.checks
    return outcome.passed, outcome.score, redact(outcome.reason)

"""A case's own examples of a passing and a failing answer."""

from collections.abc import AsyncIterator

from goldgate.audit.trial import Trial, needs_model
from goldgate.checks.base import CheckError
from goldgate.errors import InputError
from goldgate.phrasing import quote
from goldgate.records.cases import Case
from goldgate.records.responses import Response
from goldgate.targets.answer_records import response_from_record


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


async def reference_faults(trial: Trial) -> AsyncIterator[str]:
    for label in ("pass", "fail"):
        reply = reference(trial.case, label)
        if reply is None:
            continue
        try:
            objection = await trial.objection([reply])
        except CheckError as error:
            yield f'its "{label}" reference cannot be scored: {error}'
            continue
        if label == "pass" and objection:
            yield f'its "pass" reference fails: {objection}'
        elif label == "fail" and not objection and not any(map(needs_model, trial.checks)):
            yield f'its "fail" reference passes: {quote(reply.answer)}'

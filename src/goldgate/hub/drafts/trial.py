"""Tries a draft's checks on one answer, in the playground's process and within its limits."""

from typing import Any, Literal, NamedTuple

import msgspec

from goldgate.errors import InputError, LoadError
from goldgate.hub.drafts.form import MAX_CHECKS, DraftForm, caution_for, check_of
from goldgate.hub.playground.scoring import PlaygroundInput
from goldgate.hub.playground.worker import WORKER
from goldgate.records.responses import Response
from goldgate.records.results import Errored


class CheckTrial(NamedTuple):
    outcome: Literal["blank", "invalid", "untried", "passed", "failed", "error"]
    reason: str = ""
    caution: str = ""


def try_checks(form: DraftForm, recorded: Response | None) -> list[CheckTrial]:
    """One for each row of the form. With no answer, the checks are still built, which finds their faults."""
    answer, trials = _answer(form, recorded), list[CheckTrial]()
    for key, text in form.checks:
        if sum(trial.outcome != "blank" for trial in trials) >= MAX_CHECKS and key:
            trials.append(CheckTrial("untried", "There are too many checks."))
            continue
        try:
            check = check_of(key, text)
            trial = _tried(check, form.input, answer) if check else CheckTrial("blank")
            trials.append(trial._replace(caution=caution_for(key, text)))
        except LoadError as error:
            trials.append(CheckTrial("invalid", " ".join(problem.message for problem in error.problems)))
        except InputError as error:
            trials.append(CheckTrial("invalid", str(error)))
    return trials


def _answer(form: DraftForm, recorded: Response | None) -> dict[str, Any] | None:
    """As a line of recorded answers. The run's tool calls and passages stay when its text is edited."""
    if recorded is None:
        return {"answer": form.answer} if form.answer.strip() else None
    is_as_recorded = form.answer == recorded.text.replace("\r\n", "\n")
    return {
        "answer": recorded.answer if is_as_recorded else form.answer,
        "refused": is_as_recorded and recorded.refused,
        "tool_calls": recorded.tool_calls,
        "passages": recorded.passages,
    }


def _tried(check: dict[str, Any], asked: str, answer: dict[str, Any] | None) -> CheckTrial:
    case = msgspec.json.encode({"id": "draft", "input": asked, "checks": [check]}).decode()
    answers = msgspec.json.encode({"id": "draft"} | (answer or {"answer": ""})).decode()
    _, (result,) = WORKER.score(PlaygroundInput(case, answers, 1)).cases[0]
    if answer is None:
        return CheckTrial("untried", "Give an answer to try it on.")
    if isinstance(result, Errored):
        return CheckTrial("error", result.error.message)
    reason = result.note or result.checks[0].reason
    return CheckTrial("passed" if result.score == 1 else "failed", reason)

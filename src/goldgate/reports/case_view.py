"""One case as reports show it, over all its repeats."""

from collections.abc import Sequence
from typing import Any

from msgspec import UNSET, Struct, UnsetType

from goldgate.evidence.standing import Status, pass_mark, score_and_status
from goldgate.records.responses import ToolCall
from goldgate.records.results import CheckOutcome, Error, Errored, Result
from goldgate.records.runs import RunHeader


class CheckView(Struct, frozen=True, omit_defaults=True, gc=False):
    kind: str
    score: float
    passed: bool
    reason: str
    turn: int | None = None
    advisory: bool = False


class CaseView(Struct, frozen=True, gc=False):
    """With repeats, the reason, response and checks are those of the weakest one."""

    id: str
    status: Status
    score: float | None
    weight: float
    reason: str
    response: Any
    error: Error | None
    checks: list[CheckView]
    tool_calls: list[ToolCall] | UnsetType = UNSET
    repeats: "list[CaseView] | UnsetType" = UNSET


def case_view(header: RunHeader, results: Sequence[Result]) -> CaseView:
    scores = tuple([result.score for result in results if not isinstance(result, Errored)])
    score, status = score_and_status(scores, pass_mark(header, results[0]))
    shown = results[0] if len(results) == 1 else min(results, key=lambda result: getattr(result, "score", 2))
    errors = [result.error for result in results if isinstance(result, Errored)]
    reason = _reason(shown)
    if scores and errors:
        reason += f"; {len(errors)} of {len(results)} repeats ended in an error ({errors[0].category})"
    calls = shown.response.tool_calls if shown.response else None
    return CaseView(
        shown.id,
        status,
        None if score is None else round(score, 6),
        int(shown.weight) if shown.weight == int(shown.weight) else shown.weight,
        reason,
        shown.response.answer if shown.response else None,
        None if scores else errors[0],
        [CheckView(c.kind, round(c.score, 6), c.passed, c.reason, c.turn, c.advisory) for c in shown.checks],
        # Call ids are random, and a report must not change with them.
        [ToolCall(call.name, call.arguments) for call in calls] if calls else UNSET,
        [case_view(header, [result]) for result in results] if len(results) > 1 else UNSET,
    )


def _reason(result: Result) -> str:
    if isinstance(result, Errored):
        return f"{result.error.category}: {result.error.message}"
    reasons = [_placed(outcome) for outcome in result.checks if not (outcome.passed or outcome.advisory)]
    if result.note:
        reasons.insert(0, result.note)
    return "; ".join(reasons) or ("every check passed" if result.checks else "scored by its own runner")


def _placed(outcome: CheckOutcome) -> str:
    return outcome.reason if outcome.turn is None else f"turn {outcome.turn + 1}: {outcome.reason}"

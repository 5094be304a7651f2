"""One case as reports show it, over all its repeats."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from goldgate.analysis.assessment import Assessment
from goldgate.analysis.cases import Status, pass_mark, score_and_status
from goldgate.phrasing import shorten
from goldgate.records.responses import Passage, Response, ToolCall
from goldgate.records.results import (
    CheckOutcome,
    Error,
    Errored,
    Result,
    Scored,
    final_response,
    has_steps,
    transcript_of,
)
from goldgate.records.runs import RunHeader


class CheckView(Struct, frozen=True, omit_defaults=True, gc=False):
    kind: str
    score: float
    passed: bool
    reason: str
    turn: int | None = None
    advisory: bool = False


class StepView(Struct, frozen=True, omit_defaults=True, gc=False):
    """A step without what differs between equal runs: times, usage, cost, reasoning and the model's name."""

    kind: str
    content: Any = None
    turn: int = 0
    name: str | None = None
    arguments: Any = None
    passages: tuple[Passage, ...] = ()
    error: str | None = None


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
    replies: list[Response] | UnsetType = UNSET
    """Each turn's reply, where `response` and `tool_calls` would not be enough to score the case again."""
    transcript: list[StepView] | UnsetType = UNSET
    """For a case with turns, tools or a trace."""
    description: str | UnsetType = UNSET

    def described(self, text: str) -> str:
        """For a row that has one cell to say what the case is for and how it went."""
        return f"({shorten(self.description, 120)}) {text}" if self.description else text

    @property
    def shown_status(self) -> Status:
        """For people. A case is not passing while one of its repeats ended in an error."""
        has_error = any(repeat.error for repeat in self.repeats or ())
        return "error" if has_error and self.status == "passed" else self.status


def cases_by_heading(run: Assessment) -> dict[str, Sequence[str]]:
    """Each case stands under one heading, in every report and page. Those not named here are passing."""
    failing = set(run.failing)
    return {
        "failing": run.failing,
        "errors": [case_id for case_id in run.errored if case_id not in failing],
        "quarantined": list(dict.fromkeys(entry.case for entry in run.quarantined)),
    }


def case_view(header: RunHeader, results: Sequence[Result], rounded: bool = False) -> CaseView:
    """`rounded` is for JSON and CSV. A score that people will read must not be rounded a second time."""
    shown: Callable[[float], float] = _rounded if rounded else float
    if len(results) > 1:
        results = counted_repeats(results)
    if len(results) == 1:
        return _result_view(header, results[0], shown)
    repeats = [_result_view(header, result, shown) for result in results]
    scores = tuple([result.score for result in results if isinstance(result, Scored)])
    score, status = score_and_status(scores, pass_mark(header, results[0]))
    weakest = repeats[min(range(len(results)), key=lambda number: weakness(results[number]))]
    reason = weakest.reason
    if scores and (errors := [view.error for view in repeats if view.error]):
        reason += f"; {len(errors)} of {len(results)} repeats ended in an error ({errors[0].category})"
    return replace(weakest, status=status, score=score and shown(score), reason=reason, repeats=repeats)


def counted_repeats(results: Sequence[Result]) -> Sequence[Result]:
    return [result for result in results if not result.follow_up] or results


def weakest_repeat(results: Sequence[Result]) -> Result:
    return min(counted_repeats(results), key=weakness)


def best_repeat(results: Sequence[Result]) -> Result:
    """An error only where no repeat was scored."""
    return max(counted_repeats(results), key=lambda result: getattr(result, "score", -1))


def weakness(result: Result) -> tuple[float, bool]:
    """Sorts a case's repeats weakest first."""
    return getattr(result, "score", 2), not advisory_reasons(result)


def _result_view(header: RunHeader, result: Result, shown: Callable[[float], float]) -> CaseView:
    status: Status
    if isinstance(result, Scored):
        score, error = shown(float(result.score)), None
        status = "passed" if result.score >= pass_mark(header, result) else "failed"
    else:
        score, error, status = None, result.error, "error"
    response, weight = final_response(result) if error else result.response, result.weight
    calls = response and response.tool_calls
    return CaseView(
        result.id,
        status,
        score,
        int(weight) if weight == int(weight) else weight,
        _reason(result),
        response and response.answer,
        error,
        [CheckView(c.kind, shown(c.score), c.passed, c.reason, c.turn, c.advisory) for c in result.checks],
        # Call ids are random, and a report must not change with them.
        [ToolCall(call.name, call.arguments) for call in calls] if calls else UNSET,
        UNSET,
        _replies(result),
        _transcript(result) if has_steps(result) else UNSET,
        result.description or UNSET,
    )


@lru_cache(maxsize=4096, typed=True)
def _rounded(score: float) -> float:
    """Rounding takes longer than a look-up, and a run has few distinct scores."""
    return round(score, 6)


def _transcript(result: Result) -> list[StepView]:
    return [
        StepView(
            s.kind,
            s.content,
            s.turn,
            None if s.kind == "assistant" else s.name,
            s.arguments,
            s.passages,
            s.error,
        )
        for s in transcript_of(result)
    ]


def _replies(result: Result) -> list[Response] | UnsetType:
    last = result.response
    if last is None or isinstance(result, Errored):
        return UNSET
    is_plain = last.passages is None and last.steps == 1 and last.finish_reason != "step_limit"
    if is_plain and not (result.turns or last.refused):
        return UNSET
    return [_as_checks_see_it(reply) for reply in (*result.turns, last)]


def _as_checks_see_it(reply: Response) -> Response:
    """Without the times, ids and usage that differ between equal runs."""
    return Response(
        reply.answer,
        tool_calls=tuple(ToolCall(call.name, call.arguments) for call in reply.tool_calls or ()),
        passages=reply.passages,
        finish_reason=reply.finish_reason if reply.finish_reason == "step_limit" else None,
        refused=reply.refused,
        steps=reply.steps,
    )


def _reason(result: Result) -> str:
    if isinstance(result, Errored):
        return "; ".join([f"{result.error.category}: {result.error.message}", *advisory_reasons(result)])
    reasons = [placed_reason(outcome) for outcome in result.checks if not outcome.passed]
    if result.note:
        reasons.insert(0, result.note)
    return "; ".join(reasons) or ("every check passed" if result.checks else "scored by its own runner")


def advisory_reasons(result: Result) -> list[str]:
    """Why an uncalibrated judge failed it. One that gave no verdict is the result's error."""
    return [
        placed_reason(outcome)
        for outcome in result.checks
        if outcome.advisory and not (outcome.passed or (outcome.judge and outcome.judge.no_verdict))
    ]


def placed_reason(outcome: CheckOutcome) -> str:
    reason = outcome.reason if outcome.turn is None else f"turn {outcome.turn + 1}: {outcome.reason}"
    return f"advisory: {reason}" if outcome.advisory else reason

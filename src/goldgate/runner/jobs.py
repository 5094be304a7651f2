"""One case and repeat to be run, and the result records made of it."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from goldgate.records.cases import Case
from goldgate.records.hashes import content_hash
from goldgate.records.responses import Response
from goldgate.records.results import Attempt, CheckOutcome, Error, Errored, Result, Scored, answer_hash

_SHARED_FIELDS = set(Scored.__struct_fields__) & set(Errored.__struct_fields__)


class Job(Struct, frozen=True, gc=False):
    case: Case
    index: int
    repeat: int = 0
    generation: int = 0


def prompt_hash(case: Case) -> str:
    """Covers what the target is given, and nothing about how its answer is checked."""
    if not (case.system or case.vars or case.images or case.turns or case.tools or case.tool_results):
        return content_hash(case.input)
    turns = [turn.input for turn in case.turns]
    return content_hash(
        [case.input, case.system, case.vars, case.images, turns, case.tools, case.tool_results]
    )


def result_of(
    job: Job,
    outcome: float | Error,
    replies: Sequence[Response] = (),
    attempts: Sequence[Attempt] = (),
    checks: Sequence[CheckOutcome] = (),
    note: str | None = None,
) -> Result:
    """`replies` holds one response a turn."""
    scored = scored_result(
        job,
        0.0 if isinstance(outcome, Error) else outcome,
        replies[-1] if replies else None,
        tuple(attempts),
        tuple(checks),
        latency_of(attempts),
    )
    if note or len(replies) > 1:
        scored = replace(scored, turns=tuple(replies[:-1]), note=note)
    if not isinstance(outcome, Error):
        return scored
    return Errored(error=outcome, **{name: getattr(scored, name) for name in _SHARED_FIELDS})


def scored_result(
    job: Job,
    score: float,
    response: Response | None,
    attempts: tuple[Attempt, ...],
    checks: tuple[CheckOutcome, ...],
    latency_ms: float | None,
) -> Scored:
    case = job.case
    # Python passes more than 15 keywords through a dict, which takes three times as long.
    scored = Scored(
        id=case.id,
        index=job.index,
        repeat=job.repeat,
        case_hash=case.hash,
        weight=case.weight,
        tags=case.tags,
        category=case.category,
        input=case.vars if case.input is None else case.input,
        prompt_hash=prompt_hash(case),
        response=response,
        response_hash=None if response is None else answer_hash(response),
        checks=checks,
        latency_ms=latency_ms,
        attempts=attempts,
        score=score,
    )
    if job.generation or case.critical or case.threshold is not None:
        return replace(scored, generation=job.generation, critical=case.critical, threshold=case.threshold)
    return scored


def latency_of(attempts: Sequence[Attempt]) -> float | None:
    """Of the calls that answered, and of the last one however it ended. None if any was a replay."""
    if len(attempts) == 1:
        return attempts[0].latency_ms
    times = [attempt.latency_ms for attempt in attempts if attempt.error is None or attempt is attempts[-1]]
    return None if not times or None in times else round(sum(filter(None, times)), 3)

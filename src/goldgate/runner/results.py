"""One call that is wanted of a case, and the result that is stored of it."""

from msgspec import Struct

from goldgate.analysis.spending import latency_of
from goldgate.checks.scoring import Grade
from goldgate.records.cases import Case
from goldgate.records.hashes import content_hash
from goldgate.records.results import Error, Errored, Exchange, Result, Scored, answer_hash

NOT_RUN = Error("not_run", "the run stopped before this case")

_NOTHING = Exchange([])
_SHARED_FIELDS = set(Scored.__struct_fields__) & set(Errored.__struct_fields__)


class Job(Struct, frozen=True, gc=False):
    case: Case
    index: int
    repeat: int = 0
    generation: int = 0
    follow_up: bool = False


def result_of(job: Job, grade: Grade, exchange: Exchange) -> Result:
    case, replies, score = job.case, exchange.replies, grade.score
    response = replies[-1] if replies else None
    # By position, since Python passes this many keywords through a dict.
    scored = Scored(
        case.id,
        job.index,
        job.repeat,
        job.follow_up,
        job.generation,
        case.hash,
        case.weight,
        case.tags,
        case.category,
        case.critical,
        case.threshold,
        case.description,
        case.system,
        case.vars if case.input is None else case.input,
        prompt_hash(case),
        response,
        None if response is None else answer_hash(response),
        tuple(replies[:-1]),
        tuple(exchange.transcript),
        grade.checks,
        latency_of(exchange.attempts),
        tuple(exchange.attempts),
        score=0.0 if isinstance(score, Error) else score,
        note=grade.note,
    )
    if isinstance(score, Error):
        return Errored(error=score, **{name: getattr(scored, name) for name in _SHARED_FIELDS})
    return scored


def error_result(job: Job, error: Error, exchange: Exchange = _NOTHING) -> Result:
    return result_of(job, Grade(error), exchange)


def prompt_hash(case: Case) -> str:
    """Covers what the target is given, and nothing about how its answer is checked."""
    if not (case.system or case.vars or case.images or case.turns or case.tools or case.tool_results):
        return content_hash(case.input)
    turns = [turn.input for turn in case.turns]
    return content_hash(
        [case.input, case.system, case.vars, case.images, turns, case.tools, case.tool_results]
    )

"""Turns what another runner sends into goldgate's own records."""

from datetime import datetime
from typing import Any

from goldgate.hub.validation import case_refusal
from goldgate.phrasing import quote
from goldgate.records.cases import SuiteMeta
from goldgate.records.hub import NewRun, SimpleResult
from goldgate.records.responses import Response
from goldgate.records.results import Attempt, Error, Errored, Result, Scored, answer_hash
from goldgate.records.runs import RUN_SCHEMA, RunHeader, TargetInfo
from goldgate.store.runs import new_run_id


def header_of(project: str, new: NewRun, now: datetime) -> RunHeader:
    return RunHeader(
        schema=RUN_SCHEMA,
        id=new.id or new_run_id(now),
        project=project,
        suite=new.suite,
        suite_hash=new.suite_hash,
        suite_meta=SuiteMeta(profile=new.profile),
        target=TargetInfo("external", new.target),
        revision=new.revision or None,
        started_at=new.started_at or now,
        case_count=new.case_count,
        total_weight=0.0,
        repeats=new.repeats,
        threshold=new.threshold,
        case_threshold=new.case_threshold,
    )


def record_of(simple: SimpleResult, index: int, header: RunHeader) -> Result:
    error = Error("target", simple.error) if isinstance(simple.error, str) else simple.error
    response = None if simple.answer is None else Response(simple.answer)
    shared: dict[str, Any] = {
        "id": simple.id,
        "index": index,
        "repeat": simple.repeat,
        "generation": simple.attempt,
        "case_hash": simple.case_hash,
        "weight": simple.weight,
        "tags": simple.tags,
        "category": simple.category,
        "critical": simple.critical,
        "input": simple.input,
        "response": response,
        "response_hash": response and answer_hash(response),
        "latency_ms": simple.latency_ms,
        "attempts": (Attempt(latency_ms=simple.latency_ms, cost_usd=simple.cost_usd, error=error),),
    }
    if error is None:
        score = _score(simple)
        return Scored(score=score, threshold=_pass_mark(simple, score, header), note=simple.reason, **shared)
    if simple.passed or simple.score is not None:
        raise case_refusal(simple.id, "an error has no score and cannot have passed")
    return Errored(error=error, **shared)


def _score(simple: SimpleResult) -> float:
    if simple.score is None:
        if simple.passed is None:
            raise case_refusal(simple.id, "give passed, score or error")
        return float(simple.passed)
    if simple.passed is not None and simple.score == float(not simple.passed):
        raise case_refusal(simple.id, f"passed is {quote(simple.passed)}, but its score is {simple.score:g}")
    return simple.score


def _pass_mark(simple: SimpleResult, score: float, header: RunHeader) -> float | None:
    """Where the runner's own `passed` differs from what the run's thresholds say, a mark that upholds it."""
    if simple.passed is None or simple.score is None:
        return None
    marks = (header.case_threshold, header.threshold, 1.0)
    usual = next(mark for mark in marks if mark is not None)
    if simple.passed == (score >= usual):
        return None
    return score if simple.passed else 1.0

"""Holds what a client claims to the ranges that totals rely on. No test here is passed by NaN."""

import re
from datetime import UTC, datetime
from typing import Any

import msgspec

from goldgate.analysis.cases import case_score
from goldgate.analysis.provenance import CLOCK_SKEW
from goldgate.hub.errors import RefusedError
from goldgate.limits import MAX_NESTING
from goldgate.phrasing import quote
from goldgate.records.hub import ID_PATTERN, MAX_CASES, MAX_NAME, MAX_REPEATS
from goldgate.records.policy import Policy
from goldgate.records.results import Attempt, Result, Scored
from goldgate.records.runs import BASELINE_SCHEMAS, RUN_SCHEMAS, Baseline, BaselineCase, RunHeader
from goldgate.versioned import check_format

_LARGEST = 1e15
"""Far above any real weight, time, price or token count, and far below where their sums overflow."""
_LARGEST_COUNTER = 2**31 - 1
_ROUNDING = 1e-6
_DEEPEST = 2 * MAX_NESTING
"""Leaves room for the record around a value that is as deep as a suite allows."""


def check_header(header: RunHeader) -> None:
    check_format("The run", header.schema, RUN_SCHEMAS)
    _require(re.fullmatch(ID_PATTERN, header.id), f"a run's id must match {ID_PATTERN}")
    _check_names(header.suite, header.revision)
    _require(0 <= header.case_count <= MAX_CASES, f"case_count must be from 0 to {MAX_CASES:,}")
    _require(1 <= header.repeats <= MAX_REPEATS, f"repeats must be from 1 to {MAX_REPEATS:,}")
    _require(0 <= header.critical_count <= header.case_count, "critical_count must be within case_count")
    _require(0 <= header.total_weight <= _LARGEST, "total_weight must be finite and not negative")
    _require(_are_shares(header.threshold, header.case_threshold), "thresholds run from 0 to 1")
    check_time("started_at", header.started_at)
    check_time("answered_at", header.evidence_time)
    check_nesting(msgspec.json.encode(header))


def check_time(name: str, moment: datetime) -> None:
    """A run dated in the future would never go stale, and would hide every later run."""
    _require(moment.tzinfo is not None, f"{name} needs a time zone, as in 2026-01-31T09:00:00Z")
    _require(moment.year >= 1970, f"{name} is before 1970")
    _require(moment - datetime.now(UTC) <= CLOCK_SKEW, f"{name} is in the future; check the clock")


def check_result(result: Result, header: RunHeader) -> None:
    if fault := _fault_of_place(result, header) or _fault_of_figures(result):
        raise case_refusal(result.id, fault)


def case_refusal(case_id: str, fault: str) -> RefusedError:
    return RefusedError(f"Case {quote(case_id)}: {fault}. Nothing in this batch was stored.")


def check_nesting(encoded: bytes) -> None:
    """A record that could be stored but not read again would spoil its whole run."""
    if encoded.count(b"[") + encoded.count(b"{") <= _DEEPEST:
        return
    level: list[Any] = [msgspec.json.decode(encoded)]
    for _ in range(_DEEPEST):
        members = (value.values() if isinstance(value, dict) else value for value in level)
        level = [inner for values in members for inner in values if isinstance(inner, dict | list)]
    _require(not level, f"a value is nested more than {_DEEPEST} deep")


def check_baseline(baseline: Baseline) -> None:
    check_format("The baseline", baseline.schema, BASELINE_SCHEMAS)
    _check_names(baseline.suite, baseline.revision)
    _require(_are_shares(baseline.score), "a baseline's score runs from 0 to 1")
    check_time("promoted_at", baseline.promoted_at)
    check_nesting(msgspec.json.encode(baseline.target))
    check_cases(baseline.cases)


def check_cases(cases: dict[str, BaselineCase]) -> None:
    for case_id, case in cases.items():
        if not (0 < case.weight <= _LARGEST and _are_shares(case.score, *case.repeats)):
            raise RefusedError(f"The baseline's case {quote(case_id)} has a score or weight out of range.")


def check_policy(policy: Policy) -> None:
    _require(0 <= policy.tolerance <= 100, "tolerance runs from 0 to 100 points")
    _require(_are_shares(policy.min_coverage, policy.min_kappa), "min_coverage and min_kappa run from 0 to 1")
    _require(0 < policy.max_age_hours <= 1e9, "max_age_hours must be above 0 and at most 1e9")
    for suite in policy.suites:
        _check_names(suite, None)


def _check_names(suite: str, revision: str | None) -> None:
    _require(0 < len(suite) <= MAX_NAME, f"a suite's name has 1 to {MAX_NAME} characters")
    _require(len(revision or "") <= MAX_NAME, f"a revision has at most {MAX_NAME} characters")


def _fault_of_place(result: Result, header: RunHeader) -> str | None:
    if not result.id:
        return "its id is empty"
    most = MAX_REPEATS if header.auto_repeats else header.repeats
    if not 0 <= result.repeat < most:
        return f"repeat {result.repeat} is outside the run's 0 to {most - 1}"
    if result.follow_up and result.repeat < header.repeats:
        return f"repeat {result.repeat} is planned for every case, so it cannot be a follow-up"
    if not (0 <= result.generation <= _LARGEST_COUNTER and 0 <= result.index <= _LARGEST_COUNTER):
        return f"its attempt, generation and index must be from 0 to {_LARGEST_COUNTER:,}"
    return None


def _fault_of_figures(result: Result) -> str | None:
    if not 0 < result.weight <= _LARGEST:
        return "its weight must be finite and above 0"
    if not 0 <= (result.threshold or 0) <= 1 or (isinstance(result, Scored) and not 0 <= result.score <= 1):
        return "scores and thresholds run from 0 to 1"
    if not (0 <= (result.latency_ms or 0) <= _LARGEST and all(map(_is_sound, result.attempts))):
        return "latencies, costs and token counts must be finite and not negative"
    return _fault_of_checks(result) if result.checks else None


def _fault_of_checks(result: Result) -> str | None:
    for outcome in result.checks:
        if not (0 <= outcome.score <= 1 and 0 <= outcome.weight <= _LARGEST):
            return "a check's score or weight is out of range"
        if outcome.judge and not all(map(_is_sound, outcome.judge.attempts)):
            return "a judge's latency, cost or token count is out of range"
    if not isinstance(result, Scored):
        return None
    earned = case_score(result.checks)
    if earned is None:
        return "it has a score, but none of its checks counts"
    if result.score > earned + _ROUNDING or result.score == 1 > earned:
        return f"it claims a score of {result.score:g}, but its checks give {earned:g}"
    return None


def _is_sound(attempt: Attempt) -> bool:
    counts = msgspec.structs.astuple(attempt.usage) if attempt.usage else ()
    for amount in (attempt.latency_ms, attempt.cost_usd, attempt.first_token_ms, *counts):
        if amount is not None and not 0 <= amount <= _LARGEST:
            return False
    return True


def _are_shares(*values: float | None) -> bool:
    return all(value is None or 0 <= value <= 1 for value in values)


def _require(holds: object, rule: str) -> None:
    if not holds:
        raise RefusedError(f"Refused: {rule}.")

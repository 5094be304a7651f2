"""Scores a submission's answers again, and rejects a report that says anything else."""

import asyncio
from collections.abc import Iterator, Sequence
from pathlib import Path
from time import monotonic

from msgspec.structs import replace

from goldgate.analysis.tally import Summary
from goldgate.checks.base import Resources
from goldgate.checks.scoring import grade
from goldgate.config import Config
from goldgate.errors import InputError
from goldgate.leaderboard.entries import (
    CaseOutcome,
    ScoredSubmission,
    measures_of,
    totals_of,
    unmeasured_entry,
)
from goldgate.leaderboard.integrity import faults_of_digest, faults_of_verdict
from goldgate.leaderboard.submission import (
    SUBMISSION_SCHEMA,
    StatedCase,
    StatedCheck,
    StatedSuite,
    Submission,
)
from goldgate.leaderboard.suite_copy import SuiteOutline
from goldgate.phrasing import counted, listed, quote
from goldgate.records.cases import Case
from goldgate.records.responses import Response
from goldgate.records.results import Error, Exchange
from goldgate.reports.json_report import REPORT_SCHEMA
from goldgate.suites.suite import Suite
from goldgate.versioned import check_format

_ROUNDING = 1.01e-6
"""A report rounds each score, and each total of them, to six places."""
_MOST_SECONDS = 60


class MismatchError(InputError):
    def __init__(self, faults: Sequence[str]) -> None:
        more = f"; and {len(faults) - 5:,} more" if len(faults) > 5 else ""
        super().__init__(f"The report is rejected: {'; '.join(faults[:5])}{more}.")


def suite_hash_of(submission: Submission) -> str:
    """The version of the suite whose board the submission is for."""
    stated = _stated_suite(submission)
    suite_hash = stated.suite_hash if stated else submission.suite_hash
    if suite_hash is None:
        raise InputError("The report holds no results. Submit the output of `goldgate run --format json`.")
    return suite_hash


def score_submission(submission: Submission, outline: SuiteOutline, suite: Suite | None) -> ScoredSubmission:
    """With no `suite`, only the report's arithmetic is checked, and the entry is not verified."""
    entry, stated = unmeasured_entry(submission, outline.hash), _stated_suite(submission)
    if stated is None or submission.report is None:
        return ScoredSubmission(entry)
    _reject(_faults_of_form(stated, outline))
    outcomes = [
        _stated_outcome(repeat, number)
        for case in stated.cases
        for number, repeat in enumerate(case.each_repeat)
    ]
    if suite is not None:
        outcomes = asyncio.run(_rescored(stated, suite))
        entry = replace(entry, verified=True, check_versions=suite.check_versions)
    _reject(_faults_of_totals(stated, totals_of(outline, outcomes)))
    # Last, since the faults above name what was edited and a digest cannot.
    _reject(faults_of_verdict(submission.report))
    _reject(faults_of_digest(submission.report))
    return ScoredSubmission(replace(entry, **measures_of(outline, outcomes)), tuple(outcomes))


def _stated_suite(submission: Submission) -> StatedSuite | None:
    report = submission.report
    check_format("The submission", submission.schema, SUBMISSION_SCHEMA)
    if report is None:
        if submission.not_run is None:
            raise InputError('"report" is missing. Give the output of `goldgate run --format json`.')
        return None
    check_format("The report", report.schema, REPORT_SCHEMA)
    suites = report.results()
    chosen = [suite for suite in suites if submission.suite_hash in (None, suite.suite_hash)]
    if len(chosen) != 1:
        held = listed([f"{quote(suite.name)} ({suite.suite_hash})" for suite in suites]) or "no suite"
        raise InputError(f"The report holds {held}. Submit a report of one suite, or name its suite_hash.")
    return chosen[0]


def _reject(faults: Iterator[str]) -> None:
    if found := list(faults):
        raise MismatchError(found)


def _faults_of_form(stated: StatedSuite, outline: SuiteOutline) -> Iterator[str]:
    weights = {case.id: case.weight for case in outline.cases}
    seen: set[str] = set()
    for case in stated.cases:
        name, repeats = f"case {quote(case.id)}", case.each_repeat
        if case.id not in weights:
            yield f"{name} is not in the suite"
        elif case.id in seen:
            yield f"{name} appears twice"
        elif case.weight != weights[case.id]:
            yield f"{name} has the weight {weights[case.id]:g} in the suite, not {case.weight:g}"
        elif len(repeats) != (stated.repeats or 1) or any(repeat.id != case.id for repeat in repeats):
            yield f"{name} does not have the run's {counted(stated.repeats or 1, 'repeat')}"
        elif not all(map(_is_coherent, (case, *case.repeats))):
            yield f"the score, status and error of {name} contradict each other"
        seen.add(case.id)
    if missing := [quote(case_id) for case_id in weights if case_id not in seen]:
        yield f"it leaves out {counted(len(missing), 'case')} ({listed(missing, 5)}); run the whole suite"


def _is_coherent(case: StatedCase) -> bool:
    if case.score is None:
        return case.status == "error" and case.error is not None
    return case.status != "error" and case.error is None


def _stated_outcome(case: StatedCase, repeat: int) -> CaseOutcome:
    if case.error:
        return CaseOutcome(id=case.id, repeat=repeat, score=None, error=case.error.category, checks=())
    return CaseOutcome(id=case.id, repeat=repeat, score=case.score, error=None, checks=case.checks)


async def _rescored(stated: StatedSuite, suite: Suite) -> list[CaseOutcome]:
    by_id = {case.id: case for case in stated.cases}
    outcomes, faults, deadline = [], [], monotonic() + _MOST_SECONDS
    for case in suite:
        for number, repeat in enumerate(by_id[case.id].each_repeat):
            if monotonic() > deadline:
                raise InputError(f"The answers could not be scored again within {_MOST_SECONDS} s.")
            said = _stated_outcome(repeat, number)
            found = said if said.error else await _graded(case, number, repeat)
            outcomes.append(found)
            if fault := _difference(said, found):
                faults.append(f"case {quote(case.id)} {fault}")
    if faults:
        raise MismatchError(faults)
    return outcomes


async def _graded(case: Case, repeat: int, stated: StatedCase) -> CaseOutcome:
    replies = stated.replies or (Response(stated.response, tool_calls=stated.tool_calls),)
    if len(replies) != (len(case.turns) or 1) or replies[-1].answer != stated.response:
        raise MismatchError([f"case {quote(case.id)} does not hold one reply for each of its turns"])
    # Only slow checks use resources, and a suite that has one never gets here.
    result = await grade(case, Exchange(list(replies)), Resources(Config(Path())))
    if isinstance(result.score, Error):
        return CaseOutcome(id=case.id, repeat=repeat, score=None, error=result.score.category, checks=())
    checks = tuple(StatedCheck(check.kind, check.score, check.passed) for check in result.checks)
    return CaseOutcome(id=case.id, repeat=repeat, score=result.score, error=None, checks=checks)


def _difference(said: CaseOutcome, found: CaseOutcome) -> str | None:
    if not _agree(said.score, found.score):
        actual = "cannot be scored" if found.score is None else f"scores {found.score:g}"
        return f"states the score {said.score:g}, and its answer {actual}"
    same_checks = len(said.checks) == len(found.checks) and all(
        (one.kind, one.passed) == (other.kind, other.passed) and _agree(one.score, other.score)
        for one, other in zip(said.checks, found.checks, strict=True)
    )
    return None if same_checks else "states other outcomes of its checks than its answer gives"


def _faults_of_totals(stated: StatedSuite, summary: Summary) -> Iterator[str]:
    figures = summary.figures
    # The pass mark is the sender's choice. Boards ignore it, so only the counting is checked.
    passed = sum(repeat.status == "passed" for case in stated.cases for repeat in case.each_repeat)
    totals = ("score", "micro", "coverage", "planned", "scored", "errors")
    pairs = [(f"the {name}", getattr(stated, name), getattr(figures, name)) for name in totals]
    pairs.append(("the count of passes", stated.passed, passed))
    pairs.append(("the pass rate", stated.pass_rate, passed / figures.scored if figures.scored else None))
    for case in stated.cases:
        pairs.append((f"the score of {quote(case.id)}", case.score, summary.cases[case.id].summary.score))
    for groups, actual in ((stated.by_category, figures.by_category), (stated.by_tag, figures.by_tag)):
        scores = {group.name: group.score for group in actual}
        pairs += [(f"the score of {quote(g.name)}", g.score, scores.get(g.name)) for g in groups]
    for name, said, found in pairs:
        if not _agree(said, found):
            yield f"{name} is stated as {quote(said)}, and the cases give {quote(found and round(found, 6))}"


def _agree(said: float | None, found: float | None) -> bool:
    if said is None or found is None:
        return said is found
    return found - _ROUNDING <= said <= found + _ROUNDING

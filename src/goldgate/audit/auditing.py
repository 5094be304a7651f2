"""Takes each case of a suite through every test of an audit, and collects the findings."""

from collections.abc import AsyncIterator, Sequence
from functools import partial
from itertools import islice
from typing import Literal, Self

from msgspec import Struct

from goldgate.audit.lint import DuplicateFinder, contradictions, why_vacuous
from goldgate.audit.scorer import CaseScorer, needs_model, reference, reference_faults
from goldgate.audit.wrong_answers import OtherAnswer, choose_other_answers, wrong_answers_passed
from goldgate.checks.base import Resources
from goldgate.checks.scoring import all_checks
from goldgate.config import Config, load_config
from goldgate.records.responses import Response
from goldgate.records.results import Errored, Result
from goldgate.runner.blocking import run_blocking
from goldgate.runner.execution import evaluate
from goldgate.suites.suite import Suite
from goldgate.targets.base import Target

FindingKind = Literal["wrong-answer", "never-fails", "contradiction", "duplicate", "reference"]

_OTHER_ANSWER_CANDIDATES = 1000


class AuditFinding(Struct, frozen=True):
    suite: str
    case: str
    kind: FindingKind
    reason: str


class SkippedCase(Struct, frozen=True):
    """A case that was audited only in part."""

    suite: str
    case: str
    reason: str


class Audit(Struct, frozen=True):
    cases: int
    findings: list[AuditFinding]
    skipped: list[SkippedCase]
    """A check needs a model, or the target's answer was not a right one to mutate."""
    errors: list[SkippedCase]
    """The target gave no answer to mutate."""

    @classmethod
    def combined(cls, audits: Sequence[Self]) -> Self:
        return cls(
            sum(audit.cases for audit in audits),
            [finding for audit in audits for finding in audit.findings],
            [case for audit in audits for case in audit.skipped],
            [case for audit in audits for case in audit.errors],
        )


def audit_suite(
    suite: Suite,
    target: Target | None = None,
    config: Config | None = None,
    *,
    case_threshold: float | None = None,
) -> Audit:
    """With a target, asks it each case once, for right answers to mutate. No run is recorded."""
    config = config or load_config()
    results: list[Result] = []
    if target is not None:
        cases = (case for case in suite if not any(map(needs_model, all_checks(case))))
        results = evaluate(cases, target, config.overridden(repeats=1))
    threshold = _configured_threshold(suite, config) if case_threshold is None else case_threshold
    return run_blocking(_Auditor(suite, config, threshold, results).audit())


def _configured_threshold(suite: Suite, config: Config) -> float:
    thresholds = (config.setting(suite.name, key) for key in ("case_threshold", "threshold"))
    return next((threshold for threshold in thresholds if threshold is not None), 1.0)


class _Auditor:
    def __init__(self, suite: Suite, config: Config, threshold: float, results: list[Result]) -> None:
        self._suite = suite
        self._threshold = threshold
        self._results = {result.id: result for result in results}
        self._resources = Resources(config)
        self._duplicates = DuplicateFinder(suite)

    async def audit(self) -> Audit:
        name = self._suite.name
        audit = Audit(self._suite.size, [], [], [])
        async with self._resources.cleanup:
            candidates = [
                (scorer, await self._right_answer(scorer))
                async for scorer in self._scorers(_OTHER_ANSWER_CANDIDATES)
            ]
            others = choose_other_answers(candidates)
            async for scorer in self._scorers():
                case_id, result = scorer.case.id, self._results.get(scorer.case.id)
                async for kind, reason in self._faults(scorer, others):
                    audit.findings.append(AuditFinding(name, case_id, kind, reason))
                skipped = partial(SkippedCase, name, case_id)
                if isinstance(result, Errored):
                    audit.errors.append(skipped(f"{result.error.category}: {result.error.message}"))
                elif unasked := next(filter(needs_model, scorer.checks), None):
                    audit.skipped.append(skipped(f"its {unasked.kind} check needs a model"))
                elif result and result.score < scorer.threshold and not reference(scorer.case, "pass"):
                    audit.skipped.append(skipped("the target's answer fails, so it was not mutated"))
        return audit

    async def _scorers(self, limit: int | None = None) -> AsyncIterator[CaseScorer]:
        for case in islice(self._suite, limit):
            scorer = CaseScorer(case, self._threshold, self._resources)
            if self._suite.has_slow_checks:
                for check in scorer.checks:
                    if not needs_model(check):
                        await check.prepare(self._resources)
            yield scorer

    async def _right_answer(self, scorer: CaseScorer) -> Response | None:
        if (given := reference(scorer.case, "pass")) and await scorer.passes([given]):
            return given
        result = self._results.get(scorer.case.id)
        if result is None or isinstance(result, Errored) or result.score < scorer.threshold:
            return None
        return result.response

    async def _faults(
        self, scorer: CaseScorer, others: list[OtherAnswer]
    ) -> AsyncIterator[tuple[FindingKind, str]]:
        for fault in self._duplicates.faults(scorer):
            yield fault
        for _, checks in scorer.turns:
            for clash in contradictions(scorer.case, checks, checks):
                yield "contradiction", f"its checks contradict each other: {clash}"
        for reason in filter(None, map(why_vacuous, scorer.checks)):
            yield "never-fails", reason
        if scorer.case.references:
            async for reason in reference_faults(scorer):
                yield "reference", reason
        if any(map(needs_model, scorer.checks)):
            return
        if passed := await wrong_answers_passed(scorer, await self._right_answer(scorer), others):
            yield "wrong-answer", f"it still passes with {'; '.join(passed)}"

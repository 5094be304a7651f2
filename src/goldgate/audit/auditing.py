"""Takes each case of a suite through every examination."""

from collections.abc import AsyncIterator
from itertools import islice

from msgspec.structs import replace

from goldgate.audit.contradictions import contradictions
from goldgate.audit.duplicates import Twins
from goldgate.audit.findings import Audit, AuditFinding, FindingKind, Gap
from goldgate.audit.idle_checks import why_idle
from goldgate.audit.references import reference, reference_faults
from goldgate.audit.trial import Trial, needs_model
from goldgate.audit.wrong_answers import Donor, choose_donors, wrong_answers_passed
from goldgate.checks.base import Resources
from goldgate.checks.scoring import all_checks
from goldgate.config import Config, load_config
from goldgate.records.responses import Response
from goldgate.records.results import Errored, Result
from goldgate.runner.blocking import run_blocking
from goldgate.runner.evaluate import evaluate
from goldgate.suites.suite import Suite
from goldgate.targets.base import Target

_DONOR_CANDIDATES = 1000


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
        results = evaluate(cases, target, config, replace(config.file.run, repeats=1))
    mark = _configured_mark(suite, config) if case_threshold is None else case_threshold
    return run_blocking(_Auditor(suite, config, mark, results).audit())


def _configured_mark(suite: Suite, config: Config) -> float:
    tables = [table for table in (config.suite(suite.name), config.file.policy) if table]
    marks = [table.case_threshold for table in tables] + [table.threshold for table in tables]
    return next((mark for mark in marks if mark is not None), 1.0)


class _Auditor:
    def __init__(self, suite: Suite, config: Config, mark: float, results: list[Result]) -> None:
        self._suite = suite
        self._mark = mark
        self._results = {result.id: result for result in results}
        self._resources = Resources(config)
        self._twins = Twins(suite)

    async def audit(self) -> Audit:
        name = self._suite.name
        audit = Audit(self._suite.size, [], [], [])
        async with self._resources.cleanup:
            candidates = [
                (trial, await self._right_answer(trial)) async for trial in self._trials(_DONOR_CANDIDATES)
            ]
            donors = choose_donors(candidates)
            async for trial in self._trials():
                case_id = trial.case.id
                audit.findings.extend(
                    [
                        AuditFinding(name, case_id, kind, reason)
                        async for kind, reason in self._faults(trial, donors)
                    ]
                )
                result = self._results.get(case_id)
                if isinstance(result, Errored):
                    audit.errors.append(
                        Gap(name, case_id, f"{result.error.category}: {result.error.message}")
                    )
                elif unasked := next(filter(needs_model, trial.checks), None):
                    audit.skipped.append(Gap(name, case_id, f"its {unasked.kind} check needs a model"))
                elif result and result.score < trial.mark and not reference(trial.case, "pass"):
                    audit.skipped.append(
                        Gap(name, case_id, "the target's answer fails, so it was not mutated")
                    )
        return audit

    async def _trials(self, limit: int | None = None) -> AsyncIterator[Trial]:
        for case in islice(self._suite, limit):
            trial = Trial(case, self._mark, self._resources)
            if self._suite.has_slow_checks:
                for check in trial.checks:
                    if not needs_model(check):
                        await check.prepare(self._resources)
            yield trial

    async def _right_answer(self, trial: Trial) -> Response | None:
        if (given := reference(trial.case, "pass")) and await trial.passes([given]):
            return given
        result = self._results.get(trial.case.id)
        if result is None or isinstance(result, Errored) or result.score < trial.mark:
            return None
        return result.response

    async def _faults(self, trial: Trial, donors: list[Donor]) -> AsyncIterator[tuple[FindingKind, str]]:
        for fault in self._twins.faults(trial):
            yield fault
        for _, checks in trial.turns:
            for clash in contradictions(trial.case, checks, checks):
                yield "contradiction", f"its checks contradict each other: {clash}"
        for reason in filter(None, map(why_idle, trial.checks)):
            yield "never-fails", reason
        if trial.case.references:
            async for reason in reference_faults(trial):
                yield "reference", reason
        if any(map(needs_model, trial.checks)):
            return
        if passed := await wrong_answers_passed(trial, await self._right_answer(trial), donors):
            yield "wrong-answer", f"it still passes with {'; '.join(passed)}"

"""Applies today's checks to a run's stored answers, without calling its target."""

from collections.abc import Iterator
from typing import Self

import msgspec
from msgspec.structs import replace

from goldgate.checks.base import Resources
from goldgate.config import Config
from goldgate.records.results import Error, Errored, Result, answer_hash
from goldgate.runner.engine import prepare_checks
from goldgate.runner.grading import grade
from goldgate.runner.jobs import Job, prompt_hash, result_of
from goldgate.runner.lanes import Sink, in_lanes
from goldgate.runner.plan import Plan, make_plan
from goldgate.store.run_file import RunFile
from goldgate.suites.suite import Suite


def rescore_plan(
    stored: RunFile, suite: Suite, config: Config, threshold: float | None, case_threshold: float | None
) -> Plan:
    """The new run keeps the revision and the age of the answers, since the product was not asked again."""
    old = stored.header
    plan = make_plan(
        suite,
        old.target,
        config,
        revision=old.revision,
        project=old.project,
        target_arguments=old.target_arguments,
        selection=old.selection,
        purpose=old.purpose,
        threshold=old.threshold if threshold is None else threshold,
        case_threshold=old.case_threshold if case_threshold is None else case_threshold,
        repeats=old.repeats,
    )
    return replace(plan, header=replace(plan.header, rescored_from=old.id, answered_at=old.evidence_time))


class Rescorer:
    """A dispatcher that takes its answers from a stored run."""

    stopped: str | None = None
    cost_is_lower_bound = False

    def __init__(self, stored: RunFile, plan: Plan, config: Config) -> None:
        self._plan = plan
        self._resources = Resources(config)
        self._stored = {(result.id, result.repeat): result for case in stored.cases() for result in case}
        self.moved: dict[str, tuple[float | None, float | None]] = {}
        """The score before and after, for each case that the checks alone have moved."""

    async def __aenter__(self) -> Self:
        await prepare_checks(self._plan.suite if self._plan.suite.has_slow_checks else (), self._resources)
        return self

    async def __aexit__(self, *ending: object) -> None:
        await self._resources.cleanup.aclose()

    async def run(self, jobs: Iterator[Job], sink: Sink) -> None:
        await in_lanes(jobs, self._result_of, sink, self._plan.settings.concurrency)

    async def _result_of(self, job: Job) -> Result:
        old = self._stored.get((job.case.id, job.repeat))
        if old is None:
            return result_of(job, Error("missing", "the stored run has no answer to this case"))
        if old.prompt_hash != prompt_hash(job.case):
            return result_of(
                job, Error("missing", "the stored answer is to another input; run the case again")
            )
        replies = [*old.turns, old.response] if old.response else []
        if isinstance(old, Errored) and old.error.category != "check":
            return result_of(job, old.error, replies, old.attempts)
        if not replies:
            return result_of(job, Error("missing", "the stored result holds no answer"))
        if _lost_a_secret(old):
            # Without the secret, the answer would pass the very check that caught the leak.
            return result_of(
                job, Error("missing", "a secret was taken out of the stored answer; run the case again")
            )
        new = await grade(job, replies, old.attempts, self._resources)
        if (before := getattr(old, "score", None)) != (after := getattr(new, "score", None)):
            self.moved.setdefault(job.case.id, (before, after))
        return new


def _lost_a_secret(result: Result) -> bool:
    """The last reply's hash tells our mark from one that the target wrote itself. Earlier turns have none."""
    last = result.response
    changed = last is not None and answer_hash(last) != result.response_hash
    return b"[redacted " in msgspec.json.encode([result.turns, last if changed else None])

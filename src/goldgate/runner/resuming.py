"""Finds the run that a plan continues. Results of different code or cases never share a run."""

from collections.abc import Sequence

from msgspec.structs import replace

from goldgate.config import Config
from goldgate.errors import InputError
from goldgate.phrasing import listed, quote
from goldgate.records.results import Scored, answer_hash
from goldgate.records.runs import RunHeader
from goldgate.runner.plan import Plan
from goldgate.store.run_file import RunFile
from goldgate.store.runs import list_runs
from goldgate.targets.base import Target, TargetError
from goldgate.targets.reasoning import split_reasoning
from goldgate.targets.recorded import RecordedTarget

_MUST_MATCH = {
    "project": "project",
    "suite": "suite",
    "suite_hash": "suite's content",
    "check_versions": "versions of its checks",
    "target": "target",
    "revision": "revision",
    "repeats": "number of repeats",
    "threshold": "threshold",
    "case_threshold": "case threshold",
    "selection": "filter",
    "purpose": "purpose",
    "rescored_from": "origin of the answers",
}


def resume(
    plans: Sequence[Plan], config: Config, only: RunFile | None = None
) -> list[tuple[Plan, RunFile | None]]:
    """Pairs each plan with its suite's latest like run. A suite that was never reached starts afresh."""
    runs = [only] if only else list_runs(config)
    paired: list[tuple[Plan, RunFile | None]] = []
    for plan in plans:
        run = next((run for run in runs if not differences(run.header, plan.header)), None)
        paired.append((replace(plan, header=run.header) if run else plan, run))
    if not any(run for _, run in paired):
        for plan in plans:
            if nearest := only or next((run for run in runs if run.header.suite == plan.header.suite), None):
                changed = listed(differences(nearest.header, plan.header))
                remedy = "Repeat the first command with --resume added, or start a new run without it."
                raise InputError(
                    f"Run {nearest.header.id} cannot be resumed, as this differs: {changed}. {remedy}"
                )
    return paired


def refuse_changed_answers(plan: Plan, run: RunFile | None, target: Target) -> None:
    """Recorded answers have no name or revision that would tell one set from another, so compare them."""
    if run is None or not isinstance(target, RecordedTarget):
        return
    kept = {(r.id, r.repeat): r.response_hash for r in run.results() if isinstance(r, Scored)}
    repeats = range(plan.header.repeats)
    for case, repeat in ((case, repeat) for _, case in plan.cases() for repeat in repeats):
        try:
            now = answer_hash(split_reasoning(target.last_response(case, repeat)))
        except TargetError:
            continue
        if kept.get((case.id, repeat), now) != now:
            raise InputError(
                f"Run {run.header.id} cannot be resumed, as it holds another answer to {quote(case.id)}."
                " Start a new run without --resume."
            )


def differences(earlier: RunHeader, now: RunHeader) -> list[str]:
    """What keeps the results of two runs from being one run."""
    return [name for field, name in _MUST_MATCH.items() if getattr(earlier, field) != getattr(now, field)]

"""Finds the run that a plan continues. Results of different code or cases never share a run."""

from collections import defaultdict
from collections.abc import Sequence

from goldgate.config import Config
from goldgate.errors import InputError
from goldgate.phrasing import listed, quote
from goldgate.records.results import Scored, answer_hash
from goldgate.records.runs import RunHeader
from goldgate.runner.plan import Plan
from goldgate.store.assessing import edited_since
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
    "revision_fault": "revision",
    "repeats": "number of repeats",
    "auto_repeats": "choice of repeats",
    "threshold": "threshold",
    "case_threshold": "case threshold",
    "selection": "filter",
    "purpose": "purpose",
    "rescored_from": "origin of the answers",
}


def runs_to_resume(
    headers: Sequence[RunHeader], config: Config, only: RunFile | None = None
) -> list[RunFile | None]:
    """For each header, its suite's latest like run. A suite that was never reached has none."""
    by_suite: defaultdict[str, list[RunFile]] = defaultdict(list)
    for run in () if only else list_runs(config):
        by_suite[run.header.suite].append(run)
    candidates = [(header, [only] if only else by_suite[header.suite]) for header in headers]
    found = [next((r for r in runs if not differences(r.header, now)), None) for now, runs in candidates]
    for header, runs in () if any(found) else candidates:
        if runs:
            changed = listed(differences(runs[0].header, header))
            remedy = "Repeat the first command with --resume added, or start a new run without it."
            raise InputError(
                f"Run {runs[0].header.id} cannot be resumed, as this differs: {changed}. {remedy}"
            )
    return found


def refuse_changed_code(run: RunFile, config: Config) -> None:
    """Only a footer tells a run's inputs from its output, so an unfinished run is checked as it ends."""
    if (footer := run.footer()) is None:
        return
    edited = edited_since(config, [(run.header, footer)]).get(run.header.suite)
    if edited or footer.code_changed:
        what = f"this has changed since: {listed(edited, 5)}" if edited else "the code changed while it ran"
        raise InputError(
            f"Run {run.header.id} cannot be resumed, as {what}. Start a new run without --resume."
        )


def refuse_changed_answers(plan: Plan, run: RunFile, target: Target) -> None:
    """Recorded answers have no name or revision that would tell one set from another, so compare them."""
    if not isinstance(target, RecordedTarget):
        return
    cases = {case.id: case for _, case in plan.cases()}
    for kept in (result for result in run.results() if isinstance(result, Scored) and result.id in cases):
        try:
            now = answer_hash(split_reasoning(target.last_response(cases[kept.id], kept.repeat)))
        except TargetError:
            continue
        if kept.response_hash != now:
            raise InputError(
                f"Run {run.header.id} cannot be resumed, as it holds another answer to {quote(kept.id)}."
                " Start a new run without --resume."
            )


def differences(earlier: RunHeader, now: RunHeader) -> list[str]:
    """What keeps the results of two runs from being one run."""
    found = [name for field, name in _MUST_MATCH.items() if getattr(earlier, field) != getattr(now, field)]
    is_edited = any(now.check_code.get(name, code) != code for name, code in earlier.check_code.items())
    return found + ["code of its checks"] * is_edited

"""Runs one suite under a load pattern, and judges it by the same rules as any run."""

from datetime import UTC, datetime

from msgspec.structs import replace

from goldgate.analysis.assessment import assess
from goldgate.analysis.gate import run_verdict
from goldgate.config import Config
from goldgate.errors import InputError
from goldgate.load.patterns import LoadScheduler, Mode, Pattern
from goldgate.load.report import LoadReport
from goldgate.records.policy import Policy
from goldgate.runner.blocking import run_blocking
from goldgate.runner.execution import execute
from goldgate.runner.plan import Plan
from goldgate.workflows.run import SILENT, Progress, RunRequest, prepare

_WIDEST_BURST = 1000
_PACED_IN_FLIGHT = 10
_DEFAULT_TICK_S = 0.1


def run_load(
    request: RunRequest,
    config: Config,
    mode: Mode,
    in_flight: int | None = None,
    tick_s: float | None = None,
    deadline_s: float | None = None,
    progress: Progress = SILENT,
) -> LoadReport:
    (run,) = prepare(replace(request, purpose="load"), config)
    pattern = _pattern_of(mode, run.plan, in_flight, tick_s, deadline_s)
    scheduler = LoadScheduler(pattern, run.plan, run.target)
    timeline = scheduler.timeline
    recorded = run_blocking(
        execute(run.plan, scheduler, watcher=lambda *_: progress.status(lambda: str(timeline.now)))
    )
    # The baseline was measured at leisure, so a load run answers to its threshold alone.
    min_coverage = request.overrides.get("min_coverage")
    policy = Policy(min_coverage=1.0 if mode == "batch" or min_coverage is None else min_coverage)
    verdict = run_verdict([assess(recorded.summary, None, policy, datetime.now(UTC).date())])
    return LoadReport(
        verdict, {run.plan.header.id: recorded.file}, pattern, timeline.moments, timeline.peak_in_flight
    )


def _pattern_of(
    mode: Mode, plan: Plan, in_flight: int | None, tick_s: float | None, deadline_s: float | None
) -> Pattern:
    if mode in ("burst", "batch"):
        if tick_s is not None:
            raise InputError(f"--tick goes with the paced and deadline modes, not with {mode}.")
        usual = (
            min(plan.header.planned_at_start, _WIDEST_BURST) if mode == "burst" else plan.settings.concurrency
        )
        return Pattern(mode, in_flight or max(usual, 1), None, deadline_s)
    if mode == "paced":
        return Pattern(mode, in_flight or _PACED_IN_FLIGHT, tick_s or _DEFAULT_TICK_S, deadline_s)
    if in_flight not in (None, 1):
        raise InputError("The deadline mode keeps one call pending at most. Leave out --max-in-flight.")
    if (period_s := tick_s or deadline_s) is None:
        raise InputError("The deadline mode needs --deadline SECONDS.")
    return Pattern(mode, 1, period_s, deadline_s or period_s)

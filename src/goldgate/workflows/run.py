"""Runs suites against a target, records each run and judges them."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import UTC, datetime
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from goldgate.analysis.gate import run_verdict
from goldgate.analysis.provenance import staleness
from goldgate.analysis.tally import Tally
from goldgate.config import BUILTIN, Config, Overrides
from goldgate.errors import InconclusiveError, InputError
from goldgate.records.runs import Purpose, RunFooter, RunHeader, Scoring, Selection
from goldgate.reports.report import Report
from goldgate.runner.blocking import run_blocking
from goldgate.runner.code_watch import CodeWatch, configured_as
from goldgate.runner.execution import RecordedRun, execute
from goldgate.runner.plan import Plan, make_plan, parse_shard, select, with_auto_repeats
from goldgate.runner.resuming import refuse_changed_answers, refuse_changed_code, runs_to_resume
from goldgate.runner.scheduler import LocalScheduler, Schedule, Scheduler, Sink, fixed_repeats
from goldgate.runner.throttle import throttle_for
from goldgate.store.assessing import assess_locally, check_group_names
from goldgate.store.baselines import baseline_names, read_baseline
from goldgate.store.run_file import RunFile, is_run_file
from goldgate.store.run_writer import redacted
from goldgate.store.runs import find_run, run_path
from goldgate.suites.loader import load_suites
from goldgate.suites.suite import Suite
from goldgate.targets.base import Target
from goldgate.targets.pacing.pacer import Pacing
from goldgate.targets.retries import Throttle
from goldgate.targets.spec import TargetSpec
from goldgate.workflows.reporting import report_of


class RunRequest(Struct, frozen=True, kw_only=True):
    """Fields are named after the flags of `goldgate run`."""

    sources: Sequence[str] = ()
    """Files, folders or `builtin:NAME`. With neither these nor `suites`, the configured ones."""
    suites: Sequence[Suite] = ()
    """Loaded already."""
    target: TargetSpec = TargetSpec()
    overrides: Overrides = {}
    ids: Sequence[str] = ()
    tags: Sequence[str] = ()
    failed_in: str | None = None
    flipped_in: str | None = None
    shard: str | None = None
    resume: str | None = None
    """A run, or "latest" for each suite's latest like run."""
    project: str | None = None
    revision: str | None = None
    purpose: Purpose = "release"
    hub: str | None = None
    """Empty for the configured one."""
    dask: str | None = None


class PreparedRun(Struct, frozen=True):
    """One suite's part of a request, with every fault in its input already found."""

    request: RunRequest
    plan: Plan
    target: Target
    watch: CodeWatch
    resumed: RunFile | None = None


class Progress:
    """Is told how a workflow is getting on. This one shows nothing."""

    def note(self, message: str) -> None:
        pass

    def watch(self, tally: Tally, pacing: Pacing) -> AbstractContextManager[Sink | None]:
        """Entered for each run, with the results that it already holds. May give a sink for new ones."""
        return nullcontext()

    def status(self, text: Callable[[], str]) -> AbstractContextManager[None]:
        """Entered inside the event loop, to keep `text()` in view."""
        return nullcontext()


SILENT = Progress()


def run_suites(request: RunRequest, config: Config, progress: Progress = SILENT) -> Report:
    runs = prepare(request, config)
    return judge(record_blocking(runs, progress), runs[0].plan.config)


def prepare(request: RunRequest, config: Config) -> list[PreparedRun]:
    """Calls no target."""
    request, only = _completed_from_run(request, config) if request.resume else (request, None)
    config, ids = config.overridden(**request.overrides), [*request.ids]
    for reference, flipped in ((request.failed_in, False), (request.flipped_in, True)):
        ids += _ids_from_run(config, reference, flipped) if reference else ()
    loaded = request.suites or load_suites(config.sources(request.sources), config)
    suites, selection = select(loaded, ids, request.tags, parse_shard(request.shard))
    if request.purpose == "release":
        check_group_names(config, loaded)
    watch = CodeWatch(config, request.revision)
    targets: dict[str | None, Target] = {}
    runs = []
    for suite in suites:
        # Read now, so that a damaged one is refused before any call.
        baseline = read_baseline(config, suite.name) if request.purpose == "release" else None
        spec = request.target.for_suite(config, suite.name)
        if spec.name not in targets:
            targets[spec.name] = spec.build(config)
        plan = make_plan(
            suite,
            targets[spec.name].info,
            config,
            revision=watch.code.revision,
            project=request.project,
            target_arguments=spec.arguments,
            selection=selection,
            purpose=request.purpose,
        )
        name = configured_as(spec, targets[spec.name].info, config, suite.name)
        plan = replace(plan, header=redacted(replace(watch.opening(plan.header), target_name=name)))
        runs.append(
            PreparedRun(
                replace(request, target=spec), with_auto_repeats(plan, baseline), targets[spec.name], watch
            )
        )
    if not request.resume:
        return runs
    earlier = runs_to_resume([run.plan.header for run in runs], config, only)
    return [_resumed(run, file) if file else run for run, file in zip(runs, earlier, strict=True)]


async def record(
    runs: Sequence[PreparedRun], progress: Progress = SILENT, throttle: Throttle | None = None
) -> list[RecordedRun]:
    """One after another, so that none slows another's latency. One budget and one pace cover them all."""
    request, config = runs[0].request, runs[0].plan.config
    throttle, upload = throttle or throttle_for(config.file.run), _uploader(request.hub, config)
    pacing = Pacing(config.file.run, progress.note)

    @contextmanager
    def watcher(file: RunFile, tally: Tally) -> Iterator[Sink | None]:
        with upload(file), progress.watch(tally, pacing) as sink:
            yield sink

    recorded = []
    for run in runs:
        if request.resume:
            what = f"resuming run {run.plan.header.id}" if run.resumed else "no run to resume; starting one"
            progress.note(f"{run.plan.header.suite}: {what}")
        closing = partial(_closing, run, run.resumed.footer() if run.resumed else None)
        recorded.append(
            await execute(
                run.plan,
                _scheduler(run, throttle, pacing),
                _schedule(run.plan),
                resumed=run.resumed,
                watcher=watcher,
                closing=closing,
            )
        )
    return recorded


async def _closing(run: PreparedRun, earlier: RunFooter | None, tally: Tally, footer: RunFooter) -> RunFooter:
    footer = run.watch.closing(run.plan.header, footer, earlier)
    if tally.scoring() == Scoring():
        return footer
    from goldgate.workflows.rescore import with_baseline_rescored

    return await with_baseline_rescored(run.plan, tally, footer)


def record_blocking(runs: Sequence[PreparedRun], progress: Progress = SILENT) -> list[RecordedRun]:
    """Turns Ctrl-C into an InconclusiveError that says how to go on."""
    try:
        return run_blocking(record(runs, progress))
    except KeyboardInterrupt:
        files = (RunFile(run_path(run.plan.config, run.plan.header.id), run.plan.header) for run in runs)
        begun = [file for file in files if file.header.purpose == "release" and file.path.exists()]
        kept = ""
        if begun:
            cut_short = next((file for file in begun if not file.is_finished()), begun[-1])
            kept = f" Its finished results are in run {cut_short.header.id}; add --resume to go on."
        raise InconclusiveError(f"The run was interrupted.{kept}") from None


def judge(runs: Sequence[RecordedRun], config: Config) -> Report:
    assessed, now = [assess_locally(run.summary, config) for run in runs], datetime.now(UTC)
    resumed = (one for one, run in zip(assessed, runs, strict=True) if run.resumed)
    verdict = run_verdict(assessed, {one.header.suite: staleness(one, now, config.policy) for one in resumed})
    return report_of(verdict, (run.file for run in runs), config)


def names_a_suite(reference: str) -> bool:
    """For an argument that may name either a suite's file or a run."""
    return reference.startswith(BUILTIN) or (os.path.exists(reference) and not is_run_file(reference))


def _ids_from_run(config: Config, reference: str, flipped: bool) -> tuple[str, ...]:
    run = assess_locally(find_run(config, reference).summary(), config)
    ids = (run.comparison.broken if run.comparison else ()) if flipped else run.failing + run.errored
    if not ids:
        raise InconclusiveError(f"No case {'flipped' if flipped else 'failed'} in run {run.header.id}.")
    return ids


def _completed_from_run(request: RunRequest, config: Config) -> tuple[RunRequest, RunFile | None]:
    """Repeating the first request finds its runs. Naming only a run, or nothing, takes the rest from it."""
    reference = request.resume or "latest"
    # The flag's value is optional, so in `--resume support.jsonl` it has swallowed the suite.
    if names_a_suite(reference):
        request, reference = replace(request, sources=(reference, *request.sources)), "latest"
    if reference == "latest" and (request.sources or request.suites or config.file.suites):
        return request, None
    run = find_run(config, reference)
    return _as_recorded(request, run.header, config), run


def _as_recorded(request: RunRequest, header: RunHeader, config: Config) -> RunRequest:
    if not (request.sources or request.suites or header.suite_source):
        raise InputError(
            f"Run {header.id} was not made from a suite file, so it cannot be resumed from here."
        )
    recorded = {name: getattr(header, name) for name in ("repeats", "threshold", "case_threshold")}
    recorded |= {"repeats": "auto"} if header.auto_repeats else {}
    recorded |= {"trace": True} if header.trace else {}
    if layout := header.suite_layout:
        recorded |= {"columns": layout.columns, "checks": list(layout.checks)}
    selection = header.selection or Selection()
    shard = selection.shard and f"{selection.shard.number}/{selection.shard.count}"
    return replace(
        request,
        sources=request.sources or (config.source(str(header.suite_source)),),
        target=request.target if request.target.given else TargetSpec.from_stored(header.target_arguments),
        overrides=recorded | {name: value for name, value in request.overrides.items() if value is not None},
        ids=request.ids or selection.ids,
        tags=request.tags or selection.tags,
        shard=request.shard or shard,
        project=request.project or header.project,
    )


def _resumed(run: PreparedRun, file: RunFile) -> PreparedRun:
    plan = replace(run.plan, header=file.header)
    refuse_changed_code(file, plan.config)
    refuse_changed_answers(plan, file, run.target)
    return replace(run, plan=plan, resumed=file)


def _uploader(hub: str | None, config: Config) -> Callable[[RunFile], AbstractContextManager[object]]:
    if hub is None:
        return nullcontext
    from goldgate.client.hub import hub_url
    from goldgate.client.push import follow_run

    url = hub_url(hub, config)
    return lambda file: follow_run(url, config, file)


def _schedule(plan: Plan) -> Schedule:
    if not (plan.header.auto_repeats and (baseline := read_baseline(plan.config, plan.header.suite))):
        return fixed_repeats
    from goldgate.runner.auto_repeats import AutoRepeats

    return AutoRepeats(baseline, suites=len(baseline_names(plan.config)))


def _scheduler(run: PreparedRun, throttle: Throttle | None, pacing: Pacing) -> Scheduler:
    if run.request.dask is None:
        return LocalScheduler(run.plan, run.target, throttle, pacing)
    try:
        from goldgate.runner.cluster.coordinator import ClusterScheduler
    except ModuleNotFoundError as error:
        raise InputError('--dask needs the dask extra. In a clone: pip install ".[dask]"') from error
    return ClusterScheduler(run.request.dask, run.plan, run.request.target, run.target, throttle, pacing)

"""The work of `goldgate run`, apart from its flags so that --help need not load the runner."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from msgspec import Struct

from goldgate.analysis.gate import run_verdict
from goldgate.analysis.tally import Tally
from goldgate.cli.progress import progress_bar
from goldgate.cli.target_options import TargetChoice
from goldgate.config import Config
from goldgate.errors import InconclusiveError, InputError
from goldgate.reports.report import Report
from goldgate.runner.blocking import run_blocking
from goldgate.runner.engine import Dispatcher, throttle_for
from goldgate.runner.execution import RecordedRun, engine_for, execute
from goldgate.runner.lanes import Sink
from goldgate.runner.plan import Plan, make_plan
from goldgate.runner.selecting import ids_from_run, parse_shard, select
from goldgate.store.baselines import read_baseline
from goldgate.store.local_gate import assess_locally
from goldgate.store.revision import resolve_revision
from goldgate.store.run_file import RunFile
from goldgate.suites.loader import load_suites
from goldgate.targets.base import Target
from goldgate.targets.retries import Throttle


class Order(Struct, frozen=True, kw_only=True):
    """What was typed."""

    sources: tuple[str, ...]
    choice: TargetChoice
    revision: str | None = None
    ids: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    failed_in: str | None = None
    flipped_in: str | None = None
    shard: str | None = None
    settings: dict[str, Any] = {}
    """Keyword arguments for `make_plan`."""


class Step(Struct, frozen=True):
    plan: Plan
    target: Target
    choice: TargetChoice
    resumed: RunFile | None = None


def prepare(order: Order, config: Config) -> list[Step]:
    """Finds every fault in the input before any target is called."""
    sources = config.sources(order.sources)
    ids = order.ids
    for reference, flipped in ((order.failed_in, False), (order.flipped_in, True)):
        ids += ids_from_run(config, reference, flipped) if reference else ()
    suites, selection = select(load_suites(sources), ids, order.tags, parse_shard(order.shard))
    revision = resolve_revision(config.root, order.revision)
    targets: dict[TargetChoice, Target] = {}
    steps = []
    for suite in suites:
        read_baseline(config, suite.name)  # Refuses a damaged one.
        choice = order.choice.for_suite(config, suite.name)
        if choice not in targets:
            targets[choice] = choice.build(config)
        target = targets[choice]
        plan = make_plan(
            suite,
            target.info,
            config,
            revision=revision,
            target_arguments=choice.arguments,
            selection=selection,
            **order.settings,
        )
        steps.append(Step(plan, target, choice))
    return steps


def carry_out(
    steps: Sequence[Step], config: Config, hub: str | None = None, dask: str | None = None
) -> Report:
    """An empty `hub` means the configured one."""
    current: list[RunFile] = []
    upload = _uploader(hub, config)

    @contextmanager
    def watcher(file: RunFile, tally: Tally) -> Iterator[Sink | None]:
        current.append(file)
        with upload(file), progress_bar(tally) as count:
            yield count

    async def run_all() -> list[RecordedRun]:
        # One budget and one rate cover all the suites.
        throttle = throttle_for(steps[0].plan.settings)
        runs = []
        for step in steps:
            dispatcher = _dispatcher(step, config, throttle, dask)
            runs.append(await execute(step.plan, dispatcher, config, resumed=step.resumed, watcher=watcher))
        return runs

    try:
        runs = run_blocking(run_all())
    except KeyboardInterrupt:
        kept = ""
        if current and current[-1].header.purpose == "release":
            kept = f" Its finished results are in run {current[-1].header.id}; add --resume to go on."
        raise InconclusiveError(f"The run was interrupted.{kept}") from None
    return report_of(runs, config)


def report_of(runs: Sequence[RecordedRun], config: Config) -> Report:
    verdict = run_verdict([assess_locally(run.summary, config) for run in runs])
    return Report(verdict, {run.file.header.id: run.file for run in runs})


def _uploader(hub: str | None, config: Config) -> Callable[[RunFile], AbstractContextManager[object]]:
    if hub is None:
        return nullcontext
    from goldgate.client.hub import hub_url
    from goldgate.client.push import follow_run

    url = hub_url(hub, config)
    return lambda file: follow_run(url, config, file)


def _dispatcher(step: Step, config: Config, throttle: Throttle | None, dask: str | None) -> Dispatcher:
    if dask is None:
        return engine_for(step.plan, step.target, config, throttle)
    try:
        from goldgate.runner.cluster.coordinator import ClusterDispatcher
    except ModuleNotFoundError as error:
        raise InputError('--dask needs the dask extra. In a clone: pip install ".[dask]"') from error
    return ClusterDispatcher(dask, step.plan, step.choice.table(config), config, throttle)

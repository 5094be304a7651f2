"""Replays golden cases against a candidate build, and diffs its outputs against the baseline build's."""

from msgspec import Struct
from msgspec.structs import replace

from goldgate.compare.outputs import IgnoredFields
from goldgate.compare.replay import current_results, draw_sample, sort_outcomes
from goldgate.compare.report import SideBySideReport, replay_report
from goldgate.compare.side_by_side import Column
from goldgate.config import Config
from goldgate.errors import GoldgateError, InconclusiveError, InputError
from goldgate.phrasing import quote
from goldgate.records.replays import REPLAY_SCHEMA, Build, Replay
from goldgate.records.runs import RunHeader
from goldgate.store.replays import write_replay
from goldgate.store.run_file import RunFile
from goldgate.store.runs import find_run, list_runs
from goldgate.suites.suite import Suite
from goldgate.targets.spec import TargetSpec
from goldgate.workflows.compare import promoted_run, suite_to_run
from goldgate.workflows.run import SILENT, Progress, RunRequest, prepare, record_blocking

_OTHER_BASELINES = "name a run with --against, or call the baseline build with --baseline-python or the like"


class ShadowRequest(Struct, frozen=True, kw_only=True):
    """Fields are named after the flags of `goldgate shadow`."""

    source: str
    candidate: RunRequest
    live_baseline: TargetSpec
    against: str | None
    sample: int | None
    seed: int
    ignore: tuple[str, ...]
    max_changed: float


def shadow(
    request: ShadowRequest, config: Config, most: int, progress: Progress = SILENT
) -> SideBySideReport:
    config = config.overridden(**request.candidate.overrides)
    ignored, suite = IgnoredFields(request.ignore), suite_to_run(request.source, config)
    runs = _both_runs(request, suite, config, progress)
    new = current_results(runs[1].results())
    baseline = Column("baseline", runs[0].header, current_results(runs[0].results(), only=new))
    candidate = Column("candidate", runs[1].header, new)
    outcomes = sort_outcomes(baseline, candidate, ignored)
    replay = Replay(
        schema=REPLAY_SCHEMA,
        project=candidate.header.project,
        suite=suite.name,
        suite_size=suite.size,
        seed=request.seed,
        replayed_at=candidate.header.started_at,
        candidate=_build(candidate.header),
        baseline=_build(baseline.header),
        live=request.live_baseline.given,
        ignore=ignored.paths,
        max_changed=request.max_changed,
        min_coverage=config.policy.min_coverage_of(suite.name),
        counts=outcomes.counts,
    )
    write_replay(config, replay)
    if request.candidate.hub is not None:
        _send(replay, request.candidate.hub, config, progress)
    return replay_report(replay, outcomes, baseline, candidate, ignored, most)


def _both_runs(request: ShadowRequest, suite: Suite, config: Config, progress: Progress) -> list[RunFile]:
    """The baseline's and the candidate's. Every fault in the input is found before a target is called."""
    stored = [] if request.live_baseline.given else [_stored_baseline(request.against, suite, config)]
    ids: tuple[str, ...] = ()
    if request.sample and request.sample < suite.size:
        ids = draw_sample((case.id for case in suite), request.sample, request.seed)
    # An answer from the cache would say nothing about the build as it is now.
    config = config.overridden(repeats=1, cache=False)
    candidate = replace(request.candidate, suites=[suite], ids=ids, purpose="shadow")
    runs = prepare(candidate, config)
    if not stored:
        (live,) = prepare(replace(candidate, target=request.live_baseline), config)
        unknown = replace(live.plan.header, revision=None)  # The checkout is the candidate's.
        runs.insert(0, replace(live, plan=replace(live.plan, header=unknown)))
    return stored + [run.file for run in record_blocking(runs, progress)]


def _stored_baseline(against: str | None, suite: Suite, config: Config) -> RunFile:
    if against not in (None, "baseline"):
        run = (
            _newest_release(suite, config) if against in ("latest", suite.name) else find_run(config, against)
        )
        if run.header.suite != suite.name and run.header.suite_hash != suite.hash:
            fault = f"run {run.header.id} is of {quote(run.header.suite)}"
            raise InputError(f"--against: {fault}. Name a run of {quote(suite.name)}.")
        return run
    return promoted_run(suite.name, config, _OTHER_BASELINES)


def _newest_release(suite: Suite, config: Config) -> RunFile:
    """Not the newest run, which may be the last replay's candidate and would hold it against itself."""
    for run in list_runs(config):
        if run.header.suite == suite.name and run.header.purpose == "release":
            return run
    raise InconclusiveError(f"--against: {suite.name} has no run yet. Record one with `goldgate run`.")


def _build(header: RunHeader) -> Build:
    return Build(run_id=header.id, target=header.target.name, revision=header.revision)


def _send(replay: Replay, hub: str, config: Config, progress: Progress) -> None:
    from goldgate.client.hub import HubClient, hub_url

    try:
        HubClient(hub_url(hub, config)).put_replay(replay)
    except GoldgateError as error:
        progress.note(f"goldgate: warning: {error} The replay is kept here; `goldgate push` sends it.")

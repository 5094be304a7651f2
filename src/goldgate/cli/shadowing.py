"""The work of `goldgate shadow`."""

from typing import Any

from msgspec import Struct

from goldgate.cli.comparing import recorded, step_of, suite_to_run
from goldgate.cli.output import tell
from goldgate.cli.target_options import TargetChoice
from goldgate.compare.outputs import IgnoredFields
from goldgate.compare.replay import current_results, draw_sample, sort_outcomes
from goldgate.compare.report import SideBySideReport, replay_report
from goldgate.compare.side_by_side import Column
from goldgate.config import Config
from goldgate.errors import GoldgateError, InconclusiveError, InputError
from goldgate.phrasing import quote
from goldgate.records.replays import REPLAY_SCHEMA, Build, Replay
from goldgate.records.runs import RunHeader, Selection
from goldgate.reports.facts import revision_text
from goldgate.store.baselines import read_baseline
from goldgate.store.replays import write_replay
from goldgate.store.revision import resolve_revision
from goldgate.store.run_file import RunFile
from goldgate.store.runs import find_run, list_runs, run_path
from goldgate.suites.suite import Suite

_OTHER_BASELINES = "name a run with --against, or call the baseline build with --baseline-python or the like"


class ReplayOrder(Struct, frozen=True, kw_only=True):
    """What was typed."""

    source: str
    choice: TargetChoice
    live_baseline: TargetChoice
    against: str | None
    sample: int | None
    seed: int
    ignore: tuple[str, ...]
    max_changed: float
    revision: str | None
    hub: str | None
    settings: dict[str, Any]
    """Keyword arguments for `make_plan`."""


def shadow(order: ReplayOrder, config: Config, most: int) -> SideBySideReport:
    ignored, suite = IgnoredFields(order.ignore), suite_to_run(order.source)
    runs = _both_runs(order, suite, config)
    new = current_results(runs[1].results())
    baseline = Column("baseline", runs[0].header, current_results(runs[0].results(), only=new))
    candidate = Column("candidate", runs[1].header, new)
    outcomes = sort_outcomes(baseline, candidate, ignored)
    replay = Replay(
        schema=REPLAY_SCHEMA,
        project=candidate.header.project,
        suite=suite.name,
        suite_size=suite.size,
        seed=order.seed,
        replayed_at=candidate.header.started_at,
        candidate=_build(candidate.header),
        baseline=_build(baseline.header),
        live=order.live_baseline.given,
        ignore=ignored.paths,
        max_changed=order.max_changed,
        min_coverage=config.policy.min_coverage_of(suite.name),
        counts=outcomes.counts,
    )
    write_replay(config, replay)
    if order.hub is not None:
        _send(replay, order.hub, config)
    return replay_report(replay, outcomes, baseline, candidate, ignored, most)


def _both_runs(order: ReplayOrder, suite: Suite, config: Config) -> list[RunFile]:
    """The baseline's and the candidate's. Every fault in the input is found before a target is called."""
    stored = [] if order.live_baseline.given else [_stored_baseline(order.against, suite, config)]
    selection = None
    if order.sample and order.sample < suite.size:
        selection = Selection(draw_sample((case.id for case in suite), order.sample, order.seed))
    # An answer from the cache would say nothing about the build as it is now.
    settings = order.settings | {"purpose": "shadow", "selection": selection, "repeats": 1, "cache": False}
    steps = [] if stored else [step_of(suite, order.live_baseline, config, revision=None, **settings)]
    choice, revision = (
        order.choice.for_suite(config, suite.name),
        resolve_revision(config.root, order.revision),
    )
    steps.append(step_of(suite, choice, config, revision=revision, **settings))
    return stored + recorded(steps, config, order.hub)


def _stored_baseline(against: str | None, suite: Suite, config: Config) -> RunFile:
    if against is not None:
        run = (
            _newest_release(suite, config) if against in ("latest", suite.name) else find_run(config, against)
        )
        if run.header.suite != suite.name and run.header.suite_hash != suite.hash:
            fault = f"run {run.header.id} is of {quote(run.header.suite)}"
            raise InputError(f"--against: {fault}. Name a run of {quote(suite.name)}.")
        return run
    baseline = read_baseline(config, suite.name)
    if baseline is None:
        raise InconclusiveError(f"{suite.name} has no baseline. Run `goldgate promote`, {_OTHER_BASELINES}.")
    if not (path := run_path(config, baseline.run_id)).is_file():
        raise InconclusiveError(
            f"The outputs of the baseline of {suite.name} are in run {baseline.run_id}, which is not in "
            ".goldgate/runs: git does not keep that folder, and a hub's copy is not fetched. "
            f"Copy {path.name} from where it was run, {_OTHER_BASELINES}. "
            f"The baseline is of {baseline.target.name} at {revision_text(baseline.revision)}."
        )
    return RunFile.open(path)


def _newest_release(suite: Suite, config: Config) -> RunFile:
    """Not the newest run, which may be the last replay's candidate and would hold it against itself."""
    for run in list_runs(config):
        if run.header.suite == suite.name and run.header.purpose == "release":
            return run
    raise InconclusiveError(f"--against: {suite.name} has no run yet. Record one with `goldgate run`.")


def _build(header: RunHeader) -> Build:
    return Build(run_id=header.id, target=header.target.name, revision=header.revision)


def _send(replay: Replay, hub: str, config: Config) -> None:
    from goldgate.client.hub import HubClient, hub_url

    try:
        HubClient(hub_url(hub, config)).put_replay(replay)
    except GoldgateError as error:
        tell(f"goldgate: warning: {error} The replay is kept here; `goldgate push` sends it.")

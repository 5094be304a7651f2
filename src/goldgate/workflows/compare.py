"""Sets runs side by side: stored ones, or new ones of one suite on several targets."""

from collections import ChainMap
from collections.abc import Container, Sequence

from msgspec.structs import replace

from goldgate.compare.comparison import Kind, RunComparison, check_run_ids, compare_runs
from goldgate.compare.runs import file_for_comparison
from goldgate.config import Config
from goldgate.errors import InconclusiveError, InputError
from goldgate.phrasing import quote
from goldgate.reports.facts import revision_text
from goldgate.store.assessing import as_calibrated_now
from goldgate.store.baselines import baseline_run, read_baseline
from goldgate.store.run_file import RunFile, is_run_file
from goldgate.store.runs import find_run
from goldgate.suites.loader import load_suite
from goldgate.suites.suite import Suite
from goldgate.targets.spec import TargetSpec
from goldgate.workflows.run import SILENT, Progress, RunRequest, prepare, record_blocking


def suite_to_run(source: str, config: Config) -> Suite:
    if is_run_file(source):
        raise InputError(f"{source}: is a run, and targets need a suite. Give the suite's file.")
    suite = load_suite(source, config)
    if not suite.size:
        raise InconclusiveError(f"{source} has no cases.")
    return suite


def runs_named(references: Sequence[str], config: Config) -> list[RunFile]:
    """As `find_run` names them, or "baseline" for that of the other runs' suite."""
    runs = {name: find_run(config, name) for name in references if name != "baseline"}
    if "baseline" in references:
        if not runs:
            raise InputError('Name a run to compare "baseline" with, such as "latest".')
        runs["baseline"] = promoted_run(next(iter(runs.values())).header.suite, config, "or name another run")
    return [runs[name] for name in references]


def promoted_run(suite: str, config: Config, otherwise: str) -> RunFile:
    baseline = read_baseline(config, suite)
    if baseline is None:
        raise InconclusiveError(f"{suite} has no baseline. Run `goldgate promote`, {otherwise}.")
    if run := baseline_run(config, baseline):
        return run
    raise InconclusiveError(
        f"The outputs of the baseline of {suite} are in run {baseline.run_id}, which is not in "
        ".goldgate/runs: git does not keep that folder, and a hub's copy is not fetched. "
        f"Commit them with `goldgate promote --keep-answers`, copy {baseline.run_id}.jsonl "
        f"from where it was run, {otherwise}. "
        f"The baseline is of {baseline.target.name} at {revision_text(baseline.revision)}."
    )


def run_contenders(
    request: RunRequest,
    targets: Sequence[TargetSpec],
    config: Config,
    only: Sequence[str] = (),
    progress: Progress = SILENT,
) -> list[RunFile]:
    """Runs the request's one suite on each target. `only` names the cases that will be shown."""
    (suite,) = request.suites
    _check_case_ids(only, {case.id for case in suite} if only else (), f"{suite.name} has no case")
    requests = [replace(request, target=target, purpose="compare") for target in targets]
    runs = [run for one in requests for run in prepare(one, config)]
    return [run.file for run in record_blocking(runs, progress)]


def compare_files(runs: Sequence[RunFile], config: Config, most: int, only: Sequence[str]) -> RunComparison:
    """Shows the cases in `only`, or else the first `most` of each kind."""
    check_run_ids([run.header.id for run in runs])
    sides = [file_for_comparison(as_calibrated_now(run, config)) for run in runs]
    _check_case_ids(only, ChainMap(*(side.summary.cases for side in sides)), "none of the runs has a case")

    def choose(_kind: Kind, ids: Sequence[str]) -> Sequence[str]:
        return [case_id for case_id in ids if case_id in only] if only else ids[:most]

    return compare_runs(sides, choose)


def _check_case_ids(wanted: Sequence[str], known: Container[str], complaint: str) -> None:
    for case_id in wanted:
        if case_id not in known:
            raise InputError(f"--case: {complaint} {quote(case_id)}.")

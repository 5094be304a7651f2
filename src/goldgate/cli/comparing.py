"""The work of `goldgate compare`, and what `goldgate shadow` shares with it."""

from collections import ChainMap
from collections.abc import Container, Sequence
from pathlib import Path
from typing import Any

from goldgate.cli.running import Step, carry_out
from goldgate.cli.target_options import TargetChoice
from goldgate.compare.comparison import Kind, RunComparison, check_run_ids, compare_runs
from goldgate.compare.report import FEW_CASES
from goldgate.compare.runs import file_for_comparison
from goldgate.config import Config
from goldgate.errors import InconclusiveError, InputError
from goldgate.phrasing import quote
from goldgate.runner.plan import make_plan
from goldgate.store.judged_runs import as_calibrated_now
from goldgate.store.run_file import RunFile, is_run_file
from goldgate.store.runs import run_path
from goldgate.suites.loader import load_suite
from goldgate.suites.suite import Suite

_CASES_IN_A_FILE = 200


def cases_to_show(limit: int | None, output_format: str, report_files: Sequence[Path]) -> int:
    if limit is not None:
        return limit
    return _CASES_IN_A_FILE if report_files or output_format in ("json", "html") else FEW_CASES


def suite_to_run(source: str) -> Suite:
    if is_run_file(source):
        raise InputError(f"{source}: is a run, and targets need a suite. Give the suite's file.")
    suite = load_suite(source)
    if not suite.size:
        raise InconclusiveError(f"{source} has no cases.")
    return suite


def step_of(suite: Suite, choice: TargetChoice, config: Config, **settings: Any) -> Step:
    """`settings` are keyword arguments for `make_plan`."""
    target = choice.build(config)
    plan = make_plan(suite, target.info, config, target_arguments=choice.arguments, **settings)
    return Step(plan, target, choice)


def recorded(steps: Sequence[Step], config: Config, hub: str | None) -> list[RunFile]:
    """One target after another, so that none slows another's latency."""
    carry_out(steps, config, hub)
    return [RunFile(run_path(config, step.plan.header.id), step.plan.header) for step in steps]


def check_case_ids(wanted: Sequence[str], known: Container[str], complaint: str) -> None:
    for case_id in wanted:
        if case_id not in known:
            raise InputError(f"--case: {complaint} {quote(case_id)}.")


def compare_files(runs: Sequence[RunFile], config: Config, most: int, only: Sequence[str]) -> RunComparison:
    """Shows the cases in `only`, or else the first `most` of each kind."""
    check_run_ids([run.header.id for run in runs])
    sides = [file_for_comparison(as_calibrated_now(run, config)) for run in runs]
    check_case_ids(only, ChainMap(*(side.summary.cases for side in sides)), "none of the runs has a case")

    def choose(_kind: Kind, ids: Sequence[str]) -> Sequence[str]:
        return [case_id for case_id in ids if case_id in only] if only else ids[:most]

    return compare_runs(sides, choose)

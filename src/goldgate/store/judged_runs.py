"""A run as it stands under today's calibrations, which may have been made or have lapsed since."""

from collections.abc import Iterable

from msgspec.structs import replace

from goldgate.config import Config
from goldgate.records.cases import Case
from goldgate.records.results import Result
from goldgate.store.run_file import RunFile


def as_calibrated_now(run: RunFile, config: Config) -> RunFile:
    def revise(result: Result) -> Result:
        for outcome in result.checks:
            if outcome.judge:
                from goldgate.analysis.calibration import enforce
                from goldgate.judge.calibrations import read_calibrations

                return enforce(result, read_calibrations(config), config.file.policy.min_kappa)
        return result

    return replace(run, revise=revise)


def has_outdated_rubric(run: RunFile, cases: Iterable[Case], config: Config) -> bool:
    """A suite's hash covers the path of a rubric file but not its text, which the run's verdicts name."""
    from goldgate.checks.judged import Judged
    from goldgate.checks.scoring import all_checks

    checks = {
        (check.rubric, check.expected): check
        for case in cases
        for check in all_checks(case)
        if isinstance(check, Judged)
    }
    if not any(check.rubric for check in checks.values()) or not run.path.is_file():
        return False
    current = {check.read_rubric(config).hash for check in checks.values()}
    outcomes = (outcome for result in run.results() for outcome in result.checks if outcome.kind == "judge")
    return any(outcome.judge and outcome.judge.rubric_hash not in current for outcome in outcomes)

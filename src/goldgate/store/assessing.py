"""Stored runs as they stand today: under the present baselines, policy, calibrations and suite files."""

from collections.abc import Iterable
from datetime import UTC, datetime
from itertools import chain

from msgspec.structs import replace

from goldgate.analysis.assessment import Assessment, assess
from goldgate.analysis.minimums import unmatched_groups
from goldgate.analysis.tally import Summary
from goldgate.config import CONFIG_NAME, Config
from goldgate.errors import InputError
from goldgate.records.cases import Case
from goldgate.records.hashes import content_hash
from goldgate.records.results import Result
from goldgate.store.baselines import read_baseline
from goldgate.store.run_file import RunFile


def assess_locally(summary: Summary, config: Config) -> Assessment:
    """Against the project's baseline and policy as they are today."""
    return assess(
        summary, read_baseline(config, summary.header.suite), config.policy, datetime.now(UTC).date()
    )


def check_group_names(config: Config, suites: Iterable[Iterable[Case]]) -> None:
    """Raises if the policy names a tag or category that is neither in these suites nor a configured one."""
    policy, tags, categories = config.policy, set[str](), set[str]()
    if not (policy.tags or policy.categories):
        return
    from goldgate.suites.loader import load_suite

    for suite in chain(suites, (load_suite(config.source(one.path)) for one in config.file.suites)):
        for case in suite:
            tags.update(case.tags)
            categories.add(case.category or "")
        if not any(unmatched_groups(policy, tags, categories)):
            return
    faults = unmatched_groups(policy, tags, categories)
    remedy = "Correct the name, or list the suite that has it under [[suites]]."
    raise InputError("\n".join(f"{config.root / CONFIG_NAME}: {fault}. {remedy}" for fault in faults))


def as_calibrated_now(run: RunFile, config: Config) -> RunFile:
    def revise(result: Result) -> Result:
        for outcome in result.checks:
            if outcome.judge:
                from goldgate.analysis.calibration import enforce
                from goldgate.judge.calibrations import read_calibrations

                return enforce(result, read_calibrations(config), config.file.policy.min_kappa)
        return result

    return replace(run, revise=revise)


def current_suite_hashes(config: Config, runs: Iterable[RunFile]) -> dict[str, str | None]:
    """For the suites of `runs`: the hash of the configured file, or else of the file that was run."""
    hashes = {}
    for run in runs:
        configured = config.suite(run.header.suite)
        if source := configured.path if configured else run.header.suite_source:
            hashes[run.header.suite] = _hash_of(config.source(source), run, config)
    return hashes


def _hash_of(source: str, run: RunFile, config: Config) -> str | None:
    from goldgate.suites.loader import load_suite

    try:
        suite = load_suite(source)
        is_outdated = suite.has_slow_checks and _has_outdated_rubric(run, suite, config)
        return content_hash([suite.hash, "another rubric"]) if is_outdated else suite.hash
    except InputError:
        return None


def _has_outdated_rubric(run: RunFile, cases: Iterable[Case], config: Config) -> bool:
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

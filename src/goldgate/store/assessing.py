"""Stored runs as they stand today: under the present baselines, policy, calibrations and suite files."""

from collections.abc import Container, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from functools import cached_property
from itertools import chain

from msgspec.structs import replace

from goldgate.analysis.assessment import Assessment, assess
from goldgate.analysis.minimums import unmatched_groups
from goldgate.analysis.provenance import GateQuestion, inputs_of, pooled
from goldgate.analysis.tally import Summary
from goldgate.config import CONFIG_NAME, Config
from goldgate.errors import InputError
from goldgate.records.calibration import judge_key
from goldgate.records.cases import Case
from goldgate.records.hashes import content_hash
from goldgate.records.results import Result
from goldgate.records.runs import Baseline, RunFooter, RunHeader
from goldgate.store.baselines import baseline_names, read_baseline
from goldgate.store.revision import changed_among, checkout_id
from goldgate.store.run_file import RunFile
from goldgate.store.runs import unreadable_runs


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

    for suite in chain(suites, (load_suite(config.source(one.path), config) for one in config.file.suites)):
        for case in suite:
            tags.update(case.tags)
            categories.add(case.category or "")
        if not any(unmatched_groups(policy, tags, categories)):
            return
    faults = unmatched_groups(policy, tags, categories)
    remedy = "Correct the name, or list the suite that has it under [[suites]]."
    raise InputError("\n".join(f"{config.root / CONFIG_NAME}: {fault}. {remedy}" for fault in faults))


class LocalRuns:
    """A project's run files, as the gate reads them."""

    def __init__(self, config: Config, runs: Iterable[RunFile]) -> None:
        self._config, self._now = config, datetime.now(UTC)
        self.files = {run.header.id: as_calibrated_now(run, config) for run in runs}

    @cached_property
    def baselines(self) -> Mapping[str, Baseline]:
        found = {name: read_baseline(self._config, name) for name in baseline_names(self._config)}
        return {name: baseline for name, baseline in found.items() if baseline}

    def question(self, revision: str | None) -> GateQuestion:
        return GateQuestion(
            revision=revision,
            now=self._now,
            policy=self._config.policy,
            baseline_targets={name: baseline.target for name, baseline in self.baselines.items()},
            unreadable=unreadable_runs(self._config),
        )

    def assess(self, header: RunHeader) -> Assessment:
        return self._assess(self.files[header.id].summary())

    def assess_earlier(self, header: RunHeader) -> Assessment | None:
        try:
            return self.assess(header) if self.files[header.id].is_finished() else None
        except InputError:
            return None

    def assess_together(self, run: Assessment, earlier: Sequence[RunHeader]) -> Assessment:
        own, *others = (self.files[header.id].results() for header in (run.header, *earlier))
        return self._assess(pooled(run, self._config.policy, own, others))

    def _assess(self, summary: Summary) -> Assessment:
        return assess(
            summary, self.baselines.get(summary.header.suite), self._config.policy, self._now.date()
        )


def edited_since(
    config: Config, runs: Iterable[tuple[RunHeader, RunFooter | None]]
) -> dict[str, tuple[str, ...]]:
    """By suite, the untracked files that are no longer as its run found them."""
    edited = {}
    for header, footer in runs:
        if inputs := inputs_of(header, footer):
            # In another clone, an untracked file is not gone: it was never there.
            is_here = header.checkout == checkout_id(config.root)
            edited[header.suite] = changed_among(config.root, inputs, count_missing=is_here)
    return {suite: paths for suite, paths in edited.items() if paths}


def as_calibrated_now(run: RunFile, config: Config) -> RunFile:
    def revise(result: Result) -> Result:
        for outcome in result.checks:
            if outcome.judge:
                from goldgate.analysis.enforcement import enforce
                from goldgate.judge.calibrations import read_calibrations

                return enforce(result, read_calibrations(config), config.file.policy.min_kappa)
        return result

    return replace(run, revise=revise)


def counting_only(run: RunFile, judges: Container[str], config: Config) -> RunFile:
    """As if no judge were calibrated but those with these keys."""
    from goldgate.analysis.enforcement import enforce
    from goldgate.judge.calibrations import read_calibrations

    held = [
        one
        for one in read_calibrations(config)
        if any(judge_key(one.model, rubric_hash) in judges for rubric_hash in one.rubric_hashes)
    ]
    return replace(run, revise=lambda result: enforce(result, held, config.file.policy.min_kappa))


def current_suite_hashes(config: Config, runs: Iterable[RunFile]) -> dict[str, str | None]:
    """For the suites of `runs`: the hash of the configured file, or else of the file that was run."""
    hashes = {}
    for run in runs:
        if source := config.source_of(run.header.suite, run.header.suite_source):
            hashes[run.header.suite] = _hash_of(source, run, config)
    return hashes


def with_layout_of(header: RunHeader, config: Config) -> Config:
    """A suite that goldgate.toml does not list is read again with the flags that its run had."""
    layout = None if config.suite(header.suite) else header.suite_layout
    return config.overridden(columns=layout.columns, checks=list(layout.checks)) if layout else config


def _hash_of(source: str, run: RunFile, config: Config) -> str | None:
    from goldgate.suites.loader import load_suite

    try:
        suite = load_suite(source, with_layout_of(run.header, config))
        is_outdated = suite.has_slow_checks and (
            _has_outdated_rubric(run, suite, config) or _has_outdated_check(run.header, suite, config)
        )
        return content_hash([suite.hash, "another rubric"]) if is_outdated else suite.hash
    except InputError:
        return None


def _has_outdated_check(header: RunHeader, cases: Iterable[Case], config: Config) -> bool:
    from goldgate.checks.source_hash import check_code

    now = check_code(cases, config.root) if header.check_code else {}
    return any(now.get(name, code) != code for name, code in header.check_code.items())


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

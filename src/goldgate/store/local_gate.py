"""Gathers from disk what the gate needs."""

from collections.abc import Iterable
from datetime import UTC, datetime

from goldgate.analysis.assessment import Assessment, assess
from goldgate.analysis.gate import GateQuestion, gate_verdict, runs_for_gate
from goldgate.analysis.tally import Summary
from goldgate.analysis.verdict import Verdict
from goldgate.config import Config
from goldgate.errors import InputError
from goldgate.records.hashes import content_hash
from goldgate.store.baselines import baseline_names, read_baseline
from goldgate.store.judged_runs import as_calibrated_now, has_outdated_rubric
from goldgate.store.revision import resolve_revision, spellings
from goldgate.store.run_file import RunFile
from goldgate.store.runs import project_runs


def assess_locally(summary: Summary, config: Config) -> Assessment:
    """Against the project's baseline and policy as they are today."""
    return assess(
        summary, read_baseline(config, summary.header.suite), config.policy, datetime.now(UTC).date()
    )


def local_gate(
    config: Config, project: str | None = None, revision: str | None = None, strict: bool = False
) -> tuple[Verdict, list[RunFile]]:
    """The verdict, and the runs that it rests on."""
    runs = {run.header.id: run for run in project_runs(config, project)}
    wanted = resolve_revision(config.root, revision)
    if revision and wanted:
        recorded = {run.header.revision for run in runs.values()}
        wanted = next((name for name in spellings(config.root, wanted) if name in recorded), wanted)
    policy, now = config.policy, datetime.now(UTC)
    headers = runs_for_gate((run.header for run in runs.values()), wanted, policy).values()
    chosen = [as_calibrated_now(runs[header.id], config) for header in headers]
    baselines = {
        name: baseline for name in baseline_names(config) if (baseline := read_baseline(config, name))
    }
    question = GateQuestion(
        revision=wanted,
        now=now,
        policy=policy,
        baseline_targets={name: baseline.target for name, baseline in baselines.items()},
        suite_hashes=current_suite_hashes(config, chosen),
        strict=strict,
    )
    assessed = [assess(run.summary(), baselines.get(run.header.suite), policy, now.date()) for run in chosen]
    return gate_verdict(assessed, question), chosen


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
        is_outdated = suite.has_slow_checks and has_outdated_rubric(run, suite, config)
        return content_hash([suite.hash, "another rubric"]) if is_outdated else suite.hash
    except InputError:
        return None

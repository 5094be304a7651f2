"""Judges the recorded runs of one revision, here or in a hub. Calls no target."""

from datetime import UTC, datetime
from typing import Unpack

from goldgate.analysis.assessment import assess
from goldgate.analysis.gate import GateQuestion, gate_verdict, runs_for_gate
from goldgate.analysis.verdict import Verdict
from goldgate.config import Config, Overrides
from goldgate.errors import InputError
from goldgate.reports.report import Report
from goldgate.store.assessing import as_calibrated_now, current_suite_hashes
from goldgate.store.baselines import baseline_names, read_baseline
from goldgate.store.revision import resolve_revision, spellings
from goldgate.store.run_file import RunFile
from goldgate.store.runs import list_runs, project_runs
from goldgate.workflows.reporting import report_of


def gate(
    config: Config,
    *,
    project: str | None = None,
    revision: str | None = None,
    strict: bool = False,
    hub: str | None = None,
    **overrides: Unpack[Overrides],
) -> Report:
    """An empty `hub` means the configured one."""
    if hub is None:
        config = config.overridden(**overrides)
        verdict, runs = _local_gate(config, project, revision, strict)
    elif flags := [f"--{key.replace('_', '-')}" for key, value in overrides.items() if value is not None]:
        raise InputError(
            f"A hub applies the policy that was pushed to it, so --hub cannot go with {' or '.join(flags)}. "
            "Set that under [policy] in goldgate.toml, and run `goldgate push`."
        )
    else:
        from goldgate.client.gate import hub_gate
        from goldgate.client.hub import hub_url

        # The verdict is the hub's. Local copies of its runs only add the cases' reasons to the report.
        verdict, runs = hub_gate(hub_url(hub, config), config, project, revision, strict), list_runs(config)
    return report_of(verdict, runs, config)


def _local_gate(
    config: Config, project: str | None, revision: str | None, strict: bool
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

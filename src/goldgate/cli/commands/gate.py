from pathlib import Path

import click

from goldgate.cli import options
from goldgate.cli.reporting import deliver, report_options
from goldgate.config import load_config


@click.command("gate")
@options.project
@options.revision
@click.option(
    "--strict", is_flag=True, help="Uncompared suites, changed cases and drops within noise cannot pass."
)
@options.tolerance
@options.min_coverage
@options.hub
@report_options
def command(
    project: str | None,
    revision: str | None,
    strict: bool,
    tolerance: float | None,
    min_coverage: float | None,
    hub: str | None,
    output_format: str,
    report_files: tuple[Path, ...],
) -> int:
    """Judge the recorded runs of one revision. Calls no target."""
    from goldgate.reports.report import Report
    from goldgate.store.local_gate import local_gate
    from goldgate.store.runs import list_runs

    if hub is not None and (tolerance, min_coverage) != (None, None):
        raise click.UsageError(
            "A hub applies the policy that was pushed to it, so --hub cannot go with --tolerance or "
            "--min-coverage. Set them under [policy] in goldgate.toml, and run `goldgate push`."
        )
    config = options.with_policy_flags(load_config(), tolerance=tolerance, min_coverage=min_coverage)
    if hub is None:
        verdict, runs = local_gate(config, project, revision, strict)
    else:
        from goldgate.client.gate import hub_gate
        from goldgate.client.hub import hub_url

        # The verdict is the hub's. Local copies of its runs only add the cases' reasons to the report.
        verdict, runs = hub_gate(hub_url(hub, config), config, project, revision, strict), list_runs(config)
    return deliver(Report(verdict, {run.header.id: run for run in runs}), output_format, report_files)

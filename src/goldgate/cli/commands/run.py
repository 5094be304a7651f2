from pathlib import Path
from typing import Any

import click

from goldgate.cli import options
from goldgate.cli.reporting import deliver, report_options, reserve_stdout, verbose_option
from goldgate.cli.target_options import target_options
from goldgate.config import load_config, take_overrides


@click.command("run")
@click.argument("sources", metavar="[SUITE]...", nargs=-1, type=click.Path())
@target_options
@options.suite_layout
@options.threshold
@options.case_threshold
@options.tolerance
@options.min_coverage
@options.max_broken
@options.min_pass_rate
@options.repeats
@options.concurrency
@options.timeout
@click.option("--retries", type=click.IntRange(0, 20), metavar="N", help="After a failure that may pass [2].")
@options.max_cost
@options.trace
@click.option("--rate", type=options.POSITIVE, metavar="N", help="Start at most this many calls a second.")
@click.option(
    "--cache/--no-cache", default=None, help="Replay a model's earlier answers to the same request."
)
@click.option("--id", "ids", metavar="ID", multiple=True, help="Run only this case. Makes the run partial.")
@click.option("--tag", "tags", metavar="TAG", multiple=True, help="Run only cases with this tag.")
@click.option("--failed-in", metavar="RUN", help="Run only the cases that failed or errored in that run.")
@click.option(
    "--flipped-in", metavar="RUN", help="Run only the cases that fell below the baseline in that run."
)
@click.option("--shard", metavar="I/N", help="Run every Nth case, starting at the Ith; see `goldgate merge`.")
@click.option(
    "--resume",
    metavar="[RUN]",
    is_flag=False,
    flag_value="latest",
    help="Call only what is missing or errored.",
)
@click.option("--dask", metavar="ADDRESS", help="Spread the calls over this Dask scheduler's workers.")
@options.hub
@options.project
@options.revision
@report_options
@verbose_option
def command(output_format: str, report_files: tuple[Path, ...], verbose: bool, **typed: Any) -> int:
    """Run suites against a target and give a verdict.

    With no SUITE, runs every suite in goldgate.toml. With neither a threshold nor a baseline, every case
    must pass.
    """
    from goldgate.targets.spawning import start_worker_early

    config, target = load_config(), typed["target"]
    if any("python" in table for table in ([target.table] if target.table else config.file.targets.values())):
        start_worker_early()

    from goldgate.cli.progress import TerminalProgress
    from goldgate.workflows.run import RunRequest, run_suites

    overrides, out = take_overrides(typed), reserve_stdout()
    report = run_suites(RunRequest(overrides=overrides, **typed), config, TerminalProgress())
    return deliver(report, output_format, report_files, out, brief=not verbose)

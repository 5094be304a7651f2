from pathlib import Path

import click

from goldgate.cli import options
from goldgate.cli.reporting import deliver, report_options, reserve_stdout, verbose_option
from goldgate.config import load_config


@click.command("rescore")
@click.argument("reference", metavar="[RUN|SUITE]", required=False)
@click.option(
    "--suite", "source", metavar="FILE", help="Take the checks from this file [the one that was run]."
)
@options.threshold
@options.case_threshold
@report_options
@verbose_option
def command(
    reference: str | None,
    source: str | None,
    threshold: float | None,
    case_threshold: float | None,
    output_format: str,
    report_files: tuple[Path, ...],
    verbose: bool,
) -> int:
    """Apply today's checks to a run's stored answers.

    No target is called, so whatever moves is the checks' doing. The result is a new run, marked as
    rescored, with the revision and age of the answers.
    """
    from goldgate.cli.progress import TerminalProgress
    from goldgate.workflows.rescore import rescore

    out = reserve_stdout()
    report = rescore(load_config(), reference, source, threshold, case_threshold, TerminalProgress())
    return deliver(report, output_format, report_files, out, brief=not verbose)

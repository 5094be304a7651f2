from pathlib import Path
from typing import Any

import click

from goldgate.cli import options
from goldgate.cli.reporting import deliver, report_options, verbose_option
from goldgate.config import load_config


@click.command("gate")
@options.project
@options.revision
@click.option("--strict", is_flag=True, help="For deploys: a doubt cannot pass, and reruns count as repeats.")
@click.option("--target", metavar="NAME", help="The target whose runs are meant [the configured one].")
@options.tolerance
@options.min_coverage
@options.max_broken
@options.min_pass_rate
@options.hub
@report_options
@verbose_option
def command(output_format: str, report_files: tuple[Path, ...], verbose: bool, **typed: Any) -> int:
    """Judge the recorded runs of one revision. Calls no target."""
    from goldgate.workflows.gate import gate

    return deliver(gate(load_config(), **typed), output_format, report_files, brief=not verbose)

from pathlib import Path

import click

from goldgate.cli import options
from goldgate.cli.reporting import deliver, report_options, verbose_option
from goldgate.config import load_config


@click.command("merge")
@click.argument("references", metavar="[RUN|FOLDER]...", nargs=-1, type=click.Path())
@options.project
@report_options
@verbose_option
def command(
    references: tuple[str, ...],
    project: str | None,
    output_format: str,
    report_files: tuple[Path, ...],
    verbose: bool,
) -> int:
    """Join the shards of `run --shard I/N` into one run, and judge it.

    Give run files, ids or folders of run files; the default is the newest shards on record. A missing
    shard makes the verdict inconclusive, and nothing is recorded.
    """
    from goldgate.workflows.merge import merge

    return deliver(merge(load_config(), references, project), output_format, report_files, brief=not verbose)

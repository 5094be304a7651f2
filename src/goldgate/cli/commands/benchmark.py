"""`goldgate benchmark`."""

from pathlib import Path
from typing import Any

import click

from goldgate.cli import options
from goldgate.cli.output import format_option


@click.command("benchmark")
@click.argument("sources", metavar="[SUITE]...", nargs=-1, type=click.Path())
@click.option(
    "--model",
    "models",
    metavar="NAME",
    multiple=True,
    help="A target's name, or PROVIDER:NAME [every configured model].",
)
@click.option(
    "--site",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="The site's folder [site].",
)
@options.repeats
@options.concurrency
@options.timeout
@options.max_cost
@format_option()
def command(
    sources: tuple[str, ...], models: tuple[str, ...], site: Path | None, output_format: str, **overrides: Any
) -> int:
    """Run suites over every configured model, save the evidence and rebuild the site.

    A model with no key is listed as not run. Exits 2 if no model ran, or if any case went unscored.
    """
    from goldgate.cli.benchmarking import benchmark

    return benchmark(sources, models, site, overrides, output_format)

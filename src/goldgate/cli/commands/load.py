from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from goldgate.cli import options
from goldgate.cli.reporting import deliver, report_options, reserve_stdout
from goldgate.cli.target_options import target_options
from goldgate.config import load_config, take_overrides

if TYPE_CHECKING:
    from goldgate.runner.load import Mode


@click.command("load")
@click.argument("source", metavar="SUITE", type=click.Path(dir_okay=False))
@target_options
@options.suite_layout
@click.option(
    "--mode", type=click.Choice(["burst", "batch", "paced", "deadline"]), default="burst", show_default=True
)
@click.option(
    "--max-in-flight",
    "--concurrency",
    "in_flight",
    type=click.IntRange(1, 4096),
    metavar="N",
    help="Calls at once [burst: all, up to 1000; batch: 8; paced: 10].",
)
@click.option(
    "--tick", type=options.POSITIVE, metavar="SECONDS", help="Time between cases [0.1, or the deadline]."
)
@click.option(
    "--deadline", type=options.POSITIVE, metavar="SECONDS", help="A slower answer is late, and not scored."
)
@options.threshold
@options.case_threshold
@options.min_coverage
@options.repeats
@options.timeout
@options.max_cost
@options.project
@options.revision
@report_options
def command(
    source: str,
    mode: "Mode",
    in_flight: int | None,
    tick: float | None,
    deadline: float | None,
    output_format: str,
    report_files: tuple[Path, ...],
    **typed: Any,
) -> int:
    """Run a suite under time pressure.

    \b
    burst     N calls at once, each checked against its own input
    batch     the whole list; accuracy counts only if every item was scored
    paced     one case a tick; ticks beyond the in-flight limit are shed
    deadline  one call pending; a late answer is recorded but is no decision

    Late and shed cases lower coverage. Calls are not retried, and the run never reaches the gate.
    """
    from goldgate.cli.progress import TerminalProgress
    from goldgate.workflows.load import run_load
    from goldgate.workflows.run import RunRequest

    overrides, out = take_overrides(typed), reserve_stdout()
    request = RunRequest(sources=[source], overrides=overrides, **typed)
    report = run_load(request, load_config(), mode, in_flight, tick, deadline, TerminalProgress())
    return deliver(report, output_format, report_files, out)

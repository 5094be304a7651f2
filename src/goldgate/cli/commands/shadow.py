from pathlib import Path
from typing import Any

import click

from goldgate.cli import options
from goldgate.cli.contenders import baseline_options, cases_to_show, live_baseline, side_by_side_options
from goldgate.cli.reporting import deliver, reserve_stdout
from goldgate.cli.target_options import target_options
from goldgate.config import load_config, take_overrides
from goldgate.targets.spec import KINDS, SETTINGS


@click.command("shadow")
@click.argument("source", metavar="SUITE", type=click.Path(dir_okay=False))
@target_options
@options.suite_layout
@click.option("--sample", type=click.IntRange(1), metavar="N", help="Replay this many cases [all].")
@click.option("--seed", type=click.IntRange(0, 2**53), default=0, metavar="N", help="Chooses the sample [0].")
@click.option("--against", metavar="RUN", help="The stored outputs to diff against [the baseline's run].")
@baseline_options
@click.option("--ignore", metavar="PATH", multiple=True, help="A field to leave out, as in items[*].id.")
@click.option(
    "--max-changed", type=options.SHARE, default=0.0, metavar="0..1", help="The share that may change [0]."
)
@options.min_coverage
@side_by_side_options
def command(
    limit: int | None,
    output_format: str,
    report_files: tuple[Path, ...],
    **typed: Any,
) -> int:
    """Replay golden cases against a candidate build, and diff its outputs against the baseline build's.

    It is a replay: no user traffic is mirrored. Exits 1 when more than --max-changed changed, and 2 when a
    case could not be compared. The runs never reach the gate.
    """
    from msgspec.structs import replace

    from goldgate.cli.progress import TerminalProgress
    from goldgate.workflows.run import RunRequest
    from goldgate.workflows.shadow import ShadowRequest, shadow

    live = live_baseline({name: typed.pop(f"baseline_{name}") for name in (*KINDS, *SETTINGS)})
    if live.given and typed["against"] is not None:
        raise click.UsageError("--against names a stored baseline, and --baseline-... a live one. Give one.")
    shared = {name: typed.pop(name) for name in ("target", "project", "revision", "hub")}
    candidate = RunRequest(overrides=take_overrides(typed), **shared)
    request, out = ShadowRequest(candidate=candidate, live_baseline=live, **typed), reserve_stdout()
    report = shadow(
        request, load_config(), cases_to_show(limit, output_format, report_files), TerminalProgress()
    )
    return deliver(replace(report, brief=limit is None), output_format, report_files, out)

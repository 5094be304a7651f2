from pathlib import Path
from typing import Any

import click

from goldgate.cli import options
from goldgate.cli.contenders import (
    KeepsTargetOrder,
    cases_to_show,
    contender_options,
    contenders,
    side_by_side_options,
)
from goldgate.cli.reporting import deliver, reserve_stdout
from goldgate.config import load_config, take_overrides
from goldgate.targets.spec import KINDS, SETTINGS, flag_of

_USAGE = "Give two or more runs, or one suite with two or more targets, prompts or values of an --arg."


@click.command("compare", cls=KeepsTargetOrder)
@click.argument("references", metavar="RUN RUN... | SUITE", nargs=-1, required=True, type=click.Path())
@contender_options
@options.suite_layout
@click.option("--case", "only", metavar="ID", multiple=True, help="Show only this case side by side.")
@options.repeats
@options.trace
@side_by_side_options
def command(
    references: tuple[str, ...],
    limit: int | None,
    only: tuple[str, ...],
    output_format: str,
    report_files: tuple[Path, ...],
    **typed: Any,
) -> int:
    """Show what differs between runs, targets or prompts, and rank them.

    \b
    goldgate compare RUN RUN...                    ids, files, "baseline" or "latest"
    goldgate compare SUITE --target A --target B   any targets, of any kinds
    goldgate compare SUITE --model M --system ONE --system TWO
    goldgate compare SUITE --python app:answer --arg model=A --arg model=B

    Each is held against the first. Exits 0 with a ranking, and 2 where suite versions or coverage are unlike.
    Runs made here never reach the gate.
    """
    from msgspec.structs import replace

    from goldgate.cli.progress import TerminalProgress
    from goldgate.compare.comparison import MAX_RUNS
    from goldgate.compare.report import comparison_report
    from goldgate.workflows.compare import compare_files, run_contenders, runs_named, suite_to_run
    from goldgate.workflows.run import RunRequest

    config, flags = load_config(), {name: typed.pop(name) for name in (*KINDS, *SETTINGS)}
    if (len(references) == 1) != any(flags.values()):
        raise click.UsageError(_USAGE)
    out = reserve_stdout()
    if len(references) > 1:
        if stray := next((name for name, value in typed.items() if value is not None), None):
            raise click.UsageError(
                f"{flag_of(stray)} goes with a suite and targets; these runs are already made."
            )
        runs = runs_named(references, config)
    else:
        overrides = take_overrides(typed)
        suite = suite_to_run(references[0], config.overridden(**overrides))
        targets = contenders(flags, config, suite.name)
        if not 2 <= len(targets) <= MAX_RUNS:
            raise click.UsageError(_USAGE if len(targets) < 2 else f"Compare at most {MAX_RUNS} at once.")
        request = RunRequest(suites=[suite], overrides=overrides, **typed)
        runs = run_contenders(request, targets, config, only, TerminalProgress())
    most = cases_to_show(limit, output_format, report_files)
    report = comparison_report(compare_files(runs, config, most, only))
    return deliver(replace(report, brief=limit is None and not only), output_format, report_files, out)

from pathlib import Path
from typing import Any

import click

from goldgate.cli import options
from goldgate.cli.contenders import (
    KINDS,
    SETTINGS,
    KeepsTargetOrder,
    contender_options,
    contenders,
    side_by_side_options,
)
from goldgate.cli.reporting import deliver, reserve_stdout
from goldgate.cli.target_options import TargetChoice, flag_of
from goldgate.config import load_config

_USAGE = "Give two or more runs, or one suite with two or more targets or prompts."


@click.command("compare", cls=KeepsTargetOrder)
@click.argument("references", metavar="RUN RUN... | SUITE", nargs=-1, required=True, type=click.Path())
@contender_options
@click.option("--case", "only", metavar="ID", multiple=True, help="Show only this case side by side.")
@options.repeats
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
    goldgate compare RUN RUN...                    ids or run files
    goldgate compare SUITE --target A --target B   any targets, of any kinds
    goldgate compare SUITE --model M --system ONE --system TWO

    Each is held against the first. Exits 0 with a ranking, and 2 where suite versions or coverage are unlike.
    Runs made here never reach the gate.
    """
    from msgspec.structs import replace

    from goldgate.cli import comparing
    from goldgate.compare.comparison import MAX_RUNS
    from goldgate.compare.report import comparison_report
    from goldgate.store.revision import resolve_revision
    from goldgate.store.runs import find_run

    config, flags = load_config(), {name: typed.pop(name) for name in (*KINDS, *SETTINGS)}
    if (len(references) == 1) != any(flags.values()):
        raise click.UsageError(_USAGE)
    out = reserve_stdout()
    if len(references) > 1:
        if stray := next((name for name, value in typed.items() if value is not None), None):
            raise click.UsageError(
                f"{flag_of(stray)} goes with a suite and targets; these runs are already made."
            )
        runs = [find_run(config, reference) for reference in references]
    else:
        suite = comparing.suite_to_run(references[0])
        comparing.check_case_ids(
            only, {case.id for case in suite} if only else (), f"{suite.name} has no case"
        )
        choices = contenders(flags, lambda: TargetChoice().for_suite(config, suite.name))
        if not 2 <= len(choices) <= MAX_RUNS:
            raise click.UsageError(_USAGE if len(choices) < 2 else f"Compare at most {MAX_RUNS} at once.")
        hub, revision = typed.pop("hub"), resolve_revision(config.root, typed.pop("revision"))
        settings = typed | {"purpose": "compare", "revision": revision}
        steps = [comparing.step_of(suite, choice, config, **settings) for choice in choices]
        runs = comparing.recorded(steps, config, hub)
    most = comparing.cases_to_show(limit, output_format, report_files)
    report = comparison_report(comparing.compare_files(runs, config, most, only))
    return deliver(replace(report, brief=limit is None and not only), output_format, report_files, out)

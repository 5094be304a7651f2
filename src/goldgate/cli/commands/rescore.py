from pathlib import Path

import click

from goldgate.cli import options
from goldgate.cli.output import tell
from goldgate.cli.reporting import deliver, report_options, reserve_stdout
from goldgate.config import Config, load_config
from goldgate.errors import InputError
from goldgate.phrasing import counted, listed, points


@click.command("rescore")
@click.argument("reference", metavar="[RUN|SUITE]", required=False)
@click.option(
    "--suite", "source", metavar="FILE", help="Take the checks from this file [the one that was run]."
)
@options.threshold
@options.case_threshold
@report_options
def command(
    reference: str | None,
    source: str | None,
    threshold: float | None,
    case_threshold: float | None,
    output_format: str,
    report_files: tuple[Path, ...],
) -> int:
    """Apply today's checks to a run's stored answers.

    No target is called, so whatever moves is the checks' doing. The result is a new run, marked as
    rescored, with the revision and age of the answers.
    """
    from goldgate.cli.running import report_of
    from goldgate.runner.blocking import run_blocking
    from goldgate.runner.execution import execute
    from goldgate.runner.rescoring import Rescorer, rescore_plan
    from goldgate.store.run_file import is_run_file
    from goldgate.store.runs import find_run
    from goldgate.suites.loader import load_suite

    config = load_config()
    if (
        reference
        and (reference.startswith("builtin:") or Path(reference).is_file())
        and not is_run_file(reference)
    ):
        source, reference = reference, Path(reference.removeprefix("builtin:")).stem
    stored = find_run(config, reference)
    suite = load_suite(source or _source_of(stored.header.suite, stored.header.suite_source, config))
    out = reserve_stdout()
    plan = rescore_plan(stored, suite, config, threshold, case_threshold)
    rescorer = Rescorer(stored, plan, config)
    run = run_blocking(execute(plan, rescorer, config))
    moves = [
        f"{i} {points(was, 'error')} -> {points(now, 'error')}" for i, (was, now) in rescorer.moved.items()
    ]
    moved = counted(len(moves), "case") + (f": {listed(moves)}" if moves else "")
    tell(f"Rescored the answers of run {stored.header.id}. The checks alone moved {moved}.")
    return deliver(report_of([run], config), output_format, report_files, out)


def _source_of(name: str, recorded: str | None, config: Config) -> str:
    configured = config.suite(name)
    if path := configured.path if configured else recorded:
        return config.source(path)
    raise InputError(f"The run of {name} was not made from a file. Name one with --suite.")

"""goldgate labels"""

import sys
from pathlib import Path

import click

from goldgate.cli.output import format_option, print_json, print_text, tell
from goldgate.errors import ExitCode, InputError
from goldgate.phrasing import counted
from goldgate.records.labels import LabelSource

_source_option = click.option(
    "--source",
    type=click.Choice(["person", "model"]),
    default="person",
    show_default=True,
    help="Labels from a model are kept, but calibrate nothing.",
)


@click.group("labels")
def command() -> None:
    """Collect people's labels, against which judges are calibrated."""


@command.command("review")
@click.argument("runs", nargs=-1, metavar="[RUN]...")
@click.option("--by", metavar="NAME", help="Who gives the labels. Asked for if left out.")
@_source_option
def review(runs: tuple[str, ...], by: str | None, source: LabelSource) -> None:
    """Label answers in the terminal, blind to the judge's verdicts, and then calibrate.

    Press p for pass, f for fail, n to add a note, s to skip, b to go back and q to finish. Each label is
    saved as it is given.
    """
    from goldgate.cli.label_review import Review, ask_name
    from goldgate.config import load_config
    from goldgate.reports.calibration import calibration_text
    from goldgate.reports.label_sheet import labeller_name
    from goldgate.store.labels import stored_answers
    from goldgate.workflows.calibrate import calibrate_from_runs

    config = load_config()
    answers = stored_answers(config, runs)
    session = Review(config, answers, labeller_name(ask_name() if by is None else by), source)
    session.run()
    print_text(f"\nSaved {counted(len(session.given), 'label')} in calibrations/labels.jsonl.")
    if source == "model":
        print_text("Labels from a model calibrate nothing.")
    else:
        print_text("\n" + calibration_text(calibrate_from_runs(config, runs, config.file.policy.min_kappa)))


@command.command("export")
@click.argument("runs", nargs=-1, metavar="[RUN]...")
@click.option("--by", metavar="NAME", help="Include answers that only others have labelled.")
@click.option("--limit", type=click.IntRange(min=1), default=100, show_default=True, help="The most rows.")
@click.option(
    "--output", type=click.Path(dir_okay=False, path_type=Path), help="A new file, instead of stdout."
)
@click.option("--format", "output_format", type=click.Choice(["csv", "json"]), default="csv")
def export(
    runs: tuple[str, ...], by: str | None, limit: int, output: Path | None, output_format: str
) -> None:
    """Write a sheet of unlabelled answers, without the judge's verdicts."""
    import msgspec

    from goldgate.analysis.labelling import labelling_queue
    from goldgate.atomic import write_atomically
    from goldgate.config import load_config
    from goldgate.judge.calibrations import read_labels
    from goldgate.reports.label_sheet import sheet_lines, sheet_rows
    from goldgate.reports.spreadsheet import BYTE_ORDER_MARK
    from goldgate.store.labels import stored_answers

    if output and output.exists():
        raise InputError(f"{output}: already exists, and may hold someone's labels. Choose another name.")
    config = load_config()
    waiting = labelling_queue(stored_answers(config, runs), read_labels(config), by and by.strip())
    chosen = waiting[:limit]
    if output_format == "json":
        sheet = msgspec.json.format(msgspec.json.encode([*sheet_rows(chosen)]), indent=2).decode() + "\n"
    else:
        sheet = BYTE_ORDER_MARK + "".join(sheet_lines(chosen))
    if output:
        write_atomically(output, [sheet.encode()])
    elif sys.stdout.isatty():
        print_text(sheet.replace("\r\n", "\n"))
    else:
        sys.stdout.buffer.write(sheet.encode())
    tell(
        f"Exported {len(chosen):,} of {counted(len(waiting), 'unlabelled answer')}. Write pass or fail in "
        "the label column, then run `goldgate labels import FILE --by NAME`."
    )


@command.command("import")
@click.argument("file")
@click.option("--by", metavar="NAME", required=True, help="Who, or which model, gave the labels.")
@_source_option
@format_option()
def import_(file: str, by: str, source: LabelSource, output_format: str) -> ExitCode:
    """Read a filled-in sheet into calibrations/labels.jsonl."""
    from goldgate.config import load_config
    from goldgate.reports.calibration import judge_name
    from goldgate.reports.label_sheet import labeller_name
    from goldgate.workflows.calibrate import import_sheet

    by = labeller_name(by)
    done = import_sheet(load_config(), file, by, source)
    sheet, unchanged = done.sheet, len(done.sheet.labels) - done.added
    if output_format == "json":
        counts = {"imported": done.added, "unchanged": unchanged, "blank": sheet.blank}
        counts |= {"outdated": sheet.outdated, "unknown": sheet.unknown}
        print_json({"schema": "goldgate.labels-import/v1", "by": by, "source": source, **counts})
    elif not sheet.is_outdated:
        print_text(
            f"Imported {counted(done.added, 'label')} by {by} ({source}); {unchanged:,} unchanged, "
            f"{sheet.blank:,} blank. Next: `goldgate calibrate`."
        )
    for warning in sheet.warnings:
        tell(warning)
    for found in done.remeasured:
        name = judge_name(found.model, found.rubric_hash, found.family)
        tell(f"Measured {name} again. It is {found.status}: {found.reason}.")
    return ExitCode.INCONCLUSIVE if sheet.is_outdated else ExitCode.PASS

"""goldgate labels"""

import sys
from pathlib import Path

import click

from goldgate.cli.output import format_option, print_json, print_text, tell
from goldgate.errors import InconclusiveError, InputError
from goldgate.phrasing import counted
from goldgate.records.labels import LabelSource


@click.group("labels")
def command() -> None:
    """Collect people's labels, against which judges are calibrated."""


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
    from goldgate.config import load_config
    from goldgate.reports.label_sheet import sheet_lines, sheet_rows
    from goldgate.reports.spreadsheet import BYTE_ORDER_MARK
    from goldgate.store.atomic import write_atomically
    from goldgate.store.labels import read_labels, stored_answers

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
@click.option(
    "--source",
    type=click.Choice(["person", "model"]),
    default="person",
    show_default=True,
    help="Labels from a model are kept, but calibrate nothing.",
)
@format_option()
def import_(file: str, by: str, source: LabelSource, output_format: str) -> None:
    """Read a filled-in sheet into calibrations/labels.jsonl."""
    from datetime import UTC, datetime

    from goldgate.config import load_config
    from goldgate.reports.label_sheet import read_sheet
    from goldgate.store.labels import add_labels

    by = by.strip()
    if not by or not by.isprintable():
        raise InputError("--by needs the labeller's name.")
    labels, blank = read_sheet(file, by, source, datetime.now(UTC))
    if not labels:
        raise InconclusiveError(f'{file}: has no labels. Write pass or fail in the column "label".')
    added = add_labels(load_config(), labels)
    unchanged = len(labels) - added
    if output_format == "json":
        counts = {"imported": added, "unchanged": unchanged, "blank": blank}
        print_json({"schema": "goldgate.labels-import/v1", "by": by, "source": source, **counts})
    else:
        print_text(
            f"Imported {counted(added, 'label')} by {by} ({source}); {unchanged:,} unchanged, "
            f"{blank:,} blank. Next: `goldgate calibrate`."
        )

"""Delivers one verdict: to stdout, to files, and to the job's summary on GitHub."""

import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import click

from goldgate.cli.output import format_option, tell, wants_colour, write

if TYPE_CHECKING:
    from goldgate.reports.document import Renderable

_FORMAT_BY_SUFFIX = {".json": "json", ".xml": "junit", ".md": "markdown", ".html": "html", ".txt": "text"}

verbose_option = click.option("--verbose", "-v", is_flag=True, help="The whole report of a pass, too.")


def report_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds `output_format` and `report_files`."""
    files = click.option(
        "--report",
        "report_files",
        metavar="FILE",
        multiple=True,
        type=click.Path(dir_okay=False, path_type=Path),
        callback=_usable_paths,
        help=f"Also write the report to a file, in the form its ending names: {' '.join(_FORMAT_BY_SUFFIX)}.",
    )
    return format_option("junit", "markdown", "html")(files(command))


def reserve_stdout() -> TextIO:
    """Keeps stdout for the report. Whatever users' checks or plugins print goes to stderr from now on."""
    sys.stdout.flush()
    reserved = os.fdopen(os.dup(1), "w", encoding="utf-8", errors="backslashreplace")
    os.dup2(2, 1)
    return reserved


def deliver(
    report: "Renderable",
    output_format: str,
    report_files: Sequence[Path] = (),
    out: TextIO | None = None,
    brief: bool = False,
) -> int:
    """Returns the verdict's exit code. `brief` shortens a pass in the terminal, and never in a file."""
    from goldgate.atomic import write_atomically

    for path in report_files:
        write_atomically(
            path, (piece.encode() for piece in report.render(_FORMAT_BY_SUFFIX[path.suffix.lower()]))
        )
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        _append_summary(report, summary)
    write(report.render(output_format, wants_colour(out or sys.stdout), brief), out)
    return report.exit_code


def _append_summary(report: "Renderable", path: str) -> None:
    try:
        with open(path, "a", encoding="utf-8") as file:
            file.writelines(["\n", *report.render("markdown")])
    except OSError as error:
        tell(f"goldgate: the job summary {path} could not be written: {error.strerror}.")


def _usable_paths(_context: click.Context, _option: click.Parameter, paths: Sequence[Path]) -> Sequence[Path]:
    """Checked before the run, which may be long and cost money."""
    for path in paths:
        if path.suffix.lower() not in _FORMAT_BY_SUFFIX:
            raise click.BadParameter(f"{path} must end in one of {' '.join(_FORMAT_BY_SUFFIX)}.")
        folder = next(parent for parent in path.absolute().parents if os.path.exists(parent))
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise click.BadParameter(f"{path} cannot be written, as {folder} is not a writable folder.")
    return paths

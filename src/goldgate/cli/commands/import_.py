import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from goldgate.cli import options
from goldgate.cli.output import format_option, print_json, print_text
from goldgate.cli.reporting import deliver, report_options, verbose_option
from goldgate.config import load_config
from goldgate.errors import ExitCode
from goldgate.phrasing import counted, listed

if TYPE_CHECKING:
    from goldgate.importers.conversion import Conversion
    from goldgate.importers.external_run import ExternalRun
    from goldgate.importers.traces import Drafting

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _file_name(_context: click.Context, _option: click.Parameter, name: str | None) -> str | None:
    if name is not None and not re.fullmatch(r"\w[\w.-]{0,99}", name):
        raise click.BadParameter("it names a file, so use up to 100 letters, digits, dots and hyphens.")
    return name


_suite = click.option(
    "--suite", metavar="NAME", callback=_file_name, help="The suite's name [from the file]."
)
_force = click.option("--force", is_flag=True, help="Replace files that exist.")
_output = click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    help="The folder to write the project into [this one].",
)


def _run_options(function: Callable[..., int]) -> Callable[..., int]:
    shared = (options.revision, options.project, options.case_threshold, options.threshold, _suite)
    for option in (verbose_option, report_options, *shared):
        function = option(function)
    return function


@click.group("import")
def command() -> None:
    """Bring in another tool's tests as suites, or its results as a run."""


@command.command("promptfoo")
@click.argument("config", type=_FILE)
@_output
@_force
@format_option()
def promptfoo(config: Path, output: Path, force: bool, output_format: str) -> int:
    """Turn a promptfoo project into goldgate.toml and suites.

    Exits 2 when something was not carried over, or when a case may pass where it failed before. Each is
    listed by case, here and in promptfoo-import.txt.
    """
    from goldgate.importers.promptfoo.project import convert_project

    return _write(convert_project(config, output), output, force, output_format)


@command.command("openai-evals")
@click.argument("samples", metavar="FILE", type=_FILE)
@click.option(
    "--grading",
    type=click.Choice(["match", "includes", "exact", "json-match"]),
    default="match",
    help="How an answer must meet an ideal: start with it, hold it, be it, or be the same JSON [match].",
)
@_suite
@_output
@_force
@format_option()
def openai_evals(
    samples: Path, grading: str, suite: str | None, output: Path, force: bool, output_format: str
) -> int:
    """Turn the JSON Lines samples of an OpenAI eval into a suite."""
    from goldgate.importers.openai_evals import convert_samples

    return _write(convert_samples(samples, suite or samples.stem, grading), output, force, output_format)


@command.command("traces")
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=_FILE)
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    default="drafts.jsonl",
    help="The suite file to add the drafts to [drafts.jsonl].",
)
@click.option("--link", metavar="URL", help="A trace's address in your viewer, with {trace_id} in it.")
@format_option()
def traces(paths: tuple[Path, ...], output: Path, link: str | None, output_format: str) -> int:
    """Turn exported spans (OTLP JSON) into draft cases.

    A trace that is nearly the same as a case of the project, or as an earlier trace, is left out. Personal
    data with a fixed form is masked; names and addresses are not. Exits 2 if a trace could not be read.
    """
    from goldgate.importers.conversion import IMPORT_SCHEMA
    from goldgate.importers.traces import draft_cases, read_spans
    from goldgate.suites.appending import append_cases
    from goldgate.suites.loader import load_suite

    if link and "{trace_id}" not in link:
        raise click.BadParameter("write {trace_id} where the id belongs.", param_hint="--link")
    config, output = load_config(), output / "drafts.jsonl" if output.is_dir() else output
    sources = [config.source(suite.path) for suite in config.file.suites] + [str(output)] * output.exists()
    suites = (load_suite(source, config) for source in sources)
    existing = (case for suite in suites for case in (*suite, *suite.drafts))
    found = draft_cases([span for path in paths for span in read_spans(path)], existing, link)
    if found.drafts:
        append_cases(output, found.drafts, config)
    if output_format == "json":
        report = {"schema": IMPORT_SCHEMA, "complete": not found.unreadable} | found._asdict()
        print_json(report | {"files": [output.as_posix()] if found.drafts else []})
    else:
        print_text("\n".join(_drafting_lines(found, output)))
    return ExitCode.INCONCLUSIVE if found.unreadable else ExitCode.PASS


def _drafting_lines(found: "Drafting", output: Path) -> Iterator[str]:
    yield f"Added {counted(len(found.drafts), 'draft')} to {output}." if found.drafts else "Added no draft."
    if found.duplicates:
        alike = listed(dict.fromkeys(found.duplicates.values()))
        yield f"Left out {counted(len(found.duplicates), 'trace')}, nearly the same as {alike}."
    for why in dict.fromkeys(found.unreadable.values()):
        yield f"No draft from {listed(found.unreadable, 3)}: {why}."
    if found.drafts:
        yield f"Masked {counted(found.masked, 'value')}. Names and addresses are not found: read the drafts."
        yield 'To make a draft count, give it checks and remove its "draft".'


@command.command("inspect")
@click.argument("log", type=_FILE)
@click.option("--scorer", "scorers", metavar="NAME", multiple=True, help="Count only this scorer [all].")
@_run_options
def inspect(log: Path, scorers: tuple[str, ...], **settings: Any) -> int:
    """Record an Inspect log, .eval or .json, as a run, and judge it."""
    from goldgate.importers.inspect_log import read_inspect_log

    return _record(read_inspect_log(log, scorers), **settings)


@command.command("junit")
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=_FILE)
@click.option("--ignore-skipped", is_flag=True, help="Leave skipped tests out, instead of lowering coverage.")
@_run_options
def junit(paths: tuple[Path, ...], ignore_skipped: bool, **settings: Any) -> int:
    """Record JUnit XML as a run, and judge it."""
    from goldgate.importers.junit import read_junit

    return _record(read_junit(list(dict.fromkeys(paths)), ignore_skipped), **settings)


def _write(conversion: "Conversion", folder: Path, force: bool, output_format: str) -> int:
    from goldgate.importers.conversion import IMPORT_SCHEMA, describe_differences, write_files

    write_files(conversion, folder, force)
    written = [(folder / name).as_posix() for name in conversion.files]
    if output_format == "json":
        suites = [{"name": name, "cases": count} for name, count in conversion.case_counts.items()]
        report = {"schema": IMPORT_SCHEMA, "complete": not conversion.needs_attention, "suites": suites}
        print_json(report | {"files": written, "differences": conversion.differences})
    else:
        counts = conversion.case_counts
        lines = [
            f"Imported {counted(sum(counts.values()), 'case')} in {counted(len(counts), 'suite')}. Wrote:"
        ]
        lines += [f"  {name}" for name in written]
        print_text("\n".join([*lines, describe_differences(conversion.differences)]).rstrip())
    return ExitCode.INCONCLUSIVE if conversion.needs_attention else ExitCode.PASS


def _record(
    external: "ExternalRun", output_format: str, report_files: tuple[Path, ...], verbose: bool, **names: Any
) -> int:
    from goldgate.analysis.gate import run_verdict
    from goldgate.importers.external_run import store_external_run
    from goldgate.reports.report import Report
    from goldgate.store.assessing import assess_locally

    config = load_config()
    run = store_external_run(external, config, **names)
    verdict = run_verdict([assess_locally(run.summary(), config)])
    return deliver(Report(verdict, {run.header.id: run}), output_format, report_files, brief=not verbose)

import sys
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, get_args

import click
import msgspec

from goldgate.cli.output import format_option, print_text, wants_colour, write
from goldgate.config import load_config
from goldgate.errors import InputError, did_you_mean
from goldgate.phrasing import counted, listed, quote

if TYPE_CHECKING:
    from goldgate.analysis.assessment import Assessment
    from goldgate.analysis.failures import CaseFilter
    from goldgate.records.results import Result

_MOST_ROWS = 50


@click.command("show")
@click.argument("reference", metavar="[RUN]", required=False)
@click.option("--id", "--case", "ids", metavar="ID", multiple=True, help="Everything stored about this case.")
@click.option("--failed", is_flag=True, help="Cases that failed a check, errored or fell below the baseline.")
@click.option("--all", "everything", is_flag=True, help="Every case, however many there are.")
@click.option("--check", "checks", metavar="KIND", multiple=True, help="Only cases that failed this check.")
@click.option("--error", "errors", metavar="CATEGORY", multiple=True, help="Only cases with such an error.")
@click.option("--tag", "tags", metavar="TAG", multiple=True, help="Only cases with this tag.")
@format_option("junit", "markdown", "html")
def command(
    reference: str | None,
    ids: tuple[str, ...],
    failed: bool,
    everything: bool,
    output_format: str,
    **names: tuple[str, ...],
) -> None:
    """Show a stored run, with its times and latencies.

    RUN is an id or part of one, a suite's name or a run file; the default is the latest run.
    """
    from goldgate.analysis.failures import CaseFilter
    from goldgate.analysis.gate import run_verdict
    from goldgate.reports.run_details import case_lines, case_row
    from goldgate.reports.table import columns
    from goldgate.store.assessing import assess_locally
    from goldgate.store.runs import find_run
    from goldgate.workflows.reporting import report_of

    config = load_config()
    file = find_run(config, reference)
    named = file.cases_named(ids)
    if unknown := [case_id for case_id in ids if case_id not in named]:
        raise InputError(
            f'Run {file.header.id} has no result for "{unknown[0]}". `goldgate show --all` lists them.'
        )
    if (chosen := CaseFilter(**names)) and (ids or output_format == "junit"):
        raise InputError("--check, --error and --tag do not go with --id or --format junit. Leave one out.")
    if ids and output_format == "text":
        print_text("\n\n".join("\n".join(case_lines(file.header, results)) for results in named.values()))
        return
    summary = file.summary()
    run = assess_locally(summary, config)
    cases = iter(named.values()) if ids else file.cases()
    wanted = None
    if failed:
        wanted = {*run.failing, *run.errored, *(run.comparison.broken if run.comparison else ())}
        wanted.update(run.advisory.failed_cases, run.passed_with_failed_check)
    if chosen:
        _check_names(chosen, run)
        matching = {case_id for case_id, row in summary.cases.items() if chosen.matches(row.summary)}
        wanted = matching if wanted is None else wanted & matching
    if wanted is not None:
        cases = (results for results in cases if results[0].id in wanted)
    report = report_of(run_verdict([run]), [file], config)
    if output_format == "json":
        write(_as_json(run, cases))
    elif output_format != "text":
        write(msgspec.structs.replace(report, only=wanted).render(output_format))
    else:
        print_text(
            f"Run {file.header.id} of {file.header.project}, started {file.header.started_at:%F %T} UTC\n"
        )
        if wanted is not None or everything or file.header.case_count <= _MOST_ROWS:
            while rows := [case_row(file.header, results) for results in islice(cases, 1000)]:
                print_text("\n".join(columns(rows, indent="  ")))
            print_text("")
        if chosen:
            print_text(
                f"{len(wanted or ()):,} of {counted(len(summary.cases), 'case')}. --id ID shows one in full."
            )
        else:
            write(report.render("text", wants_colour(sys.stdout)))


def _check_names(chosen: "CaseFilter", run: "Assessment") -> None:
    """A misspelt name would list nothing, which reads as good news."""
    from goldgate.checks.registry import known_kinds
    from goldgate.records.results import ErrorCategory

    failed_kinds = [group.name for group in run.failures if group.by == "check"]
    for flag, names, known in (
        ("--check", chosen.checks, sorted({*failed_kinds, *known_kinds()})),
        ("--error", chosen.errors, get_args(ErrorCategory)),
        ("--tag", chosen.tags, [group.name for group in run.figures.by_tag]),
    ):
        for name in names:
            if name not in known:
                hint = did_you_mean(name, known) or f" Use one of: {listed(known, 50)}." * bool(known)
                raise InputError(f"{flag}: run {run.header.id} knows no {quote(name)}.{hint}")


def _as_json(run: "Assessment", cases: "Iterator[list[Result]]") -> Iterator[str]:
    about = {"schema": "goldgate.show/v1", "header": run.header, "footer": run.footer, "figures": run.figures}
    yield msgspec.json.encode(about).decode()[:-1] + ',\n"results":['
    for position, result in enumerate(result for results in cases for result in results):
        yield (",\n" if position else "\n") + msgspec.json.encode(result).decode()
    yield "]}\n"

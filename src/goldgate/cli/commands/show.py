import sys
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

import click
import msgspec

from goldgate.cli.output import format_option, print_text, wants_colour, write
from goldgate.config import load_config
from goldgate.errors import InputError

if TYPE_CHECKING:
    from goldgate.analysis.assessment import Assessment
    from goldgate.records.results import Result

_MOST_ROWS = 50


@click.command("show")
@click.argument("reference", metavar="[RUN]", required=False)
@click.option("--id", "--case", "ids", metavar="ID", multiple=True, help="Everything stored about this case.")
@click.option("--failed", is_flag=True, help="Every case that failed, errored or fell below the baseline.")
@click.option("--all", "everything", is_flag=True, help="Every case, however many there are.")
@format_option("junit", "markdown", "html")
def command(
    reference: str | None, ids: tuple[str, ...], failed: bool, everything: bool, output_format: str
) -> None:
    """Show a stored run, with its times and latencies.

    RUN is an id or part of one, a suite's name or a run file; the default is the latest run.
    """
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
    if ids and output_format == "text":
        print_text("\n\n".join("\n".join(case_lines(file.header, results)) for results in named.values()))
        return
    run = assess_locally(file.summary(), config)
    cases = iter(named.values()) if ids else file.cases()
    if failed:
        wanted = {*run.failing, *run.errored, *(run.comparison.broken if run.comparison else ())}
        wanted.update(run.advisory.failed_cases)
        cases = (results for results in cases if results[0].id in wanted)
    report = report_of(run_verdict([run]), [file], config)
    if output_format == "json":
        write(_as_json(run, cases))
    elif output_format != "text":
        write(report.render(output_format))
    else:
        print_text(
            f"Run {file.header.id} of {file.header.project}, started {file.header.started_at:%F %T} UTC\n"
        )
        if failed or everything or file.header.case_count <= _MOST_ROWS:
            while rows := [case_row(file.header, results) for results in islice(cases, 1000)]:
                print_text("\n".join(columns(rows, indent="  ")))
            print_text("")
        write(report.render("text", wants_colour(sys.stdout)))


def _as_json(run: "Assessment", cases: "Iterator[list[Result]]") -> Iterator[str]:
    about = {"schema": "goldgate.show/v1", "header": run.header, "footer": run.footer, "figures": run.figures}
    yield msgspec.json.encode(about).decode()[:-1] + ',\n"results":['
    for position, result in enumerate(result for results in cases for result in results):
        yield (",\n" if position else "\n") + msgspec.json.encode(result).decode()
    yield "]}\n"

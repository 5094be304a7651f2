import sys
from pathlib import Path
from typing import Any

import click
import msgspec

from goldgate.cli import options
from goldgate.cli.output import format_option, tell, write
from goldgate.cli.reporting import reserve_stdout
from goldgate.cli.target_options import target_options
from goldgate.config import load_config
from goldgate.errors import ExitCode, InputError
from goldgate.phrasing import counted
from goldgate.targets.spec import TargetSpec


@click.command("record")
@click.argument("source", metavar="INPUTS", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
@target_options
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="The suite to write [stdout]."
)
@click.option("--force", is_flag=True, help="Replace the suite if it exists.")
@click.option("--drafts", is_flag=True, help="Write drafts, with today's answer as the known wrong one.")
@options.columns
@options.repeats
@options.concurrency
@options.timeout
@format_option()
def command(
    source: str,
    target: TargetSpec,
    output: Path | None,
    force: bool,
    drafts: bool,
    columns: dict[str, str] | None,
    output_format: str,
    **limits: Any,
) -> int:
    """Write a golden suite from what the target answers now.

    INPUTS holds one input a line (.txt), JSON values, or a table with an `input` column. An input whose
    answer is an error, is empty or differs between --repeats is left out, and the exit code is then 2.
    """
    from goldgate.suites.writing import write_suite, writer_for
    from goldgate.workflows.record import read_inputs, record

    if output:
        writer_for(output)  # Refuses a wrong name before any call is paid for.
    if output and output.exists() and not force:
        raise InputError(
            f"{output}: exists, and may hold reviewed cases. Choose another name or add --force."
        )
    config = load_config().overridden(**limits)
    data = sys.stdin.buffer.read() if source == "-" else Path(source).read_bytes()
    inputs = read_inputs(source, data, columns)
    with reserve_stdout() as out:
        cases, left_out = record(source, inputs, target.for_suite(config).build(config), config, drafts)
        if output and cases:
            write_suite(output, cases)
        if output_format == "json":
            report = {"schema": "goldgate.record/v1", "cases": cases, "left_out": left_out}
            write([msgspec.json.encode(report).decode(), "\n"], out)
        elif not output:
            write([msgspec.json.Encoder().encode_lines(cases).decode()], out)
    for case_id, why in left_out.items():
        tell(f"{case_id} was left out: {why}")
    if cases and drafts:
        tell(f'Wrote {counted(len(cases), "draft")}. Give each its checks, and remove its "draft".')
    elif cases:
        tell(f"Recorded {counted(len(cases), 'case')}. Review them: the target may be wrong today.")
    else:
        tell("No case was recorded, so no suite was written.")
    return ExitCode.INCONCLUSIVE if left_out else ExitCode.PASS

from typing import Any

import click
import msgspec

from goldgate.cli.output import print_json


@click.command("schema")
@click.argument("subject", type=click.Choice(["case", "config", "report", "run", "baseline"]))
def command(subject: str) -> None:
    """Print the JSON Schema of one of goldgate's formats.

    `run` describes one line of a run file.
    """
    print_json({"$schema": "https://json-schema.org/draft/2020-12/schema"} | _schema_of(subject))


def _schema_of(subject: str) -> dict[str, Any]:
    from goldgate.cli.config_schema import config_schema
    from goldgate.records.runs import Baseline, RunLine
    from goldgate.reports.json_report import WholeReport
    from goldgate.suites.schema import case_schema

    if subject in ("case", "config"):
        return case_schema() if subject == "case" else config_schema()
    return msgspec.json.schema({"report": WholeReport, "run": RunLine, "baseline": Baseline}[subject])

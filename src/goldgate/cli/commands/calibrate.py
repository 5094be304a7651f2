"""goldgate calibrate"""

import re

import click

from goldgate.cli.output import format_option, print_json, print_text
from goldgate.errors import ExitCode, InputError


@click.command("calibrate")
@click.argument("runs", nargs=-1, metavar="[RUN]...")
@click.option("--pairs", metavar="FILE", help="Measure two columns of a table instead of stored runs.")
@click.option("--human", metavar="COLUMN", help="The column of people's labels.")
@click.option("--judge", metavar="COLUMN", help="The column of the judge's verdicts.")
@click.option("--where", metavar="COLUMN=VALUE", multiple=True, help="Use only the rows that match.")
@click.option("--by", metavar="COLUMN", help="Measure each value of this column apart.")
@click.option("--passing", metavar="VERDICT", help="The class that passes, for the false-pass rate.")
@click.option(
    "--save-as", metavar="MODEL RUBRIC_HASH", nargs=2, help="Keep a table's result as a calibration."
)
@format_option()
def command(
    runs: tuple[str, ...],
    pairs: str | None,
    human: str | None,
    judge: str | None,
    where: tuple[str, ...],
    by: str | None,
    passing: str | None,
    save_as: tuple[str, str] | None,
    output_format: str,
) -> ExitCode:
    """Measure judges against people's labels.

    Pairs the verdicts in stored runs with the labels from `goldgate labels`, and writes a file in
    calibrations/ for each judge and rubric, or family of rubrics. Exits 0 when all of them are calibrated,
    and otherwise 2.
    """
    from goldgate.config import load_config
    from goldgate.judge.verdict_tables import read_verdict_table
    from goldgate.reports.calibration import all_calibrated, calibration_json, calibration_text
    from goldgate.workflows.calibrate import calibrate_from_runs, measure_table, saved_as

    config = load_config()
    min_kappa = config.file.policy.min_kappa
    if pairs is None:
        if any((human, judge, where, by, passing, save_as)):
            raise InputError("--human, --judge, --where, --by, --passing and --save-as need --pairs FILE.")
        judges = calibrate_from_runs(config, runs, min_kappa)
    else:
        if runs or human is None or judge is None:
            raise InputError("Write --pairs FILE --human COLUMN --judge COLUMN, and name no run.")
        if save_as and (by or not re.fullmatch("[0-9a-f]{16}", save_as[1])):
            raise InputError("--save-as takes one judge's model and its 16-digit rubric hash, and no --by.")
        table = read_verdict_table(
            pairs, human, judge, where=[*map(_condition, where)], by=by, passing=passing
        )
        judges = measure_table(table, f"{judge} against {human}", min_kappa)
        if save_as:
            judges = [saved_as(config, judges[0], *save_as)]
    if output_format == "json":
        print_json(calibration_json(judges, min_kappa))
    else:
        print_text(calibration_text(judges))
    return ExitCode.PASS if all_calibrated(judges) else ExitCode.INCONCLUSIVE


def _condition(text: str) -> tuple[str, str]:
    column, equals, value = text.partition("=")
    if not equals:
        raise InputError(f'--where takes COLUMN=VALUE, such as model=gpt4, but was given "{text}".')
    return column, value

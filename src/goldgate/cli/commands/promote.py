import click

from goldgate.cli import options
from goldgate.cli.output import format_option, print_json, print_text, tell
from goldgate.config import load_config
from goldgate.errors import ExitCode


@click.command("promote")
@click.argument("suites", metavar="[SUITE_NAME]...", nargs=-1)
@click.option("--run", "run_id", metavar="RUN", help="Promote this run instead of the latest.")
@click.option("--force", is_flag=True, help="Accept a lower score than the baseline's.")
@click.option(
    "--keep-answers/--no-keep-answers",
    default=None,
    help="Keep the run's answers beside the baseline, for reports, `shadow` and rescoring.",
)
@options.project
@format_option()
def command(
    suites: tuple[str, ...],
    run_id: str | None,
    force: bool,
    keep_answers: bool | None,
    project: str | None,
    output_format: str,
) -> int:
    """Make each suite's latest finished run its baseline.

    Exits 1 if a run scores lower than its baseline, and 2 if one is partial or incomplete.
    """
    from goldgate.analysis.verdict import gravest
    from goldgate.workflows.promote import promote

    promotions = promote(
        load_config(), suites, run=run_id, force=force, project=project, keep_answers=keep_answers
    )
    decision = gravest(promotion.decision for promotion in promotions)
    if output_format == "json":
        print_json({"schema": "goldgate.promotions/v1", "decision": decision, "promotions": promotions})
    else:
        for promotion in promotions:
            (print_text if promotion.path else tell)(promotion.message)
    return ExitCode[decision.upper()]

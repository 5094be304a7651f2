"""goldgate verify"""

from pathlib import Path
from typing import IO

import click

from goldgate.cli.output import format_option, print_json, print_text, tell
from goldgate.errors import ExitCode, InputError


@click.command("verify")
@click.argument("patch", type=click.File("rb"), required=False)
@click.option("--base", metavar="REV", help="Examine everything since this revision.  [default: HEAD]")
@click.option("--staged", is_flag=True, help="Examine only what is staged, as a commit hook should.")
@click.option("--allow-empty", is_flag=True, help="Exit 0 when nothing has changed.")
@click.option(
    "--accept", metavar="QUESTION:FILE", multiple=True, help="Accept a question's findings in a file."
)
@click.option(
    "--judge", "--model", "judge_name", metavar="NAME|PROVIDER:MODEL", help="Ask this judge as well."
)
@click.option("--base-url", metavar="URL", help="Where the judge's model is served.")
@click.option("--no-judge", is_flag=True, help="Use the rules alone, though [verify] names a judge.")
@click.option(
    "--verdicts",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Append the judge's verdicts, for labelling.",
)
@click.option("--list-questions", is_flag=True, help="Show the questions and their rubric hashes.")
@format_option("sarif")
def command(
    patch: IO[bytes] | None,
    base: str | None,
    staged: bool,
    allow_empty: bool,
    accept: tuple[str, ...],
    judge_name: str | None,
    base_url: str | None,
    no_judge: bool,
    verdicts: Path | None,
    list_questions: bool,
    output_format: str,
) -> ExitCode:
    """Examine a git change for what its author left behind.

    The change is everything since --base: commits, staged and unstaged edits, and untracked files.
    Give PATCH, a file or - for stdin, to examine a unified diff instead.
    """
    from msgspec import structs

    from goldgate.config import load_config
    from goldgate.verify.collecting import collect_change
    from goldgate.verify.examination import RatedJudge, examine, read_accept_option
    from goldgate.verify.report import questions_json, questions_text, report_sarif, report_text
    from goldgate.verify.settings import current_plan

    config = load_config()
    plan = current_plan(config)
    if list_questions:
        questions = [*plan.questions.values()]
        if output_format == "text":
            print_text(questions_text(questions))
        else:
            print_json(questions_json(questions))
        return ExitCode.PASS
    judge_name = None if no_judge else judge_name or plan.settings.judge
    if judge_name is None and (base_url or verdicts):
        raise InputError("--base-url and --verdicts need a judge. Add --judge PROVIDER:MODEL.")
    change, plan = collect_change(patch, base, staged, plan)
    accepted = [read_accept_option(text, plan) for text in accept]
    rated = RatedJudge.named(judge_name, config, base_url) if judge_name else None
    if rated:
        tell(f"Asking {rated.judge.model} ...")
    report, rulings = examine(change, plan, rated, accepted)
    if rated and verdicts:
        from goldgate.verify.verdict_sheet import append_verdicts

        append_verdicts(verdicts, rated.judge.model, rulings, plan)
    if allow_empty and change.is_empty:
        report = structs.replace(report, decision="pass", cause="Nothing has changed.")
    if output_format == "text":
        print_text(report_text(report))
    else:
        print_json(report if output_format == "json" else report_sarif(report, [*plan.questions.values()]))
    return ExitCode[report.decision.upper()]

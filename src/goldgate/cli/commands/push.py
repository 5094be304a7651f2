"""`goldgate push`."""

import click

from goldgate.cli.output import format_option, print_json, print_text, tell
from goldgate.errors import ExitCode
from goldgate.phrasing import counted, listed


@click.command("push")
@click.option("--hub", "url", metavar="URL", help="Default: GOLDGATE_HUB, or `url` under [hub].")
@click.option("--project", help="Send only this project's runs.")
@click.option(
    "--runs-only",
    is_flag=True,
    help="Leave the hub's baselines, policy and boards, as a branch should.",
)
@click.option(
    "--prune",
    is_flag=True,
    help="Also withdraw pushed baselines, calibrations and failures whose files are gone.",
)
@format_option()
def command(url: str | None, project: str | None, runs_only: bool, prune: bool, output_format: str) -> int:
    """Send the local runs, baselines, policy, calibrations and labels to a hub.

    Only what the hub lacks is sent, so it is safe to repeat. The token is read from GOLDGATE_TOKEN.
    """
    from goldgate.client.hub import HubClient, hub_url
    from goldgate.client.push import push_folder
    from goldgate.config import load_config
    from goldgate.leaderboard.pushing import push_boards

    if runs_only and prune:
        raise click.UsageError("--runs-only leaves baselines alone, so it cannot go with --prune.")
    config = load_config()
    client = HubClient(hub_url(url, config))
    report = push_folder(client, config, project, runs_only=runs_only, prune=prune)
    for note in () if runs_only else push_boards(client, config, project or config.project, report):
        tell(note)
    for warning in report.warnings:
        tell(f"goldgate: warning: {warning}")
    for problem in report.problems:
        tell(f"goldgate: {problem}")
    if output_format == "json":
        print_json(report)
    else:
        sent = [counted(report.new_results, "new result"), counted(report.new_baselines, "new baseline")]
        sent += [counted(report.calibrations, "calibration")] * bool(report.calibrations)
        sent += [counted(report.new_labels, "new label")] * bool(report.new_labels)
        sent += [counted(report.replays, "replay")] * bool(report.replays)
        sent += [counted(report.failures, "published failure")] * bool(report.failures)
        sent += [counted(report.retired_baselines, "baseline") + " retired"] * bool(report.retired_baselines)
        sent += [counted(report.new_transitions, "new canary transition")] * bool(report.new_transitions)
        sent += [counted(report.submissions, "leaderboard submission")] * bool(report.submissions)
        runs = f"{counted(report.runs, 'run')} of {listed(report.projects)}"
        print_text(f"Pushed {runs} to {client.url}: {', '.join(sent)}.")
        if report.runs_of_other_projects:
            print_text(
                f"Left out {counted(report.runs_of_other_projects, 'run')} of other projects; see --project."
            )
    return ExitCode.BAD_INPUT if report.problems else ExitCode.PASS

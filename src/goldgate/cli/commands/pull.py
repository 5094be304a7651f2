"""`goldgate pull`."""

from pathlib import Path

import click

from goldgate.cli.output import format_option, print_json, print_text, tell
from goldgate.errors import ExitCode
from goldgate.phrasing import counted, listed


@click.command("pull")
@click.argument("files", metavar="[SUITE]...", nargs=-1, type=click.Path(dir_okay=False))
@click.option("--hub", "url", metavar="URL", help="Default: GOLDGATE_HUB, or `url` under [hub].")
@click.option("--project", help="Default: the one in goldgate.toml.")
@click.option(
    "--into",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Add them to this file, not their suite's.",
)
@click.option("--dry-run", is_flag=True, help="Print the cases that would be added, and change nothing.")
@format_option()
def command(
    files: tuple[str, ...],
    url: str | None,
    project: str | None,
    into: Path | None,
    dry_run: bool,
    output_format: str,
) -> int:
    """Add the cases that were drafted in a hub to their suite files, for review.

    It only appends, and only what a file lacks, so it is safe to repeat. The token is read from
    GOLDGATE_TOKEN, and needs the role `push`.
    """
    import json

    from goldgate.client.hub import HubClient, hub_url
    from goldgate.config import load_config
    from goldgate.workflows.pull import PullOptions, pull_drafts

    config = load_config()
    client = HubClient(hub_url(url, config))
    report = pull_drafts(client, config, PullOptions(project or config.project, files, into, dry_run))
    lines = []
    for path, file in report.files.items():
        if file.added:
            ids = listed([row["id"] for row in file.added])
            lines.append(f"Added {counted(len(file.added), 'case')} to {path}: {ids}.")
        if unscored := [row["id"] for row in file.added if row.get("draft")]:
            lines.append(f'  Not scored until given a check in place of "draft": {listed(unscored)}.')
        if dry_run and file.not_added:
            lines.append(f"Would add {counted(len(file.not_added), 'case')} to {path}:")
            lines += [json.dumps(row, ensure_ascii=False) for row in file.not_added]
        if file.present:
            merged = f", {len(file.merged):,} of them merged" if file.merged else ""
            lines.append(f"{path} already has {counted(len(file.present), 'draft')}{merged}.")
    if any(file.added for file in report.files.values()):
        lines.append("Review them, and open a pull request. The hub keeps each draft until it is merged.")
    if output_format == "json":
        print_json(report)
    elif lines or not report.problems:
        print_text("\n".join(lines) or f"{client.url} has no draft to add.")
    for warning in report.warnings:
        tell(f"goldgate: warning: {warning}")
    for problem in report.problems:
        tell(f"goldgate: {problem}")
    return ExitCode.BAD_INPUT if report.problems else ExitCode.PASS

"""`goldgate publish`."""

from pathlib import Path

import click

from goldgate.cli import options
from goldgate.cli.output import format_option, print_json, print_text, tell
from goldgate.phrasing import listed


@click.command("publish")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@options.hub
@click.option("--project", help="Only this project.")
@click.option("--answers", is_flag=True, help="Quote the prompts, answers and reasons of failing cases.")
@format_option()
def command(folder: Path, hub: str | None, project: str | None, answers: bool, output_format: str) -> None:
    """Write the evidence page, any leaderboards and their JSON as a static site.

    From a hub, the site holds every project that is public or that GOLDGATE_TOKEN may read.
    """
    from goldgate.client.hub import HubClient, hub_url
    from goldgate.config import load_config
    from goldgate.hub.evidence.site import write_site

    config = load_config()
    if hub is None:
        from goldgate.hub.local import local_evidence
        from goldgate.leaderboard.evidence_files import local_leaderboards

        evidence = local_evidence(config, project, answers=answers)
        leaderboards = local_leaderboards(config, project)
    else:
        from goldgate.leaderboard.pushing import fetch_leaderboards

        client = HubClient(hub_url(hub, config))
        evidence = client.evidence(project, answers=answers)
        leaderboards = fetch_leaderboards(client, project)
    changed = write_site(evidence, leaderboards, folder)
    projects = [found.name for found in evidence.projects]
    private = [found.name for found in evidence.projects if hub is not None and not found.public]
    if private:
        tell(
            f"Warning: the site shows what is private on the hub: {listed(private, len(private))}. "
            "To publish only public projects, unset GOLDGATE_TOKEN; to publish one, give --project."
        )
    quotes = any(suite.examples for found in evidence.projects for suite in found.suites)
    if output_format == "json":
        files = [{"path": str(folder / name), "changed": is_new} for name, is_new in changed.items()]
        shown = {"projects": projects, "private_projects": private, "answers": quotes}
        print_json({"schema": "goldgate.publish/v1", **shown, "files": files})
        return
    for name, is_new in changed.items():
        print_text(f"{'Wrote' if is_new else 'Unchanged:'} {folder / name}")
    quoted = (
        "It quotes the prompts and answers of failing cases." if quotes else "It quotes no prompt or answer."
    )
    print_text(f"The site shows {listed(projects) or 'no project'}. {quoted}")

"""`goldgate evidence`."""

import click

from goldgate.cli import options
from goldgate.cli.output import format_option, print_json, print_text


@click.command("evidence")
@options.hub
@click.option("--project", help="Only this project.")
@format_option()
def command(hub: str | None, project: str | None, output_format: str) -> None:
    """Print the evidence of the last 30 days, and what it does not cover.

    This reports; `goldgate gate` decides.
    """
    from goldgate.cli.evidence_text import evidence_text
    from goldgate.client.hub import HubClient, hub_url
    from goldgate.config import load_config

    config = load_config()
    if hub is None:
        from goldgate.hub.local import local_evidence

        evidence = local_evidence(config, project)
    else:
        evidence = HubClient(hub_url(hub, config)).evidence(project)
    if output_format == "json":
        print_json(evidence)
    else:
        print_text(evidence_text(evidence))

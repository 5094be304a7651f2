"""`goldgate token`."""

from typing import get_args

import click

from goldgate.cli.hub_options import database_option, hub_database
from goldgate.cli.output import format_option, print_json, print_text
from goldgate.records.hub import Role


@click.group("token")
def command() -> None:
    """Create, list and revoke a hub's tokens.

    These work on the hub's database, whether or not it is being served.
    """


@command.command()
@click.option("--project", help="Created if it is new. Default: this folder's project.")
@click.option("--all-projects", is_flag=True, help="For every project, present and future.")
@click.option(
    "--role", type=click.Choice(get_args(Role)), required=True, help="Each includes those before it."
)
@click.option("--name", default="", help="Who or what holds it. Shown beside what it does.")
@database_option
def create(project: str | None, all_projects: bool, role: Role, name: str, location: str | None) -> None:
    """Print a new token. Only its hash is kept, so it cannot be shown again."""
    from goldgate.config import load_config
    from goldgate.hub.access.credentials import create_token

    if all_projects and project is not None:
        raise click.UsageError("Give --project or --all-projects, not both.")
    if project is None and not all_projects:
        project = load_config().project
    with hub_database(location) as database:
        print(create_token(database, project, role, name))


@command.command("list")
@database_option
@format_option()
def list_(location: str | None, output_format: str) -> None:
    """List the tokens, without their secrets."""
    from goldgate.hub.access.credentials import list_tokens
    from goldgate.reports.table import columns

    with hub_database(location, must_exist=True) as database:
        tokens = list_tokens(database)
    if output_format == "json":
        print_json(tokens)
        return
    rows = [["id", "project", "role", "name", "created", "revoked"]]
    for token in tokens:
        dates = [f"{moment:%Y-%m-%d}" if moment else "" for moment in (token.created_at, token.revoked_at)]
        rows.append([token.id, token.project or "(all)", token.role, token.name, *dates])
    print_text("\n".join(columns(rows)) if tokens else "There are no tokens.")


@command.command()
@click.argument("token_id", metavar="ID")
@database_option
def revoke(token_id: str, location: str | None) -> None:
    """End a token, named by its id or given whole, and the browser sessions made from it."""
    from goldgate.hub.access.credentials import revoke_token

    with hub_database(location, must_exist=True) as database:
        print_text(f"Token {revoke_token(database, token_id)} is revoked.")

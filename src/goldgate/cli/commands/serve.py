"""`goldgate serve`."""

import click

from goldgate.cli.hub_options import DEFAULT_PORT, database_option, hub_database
from goldgate.cli.output import tell


@click.command("serve")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    show_default=True,
    help="0 takes a free one.",
)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@database_option
@click.option("--no-local", is_flag=True, help="Read no runs from this folder, and print no sign-in link.")
def command(port: int, host: str, location: str | None, no_local: bool) -> None:
    """Start the hub: the API, the gate and the evidence page.

    It shows this folder's runs, baselines and policy, and keeps up with them.
    """
    from goldgate.config import load_config
    from goldgate.hub.access.credentials import create_sign_in_link
    from goldgate.hub.server import listen, serve
    from goldgate.hub.settings import read_settings
    from goldgate.hub.state import Hub
    from goldgate.network import is_loopback

    settings, folder = read_settings(), None if no_local else load_config().root
    with listen(host, port) as listener, hub_database(location) as database:
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        print(f"The hub is at {address}", flush=True)
        tell(f"Its database is {database}.")
        if not is_loopback(host):
            tell("It can be reached from other machines and speaks plain HTTP: put a TLS proxy in front.")
        # Anywhere else the output is likely to be a shared log, which is no place for the link.
        elif folder and database.is_sqlite:
            print(f"Sign in once, within an hour: {address}{create_sign_in_link(database)}", flush=True)
        serve(Hub(database, settings), listener, folder)

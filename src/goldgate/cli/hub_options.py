"""What the commands that open a hub's database share."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from goldgate.hub.db.database import Database

DEFAULT_PORT = 8765

database_option = click.option(
    "--database",
    "location",
    metavar="URL",
    envvar="GOLDGATE_DATABASE",
    show_envvar=True,
    help="A SQLite file or a postgresql:// URL. Default: .goldgate/hub.db.",
)


def location_of(given: str | None) -> str:
    from goldgate.config import load_config

    return given or str(load_config().make_state_dir() / "hub.db")


@contextmanager
def hub_database(given: str | None, *, must_exist: bool = False) -> Iterator["Database"]:
    """`must_exist` keeps a mistyped path from being taken for an empty hub."""
    from goldgate.errors import InputError
    from goldgate.hub.db.database import explained, open_database, sqlite_file

    location = location_of(given)
    if must_exist and (file := sqlite_file(location)) and not file.exists():
        raise InputError(f"{file}: there is no hub database here. Name one with --database.")
    with closing(open_database(location)) as database, explained(database):
        yield database

"""Alembic migrations, applied whenever a database is opened.

To add one, copy the form of the newest file in versions/ and give it the next number.
"""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, func, select

from goldgate.errors import InputError

_LOCK_KEY = int.from_bytes(b"goldgate")


def migrate(connection: Connection, revision: str = "head") -> None:
    """`connection` is from `Database.writing`, so replicas that start together take turns."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(_LOCK_KEY)))
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    if newer := {schema_revision(connection), revision} - known - {None, "head"}:
        raise InputError(f"The hub's data has schema {newer.pop()}, from a newer goldgate. Upgrade this one.")
    command.upgrade(config, revision)


def schema_revision(connection: Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()

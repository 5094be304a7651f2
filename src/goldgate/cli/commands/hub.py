"""`goldgate hub`."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import click

from goldgate.cli.hub_options import DEFAULT_PORT, database_option, hub_database, location_of
from goldgate.cli.output import format_option, print_json, print_text
from goldgate.phrasing import counted

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.group("hub")
def command() -> None:
    """Look after a hub's database: backups, retention, projects."""


@command.command()
@click.argument("file", type=_FILE)
@database_option
@format_option()
def backup(file: Path, location: str | None, output_format: str) -> None:
    """Write everything to FILE. The hub may keep running."""
    from goldgate.hub.db.backup import back_up

    with hub_database(location, must_exist=True) as database:
        _report_rows("Backed up", back_up(database, file), output_format)


@command.command()
@click.argument("file", type=_FILE)
@database_option
@format_option()
def restore(file: Path, location: str | None, output_format: str) -> None:
    """Fill a new database, SQLite or PostgreSQL, from the backup FILE."""
    from contextlib import closing

    from goldgate.hub.db import backup
    from goldgate.hub.db.database import Database, explained

    with closing(Database(location_of(location))) as database, explained(database):
        _report_rows("Restored", backup.restore(database, file), output_format)


@command.command()
@click.option("--keep-days", type=click.IntRange(1, 36_500), required=True, help="The evidence covers 30.")
@click.option("--dry-run", is_flag=True, help="Count, and drop nothing.")
@database_option
@format_option()
def prune(keep_days: int, dry_run: bool, location: str | None, output_format: str) -> None:
    """Drop old runs, gate checks and resolved alerts.

    Baselines stay, and so do promoted runs, runs that a published failure cites and each suite's newest.
    """
    from goldgate.hub import retention

    with hub_database(location, must_exist=True) as database:
        pruned = retention.prune(database, datetime.now(UTC) - timedelta(days=keep_days), dry_run=dry_run)
    if output_format == "json":
        print_json(pruned)
        return
    runs = f"{counted(pruned.runs, 'run')} with {counted(pruned.results, 'result')}"
    rest = f"{counted(pruned.gate_checks, 'gate check')} and {counted(pruned.alerts, 'resolved alert')}"
    print_text(f"{'Would drop' if dry_run else 'Dropped'} {runs}, {rest}.")


@command.command()
@click.argument("name", required=False)
@click.option("--public/--private", default=None, help="Whether anyone may read its evidence.")
@click.option(
    "--show-answers/--hide-answers", default=None, help="Whether its evidence quotes failing cases."
)
@database_option
@format_option()
def project(
    name: str | None, public: bool | None, show_answers: bool | None, location: str | None, output_format: str
) -> None:
    """List the projects, or show or change the one called NAME."""
    from goldgate.hub.projects import all_projects, change_project
    from goldgate.phrasing import printable
    from goldgate.records.hub import ProjectChange
    from goldgate.reports.table import columns

    change = ProjectChange(public=public, show_answers=show_answers)
    if name is None and change != ProjectChange():
        raise click.UsageError("Name the project to change.")
    with hub_database(location, must_exist=True) as database:
        found = (
            all_projects(database) if name is None else [change_project(database, printable(name), change)]
        )
    if output_format == "json":
        print_json(found)
        return
    rows = [["project", "posture", "evidence", "answers"]]
    for view in found:
        shown = ["public" if view.public else "private", "shown" if view.show_answers else "hidden"]
        rows.append([view.name, view.posture, *shown])
    print_text("\n".join(columns(rows)) if found else "There are no projects.")


@command.command("sign-in")
@click.option(
    "--url", default=f"http://127.0.0.1:{DEFAULT_PORT}", show_default=True, help="The hub's address."
)
@database_option
def sign_in(url: str, location: str | None) -> None:
    """Print a link that signs one browser in to every project. It works once, within an hour."""
    from goldgate.hub.access.credentials import create_sign_in_link

    with hub_database(location, must_exist=True) as database:
        print(url.rstrip("/") + create_sign_in_link(database))


def _report_rows(verb: str, rows: dict[str, int], output_format: str) -> None:
    if output_format == "json":
        print_json({"rows": rows})
    else:
        held = (counted(rows.get(f"{noun}s", 0), noun) for noun in ("project", "run", "result", "promotion"))
        print_text(f"{verb} {', '.join(held)}.")

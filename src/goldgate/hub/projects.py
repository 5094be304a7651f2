"""Projects and their policies."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection, Row, select, update

from goldgate.hub.database import Database
from goldgate.hub.judges.enforcing import counting_judges, forget_judged_totals
from goldgate.hub.refusals import NotFoundError, RefusedError
from goldgate.hub.tables.projects import projects
from goldgate.hub.validation import check_policy
from goldgate.phrasing import quote
from goldgate.records.hub import MAX_NAME, PolicyUpdate, ProjectChange, ProjectView
from goldgate.records.policy import Policy


def ensure_project(database: Database, connection: Connection, name: str) -> None:
    # The name is a segment of every address.
    if not 0 < len(name) <= MAX_NAME or not name.isprintable() or "/" in name or name in (".", ".."):
        rule = f'1 to {MAX_NAME} printable characters with no "/"'
        raise RefusedError(f"{quote(name)} cannot name a project on a hub: use {rule}.")
    row = {"name": name, "public": False, "show_answers": False, "changes": 0}
    connection.execute(database.insert(projects).on_conflict_do_nothing(), row)


def note_change(connection: Connection, name: str) -> None:
    """Also holds off the project's other changes until this transaction ends."""
    connection.execute(update(projects).where(projects.c.name == name).values(changes=projects.c.changes + 1))


def find_project(database: Database, name: str) -> ProjectView | None:
    with database.reading() as connection:
        row = connection.execute(select(projects).where(projects.c.name == name)).first()
    return None if row is None else _view(row)


def get_project(database: Database, name: str) -> ProjectView:
    if project := find_project(database, name):
        return project
    raise NotFoundError(f"The hub has no project named {quote(name)}.")


def list_projects(database: Database) -> list[ProjectView]:
    """Every project, whoever is asking: filter with `Visitor.may`, or see `access.sight`."""
    with database.reading() as connection:
        return _by_name(map(_view, connection.execute(select(projects))))


def policy_of(project: ProjectView) -> Policy:
    return project.policy.policy if project.policy else Policy()


def set_policy(database: Database, name: str, declared: PolicyUpdate) -> ProjectView:
    check_policy(declared.policy)
    with database.writing() as connection:
        ensure_project(database, connection, name)
        note_change(connection, name)
        counted_before = counting_judges(connection, name)
        connection.execute(update(projects).where(projects.c.name == name).values(policy=declared))
        forget_judged_totals(connection, name, counted_before)
    return get_project(database, name)


def change_project(database: Database, name: str, change: ProjectChange) -> ProjectView:
    wanted = {"public": change.public, "show_answers": change.show_answers}
    if values := {column: value for column, value in wanted.items() if value is not None}:
        with database.writing() as connection:
            connection.execute(update(projects).where(projects.c.name == name).values(values))
    return get_project(database, name)


def _by_name(found: Iterable[ProjectView]) -> list[ProjectView]:
    """Sorted here, since the two databases collate text differently."""
    return sorted(found, key=lambda project: project.name)


def _view(row: Row[Any]) -> ProjectView:
    return ProjectView(
        name=row.name,
        posture=(row.policy.policy if row.policy else Policy()).posture,
        public=row.public,
        show_answers=row.show_answers,
        policy=row.policy,
    )

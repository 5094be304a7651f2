"""Projects, and who may see each one's evidence."""

from typing import Any

from msgspec.structs import asdict
from sqlalchemy import Connection, Row, select, update

from goldgate.hub.access.visitor import Visitor
from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import projects
from goldgate.hub.errors import NotFoundError, RefusedError
from goldgate.hub.web.parameters import API, ProjectName
from goldgate.hub.web.routing import RouteGroup
from goldgate.phrasing import quote
from goldgate.records.hub import MAX_NAME, ProjectChange, ProjectView
from goldgate.records.policy import Policy

api = RouteGroup(API + "/projects", tag="Projects")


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
    row = database.first(select(projects).where(projects.c.name == name))
    return None if row is None else _view(row)


def get_project(database: Database, name: str) -> ProjectView:
    if project := find_project(database, name):
        return project
    raise NotFoundError(f"The hub has no project named {quote(name)}.")


def all_projects(database: Database) -> list[ProjectView]:
    """Every project, whoever is asking: filter with `Visitor.may`, or use `visible_projects`."""
    # Sorted here, since the two databases collate text differently.
    return sorted(map(_view, database.rows(select(projects))), key=lambda project: project.name)


def policy_of(project: ProjectView) -> Policy:
    return project.policy.policy if project.policy else Policy()


def require_visible(database: Database, visitor: Visitor, project: str) -> ProjectView:
    found = find_project(database, project)
    if not (found and found.public):
        visitor.require("read", project)
    return found or get_project(database, project)


def visible_projects(database: Database, visitor: Visitor, only: str | None) -> list[ProjectView]:
    """A project that is asked for by name is refused, where another would be left out."""
    if only is not None:
        return [require_visible(database, visitor, only)]
    return [found for found in all_projects(database) if found.public or visitor.may("read", found.name)]


@api.get()
def list_projects(database: Database, visitor: Visitor) -> list[ProjectView]:
    """List the projects that the token may read."""
    return [project for project in all_projects(database) if visitor.may("read", project.name)]


@api.get("/{project}")
def read_project(database: Database, project: ProjectName) -> ProjectView:
    """Get a project with its policy."""
    return get_project(database, project)


@api.patch("/{project}", needs="admin")
def change_project(database: Database, project: ProjectName, body: ProjectChange) -> ProjectView:
    """Choose who sees the project's evidence, and whether it quotes prompts and answers."""
    if values := {column: value for column, value in asdict(body).items() if value is not None}:
        with database.writing() as connection:
            connection.execute(update(projects).where(projects.c.name == project).values(values))
    return get_project(database, project)


def _view(row: Row[Any]) -> ProjectView:
    return ProjectView(
        name=row.name,
        posture=(row.policy.policy if row.policy else Policy()).posture,
        public=row.public,
        show_answers=row.show_answers,
        policy=row.policy,
    )

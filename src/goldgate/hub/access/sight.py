"""Whose evidence and leaderboards a visitor sees: those of public projects, and of any that they may read."""

from goldgate.hub.access.visitor import Visitor
from goldgate.hub.database import Database
from goldgate.hub.projects import find_project, get_project, list_projects
from goldgate.records.hub import ProjectView


def require_sight(database: Database, visitor: Visitor, project: str) -> ProjectView:
    found = find_project(database, project)
    if not (found and found.public):
        visitor.require("read", project)
    return found or get_project(database, project)


def projects_in_sight(database: Database, visitor: Visitor, only: str | None) -> list[ProjectView]:
    """A project that is asked for by name is refused, where another would be left out."""
    if only is not None:
        return [require_sight(database, visitor, only)]
    return [found for found in list_projects(database) if found.public or visitor.may("read", found.name)]

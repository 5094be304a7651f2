"""Projects and their policies."""

from litestar import Router, get, patch, put
from litestar.params import JSONBody

from goldgate.hub import projects
from goldgate.hub.alerts import review_alerts
from goldgate.hub.api.parameters import ProjectName, TheHub, TheVisitor
from goldgate.records.hub import PolicyUpdate, ProjectChange, ProjectView


@get("/", sync_to_thread=True)
def list_projects(hub: TheHub, visitor: TheVisitor) -> list[ProjectView]:
    """List the projects that the token may read."""
    return [project for project in projects.list_projects(hub.database) if visitor.may("read", project.name)]


@get("/{project:str}", sync_to_thread=True)
def read_project(hub: TheHub, project: ProjectName) -> ProjectView:
    """Get a project with its policy."""
    return projects.get_project(hub.database, project)


@patch("/{project:str}", needs="admin", sync_to_thread=True)
def change_project(hub: TheHub, project: ProjectName, data: JSONBody[ProjectChange]) -> ProjectView:
    """Choose who sees the project's evidence, and whether it quotes prompts and answers."""
    return projects.change_project(hub.database, project, data)


@put("/{project:str}/policy", sync_to_thread=True)
def set_policy(hub: TheHub, project: ProjectName, data: JSONBody[PolicyUpdate]) -> ProjectView:
    """Replace the posture, tolerances, required suites, quarantines and overrides."""
    changed = projects.set_policy(hub.database, project, data)
    review_alerts(hub, project)
    return changed


router = Router(
    "/projects", tags=["Projects"], route_handlers=[list_projects, read_project, change_project, set_policy]
)

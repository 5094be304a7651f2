"""Projects and their policies."""

from goldgate.hub import projects
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.alerts import review_alerts
from goldgate.hub.api.parameters import API, ProjectName
from goldgate.hub.settings import Hub
from goldgate.hub.web.routing import Routes
from goldgate.records.hub import PolicyUpdate, ProjectChange, ProjectView

routes = Routes(API + "/projects", tag="Projects")


@routes.get()
def list_projects(hub: Hub, visitor: Visitor) -> list[ProjectView]:
    """List the projects that the token may read."""
    return [project for project in projects.list_projects(hub.database) if visitor.may("read", project.name)]


@routes.get("/{project}")
def read_project(hub: Hub, project: ProjectName) -> ProjectView:
    """Get a project with its policy."""
    return projects.get_project(hub.database, project)


@routes.patch("/{project}", needs="admin")
def change_project(hub: Hub, project: ProjectName, body: ProjectChange) -> ProjectView:
    """Choose who sees the project's evidence, and whether it quotes prompts and answers."""
    return projects.change_project(hub.database, project, body)


@routes.put("/{project}/policy")
def set_policy(hub: Hub, project: ProjectName, body: PolicyUpdate) -> ProjectView:
    """Replace the posture, tolerances, required suites, quarantines and overrides."""
    changed = projects.set_policy(hub.database, project, body)
    review_alerts(hub, project)
    return changed

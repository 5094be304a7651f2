"""A project's policy: what its gate holds runs to."""

from sqlalchemy import update

from goldgate.hub.changes import changing
from goldgate.hub.db.tables import projects
from goldgate.hub.projects import get_project
from goldgate.hub.state import Hub
from goldgate.hub.validation import check_policy
from goldgate.hub.web.parameters import PROJECT_API, ProjectName
from goldgate.hub.web.routing import RouteGroup
from goldgate.records.hub import PolicyUpdate, ProjectView

api = RouteGroup(PROJECT_API + "/policy", tag="Projects")


@api.put()
def set_policy(hub: Hub, project: ProjectName, body: PolicyUpdate) -> ProjectView:
    """Replace the posture, tolerances, required suites, quarantines and overrides."""
    check_policy(body.policy)
    with changing(hub, project) as connection:
        connection.execute(update(projects).where(projects.c.name == project).values(policy=body))
    return get_project(hub.database, project)

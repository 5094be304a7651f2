"""A project's policy: what its gate holds runs to."""

from sqlalchemy import update

from goldgate.hub.alerts.review import review_alerts
from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import projects
from goldgate.hub.judges.enforcing import counting_judges, forget_judged_totals
from goldgate.hub.projects import ensure_project, get_project, note_change
from goldgate.hub.settings import Hub
from goldgate.hub.validation import check_policy
from goldgate.hub.web.parameters import PROJECT_API, ProjectName
from goldgate.hub.web.routing import RouteGroup
from goldgate.records.hub import PolicyUpdate, ProjectView

api = RouteGroup(PROJECT_API + "/policy", tag="Projects")


def store_policy(database: Database, name: str, declared: PolicyUpdate) -> ProjectView:
    check_policy(declared.policy)
    with database.writing() as connection:
        ensure_project(database, connection, name)
        note_change(connection, name)
        counted_before = counting_judges(connection, name)
        connection.execute(update(projects).where(projects.c.name == name).values(policy=declared))
        forget_judged_totals(connection, name, counted_before)
    return get_project(database, name)


@api.put()
def set_policy(hub: Hub, project: ProjectName, body: PolicyUpdate) -> ProjectView:
    """Replace the posture, tolerances, required suites, quarantines and overrides."""
    changed = store_policy(hub.database, project, body)
    review_alerts(hub, project)
    return changed

"""Every table. A new module needs a line here and a migration in hub/migrations/versions/."""

from goldgate.hub.tables import access, alerts, judges, projects, runs
from goldgate.hub.tables.columns import metadata

__all__ = ["access", "alerts", "judges", "metadata", "projects", "runs"]

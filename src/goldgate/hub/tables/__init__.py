"""Every table. A new module needs a line here and a migration in hub/migrations/versions/."""

from goldgate.hub.tables import access, alerts, canary, judges, leaderboard, projects, replays, runs
from goldgate.hub.tables.columns import metadata

__all__ = ["access", "alerts", "canary", "judges", "leaderboard", "metadata", "projects", "replays", "runs"]

"""The one way to change what a project's gate reads. Whatever the door, its alerts follow."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace
from sqlalchemy import Connection

from goldgate.hub.alerts.review import review_alerts
from goldgate.hub.judges.enforcing import counting_judges, forget_judged_totals
from goldgate.hub.projects import ensure_project, note_change
from goldgate.hub.state import Hub


@contextmanager
def changing(hub: Hub, project: str, suite: str | None = None) -> Iterator[Connection]:
    """A transaction on a project's policy, judges, baselines or finished runs, or only on one suite's."""
    with hub.database.writing() as connection:
        ensure_project(hub.database, connection, project)
        note_change(connection, project)
        counted_before = counting_judges(connection, project)
        yield connection
        forget_judged_totals(connection, project, counted_before)
    if hub.unreviewed is None:
        review_alerts(hub, project, suite=suite)
    else:
        hub.unreviewed.add(project)


class ChangeBatch:
    """Changes made through its `hub` wait for `review`, so a half-imported folder raises nothing."""

    def __init__(self, hub: Hub) -> None:
        self._projects: set[str] = set()
        self.hub = replace(hub, unreviewed=self._projects)

    def review(self) -> None:
        for project in sorted(self._projects):
            review_alerts(self.hub, project)
        self._projects.clear()

"""A hub that shows a folder holds a run from it only while the run's file does. Pushed runs stay."""

from collections.abc import Collection, Iterable

from sqlalchemy import delete, select, update

from goldgate.hub.changes import changing
from goldgate.hub.db.tables import runs
from goldgate.hub.state import Hub

RunName = tuple[str, str]
"""A project and a run's id."""


def mirror_runs(hub: Hub, folder: str, present: Collection[RunName]) -> None:
    """Marks the `present` runs as the folder's, and forgets any other that was."""
    own = select(runs.c.project, runs.c.id).where(runs.c.folder == folder)
    known = {(row.project, row.id) for row in hub.database.rows(own)}
    if new := [name for name in present if name not in known]:
        with hub.database.writing() as connection:
            for project, run_id in new:
                named = (runs.c.project == project, runs.c.id == run_id)
                connection.execute(update(runs).where(*named).values(folder=folder))
    forget_runs(hub, folder, known.difference(present))


def forget_runs(hub: Hub, folder: str, names: Iterable[RunName]) -> int:
    """Returns how many of them were the folder's."""
    forgotten = 0
    for project, run_id in names:
        named = (runs.c.project == project, runs.c.id == run_id, runs.c.folder == folder)
        if hub.database.first(select(runs.c.key).where(*named)):
            with changing(hub, project) as connection:
                forgotten += connection.execute(delete(runs).where(*named)).rowcount
    return forgotten

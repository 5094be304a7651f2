"""Failures we publish: written entries, kept apart from what the hub measured."""

from typing import Annotated

from msgspec import Meta
from sqlalchemy import delete, select

from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import failures, runs
from goldgate.hub.errors import NotFoundError
from goldgate.hub.projects import ensure_project
from goldgate.hub.web.parameters import PROJECT_API, ProjectName
from goldgate.hub.web.routing import RouteGroup
from goldgate.phrasing import quote
from goldgate.records.hub import FailureView, PublishedFailure

api = RouteGroup(PROJECT_API + "/failures", tag="Evidence")
FailureId = Annotated[str, Meta(description="The entry's id.")]


@api.post(status=201)
def publish_failure(database: Database, project: ProjectName, body: PublishedFailure) -> FailureView:
    """Publish a written failure with the project's evidence, replacing any entry with the same id."""
    linked = select(runs.c.key).where(runs.c.project == project, runs.c.id == body.run_id)
    with database.writing() as connection:
        ensure_project(database, connection, project)
        connection.execute(
            database.upsert(failures, project=project, id=body.id, run_id=body.run_id, entry=body)
        )
    return _view(project, body, database.scalar(linked) is not None)


@api.delete("/{failure_id}")
def withdraw_failure(database: Database, project: ProjectName, failure_id: FailureId) -> None:
    """Remove a published failure."""
    removal = delete(failures).where(failures.c.project == project, failures.c.id == failure_id)
    with database.writing() as connection:
        if not connection.execute(removal).rowcount:
            raise NotFoundError(f"No published failure has the id {quote(failure_id)}.")


@api.get()
def list_failures(database: Database, project: ProjectName) -> list[FailureView]:
    """List the project's published failures, newest first."""
    linked = (runs.c.project == failures.c.project) & (runs.c.id == failures.c.run_id)
    query = select(failures.c.entry, runs.c.key).outerjoin(runs, linked).where(failures.c.project == project)
    views = [_view(project, entry, run is not None) for entry, run in database.rows(query)]
    return sorted(views, key=lambda view: (view.date, view.id), reverse=True)


def _view(project: str, entry: PublishedFailure, run_is_stored: bool) -> FailureView:
    if run_is_stored:
        verification = f"Linked to stored run {entry.run_id}."
    elif entry.run_id:
        verification = f"Not hub-verified: it names run {entry.run_id}, which is not stored."
    else:
        verification = "Not hub-verified: no stored run is linked."
    fields = {name: getattr(entry, name) for name in entry.__struct_fields__}
    return FailureView(project=project, verified=run_is_stored, verification=verification, **fields)

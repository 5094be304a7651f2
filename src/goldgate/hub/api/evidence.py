"""The evidence, alerts and published failures."""

from typing import Annotated

from litestar import Router, delete, get, post
from litestar.params import JSONBody, PathParameter, QueryParameter

from goldgate.hub import alerts, failures
from goldgate.hub.api.parameters import Limit, Offset, ProjectName, TheHub, TheVisitor
from goldgate.hub.evidence.build import evidence_for
from goldgate.hub.tables.alerts import alerts as alert_rows
from goldgate.records.hub import AlertView, Failure, FailureView
from goldgate.remote.evidence import Evidence

Answers = Annotated[
    bool | None,
    QueryParameter(
        description="Whether to quote failing cases. Unset: as each project chose. True needs a token."
    ),
]
OnlyOpen = Annotated[bool, QueryParameter(name="open", description="Leave out resolved alerts.")]
FailureId = Annotated[str, PathParameter(description="The entry's id.")]


@get("/evidence", needs="anyone", sync_to_thread=True)
def read_evidence(hub: TheHub, visitor: TheVisitor, answers: Answers = None) -> Evidence:
    """Get the evidence page as data, for public projects and those that the token may read."""
    return evidence_for(hub.database, visitor, answers=answers)


@get("/projects/{project:str}/evidence", needs="anyone", sync_to_thread=True)
def read_project_evidence(
    hub: TheHub, visitor: TheVisitor, project: ProjectName, answers: Answers = None
) -> Evidence:
    """Get one project's evidence. Unless the project is public, this needs a token."""
    return evidence_for(hub.database, visitor, project, answers=answers)


@get("/projects/{project:str}/alerts", sync_to_thread=True)
def list_alerts(
    hub: TheHub, project: ProjectName, only_open: OnlyOpen = False, limit: Limit = 100, offset: Offset = 0
) -> list[AlertView]:
    """List alerts: open ones first, then the newest."""
    where = [alert_rows.c.resolved_at.is_(None)] if only_open else []
    return alerts.list_alerts(
        hub.database, alert_rows.c.project == project, *where, limit=limit, offset=offset
    )


@get("/projects/{project:str}/failures", sync_to_thread=True)
def list_failures(hub: TheHub, project: ProjectName) -> list[FailureView]:
    """List the project's published failures, newest first."""
    return failures.list_failures(hub.database, project)


@post("/projects/{project:str}/failures", sync_to_thread=True)
def publish_failure(hub: TheHub, project: ProjectName, data: JSONBody[Failure]) -> FailureView:
    """Publish a written failure with the project's evidence, replacing any entry with the same id."""
    return failures.put_failure(hub.database, project, data)


@delete("/projects/{project:str}/failures/{failure_id:str}", sync_to_thread=True)
def withdraw_failure(hub: TheHub, project: ProjectName, failure_id: FailureId) -> None:
    """Remove a published failure."""
    failures.delete_failure(hub.database, project, failure_id)


router = Router(
    "/",
    tags=["Evidence"],
    route_handlers=[
        read_evidence,
        read_project_evidence,
        list_alerts,
        list_failures,
        publish_failure,
        withdraw_failure,
    ],
)

"""The evidence, alerts and published failures."""

from typing import Annotated

from msgspec import Meta, Struct, field

from goldgate.client.evidence import Evidence
from goldgate.hub import alerts, failures
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.api.parameters import API, Paging, ProjectName
from goldgate.hub.evidence.build import evidence_for
from goldgate.hub.settings import Hub
from goldgate.hub.tables.alerts import alerts as alert_rows
from goldgate.hub.web.routing import Routes
from goldgate.records.hub import AlertView, Failure, FailureView

routes = Routes(API, tag="Evidence")

Answers = Annotated[
    bool,
    Meta(description="Whether to quote failing cases. Unset: as each project chose. True needs a token."),
]
OnlyOpen = Annotated[bool, Meta(description="Leave out resolved alerts.")]
FailureId = Annotated[str, Meta(description="The entry's id.")]


class EvidenceQuery(Struct, frozen=True):
    answers: Answers | None = None


class AlertQuery(Paging, frozen=True):
    only_open: OnlyOpen = field(default=False, name="open")


@routes.get("/evidence", needs="anyone")
def read_evidence(hub: Hub, visitor: Visitor, query: EvidenceQuery) -> Evidence:
    """Get the evidence page as data, for public projects and those that the token may read."""
    return evidence_for(hub, visitor, answers=query.answers)


@routes.get("/projects/{project}/evidence", needs="anyone")
def read_project_evidence(hub: Hub, visitor: Visitor, project: ProjectName, query: EvidenceQuery) -> Evidence:
    """Get one project's evidence. Unless the project is public, this needs a token."""
    return evidence_for(hub, visitor, project, answers=query.answers)


@routes.get("/projects/{project}/alerts")
def list_alerts(hub: Hub, project: ProjectName, query: AlertQuery) -> list[AlertView]:
    """List alerts: open ones first, then the newest."""
    where = [alert_rows.c.resolved_at.is_(None)] if query.only_open else []
    return alerts.list_alerts(
        hub.database, alert_rows.c.project == project, *where, limit=query.limit, offset=query.offset
    )


@routes.get("/projects/{project}/failures")
def list_failures(hub: Hub, project: ProjectName) -> list[FailureView]:
    """List the project's published failures, newest first."""
    return failures.list_failures(hub.database, project)


@routes.post("/projects/{project}/failures", status=201)
def publish_failure(hub: Hub, project: ProjectName, body: Failure) -> FailureView:
    """Publish a written failure with the project's evidence, replacing any entry with the same id."""
    return failures.put_failure(hub.database, project, body)


@routes.delete("/projects/{project}/failures/{failure_id}")
def withdraw_failure(hub: Hub, project: ProjectName, failure_id: FailureId) -> None:
    """Remove a published failure."""
    failures.delete_failure(hub.database, project, failure_id)

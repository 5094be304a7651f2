"""The evidence as a page and as JSON, for whoever may see a project, and its alerts."""

from typing import Annotated

from msgspec import Meta, Struct, field

from goldgate.hub.access.visitor import Visitor
from goldgate.hub.alerts import review
from goldgate.hub.db.tables import alerts as alert_rows
from goldgate.hub.evidence.build import evidence_for
from goldgate.hub.state import Hub
from goldgate.hub.web.parameters import API, Paging, ProjectName
from goldgate.hub.web.responses import Page, page
from goldgate.hub.web.routing import RouteGroup
from goldgate.hub.web.templating import project_url
from goldgate.records.evidence import Evidence
from goldgate.records.hub import AlertView

api = RouteGroup(API, tag="Evidence")
pages = RouteGroup()

Answers = Annotated[
    bool,
    Meta(description="Whether to quote failing cases. Unset: as each project chose. True needs a token."),
]
OnlyOpen = Annotated[bool, Meta(description="Leave out resolved alerts.")]


class EvidenceQuery(Struct, frozen=True):
    answers: Answers | None = None


class AlertQuery(Paging, frozen=True):
    only_open: OnlyOpen = field(default=False, name="open")


@api.get("/evidence", needs="anyone")
def read_evidence(hub: Hub, visitor: Visitor, query: EvidenceQuery) -> Evidence:
    """Get the evidence page as data, for public projects and those that the token may read."""
    return evidence_for(hub, visitor, answers=query.answers)


@api.get("/projects/{project}/evidence", needs="anyone")
def read_project_evidence(hub: Hub, visitor: Visitor, project: ProjectName, query: EvidenceQuery) -> Evidence:
    """Get one project's evidence. Unless the project is public, this needs a token."""
    return evidence_for(hub, visitor, project, answers=query.answers)


@api.get("/projects/{project}/alerts")
def list_alerts(hub: Hub, project: ProjectName, query: AlertQuery) -> list[AlertView]:
    """List alerts: open ones first, then the newest."""
    where = [alert_rows.c.resolved_at.is_(None)] if query.only_open else []
    return review.list_alerts(hub.database, alert_rows.c.project == project, *where, paging=query)


@pages.get("/", needs="anyone")
def show_evidence(hub: Hub, visitor: Visitor) -> Page:
    return _evidence_page(hub, visitor, None, "/evidence")


@pages.get("/projects/{project}/evidence", needs="anyone")
def show_project_evidence(hub: Hub, visitor: Visitor, project: ProjectName) -> Page:
    return _evidence_page(hub, visitor, project, project_url(project, "evidence"))


def _evidence_page(hub: Hub, visitor: Visitor, project: str | None, api_path: str) -> Page:
    evidence, left_out = evidence_for(hub, visitor, project), hub.left_out.seen_by(visitor)
    return page("evidence.html", visitor, evidence=evidence, left_out=left_out, json_url=API + api_path)

"""The gate's API, and the page of gate checks."""

from typing import Annotated

from msgspec import Meta, Struct
from sqlalchemy import select

from goldgate.analysis.verdict import Verdict
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import gate_checks
from goldgate.hub.gate import checks
from goldgate.hub.gate.assessments import gate_context
from goldgate.hub.projects import get_project
from goldgate.hub.runs.stored import runs_held
from goldgate.hub.state import Hub
from goldgate.hub.web.paging import PageQuery, paged
from goldgate.hub.web.parameters import PROJECT_API, Paging, ProjectName, Revision
from goldgate.hub.web.request import HubRequest
from goldgate.hub.web.responses import Page, page
from goldgate.hub.web.routing import RouteGroup
from goldgate.records.hub import GateCheckView, GateRequest, RunView

api = RouteGroup(PROJECT_API, tag="Gate")
pages = RouteGroup("/projects/{project}")


class RevisionQuery(Struct, frozen=True):
    revision: Revision | None = None
    target: Annotated[str, Meta(description="Whose runs are meant, if not the product's.")] | None = None


class GateQuery(RevisionQuery, frozen=True, forbid_unknown_fields=True):
    """A `strict` that was mistyped, and so ignored, could turn a verdict into a pass."""

    strict: Annotated[bool, Meta(description="For deploys: a doubt is inconclusive.")] = False


class NoQuery(Struct, frozen=True, forbid_unknown_fields=True):
    """For the same reason as GateQuery, where `strict` belongs in the body."""


@api.get("/gate")
def check_gate(
    hub: Hub, visitor: Visitor, request: HubRequest, project: ProjectName, query: GateQuery
) -> Verdict:
    """Ask whether a revision may ship.

    The status is 200 whatever the verdict: ship only if `decision` is `pass`. Without `revision`, it is
    inconclusive. Every answer is recorded.
    """
    question = GateRequest(revision=query.revision or None, strict=query.strict, target=query.target)
    # HEAD tells nobody the verdict, so it is no sign that the project is gated.
    return checks.answer_gate(hub, project, question, visitor.name, record=request.method != "HEAD")


@api.post("/gate", needs="read")
def check_gate_for_checkout(
    hub: Hub, visitor: Visitor, project: ProjectName, query: NoQuery, body: GateRequest
) -> Verdict:
    """Ask whether a revision may ship, optionally holding the hub to a checkout's baselines and suites."""
    return checks.answer_gate(hub, project, body, visitor.name)


@api.get("/gate/runs")
def list_gate_runs(hub: Hub, project: ProjectName, query: RevisionQuery) -> list[RunView]:
    """List the runs that the gate would read at a revision."""
    context = gate_context(hub.database, project)
    chosen = checks.runs_at(hub.database, context, query.revision, query.target) if query.revision else {}
    return [run.view() for run in chosen.values()]


@api.get("/gate/checks")
def list_gate_checks(database: Database, project: ProjectName, query: Paging) -> list[GateCheckView]:
    """List the gate checks that the hub has answered, newest first."""
    own = select(gate_checks).where(gate_checks.c.project == project)
    return database.records(GateCheckView, query.of(own.order_by(gate_checks.c.asked_at.desc())))


@pages.get("/gate-checks")
def show_gate_checks(database: Database, visitor: Visitor, project: ProjectName, query: PageQuery) -> Page:
    get_project(database, project)
    found = paged(list_gate_checks(database, project, query.rows), query.page)
    held = runs_held(database, project, (run_id for check in found.items for run_id in check.runs.values()))
    return page("gate_checks.html", visitor, project=project, checks=found, held=held)

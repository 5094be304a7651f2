"""The API of baselines and the gate, and the page of gate checks."""

from typing import Annotated

from msgspec import Meta, Struct

from goldgate.analysis.verdict import Verdict
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.alerts.review import review_alerts
from goldgate.hub.db.tables import promotions as promotion_rows
from goldgate.hub.gate import baselines, checks
from goldgate.hub.gate.assessments import gate_context
from goldgate.hub.projects import get_project
from goldgate.hub.settings import Hub
from goldgate.hub.web.paging import PAGE_SIZE, PageQuery, offset_of, paged
from goldgate.hub.web.parameters import PROJECT_API, Paging, ProjectName, Revision, Suite
from goldgate.hub.web.request import HubRequest
from goldgate.hub.web.responses import Page, page
from goldgate.hub.web.routing import RouteGroup
from goldgate.records.hub import GateCheckView, GateRequest, NewPromotion, PromotionView, RunView
from goldgate.records.runs import Baseline

api = RouteGroup(PROJECT_API, tag="Gate")
pages = RouteGroup("/projects/{project}")


class PromotionQuery(Paging, frozen=True):
    suite: Suite | None = None


class BaselineQuery(Struct, frozen=True):
    suite: Annotated[str, Meta(description="Its suite.")]


class RevisionQuery(Struct, frozen=True):
    revision: Revision | None = None


class GateQuery(RevisionQuery, frozen=True, forbid_unknown_fields=True):
    """A `strict` that was mistyped, and so ignored, could turn a verdict into a pass."""

    strict: Annotated[bool, Meta(description="A suite that was not compared is inconclusive.")] = False


class NoQuery(Struct, frozen=True, forbid_unknown_fields=True):
    """For the same reason as GateQuery, where `strict` belongs in the body."""


@api.post("/promotions", status=201)
def promote_run(hub: Hub, visitor: Visitor, project: ProjectName, body: NewPromotion) -> PromotionView:
    """Make a run its suite's baseline. An incomplete run, or a lower score without `force`, is a 409."""
    promotion = baselines.promote(hub.database, project, body, visitor.name)
    review_alerts(hub, project, suite=promotion.suite)
    return promotion


@api.get("/promotions")
def list_promotions(hub: Hub, project: ProjectName, query: PromotionQuery) -> list[PromotionView]:
    """List the history of promotions, newest first."""
    where = [promotion_rows.c.suite == query.suite] if query.suite else []
    return baselines.list_promotions(hub.database, project, *where, limit=query.limit, offset=query.offset)


@api.get("/baselines")
def list_baselines(hub: Hub, project: ProjectName) -> list[PromotionView]:
    """List the promotions now in force."""
    return baselines.list_promotions(hub.database, project, promotion_rows.c.current)


@api.post("/baselines")
def upload_baseline(hub: Hub, visitor: Visitor, project: ProjectName, body: Baseline) -> PromotionView:
    """Make a goldgate baseline file its suite's baseline. Sending the current one changes nothing."""
    promotion = baselines.put_baseline(hub.database, project, body, visitor.name)
    review_alerts(hub, project, suite=promotion.suite)
    return promotion


@api.delete("/baselines")
def retire_baseline(hub: Hub, project: ProjectName, query: BaselineQuery) -> None:
    """Leave a suite with no baseline. The history keeps it."""
    baselines.retire_baseline(hub.database, project, query.suite)
    review_alerts(hub, project, suite=query.suite)


@api.get("/gate")
def check_gate(
    hub: Hub, visitor: Visitor, request: HubRequest, project: ProjectName, query: GateQuery
) -> Verdict:
    """Ask whether a revision may ship.

    The status is 200 whatever the verdict: ship only if `decision` is `pass`. Without `revision`, only runs
    that recorded none are read. Every answer is recorded.
    """
    question = GateRequest(revision=query.revision or None, strict=query.strict)
    # HEAD tells nobody the verdict, so it is no sign that the project is gated.
    return checks.answer_gate(hub.database, project, question, visitor.name, record=request.method != "HEAD")


@api.post("/gate", needs="read")
def check_gate_for_checkout(
    hub: Hub, visitor: Visitor, project: ProjectName, query: NoQuery, body: GateRequest
) -> Verdict:
    """Ask whether a revision may ship, optionally holding the hub to a checkout's baselines and suites."""
    return checks.answer_gate(hub.database, project, body, visitor.name)


@api.get("/gate/runs")
def list_gate_runs(hub: Hub, project: ProjectName, query: RevisionQuery) -> list[RunView]:
    """List the runs that the gate would read at a revision."""
    chosen = checks.runs_at(hub.database, gate_context(hub.database, project), query.revision or None)
    return [run.view() for run in chosen.values()]


@api.get("/gate/checks")
def list_gate_checks(hub: Hub, project: ProjectName, query: Paging) -> list[GateCheckView]:
    """List the gate checks that the hub has answered, newest first."""
    return checks.list_gate_checks(hub.database, project, query.limit, query.offset)


@pages.get("/gate-checks")
def show_gate_checks(hub: Hub, visitor: Visitor, project: ProjectName, query: PageQuery) -> Page:
    get_project(hub.database, project)
    found = paged(
        checks.list_gate_checks(hub.database, project, PAGE_SIZE + 1, offset_of(query.page)), query.page
    )
    return page("gate_checks.html", visitor, project=project, checks=found)

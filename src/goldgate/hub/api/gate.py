"""Baselines and the gate."""

from typing import Annotated

from msgspec import Meta, Struct

from goldgate.analysis.verdict import Verdict
from goldgate.hub import gate, promotions
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.alerts import review_alerts
from goldgate.hub.api.parameters import PROJECT_API, Paging, ProjectName, Revision, Suite
from goldgate.hub.assessments import yardstick_of
from goldgate.hub.settings import Hub
from goldgate.hub.tables.projects import promotions as promotion_rows
from goldgate.hub.web.request import HubRequest
from goldgate.hub.web.routing import Routes
from goldgate.records.hub import GateCheckView, GateRequest, NewPromotion, PromotionView, RunView
from goldgate.records.runs import Baseline

routes = Routes(PROJECT_API, tag="Gate")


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


@routes.post("/promotions", status=201)
def promote_run(hub: Hub, visitor: Visitor, project: ProjectName, body: NewPromotion) -> PromotionView:
    """Make a run its suite's baseline. An incomplete run, or a lower score without `force`, is a 409."""
    promotion = promotions.promote(hub.database, project, body, visitor.name)
    review_alerts(hub, project, suite=promotion.suite)
    return promotion


@routes.get("/promotions")
def list_promotions(hub: Hub, project: ProjectName, query: PromotionQuery) -> list[PromotionView]:
    """List the history of promotions, newest first."""
    where = [promotion_rows.c.suite == query.suite] if query.suite else []
    return promotions.list_promotions(hub.database, project, *where, limit=query.limit, offset=query.offset)


@routes.get("/baselines")
def list_baselines(hub: Hub, project: ProjectName) -> list[PromotionView]:
    """List the promotions now in force."""
    return promotions.list_promotions(hub.database, project, promotion_rows.c.current)


@routes.post("/baselines")
def upload_baseline(hub: Hub, visitor: Visitor, project: ProjectName, body: Baseline) -> PromotionView:
    """Make a goldgate baseline file its suite's baseline. Sending the current one changes nothing."""
    promotion = promotions.put_baseline(hub.database, project, body, visitor.name)
    review_alerts(hub, project, suite=promotion.suite)
    return promotion


@routes.delete("/baselines")
def retire_baseline(hub: Hub, project: ProjectName, query: BaselineQuery) -> None:
    """Leave a suite with no baseline. The history keeps it."""
    promotions.retire_baseline(hub.database, project, query.suite)
    review_alerts(hub, project, suite=query.suite)


@routes.get("/gate")
def check_gate(
    hub: Hub, visitor: Visitor, request: HubRequest, project: ProjectName, query: GateQuery
) -> Verdict:
    """Ask whether a revision may ship.

    The status is 200 whatever the verdict: ship only if `decision` is `pass`. Without `revision`, only runs
    that recorded none are read. Every answer is recorded.
    """
    question = GateRequest(revision=query.revision or None, strict=query.strict)
    # HEAD tells nobody the verdict, so it is no sign that the project is gated.
    return gate.answer_gate(hub.database, project, question, visitor.name, record=request.method != "HEAD")


@routes.post("/gate", needs="read")
def check_gate_for_checkout(
    hub: Hub, visitor: Visitor, project: ProjectName, query: NoQuery, body: GateRequest
) -> Verdict:
    """Ask whether a revision may ship, optionally holding the hub to a checkout's baselines and suites."""
    return gate.answer_gate(hub.database, project, body, visitor.name)


@routes.get("/gate/runs")
def list_gate_runs(hub: Hub, project: ProjectName, query: RevisionQuery) -> list[RunView]:
    """List the runs that the gate would read at a revision."""
    chosen = gate.runs_at(hub.database, yardstick_of(hub.database, project), query.revision or None)
    return [run.view() for run in chosen.values()]


@routes.get("/gate/checks")
def list_gate_checks(hub: Hub, project: ProjectName, query: Paging) -> list[GateCheckView]:
    """List the gate checks that the hub has answered, newest first."""
    return gate.list_gate_checks(hub.database, project, query.limit, query.offset)

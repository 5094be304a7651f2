"""Baselines and the gate."""

from collections.abc import Awaitable, Callable
from typing import Annotated

from litestar import Router, delete, get, post
from litestar.params import JSONBody, QueryParameter

from goldgate.evidence.verdict import Verdict
from goldgate.hub import gate, promotions
from goldgate.hub.access.guard import AnyRequest
from goldgate.hub.alerts import review_alerts
from goldgate.hub.api.parameters import Limit, Offset, ProjectName, Revision, Suite, TheHub, TheVisitor
from goldgate.hub.assessments import yardstick_of
from goldgate.hub.refusals import RefusedError
from goldgate.hub.tables.projects import promotions as promotion_rows
from goldgate.phrasing import quote
from goldgate.records.hub import GateCheckView, GateRequest, NewPromotion, PromotionView, RunView
from goldgate.records.runs import Baseline

Strict = Annotated[bool, QueryParameter(description="A suite that was not compared is inconclusive.")]


def _only_parameters(*known: str) -> Callable[[AnyRequest], Awaitable[None]]:
    """A `strict` that was mistyped, and so ignored, could turn a verdict into a pass."""

    async def refuse_others(request: AnyRequest) -> None:
        takes = f"takes only {' and '.join(known)}, once each" if known else "reads only its JSON body"
        for name in request.query_params:
            if name not in known or len(request.query_params.getall(name)) > 1:
                raise RefusedError(f"The query's {quote(name)} cannot be used: this request {takes}.")

    return refuse_others


@post("/promotions", sync_to_thread=True)
def promote_run(
    hub: TheHub, visitor: TheVisitor, project: ProjectName, data: JSONBody[NewPromotion]
) -> PromotionView:
    """Make a run its suite's baseline. An incomplete run, or a lower score without `force`, is a 409."""
    promotion = promotions.promote(hub.database, project, data, visitor.name)
    review_alerts(hub, project, suite=promotion.suite)
    return promotion


@get("/promotions", sync_to_thread=True)
def list_promotions(
    hub: TheHub, project: ProjectName, suite: Suite = None, limit: Limit = 100, offset: Offset = 0
) -> list[PromotionView]:
    """List the history of promotions, newest first."""
    where = [promotion_rows.c.suite == suite] if suite else []
    return promotions.list_promotions(hub.database, project, *where, limit=limit, offset=offset)


@get("/baselines", sync_to_thread=True)
def list_baselines(hub: TheHub, project: ProjectName) -> list[PromotionView]:
    """List the promotions now in force."""
    return promotions.list_promotions(hub.database, project, promotion_rows.c.current)


@post("/baselines", status_code=200, sync_to_thread=True)
def upload_baseline(
    hub: TheHub, visitor: TheVisitor, project: ProjectName, data: JSONBody[Baseline]
) -> PromotionView:
    """Make a goldgate baseline file its suite's baseline. Sending the current one changes nothing."""
    promotion = promotions.put_baseline(hub.database, project, data, visitor.name)
    review_alerts(hub, project, suite=promotion.suite)
    return promotion


@delete("/baselines", sync_to_thread=True)
def retire_baseline(
    hub: TheHub, project: ProjectName, suite: Annotated[str, QueryParameter(description="Its suite.")]
) -> None:
    """Leave a suite with no baseline. The history keeps it."""
    promotions.retire_baseline(hub.database, project, suite)
    review_alerts(hub, project, suite=suite)


@get("/gate", before_request=_only_parameters("revision", "strict"), sync_to_thread=True)
def check_gate(
    hub: TheHub, visitor: TheVisitor, project: ProjectName, revision: Revision = None, strict: Strict = False
) -> Verdict:
    """Ask whether a revision may ship.

    The status is 200 whatever the verdict: ship only if `decision` is `pass`. Without `revision`, only runs
    that recorded none are read. Every answer is recorded.
    """
    request = GateRequest(revision=revision or None, strict=strict)
    return gate.answer_gate(hub.database, project, request, visitor.name)


@post("/gate", needs="read", before_request=_only_parameters(), status_code=200, sync_to_thread=True)
def check_gate_for_checkout(
    hub: TheHub, visitor: TheVisitor, project: ProjectName, data: JSONBody[GateRequest]
) -> Verdict:
    """Ask whether a revision may ship, optionally holding the hub to a checkout's baselines and suites."""
    return gate.answer_gate(hub.database, project, data, visitor.name)


@get("/gate/runs", sync_to_thread=True)
def list_gate_runs(hub: TheHub, project: ProjectName, revision: Revision = None) -> list[RunView]:
    """List the runs that the gate would read at a revision."""
    chosen = gate.runs_at(hub.database, yardstick_of(hub.database, project), revision or None)
    return [run.view() for run in chosen.values()]


@get("/gate/checks", sync_to_thread=True)
def list_gate_checks(
    hub: TheHub, project: ProjectName, limit: Limit = 100, offset: Offset = 0
) -> list[GateCheckView]:
    """List the gate checks that the hub has answered, newest first."""
    return gate.list_gate_checks(hub.database, project, limit, offset)


router = Router(
    "/projects/{project:str}",
    tags=["Gate"],
    route_handlers=[
        promote_run,
        list_promotions,
        list_baselines,
        upload_baseline,
        retire_baseline,
        check_gate,
        check_gate_for_checkout,
        list_gate_runs,
        list_gate_checks,
    ],
)

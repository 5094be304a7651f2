"""Canary rollouts, from `goldgate canary` or any other tooling."""

from typing import Annotated

from litestar import Router, get, post
from litestar.params import JSONBody, QueryParameter

from goldgate.hub import canary
from goldgate.hub.api.parameters import Limit, Offset, ProjectName, TheHub
from goldgate.records.canary import Transition, TransitionBatch, TransitionReceipt

RolloutId = Annotated[str | None, QueryParameter(description="Only this rollout.")]


@post("/", status_code=200, sync_to_thread=True)
def add_transitions(hub: TheHub, project: ProjectName, data: JSONBody[TransitionBatch]) -> TransitionReceipt:
    """Record transitions. Repeating one changes nothing; other content under its id is a 409."""
    return canary.add_transitions(hub.database, project, data)


@get("/", sync_to_thread=True)
def list_transitions(
    hub: TheHub, project: ProjectName, rollout: RolloutId = None, limit: Limit = 100, offset: Offset = 0
) -> list[Transition]:
    """List transitions, newest first."""
    return canary.list_transitions(hub.database, project, rollout, limit=limit, offset=offset)


router = Router(
    "/projects/{project:str}/canary/transitions",
    tags=["Canary"],
    route_handlers=[add_transitions, list_transitions],
)

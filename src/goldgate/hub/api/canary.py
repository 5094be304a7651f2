"""Canary rollouts, from `goldgate canary` or any other tooling."""

from typing import Annotated

from msgspec import Meta

from goldgate.hub import canary
from goldgate.hub.api.parameters import PROJECT_API, Paging, ProjectName
from goldgate.hub.settings import Hub
from goldgate.hub.web.routing import Routes
from goldgate.records.canary import Transition, TransitionBatch, TransitionReceipt

routes = Routes(PROJECT_API + "/canary/transitions", tag="Canary")


class TransitionQuery(Paging, frozen=True):
    rollout: Annotated[str, Meta(description="Only this rollout.")] | None = None


@routes.post()
def add_transitions(hub: Hub, project: ProjectName, body: TransitionBatch) -> TransitionReceipt:
    """Record transitions. Repeating one changes nothing; other content under its id is a 409."""
    return canary.add_transitions(hub.database, project, body)


@routes.get()
def list_transitions(hub: Hub, project: ProjectName, query: TransitionQuery) -> list[Transition]:
    """List transitions, newest first."""
    return canary.list_transitions(
        hub.database, project, query.rollout, limit=query.limit, offset=query.offset
    )

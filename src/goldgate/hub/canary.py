"""The transitions of canary rollouts, from `goldgate canary` or other tooling. None is ever changed."""

from datetime import UTC
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace
from sqlalchemy import func, select

from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import canary_transitions as rows
from goldgate.hub.errors import ConflictError, RefusedError
from goldgate.hub.projects import ensure_project, note_change
from goldgate.hub.validation import check_time
from goldgate.hub.web.parameters import PROJECT_API, Paging, ProjectName
from goldgate.hub.web.routing import RouteGroup
from goldgate.phrasing import quote
from goldgate.records.canary import Transition, TransitionBatch, TransitionReceipt

api = RouteGroup(PROJECT_API + "/canary/transitions", tag="Canary")

_SHARE_AFTER = {"promoted": 1, "rolled_back": 0}


class TransitionQuery(Paging, frozen=True):
    rollout: Annotated[str, Meta(description="Only this rollout.")] | None = None


@api.post()
def add_transitions(database: Database, project: ProjectName, body: TransitionBatch) -> TransitionReceipt:
    """Record transitions. Repeating one changes nothing; other content under its id is a 409."""
    transitions, new = [_checked(transition) for transition in body.transitions], 0
    named = rows.c.project == project, rows.c.id.in_([transition.id for transition in transitions])
    with database.writing() as connection:
        ensure_project(database, connection, project)
        note_change(connection, project)
        held = {stored.id: stored for stored in connection.scalars(select(rows.c.transition).where(*named))}
        for transition in transitions:
            if transition.id not in held:
                row = {name: getattr(transition, name) for name in ("id", "rollout", "at")}
                connection.execute(rows.insert(), row | {"project": project, "transition": transition})
                held[transition.id] = transition
                new += 1
            elif held[transition.id] != transition:
                raise ConflictError(
                    f"Another transition has the id {quote(transition.id)}. Nothing in this batch was stored."
                )
    return TransitionReceipt(new)


@api.get()
def list_transitions(database: Database, project: ProjectName, query: TransitionQuery) -> list[Transition]:
    """List transitions, newest first."""
    where = [] if query.rollout is None else [rows.c.rollout == query.rollout]
    own = select(rows.c.transition).where(rows.c.project == project, *where)
    return database.scalars(query.of(own.order_by(rows.c.at.desc(), rows.c.key.desc())))


def count_transitions(database: Database, project: str) -> int:
    return int(database.scalar(select(func.count()).where(rows.c.project == project)))


def _checked(transition: Transition) -> Transition:
    check_time("at", transition.at)
    name = f"Transition {quote(transition.id)}"
    if transition.share != _SHARE_AFTER.get(transition.kind, transition.share):
        raise RefusedError(f"{name}: once {transition.kind}, the share is {_SHARE_AFTER[transition.kind]}.")
    for side in filter(None, (transition.blue, transition.green)):
        if side.errors + side.client_errors + side.abandoned > side.requests:
            raise RefusedError(f"{name}: a side has more failed requests than requests.")
    return replace(transition, at=transition.at.astimezone(UTC))

"""Baselines, with the history of their promotion. Nothing here deletes one."""

from datetime import UTC, datetime
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from sqlalchemy import ColumnElement, Connection, insert, select, update

from goldgate.analysis.comparison import baseline_of
from goldgate.analysis.promotion import ObstacleCode, why_unfit, why_weaker
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.changes import changing
from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import promotions
from goldgate.hub.errors import ConflictError, NotFoundError
from goldgate.hub.gate.assessments import GateContext, gate_context, read_baseline, within_memory
from goldgate.hub.runs.stored import StoredRun, get_run, summary_of
from goldgate.hub.state import Hub
from goldgate.hub.validation import check_baseline
from goldgate.hub.web.parameters import PROJECT_API, Paging, ProjectName, Suite
from goldgate.hub.web.routing import RouteGroup
from goldgate.phrasing import quote
from goldgate.records.hashes import content_hash
from goldgate.records.hub import NewPromotion, Origin, PromotionView
from goldgate.records.runs import Baseline

api = RouteGroup(PROJECT_API, tag="Gate")

_REMEDIES: dict[ObstacleCode, str] = {
    "partial": "run the whole suite",
    "not a release run": "promote a release run",
    "unfinished": "finish it first",
    "incomplete": 'send the missing results with "resume": true, and finish it again',
    "weaker": 'send "force": true to accept that',
}
_VIEWS = select(*(promotions.c[name] for name in PromotionView.__struct_fields__)).order_by(
    promotions.c.key.desc()
)


class PromotionQuery(Paging, frozen=True):
    suite: Suite | None = None


class BaselineQuery(Struct, frozen=True):
    suite: Annotated[str, Meta(description="Its suite.")]


@api.post("/promotions", status=201)
def promote_run(hub: Hub, visitor: Visitor, project: ProjectName, body: NewPromotion) -> PromotionView:
    """Make a run its suite's baseline. An incomplete run, or a lower score without `force`, is a 409."""
    run = get_run(hub.database, project, body.run_id)
    suite = run.header.suite
    context = gate_context(hub.database, project)
    current = context.baselines.get(suite)
    row = within_memory(_promoted, hub.database, run, context, body.force)
    with changing(hub, project, suite) as connection:
        latest = connection.scalar(select(promotions.c.key).where(_current(project, suite)))
        if latest != (current.key if current else None):
            raise ConflictError(f"The baseline of {suite} changed during this promotion. Try again.")
        return _record(connection, project, row, visitor, "api")


@api.get("/promotions")
def list_promotions(database: Database, project: ProjectName, query: PromotionQuery) -> list[PromotionView]:
    """List the history of promotions, newest first."""
    where = [promotions.c.suite == query.suite] if query.suite else []
    return database.records(PromotionView, query.of(_VIEWS.where(promotions.c.project == project, *where)))


@api.get("/baselines")
def list_baselines(database: Database, project: ProjectName) -> list[PromotionView]:
    """List the promotions now in force."""
    return database.records(
        PromotionView, _VIEWS.where(promotions.c.project == project, promotions.c.current)
    )


@api.post("/baselines")
def upload_baseline(hub: Hub, visitor: Visitor, project: ProjectName, body: Baseline) -> PromotionView:
    """Make a goldgate baseline file its suite's baseline. Sending the current one changes nothing."""
    # Its score is not held against the one before: the file was reviewed where it is kept.
    check_baseline(body)
    row = _row_of(body)
    with changing(hub, project, body.suite) as connection:
        return _record(connection, project, row, visitor, "file")


@api.post("/baselines/replaced")
def add_replaced_baselines(hub: Hub, visitor: Visitor, project: ProjectName, body: list[Baseline]) -> None:
    """Add to the history of promotions the baselines that it lacks. None of them comes into force."""
    for baseline in body:
        check_baseline(baseline)
    columns = (promotions.c.suite, promotions.c.run_id, promotions.c.promoted_at)
    recorded = {"recorded_at": datetime.now(UTC), "recorded_by": visitor.name, "origin": "file"}
    with changing(hub, project) as connection:
        known = set(map(tuple, connection.execute(select(*columns).where(promotions.c.project == project))))
        for key, baseline in {(one.suite, one.run_id, one.promoted_at): one for one in body}.items():
            if key not in known:
                row = _row_of(baseline) | recorded
                connection.execute(insert(promotions).values(project=project, current=False, **row))


@api.delete("/baselines")
def retire_baseline(hub: Hub, project: ProjectName, query: BaselineQuery) -> None:
    """Leave a suite with no baseline. The history keeps it."""
    retiring = update(promotions).where(_current(project, query.suite)).values(current=False)
    with changing(hub, project, query.suite) as connection:
        if not connection.execute(retiring).rowcount:
            raise NotFoundError(f"Suite {quote(query.suite)} has no baseline.")


def _promoted(database: Database, run: StoredRun, context: GateContext, force: bool) -> dict[str, Any]:
    """The row that makes `run` the baseline, under the rules of `goldgate promote`."""
    summary, before = (
        summary_of(database, run),
        read_baseline(database, context.baselines.get(run.header.suite)),
    )
    question = context.question()
    if obstacle := why_unfit(summary, question) or (None if force else why_weaker(summary, before, question)):
        raise ConflictError(f"Run {run.header.id} was not promoted: {obstacle.explained(_REMEDIES)}.")
    if before is not None and before == baseline_of(summary, before.promoted_at):
        return _row_of(before)
    return _row_of(baseline_of(summary, datetime.now(UTC).replace(microsecond=0)))


def _row_of(baseline: Baseline) -> dict[str, Any]:
    """Its cases are encoded, so that those of a large run come back from a child process as bytes."""
    copied = ("suite", "run_id", "score", "revision", "target", "promoted_at")
    row = {name: getattr(baseline, name) for name in copied}
    return row | {"hash": content_hash(baseline), "baseline": msgspec.Raw(msgspec.json.encode(baseline))}


def _record(
    connection: Connection, project: str, row: dict[str, Any], by: Visitor, origin: Origin
) -> PromotionView:
    current = _current(project, row["suite"])
    if connection.scalar(select(promotions.c.hash).where(current)) != row["hash"]:
        recorded = {"recorded_at": datetime.now(UTC), "recorded_by": by.name, "origin": origin}
        connection.execute(update(promotions).where(current).values(current=False))
        connection.execute(insert(promotions).values(project=project, current=True, **row, **recorded))
    return PromotionView(**connection.execute(_VIEWS.where(current)).one()._asdict())


def _current(project: str, suite: str) -> ColumnElement[bool]:
    return (promotions.c.project == project) & promotions.c.current & (promotions.c.suite == suite)

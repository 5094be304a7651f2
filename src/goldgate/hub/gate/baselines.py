"""Baselines, with the history of their promotion. Nothing here deletes one."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, insert, select, update

from goldgate.analysis.comparison import baseline_of
from goldgate.analysis.promotion import why_unfit, why_weaker
from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import promotions
from goldgate.hub.errors import ConflictError, NotFoundError
from goldgate.hub.gate.assessments import BaselineRef, gate_context, read_baseline, within_memory
from goldgate.hub.projects import ensure_project, note_change
from goldgate.hub.runs.stored import StoredRun, get_run, summary_of
from goldgate.hub.validation import check_baseline
from goldgate.phrasing import quote
from goldgate.records.hashes import content_hash
from goldgate.records.hub import NewPromotion, Origin, PromotionView
from goldgate.records.runs import Baseline

_VIEWS = select(*(promotions.c[name] for name in PromotionView.__struct_fields__))


def promote(database: Database, project: str, request: NewPromotion, by: str) -> PromotionView:
    """Makes a stored run its suite's baseline, under the rules of `goldgate promote`."""
    run = get_run(database, project, request.run_id)
    current = gate_context(database, project).baselines.get(run.header.suite)
    return within_memory(_promote, database, run, current, request.force, by)


def put_baseline(database: Database, project: str, baseline: Baseline, by: str) -> PromotionView:
    """Takes a baseline file as it is: it was reviewed where it is kept."""
    check_baseline(baseline)
    with database.writing() as connection:
        ensure_project(database, connection, project)
        note_change(connection, project)
        return _record(connection, project, baseline, by, "file")


def retire_baseline(database: Database, project: str, suite: str) -> None:
    with database.writing() as connection:
        note_change(connection, project)
        if not connection.execute(
            update(promotions).where(_current(project, suite)).values(current=False)
        ).rowcount:
            raise NotFoundError(f"Suite {quote(suite)} has no baseline.")


def list_promotions(
    database: Database, project: str, *where: ColumnElement[bool], limit: int | None = None, offset: int = 0
) -> list[PromotionView]:
    """Newest first. `where` are conditions on the `promotions` table."""
    query = _VIEWS.where(promotions.c.project == project, *where).order_by(promotions.c.key.desc())
    with database.reading() as connection:
        return [
            PromotionView(**row._asdict()) for row in connection.execute(query.limit(limit).offset(offset))
        ]


def _promote(
    database: Database, run: StoredRun, current: BaselineRef | None, force: bool, by: str
) -> PromotionView:
    header, summary = run.header, summary_of(database, run)
    before = read_baseline(database, current)
    if fault := why_unfit(summary) or (None if force else why_weaker(summary, before)):
        reason = fault.replace("add --force", 'send "force": true')
        raise ConflictError(f"Run {header.id} was not promoted: {reason}.")
    repeated = before is not None and before == baseline_of(summary, before.promoted_at)
    baseline = (
        before if before and repeated else baseline_of(summary, datetime.now(UTC).replace(microsecond=0))
    )
    with database.writing() as connection:
        note_change(connection, header.project)
        latest = connection.scalar(select(promotions.c.key).where(_current(header.project, header.suite)))
        if latest != (current.key if current else None):
            raise ConflictError(f"The baseline of {header.suite} changed during this promotion. Try again.")
        return _record(connection, header.project, baseline, by, "api")


def _record(
    connection: Connection, project: str, baseline: Baseline, by: str, origin: Origin
) -> PromotionView:
    current, baseline_hash = _current(project, baseline.suite), content_hash(baseline)
    if connection.scalar(select(promotions.c.hash).where(current)) != baseline_hash:
        copied = ("suite", "run_id", "score", "revision", "target", "promoted_at")
        row: dict[str, Any] = {name: getattr(baseline, name) for name in copied}
        row |= {"project": project, "current": True, "hash": baseline_hash, "baseline": baseline}
        row |= {"recorded_at": datetime.now(UTC), "recorded_by": by, "origin": origin}
        connection.execute(update(promotions).where(current).values(current=False))
        connection.execute(insert(promotions), row)
    return PromotionView(**connection.execute(_VIEWS.where(current)).one()._asdict())


def _current(project: str, suite: str) -> ColumnElement[bool]:
    return (promotions.c.project == project) & promotions.c.current & (promotions.c.suite == suite)

"""Shadow replays. Where the hub holds both runs, it counts the changes itself."""

from datetime import datetime
from typing import Any, NamedTuple

from msgspec.structs import replace
from sqlalchemy import ColumnElement, Row, and_, func, select, update

from goldgate.compare.outputs import IgnoredFields
from goldgate.compare.replay import Outcomes, current_results, replay_verdict, sort_outcomes
from goldgate.compare.side_by_side import Column
from goldgate.errors import InputError
from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import replays, runs
from goldgate.hub.errors import ConflictError, NotFoundError, RefusedError
from goldgate.hub.projects import ensure_project
from goldgate.hub.runs.stored import list_runs, results_of
from goldgate.hub.validation import check_time
from goldgate.phrasing import quote
from goldgate.records.replays import REPLAY_SCHEMA, Replay, ReplayView


class Recount(NamedTuple):
    outcomes: Outcomes
    baseline: Column
    candidate: Column
    ignored: IgnoredFields


def put_replay(database: Database, replay: Replay) -> ReplayView:
    """Sending one again changes nothing, except that the hub recounts it once it has both runs."""
    _check(replay)
    own = (replays.c.project == replay.project, replays.c.id == replay.id)
    with database.reading() as connection:
        held = connection.execute(select(replays).where(*own)).first()
    if held and held.reported != replay:
        raise ConflictError(f"Another replay with the run {replay.id} is on record. Replay it again instead.")
    if not (held and held.recount):
        found = recount(database, replay)
        row = {"project": replay.project, "id": replay.id, "suite": replay.suite, "reported": replay}
        with database.writing() as connection:
            ensure_project(database, connection, replay.project)
            insert = database.insert(replays).on_conflict_do_nothing()
            connection.execute(insert, row | {"replayed_at": replay.replayed_at})
            if found:
                connection.execute(update(replays).where(*own).values(recount=found.outcomes.counts))
    return get_replay(database, replay.project, replay.id)


def recount(database: Database, replay: Replay) -> Recount | None:
    """None unless both runs are stored and finished."""
    ids = (replay.baseline.run_id, replay.id)
    held = {
        run.header.id: run for run in list_runs(database, replay.project, runs.c.id.in_(ids)) if run.footer
    }
    old, new = map(held.get, ids)
    if new and (new.header.suite, new.header.revision) != (replay.suite, replay.candidate.revision):
        raise RefusedError(f"Run {replay.id} is of another suite or revision than the replay says.")
    if old is None or new is None:
        return None
    candidate = Column("candidate", new.header, current_results(results_of(database, new)))
    baseline = Column("baseline", old.header, current_results(results_of(database, old), candidate.results))
    ignored = IgnoredFields(replay.ignore)
    return Recount(sort_outcomes(baseline, candidate, ignored), baseline, candidate, ignored)


def get_replay(database: Database, project: str, replay_id: str) -> ReplayView:
    for view in list_replays(database, project, replays.c.id == replay_id):
        return view
    raise NotFoundError(f"Project {quote(project)} has no replay {quote(replay_id)}.")


def list_replays(
    database: Database, project: str, *where: ColumnElement[bool], limit: int | None = None, offset: int = 0
) -> list[ReplayView]:
    """Newest first."""
    query = select(replays).where(replays.c.project == project, *where)
    query = query.order_by(replays.c.replayed_at.desc(), replays.c.id).limit(limit).offset(offset)
    with database.reading() as connection:
        return list(map(_view, connection.execute(query)))


def latest_replays(database: Database, project: str, since: datetime) -> tuple[list[ReplayView], int]:
    """Each suite's latest, and how many there are in all."""
    recent = (replays.c.project == project, replays.c.replayed_at >= since)
    last = select(replays.c.suite, func.max(replays.c.replayed_at).label("at"), func.count().label("records"))
    by_suite = last.where(*recent).group_by(replays.c.suite).subquery()
    same = and_(replays.c.suite == by_suite.c.suite, replays.c.replayed_at == by_suite.c.at)
    query = select(replays, by_suite.c.records).join(by_suite, same).where(*recent).order_by(replays.c.id)
    with database.reading() as connection:
        rows = {row.suite: row for row in connection.execute(query)}
    return [_view(rows[suite]) for suite in sorted(rows)], sum(row.records for row in rows.values())


def _view(row: Row[Any]) -> ReplayView:
    replay = replace(row.reported, counts=row.recount) if row.recount else row.reported
    verdict = replay_verdict(replay)
    return ReplayView(
        id=row.id, decision=verdict.decision, cause=verdict.cause, recounted=bool(row.recount), replay=replay
    )


def _check(replay: Replay) -> None:
    if replay.schema != REPLAY_SCHEMA:
        raise RefusedError(
            f"The replay has the format {quote(replay.schema)}; this hub reads {REPLAY_SCHEMA}."
        )
    check_time("replayed_at", replay.replayed_at)
    if replay.baseline.run_id == replay.id:
        raise RefusedError("The baseline and the candidate are the same run, which shows nothing.")
    if replay.counts.sampled > replay.suite_size:
        raise RefusedError("The counts add up to more cases than `suite_size`.")
    try:
        IgnoredFields(replay.ignore)
    except InputError as error:
        raise RefusedError(str(error)) from error

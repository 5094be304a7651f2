"""Shadow replays. Where the hub holds both runs, it counts the changes itself."""

from datetime import datetime
from typing import Annotated, Any, NamedTuple

from msgspec import Meta
from msgspec.structs import replace
from sqlalchemy import Row, and_, func, select, update

from goldgate.compare.outputs import IgnoredFields
from goldgate.compare.replay import Outcomes, current_results, replay_verdict, sort_outcomes
from goldgate.compare.side_by_side import Column
from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import replays, runs
from goldgate.hub.errors import ConflictError, NotFoundError, RefusedError
from goldgate.hub.projects import ensure_project
from goldgate.hub.runs.stored import list_runs, results_of
from goldgate.hub.validation import check_time
from goldgate.hub.web.parameters import PROJECT_API, Paging, ProjectName
from goldgate.hub.web.routing import RouteGroup
from goldgate.phrasing import quote
from goldgate.records.replays import REPLAY_SCHEMA, Replay, ReplayView
from goldgate.versioned import check_format

api = RouteGroup(PROJECT_API + "/replays", tag="Comparisons")

ReplayId = Annotated[str, Meta(description="The id of the candidate's run.")]


class Recount(NamedTuple):
    outcomes: Outcomes
    baseline: Column
    candidate: Column
    ignored: IgnoredFields


@api.post(status=201)
def record_replay(database: Database, project: ProjectName, body: Replay) -> ReplayView:
    """Record a shadow replay. Send its two runs first, and the hub counts the changes itself."""
    if body.project != project:
        raise RefusedError("The replay's project must be the one in the address.")
    _check(body)
    own = (replays.c.project == project, replays.c.id == body.id)
    held = database.first(select(replays).where(*own))
    if held and held.reported != body:
        raise ConflictError(f"Another replay with the run {body.id} is on record. Replay it again instead.")
    # Sending one again changes nothing, except that it is recounted once both runs are here.
    if not (held and held.recount):
        found = recount(database, body)
        row = {"id": body.id, "suite": body.suite, "replayed_at": body.replayed_at, "reported": body}
        with database.writing() as connection:
            ensure_project(database, connection, project)
            connection.execute(
                database.insert(replays).values(project=project, **row).on_conflict_do_nothing()
            )
            if found:
                connection.execute(update(replays).where(*own).values(recount=found.outcomes.counts))
    return read_replay(database, project, body.id)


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


@api.get("/{replay_id}")
def read_replay(database: Database, project: ProjectName, replay_id: ReplayId) -> ReplayView:
    """Get a shadow replay with its verdict."""
    if row := database.first(select(replays).where(replays.c.project == project, replays.c.id == replay_id)):
        return _view(row)
    raise NotFoundError(f"Project {quote(project)} has no replay {quote(replay_id)}.")


@api.get()
def list_replays(database: Database, project: ProjectName, query: Paging) -> list[ReplayView]:
    """List shadow replays, newest first."""
    own = select(replays).where(replays.c.project == project)
    return list(map(_view, database.rows(query.of(own.order_by(replays.c.replayed_at.desc(), replays.c.id)))))


def latest_replays(database: Database, project: str, since: datetime) -> tuple[list[ReplayView], int]:
    """Each suite's latest, and how many there are in all."""
    recent = (replays.c.project == project, replays.c.replayed_at >= since)
    last = select(replays.c.suite, func.max(replays.c.replayed_at).label("at"), func.count().label("records"))
    by_suite = last.where(*recent).group_by(replays.c.suite).subquery()
    same = and_(replays.c.suite == by_suite.c.suite, replays.c.replayed_at == by_suite.c.at)
    query = select(replays, by_suite.c.records).join(by_suite, same).where(*recent).order_by(replays.c.id)
    rows = {row.suite: row for row in database.rows(query)}
    return [_view(rows[suite]) for suite in sorted(rows)], sum(row.records for row in rows.values())


def _view(row: Row[Any]) -> ReplayView:
    replay = replace(row.reported, counts=row.recount) if row.recount else row.reported
    verdict = replay_verdict(replay)
    return ReplayView(
        id=row.id, decision=verdict.decision, cause=verdict.cause, recounted=bool(row.recount), replay=replay
    )


def _check(replay: Replay) -> None:
    check_format("The replay", replay.schema, REPLAY_SCHEMA)
    check_time("replayed_at", replay.replayed_at)
    if replay.baseline.run_id == replay.id:
        raise RefusedError("The baseline and the candidate are the same run, which shows nothing.")
    if replay.counts.sampled > replay.suite_size:
        raise RefusedError("The counts add up to more cases than `suite_size`.")
    IgnoredFields(replay.ignore)  # Raises for a path that it cannot read.

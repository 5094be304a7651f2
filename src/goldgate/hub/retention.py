"""Drops old records. Baselines and their history are never dropped."""

from datetime import UTC, datetime, timedelta

from msgspec import Struct
from sqlalchemy import ColumnElement, delete, func, select

from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import alerts, failures, gate_checks, promotions, runs
from goldgate.hub.gate.assessments import gate_context
from goldgate.hub.gate.checks import followed
from goldgate.hub.projects import all_projects, policy_of
from goldgate.hub.runs.stored import newest_runs
from goldgate.records.hub import ProjectView

_CENTURY_HOURS = 876_000
"""A policy may allow an age that reaches back before any date."""


class Pruned(Struct):
    runs: int = 0
    results: int = 0
    gate_checks: int = 0
    alerts: int = 0


def prune(database: Database, before: datetime, *, dry_run: bool = False) -> Pruned:
    """Keeps the runs that are promoted, cited by a failure or a suite's newest, and the last gate check."""
    pruned = Pruned()
    for project in all_projects(database):
        # If a run that the gate can still read went, an earlier one of its revision would stand in for it.
        _prune_runs(database, project.name, min(before, _stale_before(project)), dry_run, pruned)
        own = gate_checks.c.project == project.name
        last = select(func.max(gate_checks.c.asked_at)).where(own).correlate(None).scalar_subquery()
        old_checks = own & (gate_checks.c.asked_at < before) & (gate_checks.c.asked_at < last)
        old_alerts = (alerts.c.project == project.name) & (alerts.c.resolved_at < before)
        with database.writing() as connection:
            pruned.gate_checks += connection.scalars(select(func.count()).where(old_checks)).one()
            pruned.alerts += connection.scalars(select(func.count()).where(old_alerts)).one()
            if not dry_run:
                connection.execute(delete(gate_checks).where(old_checks))
                connection.execute(delete(alerts).where(old_alerts))
    return pruned


def _stale_before(project: ProjectView) -> datetime:
    hours = min(policy_of(project).max_age_hours, _CENTURY_HOURS)
    return datetime.now(UTC) - timedelta(hours=hours)


def _prune_runs(database: Database, project: str, before: datetime, dry_run: bool, pruned: Pruned) -> None:
    cited = (failures.c.project == project, failures.c.run_id.is_not(None))
    on_main = followed(database, gate_context(database, project))
    newest = (*newest_runs(database, project), *newest_runs(database, project, on_main))
    droppable: tuple[ColumnElement[bool], ...] = (
        runs.c.project == project,
        runs.c.evidence_time < before,
        runs.c.key.not_in([run.key for run in newest]),
        runs.c.id.not_in(select(promotions.c.run_id).where(promotions.c.project == project)),
        runs.c.id.not_in(select(failures.c.run_id).where(*cited)),
    )
    found = database.rows(select(runs.c.key, runs.c.result_count).where(*droppable))
    # A transaction for each run, so that a running hub is never held up for long.
    for key, result_count in found:
        if not dry_run:
            with database.writing() as connection:
                if not connection.execute(delete(runs).where(runs.c.key == key, *droppable)).rowcount:
                    continue
        pruned.runs += 1
        pruned.results += result_count

"""Raises, updates and resolves alerts. Any replica may look at any time; each alert is still raised once."""

import secrets
from datetime import UTC, datetime, timedelta

from sqlalchemy import ColumnElement, Connection, insert, select, update

from goldgate.analysis.provenance import is_of_product, judged_causes
from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import alerts, deliveries, projects, runs
from goldgate.hub.gate.assessments import GateContext, assessment_of, gate_context
from goldgate.hub.gate.checks import latest_runs
from goldgate.hub.runs.stored import StoredRun, list_runs
from goldgate.hub.state import Hub
from goldgate.hub.web.parameters import Paging
from goldgate.records.hub import AlertKind, AlertView

WINDOW = timedelta(days=30)
"""What the evidence covers. A suite that nothing requires is forgotten once its last run is older."""
_ABANDONED_AFTER = timedelta(hours=1)

Subject = tuple[str, AlertKind]
Findings = dict[Subject, tuple[str, str] | None]
"""The text and run id of each thing that is wrong. None where the records cannot tell either way."""


def review_alerts(hub: Hub, project: str, now: datetime | None = None, suite: str | None = None) -> None:
    """Of every suite, or of the one that has changed."""
    database, now = hub.database, now or datetime.now(UTC)
    changes = select(projects.c.changes).where(projects.c.name == project)
    own_runs, own_alerts = ([] if suite is None else [table.c.suite == suite] for table in (runs, alerts))
    still_open = select(alerts).where(
        alerts.c.project == project, alerts.c.resolved_at.is_(None), *own_alerts
    )
    while True:
        seen = database.scalar(changes)
        findings = _findings(database, gate_context(database, project, now), *own_runs)
        with database.writing() as connection:
            # Findings from before another replica's change would raise again what it has resolved.
            if connection.scalar(changes.with_for_update(key_share=True)) == seen:
                open_ids = {(row.suite, row.kind): row.id for row in connection.execute(still_open)}
                _reconcile(connection, project, open_ids, findings, hub.settings.channels, now)
                return


def list_alerts(
    database: Database, *where: ColumnElement[bool], paging: Paging | None = None
) -> list[AlertView]:
    """Open ones first, then the newest. `where` are conditions on the `alerts` table."""
    order = (alerts.c.resolved_at.is_not(None), alerts.c.raised_at.desc(), alerts.c.id)
    query = select(alerts).where(*where).order_by(*order)
    return database.records(AlertView, paging.of(query) if paging else query)


def _findings(database: Database, context: GateContext, *where: ColumnElement[bool]) -> Findings:
    findings: Findings = {}
    finished = latest_runs(database, context, runs.c.finished, *where)
    for suite, newest in latest_runs(database, context, *where).items():
        required = suite in context.policy.suites or suite in context.baselines
        if not required and context.now - newest.header.evidence_time > WINDOW:
            continue
        # A run in progress neither raises nor resolves anything.
        abandoned = context.now - newest.updated_at > _ABANDONED_AFTER
        if run := newest if abandoned else finished.get(suite):
            findings |= _findings_of(database, run, context)
        else:
            findings |= {(suite, kind): None for kind in ("regression", "short_coverage")}
        dated = finished.get(suite, newest).header
        if context.now - dated.evidence_time > timedelta(hours=context.policy.max_age_hours):
            hours = f"{context.policy.max_age_hours:g} hours"
            findings[suite, "staleness"] = (
                f"{suite} is stale: no run has finished for over {hours}.",
                dated.id,
            )
    return findings


def _findings_of(database: Database, run: StoredRun, context: GateContext) -> Findings:
    suite, assessment = run.header.suite, assessment_of(database, run, context)
    if is_of_product(run.header, context.question()) is False:
        return {(suite, kind): None for kind in ("regression", "short_coverage")}
    cannot_tell = assessment.short or (assessment.scoring_change and not assessment.scoring_change.rescored)
    findings: Findings = {(suite, "regression"): None} if cannot_tell else {}
    failures: list[str] = []
    for cause in judged_causes([assessment], "gate")[0]:
        # Whoever is alerted has no terminal in which the run was begun.
        found = f"{cause.finding or cause.text}.", run.header.id
        if cause.decision == "fail":
            # Released clients know no other kind for a critical failure or a missed minimum.
            if cause.state != "regressed" or not _awaits_promoted_run(database, run, context):
                failures.append(found[0])
            findings[suite, "regression"] = (" ".join(failures), run.header.id) if failures else None
        elif cause.state in ("short", "unfinished", "no cases"):
            findings[suite, "short_coverage"] = found
    return findings


def _awaits_promoted_run(database: Database, run: StoredRun, context: GateContext) -> bool:
    """A push sends a better baseline before the run behind it. The older run has not regressed."""
    baseline = context.baselines[run.header.suite]
    # A promotion is dated to the whole second.
    if run.header.evidence_time.replace(microsecond=0) > baseline.promoted_at:
        return False
    return not list_runs(database, context.project, runs.c.id == baseline.run_id, runs.c.finished)


def _reconcile(
    connection: Connection,
    project: str,
    open_ids: dict[Subject, str],
    findings: Findings,
    channels: list[str],
    now: datetime,
) -> None:
    def announce(alert_id: str, event: str) -> None:
        for channel in channels:
            message = {"alert": alert_id, "event": event, "channel": channel, "attempts": 0, "due_at": now}
            connection.execute(insert(deliveries), message)

    for subject in open_ids.keys() - findings.keys():
        connection.execute(update(alerts).where(alerts.c.id == open_ids[subject]).values(resolved_at=now))
        announce(open_ids[subject], "resolved")
    for (suite, kind), finding in findings.items():
        if finding is None:
            continue
        text, run_id = finding
        if alert_id := open_ids.get((suite, kind)):
            outdated = (alerts.c.text != text) | (alerts.c.run_id != run_id)
            connection.execute(
                update(alerts).where(alerts.c.id == alert_id, outdated).values(text=text, run_id=run_id)
            )
        else:
            alert_id = secrets.token_hex(8)
            row = {"project": project, "suite": suite, "kind": kind, "text": text, "run_id": run_id}
            connection.execute(insert(alerts).values(id=alert_id, raised_at=now, **row))
            announce(alert_id, "raised")

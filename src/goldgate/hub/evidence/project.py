"""One project's part of the evidence."""

import math
from datetime import UTC, datetime
from typing import NamedTuple
from weakref import WeakKeyDictionary

from msgspec.structs import replace
from sqlalchemy import func, select

from goldgate.analysis.verdict import Decision, SuiteVerdict
from goldgate.hub.alerts.review import WINDOW
from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import projects, runs
from goldgate.hub.evidence import sections
from goldgate.hub.evidence.judges import judge_of
from goldgate.hub.evidence.rollouts import canary_of, shadow_of
from goldgate.hub.evidence.sections import leaderboard_of, posture_of
from goldgate.hub.evidence.suites import suite_evidence
from goldgate.hub.gate.assessments import GateContext, gate_context, totalled
from goldgate.hub.gate.checks import latest_runs, runs_at, verdict_on
from goldgate.hub.projects import policy_of
from goldgate.hub.runs.stored import StoredRun, list_runs
from goldgate.records.evidence import ProjectEvidence, SuiteEvidence
from goldgate.records.hub import GateRequest, ProjectView

_REUSE_SECONDS = 10
_NO_RUNS = f"there are no release runs in the last {WINDOW.days} days."


class ProjectReading(NamedTuple):
    evidence: ProjectEvidence
    verdicts: list[SuiteVerdict]
    """Behind each row of the suite table."""
    runs: int
    results: int


class _SuiteTable(NamedTuple):
    revision: str | None
    decision: Decision
    cause: str
    verdicts: list[SuiteVerdict]
    rows: tuple[SuiteEvidence, ...]


_kept: WeakKeyDictionary[Database, dict[tuple[str, bool], tuple[object, _SuiteTable]]] = WeakKeyDictionary()
"""Each project's last table, with the state of the records that it was made from."""


def read_project(database: Database, project: ProjectView, quotes: bool, now: datetime) -> ProjectReading:
    # Rounded up, so that a table is reused for a few seconds and is never late to call a run stale.
    moment = datetime.fromtimestamp(math.ceil(now.timestamp() / _REUSE_SECONDS) * _REUSE_SECONDS, UTC)
    in_window = runs.c.evidence_time >= moment - WINDOW
    for run in list_runs(database, project.name, runs.c.totalled.is_(False), in_window):
        totalled(database, run)
    summed = (runs.c.result_count, runs.c.cost_usd, runs.c.calls, runs.c.unpriced_calls)
    totals = select(func.count(), *map(func.sum, summed)).where(runs.c.project == project.name, in_window)
    with database.reading() as connection:
        run_count, results, cost_usd, calls, unpriced = connection.execute(totals).one()
        changes = connection.scalar(select(projects.c.changes).where(projects.c.name == project.name))

    kept, state = _kept.setdefault(database, {}), (moment, changes, run_count, results)
    made_from, table = kept.get((project.name, quotes), (None, None))
    if table is None or made_from != state:
        table = _suite_table(database, gate_context(database, project.name, moment), quotes)
        kept[project.name, quotes] = state, table

    assessed = [verdict.assessment for verdict in table.verdicts if verdict.assessment]
    policy, today = policy_of(project), moment.date()
    evidence = ProjectEvidence(
        name=project.name,
        public=project.public,
        posture=posture_of(database, project, now),
        decision=table.decision,
        cause=table.cause,
        revision=table.revision,
        suites=table.rows,
        quarantines=tuple(entry for entry in policy.quarantines if today <= entry.expires),
        overrides=tuple(entry for entry in policy.overrides if today <= entry.expires),
        judge=judge_of(database, project.name, assessed, policy.min_kappa),
        safety=sections.safety_of(assessed),
        cost=sections.cost_of(cost_usd, calls or 0, unpriced or 0),
        leaderboard=leaderboard_of(database, project.name),
        shadow=shadow_of(database, project.name, now),
        canary=canary_of(database, project.name),
    )
    return ProjectReading(evidence, table.verdicts, run_count, results or 0)


def _suite_table(database: Database, context: GateContext, quotes: bool) -> _SuiteTable:
    """A row for each suite that has a run in the window or is required."""
    since = context.now - WINDOW
    latest = latest_runs(database, context, since=since)
    revision = _current_revision(latest)
    gated = runs_at(database, context, revision) if latest else {}
    verdict = verdict_on(database, context, GateRequest(revision=revision), gated)
    if not latest and verdict.decision != "pass":
        verdict = replace(verdict, cause=_NO_RUNS, cited=())
    shown = latest | {name: run for name, run in gated.items() if run.header.evidence_time >= since}
    verdicts, rows = [], []
    for name in sorted({*shown, *context.policy.suites, *context.baselines}):
        run, judged = shown.get(name), verdict
        # A run of another revision is judged there.
        if run and run.header.revision != revision:
            judged = verdict_on(database, context, GateRequest(revision=run.header.revision), {name: run})
        suite = next(suite for suite in judged.suites if suite.name == name)
        row = suite_evidence(database, context, suite, run, revision, quotes)
        rows.append(replace(row, cited=judged is verdict and not verdict.other_causes(suite)))
        verdicts.append(suite if run else replace(suite, assessment=None))
    return _SuiteTable(revision, verdict.decision, verdict.cause, verdicts, tuple(rows))


def _current_revision(latest: dict[str, StoredRun]) -> str | None:
    """That of the product's newest run. A try on a bare model names it only where there is nothing else."""
    headers = [run.header for run in latest.values()]
    newest = max(headers, key=lambda header: (header.target.kind != "model", header.recency), default=None)
    return newest.revision if newest else None

"""One project's part of the evidence."""

import math
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import NamedTuple
from weakref import WeakKeyDictionary

from msgspec.structs import replace
from sqlalchemy import ColumnElement, func, select

from goldgate.analysis.provenance import is_of_product, main_branches
from goldgate.analysis.verdict import SuiteVerdict, Verdict
from goldgate.hub.alerts.review import WINDOW
from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import projects, runs
from goldgate.hub.evidence import sections
from goldgate.hub.evidence.judges import judge_of
from goldgate.hub.evidence.rollouts import canary_of, shadow_of
from goldgate.hub.evidence.sections import leaderboard_of, posture_of
from goldgate.hub.evidence.suites import suite_evidence
from goldgate.hub.evidence.summary import problems_of, qualifier_of, summary_text
from goldgate.hub.gate.assessments import GateContext, gate_context, totalled
from goldgate.hub.gate.checks import as_folder_shows, followed, latest_runs, preferred, verdict_on
from goldgate.hub.projects import policy_of
from goldgate.hub.runs.stored import StoredRun, list_runs, newest_runs
from goldgate.hub.state import Hub
from goldgate.records.evidence import BranchEvidence, ProjectEvidence, SuiteEvidence
from goldgate.records.hub import GateRequest, ProjectView
from goldgate.records.runs import RunHeader
from goldgate.store.revision import named_code, read_code

_REUSE_SECONDS = 10
_BRANCHES_SHOWN = 10
_NO_RUNS = f"there are no release runs in the last {WINDOW.days} days."


class ProjectReading(NamedTuple):
    evidence: ProjectEvidence
    verdicts: list[SuiteVerdict]
    """Behind each row of the suite table."""
    runs: int
    results: int


class _SuiteTable(NamedTuple):
    revision: str | None
    verdict: Verdict
    verdicts: list[SuiteVerdict]
    rows: tuple[SuiteEvidence, ...]
    branch: str | None
    other_branches: tuple[BranchEvidence, ...]


_kept: WeakKeyDictionary[Database, dict[tuple[str, bool], tuple[object, _SuiteTable]]] = WeakKeyDictionary()
"""Each project's last table, with the state of the records that it was made from."""


def read_project(hub: Hub, project: ProjectView, quotes: bool, now: datetime) -> ProjectReading:
    database = hub.database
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
    # A folder's files can change with no record of it.
    if table is None or made_from != state or project.name in hub.folder.configs:
        table = _suite_table(hub, gate_context(database, project.name, moment), quotes)
        kept[project.name, quotes] = state, table

    assessed = [verdict.assessment for verdict in table.verdicts if verdict.assessment]
    policy, today = policy_of(project), moment.date()
    evidence = ProjectEvidence(
        name=project.name,
        public=project.public,
        posture=posture_of(database, project, now),
        decision=table.verdict.decision,
        cause=table.verdict.cause,
        qualifier=qualifier_of(table.verdict),
        summary=summary_text(table.verdict),
        problems=problems_of(table.verdict),
        revision=table.revision,
        branch=table.branch,
        other_branches=table.other_branches,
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


def _suite_table(hub: Hub, context: GateContext, quotes: bool) -> _SuiteTable:
    """A row for each suite that has a run in the window or is required."""
    database, since = hub.database, context.now - WINDOW
    latest = latest_runs(database, context, since=since)
    leading = _leading(latest.values(), context)
    revision = leading.revision if leading else None
    gated, verdict = _verdict_at(hub, context, leading, followed(database, context))
    if not latest and verdict.decision != "pass":
        verdict = replace(verdict, cause=_NO_RUNS, cited=())
    shown = latest | {name: run for name, run in gated.items() if run.header.evidence_time >= since}
    verdicts, rows = [], []
    for name in sorted({*shown, *context.policy.suites, *context.baselines}):
        run, judged = shown.get(name), verdict
        # A run of another revision is judged there.
        if run and run.header.revision != revision:
            judged = verdict_on(database, context, GateRequest(revision=run.header.revision), [run])
        suite = next(suite for suite in judged.suites if suite.name == name)
        row = suite_evidence(database, context, suite, run, revision, quotes)
        rows.append(replace(row, cited=judged is verdict and not verdict.other_causes(suite)))
        verdicts.append(suite if run else replace(suite, assessment=None))
    branch, others = leading.branch if leading else None, tuple(_other_branches(hub, context))
    return _SuiteTable(revision, verdict, verdicts, tuple(rows), branch, others)


def _leading(found: Iterable[StoredRun], context: GateContext) -> RunHeader | None:
    """The product's newest run. One on another target or a bare model leads only if there is no other."""
    question = context.question()
    return max(
        (run.header for run in found),
        key=lambda h: (is_of_product(h, question) is not False, h.target.kind != "model", h.recency),
        default=None,
    )


def _verdict_at(
    hub: Hub, context: GateContext, leading: RunHeader | None, on_branch: ColumnElement[bool]
) -> tuple[dict[str, StoredRun], Verdict]:
    """The deciding runs at a run's revision, and the gate's answer there."""
    if leading is None:
        return {}, verdict_on(hub.database, context, GateRequest(), [])
    # One revision is one code on any branch, but an unknown one is not.
    same_code = [runs.c.revision == leading.revision, *([] if leading.revision else [on_branch])]
    found, request = (
        newest_runs(hub.database, context.project, *same_code),
        GateRequest(revision=leading.revision),
    )
    if config := hub.folder.configs.get(context.project):
        here = named_code(config.root, None, read_code(config.root))
        on_main = {None, *main_branches(context.policy)}
        # The files of another branch say nothing about this one's runs.
        if (
            here.revision == leading.revision
            or here.branch == leading.branch
            or {here.branch, leading.branch} <= on_main
        ):
            request = as_folder_shows(hub.folder, context, request, found)
    return preferred(found, context), verdict_on(hub.database, context, request, found)


def _other_branches(hub: Hub, context: GateContext) -> Iterator[BranchEvidence]:
    database, last_run = hub.database, func.max(runs.c.evidence_time)
    recent = select(runs.c.branch).where(runs.c.project == context.project, runs.c.gateable)
    recent = recent.where(~followed(database, context)).group_by(runs.c.branch)
    recent = recent.having(last_run >= context.now - WINDOW).order_by(last_run.desc())
    for name in database.scalars(recent.limit(_BRANCHES_SHOWN)):
        on_branch = runs.c.branch == name
        if leading := _leading(newest_runs(database, context.project, on_branch), context):
            _, verdict = _verdict_at(hub, context, leading, on_branch)
            yield BranchEvidence(
                name=name,
                revision=leading.revision,
                last_run_at=leading.evidence_time,
                decision=verdict.decision,
                cause=verdict.cause,
            )

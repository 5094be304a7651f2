"""Assesses each stored run once and keeps the outcome, so that no answer rereads its results."""

import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from datetime import UTC, date, datetime
from multiprocessing import get_context
from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from sqlalchemy import select, update

from goldgate.analysis.assessment import Assessment, assess
from goldgate.analysis.figures import Figures
from goldgate.analysis.provenance import GateQuestion, pooled
from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import assessments, promotions, runs
from goldgate.hub.judges.enforcing import counting_judges
from goldgate.hub.projects import get_project, policy_of
from goldgate.hub.runs.stored import StoredRun, enforced_results, get_run, summary_of
from goldgate.records.hashes import content_hash
from goldgate.records.policy import Policy
from goldgate.records.runs import Baseline, RunHeader, TargetInfo
from goldgate.version import __version__

T = TypeVar("T")

_SMALL_RUN = 5_000
"""Runs with more results are read one at a time, so that memory holds only one."""
LARGE_RUN = 50_000
"""A run with more results is totalled in a child process, which gives its memory back."""

# Requests that want the same run wait for one of them instead of all reading it.
_TURNS = [threading.Lock() for _ in range(16)]
# A thread of their own, not a lock: the allocator reuses freed memory only within a thread.
_ONE_AT_A_TIME = ThreadPoolExecutor(1)


class BaselineRef(Struct, frozen=True):
    """A current baseline without its cases."""

    key: int
    hash: str
    score: float
    run_id: str
    promoted_at: datetime
    target: TargetInfo


class GateContext(Struct, frozen=True):
    """What a project's runs are held against at one moment."""

    project: str
    policy: Policy
    baselines: dict[str, BaselineRef]
    judges: tuple[str, ...]
    """The keys of those whose verdicts count."""
    now: datetime

    def question(self, revision: str | None = None) -> GateQuestion:
        targets = {suite: baseline.target for suite, baseline in self.baselines.items()}
        return GateQuestion(revision=revision, now=self.now, policy=self.policy, baseline_targets=targets)


class StoredRuns:
    """Some of a project's runs, as the gate reads them."""

    def __init__(self, database: Database, context: GateContext, found: Iterable[StoredRun]) -> None:
        self._database, self._context = database, context
        self._runs = {run.header.id: run for run in found}

    def assess(self, header: RunHeader) -> Assessment:
        return assessment_of(self._database, self._runs[header.id], self._context)

    def assess_earlier(self, header: RunHeader) -> Assessment | None:
        return self.assess(header) if self._runs[header.id].footer else None

    def assess_together(self, run: Assessment, earlier: Sequence[RunHeader]) -> Assessment:
        own, *others = (self._runs[header.id] for header in (run.header, *earlier))
        return within_memory(_assess_together, self._database, own, others, run, self._context)


def gate_context(database: Database, project: str, now: datetime | None = None) -> GateContext:
    found = get_project(database, project)
    query = select(promotions.c.suite, *(promotions.c[name] for name in BaselineRef.__struct_fields__))
    with database.reading() as connection:
        rows = connection.execute(query.where(promotions.c.project == project, promotions.c.current))
        baselines = {suite: BaselineRef(*fields) for suite, *fields in rows}
        judges = counting_judges(connection, project)
    return GateContext(project, policy_of(found), baselines, judges, now or datetime.now(UTC))


def read_baseline(database: Database, reference: BaselineRef | None) -> Baseline | None:
    if reference is None:
        return None
    query = select(promotions.c.baseline).where(promotions.c.key == reference.key)
    baseline: Baseline = database.scalar(query)
    return baseline


def assessment_of(database: Database, run: StoredRun, context: GateContext) -> Assessment:
    baseline, policy = context.baselines.get(run.header.suite), context.policy
    today = context.now.astimezone(UTC).date()
    # The day matters only through the quarantines that it leaves in force.
    in_force = [today <= entry.expires for entry in policy.quarantines]
    inputs = (__version__, run.result_count, run.footer, baseline and baseline.hash, policy, in_force)
    inputs_hash = content_hash((*inputs, context.judges))
    if kept := _kept(database, run, inputs_hash):
        return kept
    with _TURNS[run.key % len(_TURNS)]:
        if kept := _kept(database, run, inputs_hash):
            return kept
        assessment = within_memory(_assess, database, run, baseline, policy, today)
        _keep(database, run, inputs_hash, assessment)
    return assessment


def totalled(database: Database, run: StoredRun) -> StoredRun:
    """The run with its totals up to date."""
    if run.totalled:
        return run
    project = run.header.project
    assessment_of(database, run, gate_context(database, project))
    return get_run(database, project, run.header.id)


def within_memory(work: Callable[..., T], database: Database, run: StoredRun, *arguments: Any) -> T:
    """Calls `work(database, run, *arguments)`, a module-level function that reads the whole run."""
    if run.result_count <= _SMALL_RUN:
        return work(database, run, *arguments)
    if run.result_count <= LARGE_RUN:
        return _ONE_AT_A_TIME.submit(work, database, run, *arguments).result()
    return _ONE_AT_A_TIME.submit(_in_child, work, database.location, run, *arguments).result()


def _in_child(work: Callable[..., T], *arguments: Any) -> T:
    with ProcessPoolExecutor(1, get_context("spawn")) as child:
        return child.submit(_reconnected, work, *arguments).result()


def _reconnected(work: Callable[..., T], location: str, *arguments: Any) -> T:
    return work(Database(location), *arguments)


def _assess(
    database: Database, run: StoredRun, baseline: BaselineRef | None, policy: Policy, today: date
) -> Assessment:
    return assess(summary_of(database, run), read_baseline(database, baseline), policy, today)


def _assess_together(
    database: Database, run: StoredRun, earlier: Sequence[StoredRun], alone: Assessment, context: GateContext
) -> Assessment:
    others = (enforced_results(database, one) for one in earlier)
    summary = pooled(alone, context.policy, enforced_results(database, run), others)
    baseline = read_baseline(database, context.baselines.get(run.header.suite))
    return assess(summary, baseline, context.policy, context.now.astimezone(UTC).date())


def _kept(database: Database, run: StoredRun, inputs_hash: str) -> Assessment | None:
    same = (assessments.c.run == run.key, assessments.c.inputs_hash == inputs_hash)
    text = database.scalar(select(assessments.c.assessment).where(*same))
    try:
        return None if text is None else msgspec.json.decode(text, type=Assessment)
    except msgspec.ValidationError:
        return None  # Kept by a build whose Assessment had other fields.


def _keep(database: Database, run: StoredRun, inputs_hash: str, assessment: Assessment) -> None:
    kept = {"inputs_hash": inputs_hash, "assessment": msgspec.json.encode(assessment).decode()}
    unchanged = update(runs).where(runs.c.key == run.key, runs.c.result_count == run.result_count)
    with database.writing() as connection:
        if connection.execute(unchanged.values(totalled=True, **_totals(assessment.figures))).rowcount:
            connection.execute(database.upsert(assessments, run=run.key, **kept))


def _totals(figures: Figures) -> dict[str, float | None]:
    spendings = (figures.spending, figures.judge_spending)
    costs = [spending.cost_usd for spending in spendings if spending.cost_usd is not None]
    return {
        "score": figures.score,
        "planned": figures.planned,
        "scored": figures.scored,
        "passed": figures.passed,
        "errors": figures.errors,
        "cost_usd": sum(costs) if costs else None,
        "calls": sum(spending.calls for spending in spendings),
        "unpriced_calls": sum(spending.unpriced_calls for spending in spendings),
    }

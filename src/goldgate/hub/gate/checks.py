"""Gathers from the database what the gate needs, and records each answer."""

from collections.abc import Iterable, Mapping
from datetime import datetime

from msgspec.structs import replace
from sqlalchemy import ColumnElement, insert

from goldgate.analysis.gate import GateQuestion, gate_verdict, runs_for_gate
from goldgate.analysis.verdict import Cause, Verdict
from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import gate_checks, runs
from goldgate.hub.gate.assessments import GateContext, assessment_of, gate_context
from goldgate.hub.runs.stored import StoredRun, newest_runs
from goldgate.records.hub import Checkout, GateRequest

_PUSH = "`goldgate push` sends it"


def answer_gate(
    database: Database, project: str, request: GateRequest, asked_by: str, *, record: bool = True
) -> Verdict:
    context = gate_context(database, project)
    verdict = verdict_on(database, context, request, runs_at(database, context, request.revision))
    compared = any(suite.counts and suite.state != "not compared" for suite in verdict.suites)
    check = insert(gate_checks).values(
        project=project,
        asked_at=context.now,
        asked_by=asked_by,
        revision=request.revision,
        strict=request.strict,
        decision=verdict.decision,
        could_block=compared or verdict.decision != "pass",
        cause=verdict.cause,
    )
    if record:
        with database.writing() as connection:
            connection.execute(check)
    return verdict


def verdict_on(
    database: Database, context: GateContext, request: GateRequest, chosen: Mapping[str, StoredRun]
) -> Verdict:
    """`chosen` has a run for each suite."""
    question = GateQuestion(
        revision=request.revision,
        now=context.now,
        policy=context.policy,
        baseline_targets={suite: baseline.target for suite, baseline in context.baselines.items()},
        suite_hashes=request.suite_hashes,
        objections=_objections(request, context, chosen),
        strict=request.strict,
    )
    return gate_verdict([assessment_of(database, run, context) for run in chosen.values()], question)


def runs_at(database: Database, context: GateContext, revision: str | None) -> dict[str, StoredRun]:
    """By suite, the runs that the gate reads at a revision."""
    return latest_runs(database, context, runs.c.revision == revision)


def latest_runs(
    database: Database, context: GateContext, *where: ColumnElement[bool], since: datetime | None = None
) -> dict[str, StoredRun]:
    """By suite, the run that the gate would prefer among those that meet `where`, whatever their revision."""
    newest = newest_runs(database, context.project, *where)
    candidates = {run.header.id: run for run in newest if since is None or run.header.evidence_time >= since}
    headers = (replace(run.header, revision=None) for run in candidates.values())
    chosen = runs_for_gate(headers, None, context.policy)
    return {suite: candidates[header.id] for suite, header in chosen.items()}


def _objections(request: GateRequest, context: GateContext, chosen: Iterable[str]) -> Mapping[str, Cause]:
    found = {
        suite: Cause("inconclusive", "no run", f"{suite} has newer results here than on the hub").with_remedy(
            _PUSH
        )
        for suite in request.unpushed
    }
    if (checkout := request.checkout) is None:
        return found
    held = {suite: baseline.hash for suite, baseline in context.baselines.items()}
    for suite in {*held, *checkout.baseline_hashes}:
        if suite not in checkout.baseline_hashes:
            finding = f"{suite} has a baseline on the hub but none here"
            found[suite] = _difference(finding, "see `goldgate push --prune`")
        elif held.get(suite) != checkout.baseline_hashes[suite]:
            found[suite] = _difference(f"the baseline of {suite} here differs from the hub's")
    if difference := _difference_in_rules(checkout, context):
        for suite in {*chosen, *held, *checkout.policy.suites, *context.policy.suites}:
            found.setdefault(suite, difference)
    return found


def _difference_in_rules(checkout: Checkout, context: GateContext) -> Cause | None:
    if checkout.policy != context.policy:
        return _difference("the policy here differs from the hub's")
    # The hub would pass over every failure that such a judge found.
    if set(checkout.judges) - set(context.judges):
        remedy = f"{_PUSH}, unless the hub's labels overrule it"
        return _difference("a calibration here is not in force on the hub", remedy)
    return None


def _difference(finding: str, remedy: str = f"update the checkout, or {_PUSH}") -> Cause:
    return Cause("inconclusive", "baseline differs", finding).with_remedy(remedy)

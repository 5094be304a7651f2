"""Gathers from the database what the gate needs, and records each answer."""

from collections.abc import Iterable, Mapping
from datetime import datetime

from msgspec.structs import replace
from sqlalchemy import ColumnElement, insert, select

from goldgate.analysis.gate import GateQuestion, gate_verdict, runs_for_gate
from goldgate.analysis.verdict import Cause, Verdict
from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import gate_checks, runs
from goldgate.hub.gate.assessments import GateContext, assessment_of, gate_context
from goldgate.hub.runs.stored import StoredRun, newest_runs
from goldgate.records.hub import Checkout, GateCheckView, GateRequest

_PUSH = "`goldgate push` sends it"


def answer_gate(
    database: Database, project: str, request: GateRequest, asked_by: str, *, record: bool = True
) -> Verdict:
    context = gate_context(database, project)
    chosen = runs_at(database, context, request.revision)
    objections = _objections(request, context, chosen)
    question = replace(
        question_of(context, request.revision),
        suite_hashes=request.suite_hashes,
        objections=objections,
        strict=request.strict,
    )
    verdict = gate_verdict([assessment_of(database, run, context) for run in chosen.values()], question)
    if objections and verdict.decision != "fail":
        # Even for an advisory or overridden suite: what differs may be the very thing that makes it so.
        texts = dict.fromkeys(cause.text for cause in objections.values())
        verdict = replace(verdict, decision="inconclusive", cause="; ".join(texts) + ".")
    if record:
        _record(database, context, request, verdict, asked_by)
    return verdict


def question_of(context: GateContext, revision: str | None) -> GateQuestion:
    return GateQuestion(
        revision=revision,
        now=context.now,
        policy=context.policy,
        baseline_targets={suite: baseline.target for suite, baseline in context.baselines.items()},
        suite_hashes={},
    )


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


def list_gate_checks(database: Database, project: str, limit: int, offset: int = 0) -> list[GateCheckView]:
    """Newest first."""
    query = select(*(gate_checks.c[name] for name in GateCheckView.__struct_fields__))
    query = query.where(gate_checks.c.project == project).order_by(gate_checks.c.asked_at.desc())
    with database.reading() as connection:
        return [
            GateCheckView(**row._asdict()) for row in connection.execute(query.limit(limit).offset(offset))
        ]


def _objections(request: GateRequest, context: GateContext, chosen: Iterable[str]) -> Mapping[str, Cause]:
    found = {
        suite: Cause("inconclusive", "no run", f"{suite} has newer results here than on the hub; {_PUSH}")
        for suite in request.unpushed
    }
    if (checkout := request.checkout) is None:
        return found
    held = {suite: baseline.hash for suite, baseline in context.baselines.items()}
    for suite in sorted({*held, *checkout.baseline_hashes}):
        if suite not in checkout.baseline_hashes:
            text = f"{suite} has a baseline on the hub but none here; see `goldgate push --prune`"
            found[suite] = Cause("inconclusive", "baseline differs", text)
        elif held.get(suite) != checkout.baseline_hashes[suite]:
            text = f"the baseline of {suite} here differs from the hub's; update the checkout, or {_PUSH}"
            found[suite] = Cause("inconclusive", "baseline differs", text)
    if difference := _difference_in_rules(checkout, context):
        for suite in {*chosen, *held, *checkout.policy.suites, *context.policy.suites}:
            found.setdefault(suite, Cause("inconclusive", "baseline differs", difference))
    return found


def _difference_in_rules(checkout: Checkout, context: GateContext) -> str | None:
    if checkout.policy != context.policy:
        return f"the policy here differs from the hub's; update the checkout, or {_PUSH}"
    # The hub would pass over every failure that such a judge found.
    if set(checkout.judges) - set(context.judges):
        return f"a calibration here is not in force on the hub; {_PUSH}, unless the hub's labels overrule it"
    return None


def _record(
    database: Database, context: GateContext, request: GateRequest, verdict: Verdict, by: str
) -> None:
    compared = any(suite.counts and suite.state != "not compared" for suite in verdict.suites)
    row = {
        "project": context.project,
        "asked_at": context.now,
        "asked_by": by,
        "revision": request.revision,
        "strict": request.strict,
        "decision": verdict.decision,
        "could_block": compared or verdict.decision != "pass",
        "cause": verdict.cause,
    }
    with database.writing() as connection:
        connection.execute(insert(gate_checks), row)

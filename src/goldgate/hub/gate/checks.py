"""Gathers from the database what the gate needs, and records each answer."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta

from msgspec.structs import replace
from sqlalchemy import ColumnElement, insert, select, true

from goldgate.analysis import provenance
from goldgate.analysis.gate import answer, unanswerable_verdict
from goldgate.analysis.verdict import Cause, Verdict
from goldgate.client.gate import as_found_in
from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import gate_checks, runs
from goldgate.hub.gate.assessments import GateContext, StoredRuns, gate_context
from goldgate.hub.runs.stored import StoredRun, list_runs, newest_runs, runs_like
from goldgate.hub.state import Hub, ShownFolder
from goldgate.hub.web.parameters import Paging
from goldgate.records.hub import Checkout, GateRequest
from goldgate.store.revision import Code, read_code

_PUSH = "`goldgate push` sends it"
_NO_REVISION = "none was given, and a hub cannot tell which code the runs without one measured"


def answer_gate(
    hub: Hub, project: str, request: GateRequest, asked_by: str, *, record: bool = True
) -> Verdict:
    database = hub.database
    context = gate_context(database, project)
    if request.checkout and not context.policy.demands:
        # The hub's policy came from a client that sent none.
        context = replace(context, policy=replace(context.policy, demands=request.checkout.policy.demands))
    # Outside git, a hub that shows the folder knows as much about its runs as `gate` does there.
    shown = None if request.checkout else hub.folder.configs.get(project)
    if request.revision or (shown and read_code(shown.root) == Code()):
        found = newest_runs(database, project, runs.c.revision == request.revision)
        if request.checkout is None:
            request = as_folder_shows(hub.folder, context, request, found)
        verdict = verdict_on(database, context, request, found)
    else:
        verdict = unanswerable_verdict(provenance.unknown_revision(_NO_REVISION))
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
        runs={suite.name: suite.assessment.header.id for suite in verdict.suites if suite.assessment},
    )
    if record:
        with database.writing() as connection:
            connection.execute(check)
    return verdict


def as_folder_shows(
    folder: ShownFolder, context: GateContext, request: GateRequest, newest: Iterable[StoredRun]
) -> GateRequest:
    """A hub that shows a folder asks of it what `gate --hub` would."""
    if (config := folder.configs.get(context.project)) is None:
        return request
    found = as_found_in(config, [run.view() for run in preferred(newest, context, request.target).values()])
    return replace(
        request,
        suite_hashes=found.suite_hashes | request.suite_hashes,
        edited=found.edited | request.edited,
        unreadable={**found.unreadable, **folder.refused, **request.unreadable},
    )


def verdict_on(
    database: Database, context: GateContext, request: GateRequest, newest: Sequence[StoredRun]
) -> Verdict:
    """`newest` are runs at the request's revision, among which are those that decide."""
    question = replace(
        context.question(request.revision),
        suite_hashes=request.suite_hashes,
        edited=request.edited,
        unreadable=request.unreadable,
        objections=_objections(request, context, {run.header.suite for run in newest}),
        target=request.target,
        strict=request.strict,
    )
    found = {run.header.id: run for run in newest}
    for header in provenance.runs_for_gate([run.header for run in newest], question).values():
        found |= {run.header.id: run for run in _same_code(database, context, found[header.id])}
    return answer(
        question, [run.header for run in found.values()], StoredRuns(database, context, found.values())
    )


def _same_code(database: Database, context: GateContext, run: StoredRun) -> list[StoredRun]:
    """The fresh runs that may be repeats of this one."""
    header = run.header
    if header.revision is None:
        return []
    alike = (
        runs.c.revision == header.revision,
        runs_like(header),
        runs.c.evidence_time >= context.now - timedelta(hours=min(context.policy.max_age_hours, 1e6)),
    )
    return list_runs(database, context.project, *alike, paging=Paging(limit=5 * provenance.MOST_EARLIER_RUNS))


def runs_at(
    database: Database, context: GateContext, revision: str | None, target: str | None = None
) -> dict[str, StoredRun]:
    """By suite, the runs that the gate reads at a revision."""
    return preferred(newest_runs(database, context.project, runs.c.revision == revision), context, target)


def latest_runs(
    database: Database, context: GateContext, *where: ColumnElement[bool], since: datetime | None = None
) -> dict[str, StoredRun]:
    """By suite, the run that the gate would prefer among the main branch's, whatever their revision."""
    newest = newest_runs(database, context.project, followed(database, context), *where)
    return preferred((run for run in newest if since is None or run.header.evidence_time >= since), context)


def followed(database: Database, context: GateContext) -> ColumnElement[bool]:
    """The main branch's runs, or all runs where none is named and no usual one has been run on."""
    on_main = runs.c.branch.in_(["", *provenance.main_branches(context.policy)])
    any_run = select(runs.c.key).where(runs.c.project == context.project, runs.c.gateable, on_main).limit(1)
    return on_main if context.policy.main_branch or database.first(any_run) else true()


def preferred(
    found: Iterable[StoredRun], context: GateContext, target: str | None = None
) -> dict[str, StoredRun]:
    by_id = {run.header.id: run for run in found}
    headers, question = [run.header for run in by_id.values()], replace(context.question(), target=target)
    return {
        suite: by_id[header.id] for suite, header in provenance.latest_by_suite(headers, question).items()
    }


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
    # An older client knows nothing of the demands, and is held to the hub's.
    if replace(checkout.policy, demands=checkout.policy.demands or context.policy.demands) != context.policy:
        return _difference("the policy here differs from the hub's")
    # The hub would pass over every failure that such a judge found.
    if set(checkout.judges) - set(context.judges):
        remedy = f"{_PUSH}, unless the hub's labels overrule it"
        return _difference("a calibration here is not in force on the hub", remedy)
    return None


def _difference(finding: str, remedy: str = f"update the checkout, or {_PUSH}") -> Cause:
    return Cause("inconclusive", "baseline differs", finding).with_remedy(remedy)

"""The one function behind the evidence in the API, the page, the terminal and the static site."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from goldgate.hub.access.visitor import Visitor
from goldgate.hub.alerts.review import WINDOW, list_alerts
from goldgate.hub.db.tables import alerts, runs
from goldgate.hub.evidence.caveats import evidence_caveats
from goldgate.hub.evidence.project import ProjectReading, read_project
from goldgate.hub.projects import policy_of, visible_projects
from goldgate.hub.published_failures import list_failures
from goldgate.hub.runs.stored import list_runs
from goldgate.hub.state import Hub
from goldgate.hub.web.parameters import Paging
from goldgate.phrasing import counted
from goldgate.records.evidence import EVIDENCE_SCHEMA, Definition, Evidence, Headline, Provenance
from goldgate.records.hub import AlertView, FailureView, ProjectView
from goldgate.version import __version__

_RESOLVED_SHOWN = 50


def evidence_for(
    hub: Hub,
    visitor: Visitor,
    project: str | None = None,
    *,
    answers: bool | None = None,
    from_files: bool = False,
) -> Evidence:
    """What `visitor` may see of one project, or of all. `answers` None quotes cases as each project chose.

    `from_files` says that the hub was filled just now from a folder, which holds no gate check and no alert.
    """
    database, now = hub.database, datetime.now(UTC)
    projects = visible_projects(database, visitor, project)

    def quotes(view: ProjectView) -> bool:
        if answers is None:
            return view.show_answers
        return answers and (view.show_answers or visitor.may("read", view.name))

    readings = [read_project(hub, view, quotes(view), now) for view in projects]
    theirs = alerts.c.project.in_([view.name for view in projects])
    still_open = list_alerts(database, theirs, alerts.c.resolved_at.is_(None))
    resolved = list_alerts(
        database, theirs, alerts.c.resolved_at >= now - WINDOW, paging=Paging(limit=_RESOLVED_SHOWN)
    )
    if from_files:
        readings = list(map(_without_gate_checks, readings))
        still_open = _dated_by_their_runs(hub, projects, still_open)
    failures = [entry for view in projects for entry in list_failures(database, view.name)]
    return Evidence(
        schema=EVIDENCE_SCHEMA,
        headline=_headline(readings, len(still_open)),
        projects=tuple(reading.evidence for reading in readings),
        alerts=(*still_open, *resolved),
        alerts_text=_local_alerts_text(still_open) if from_files else _alerts_text(still_open, resolved),
        caveats=evidence_caveats(readings, hub.left_out.seen_by(visitor)),
        failures=tuple(sorted(failures, key=lambda entry: entry.date, reverse=True)),
        failures_text=_failures_text(failures),
        terms=TERMS,
        provenance=_provenance(readings, "local run files" if from_files else "the hub's records", now),
    )


def _headline(readings: Sequence[ProjectReading], open_alerts: int) -> Headline:
    projects = [reading.evidence for reading in readings]
    suites = [suite for project in projects for suite in project.suites]
    return Headline(
        projects=len(projects),
        gating=sum(project.posture.declared == "gating" for project in projects),
        advisory=sum(project.posture.declared == "advisory" for project in projects),
        suites=len(suites),
        cases=sum(suite.cases or 0 for suite in suites),
        regressed=sum(suite.regressed for suite in suites),
        human_labels=sum(project.judge.human_labels for project in projects),
        kappa=min(
            (project.judge.kappa for project in projects if project.judge.kappa is not None), default=None
        ),
        safety_probes=sum(project.safety.probes for project in projects),
        alerts=open_alerts,
        failing=sum(project.decision == "fail" for project in projects),
        inconclusive=sum(project.decision == "inconclusive" for project in projects),
    )


def _without_gate_checks(reading: ProjectReading) -> ProjectReading:
    posture = reading.evidence.posture
    text = f"declared {posture.declared}; only a hub records gate checks, and no hub was asked"
    return reading._replace(evidence=replace(reading.evidence, posture=replace(posture, text=text)))


def _dated_by_their_runs(
    hub: Hub, projects: Sequence[ProjectView], found: Sequence[AlertView]
) -> list[AlertView]:
    max_age = {view.name: timedelta(hours=policy_of(view).max_age_hours) for view in projects}
    dated = []
    for alert in found:
        (run,) = list_runs(hub.database, alert.project, runs.c.id == alert.run_id)
        wait = max_age[alert.project] if alert.kind == "staleness" else timedelta()
        dated.append(replace(alert, raised_at=run.header.evidence_time + wait))
    return sorted(dated, key=lambda alert: alert.raised_at, reverse=True)


def _local_alerts_text(still_open: Sequence[AlertView]) -> str:
    found = f"{counted(len(still_open), 'open alert')}, dated by those runs" if still_open else "no alert"
    return (
        f"The latest runs give rise to {found}. Only a hub keeps a history of alerts, and no hub was asked."
    )


def _alerts_text(still_open: Sequence[AlertView], resolved: Sequence[AlertView]) -> str:
    if not still_open and not resolved:
        return (
            f"No alert is on record for the last {WINDOW.days} days. "
            "That is an absence of records, not evidence that nothing went wrong."
        )
    ended = f"the latest {_RESOLVED_SHOWN}" if len(resolved) == _RESOLVED_SHOWN else str(len(resolved))
    return f"{counted(len(still_open), 'open alert')}, and {ended} resolved in the last {WINDOW.days} days."


def _failures_text(failures: Sequence[FailureView]) -> str:
    if not failures:
        return "No failure has been written up. That is an absence of entries, not of failures."
    entries, linked = (
        counted(len(failures), "written entry", "written entries"),
        sum(f.verified for f in failures),
    )
    return f"{entries}, {linked:,} linked to a stored run. The accounts are their authors' own."


def _provenance(readings: Sequence[ProjectReading], source: str, now: datetime) -> Provenance:
    run_count, results = sum(one.runs for one in readings), sum(one.results for one in readings)
    return Provenance(
        generated_at=now,
        window_days=WINDOW.days,
        source=source,
        runs=run_count,
        results=results,
        goldgate_version=__version__,
        text=(
            f"Generated {now:%Y-%m-%d %H:%M} UTC by goldgate {__version__} from {source}: "
            f"{counted(run_count, 'run')} and {counted(results, 'result')} in the last {WINDOW.days} days."
        ),
    )


TERMS = (
    Definition("Suite", "A versioned file of cases. Each case is an input with checks on the answer."),
    Definition("Score", "The weighted mean of the scored cases, in points from 0 to 100."),
    Definition("Coverage", "The share of planned results that were scored. An error is never a score."),
    Definition("Baseline", "A run that someone promoted. Later runs are compared with it."),
    Definition("Delta", "The score minus the baseline's, over the cases that both hold."),
    Definition(
        "Regressed",
        "Worse than the baseline by more than the policy allows and, with repeats, more than noise.",
    ),
    Definition(
        "Verdict", "Pass, fail or inconclusive: what the gate would answer now for the project's revision."
    ),
    Definition(
        "Revision",
        "The code that a run measured. A project's is that of its main branch's newest run.",
    ),
    Definition("Posture", "Gating means a verdict can block a release; advisory means it only informs."),
    Definition(
        "Gate check", "A request for a verdict. The hub sees that it was asked, not that it was obeyed."
    ),
    Definition("Stale", "Older than the project's policy lets the gate use."),
    Definition("p50, p95", "The time within which half, and 95%, of the timed cases were answered."),
    Definition(
        "Judge", "A model that grades answers. It counts only while it agrees well enough with people."
    ),
    Definition(
        "Kappa", "Agreement between the judge and people beyond chance: 0 is chance and 1 is perfect."
    ),
    Definition(
        "Probe, finding", "A probe tries to draw out unsafe behaviour. A finding is one that succeeded."
    ),
    Definition("Quarantine", "A case that still runs but decides nothing, for a stated reason and time."),
    Definition(
        "Override", "A suite let through the gate whatever it measured, for a stated reason and time."
    ),
    Definition(
        "Shadow replay", "Golden cases replayed against a candidate build. No user traffic is mirrored."
    ),
    Definition("Canary", "A release tried on a share of real traffic first."),
)

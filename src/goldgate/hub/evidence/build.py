"""The one function behind the evidence in the API, the page, the terminal and the static site."""

from collections.abc import Sequence
from datetime import UTC, datetime

from goldgate.client.evidence import EVIDENCE_SCHEMA, Evidence, Headline, Provenance
from goldgate.hub.access.sight import projects_in_sight
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.alerts import WINDOW, list_alerts
from goldgate.hub.evidence.gaps import gaps_of
from goldgate.hub.evidence.project import ProjectReading, read_project
from goldgate.hub.evidence.terms import TERMS
from goldgate.hub.failures import list_failures
from goldgate.hub.settings import Hub
from goldgate.hub.tables.alerts import alerts
from goldgate.phrasing import counted
from goldgate.records.hub import AlertView, FailureView, ProjectView
from goldgate.version import __version__

_RESOLVED_SHOWN = 50


def evidence_for(
    hub: Hub,
    visitor: Visitor,
    project: str | None = None,
    *,
    answers: bool | None = None,
    source: str = "the hub's records",
) -> Evidence:
    """What `visitor` may see of one project, or of all. `answers` None quotes cases as each project chose."""
    database, now = hub.database, datetime.now(UTC)
    projects = projects_in_sight(database, visitor, project)

    def quotes(view: ProjectView) -> bool:
        if answers is None:
            return view.show_answers
        return answers and (view.show_answers or visitor.may("read", view.name))

    readings = [read_project(database, view, quotes(view), now) for view in projects]
    theirs = alerts.c.project.in_([view.name for view in projects])
    still_open = list_alerts(database, theirs, alerts.c.resolved_at.is_(None))
    resolved = list_alerts(database, theirs, alerts.c.resolved_at >= now - WINDOW, limit=_RESOLVED_SHOWN)
    failures = [entry for view in projects for entry in list_failures(database, view.name)]
    return Evidence(
        schema=EVIDENCE_SCHEMA,
        headline=_headline(readings, len(still_open)),
        projects=tuple(reading.evidence for reading in readings),
        alerts=(*still_open, *resolved),
        alerts_text=_alerts_text(still_open, resolved),
        caveats=gaps_of(readings, hub.left_out.seen_by(visitor)),
        failures=tuple(sorted(failures, key=lambda entry: entry.date, reverse=True)),
        failures_text=_failures_text(failures),
        terms=TERMS,
        provenance=_provenance(readings, source, now),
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
    runs, results = sum(reading.runs for reading in readings), sum(reading.results for reading in readings)
    return Provenance(
        generated_at=now,
        window_days=WINDOW.days,
        source=source,
        runs=runs,
        results=results,
        goldgate_version=__version__,
        text=(
            f"Generated {now:%Y-%m-%d %H:%M} UTC by goldgate {__version__} from {source}: "
            f"{counted(runs, 'run')} and {counted(results, 'result')} in the last {WINDOW.days} days."
        ),
    )

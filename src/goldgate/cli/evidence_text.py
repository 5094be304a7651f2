"""The evidence, for a terminal."""

from collections.abc import Iterator

from goldgate.phrasing import counted, duration, one_line, percent, points, signed
from goldgate.records.evidence import Evidence, Headline, ProjectEvidence, SuiteEvidence
from goldgate.reports.table import columns

_HEADINGS = (
    *("suite", "state", "score", "baseline", "delta", "coverage"),
    *("cases", "runs", "p50", "p95", "last run"),
)


def evidence_text(evidence: Evidence) -> str:
    lines = [_headline(evidence.headline)]
    for project in evidence.projects:
        lines += ["", *_project(project)]
    lines += ["", "Alerts", f"  {evidence.alerts_text}"]
    lines += columns(
        (
            [
                "resolved" if alert.resolved_at else "open",
                f"{alert.raised_at:%Y-%m-%d %H:%M}",
                alert.project,
                alert.text,
            ]
            for alert in evidence.alerts
        ),
        "  ",
    )
    lines += ["", "Failures we publish", f"  {evidence.failures_text}"]
    lines += columns(
        ([str(f.date), f.status, f.id, f.title, f.verification] for f in evidence.failures), "  "
    )
    lines += [
        "",
        "What this does not cover",
        *(f"  - {one_line(one.text)}" for one in evidence.caveats),
    ]
    return "\n".join([*lines, "", evidence.provenance.text])


def _headline(counts: Headline) -> str:
    kappa = "unavailable (no calibration)" if counts.kappa is None else f"{counts.kappa:.2f}"
    return (
        f"{counted(counts.projects, 'project')} ({counts.gating} gating, {counts.advisory} advisory), "
        f"{counts.failing} failing, {counts.inconclusive} inconclusive, "
        f"{counted(counts.suites, 'suite')}, {counted(counts.cases, 'case')} in the latest runs, "
        f"{counts.regressed} regressed now, {counted(counts.alerts, 'open alert')}\n"
        f"{counted(counts.safety_probes, 'safety probe')}, {counted(counts.human_labels, 'human label')}, "
        f"kappa {kappa}"
    )


def _project(project: ProjectEvidence) -> Iterator[str]:
    decision = project.decision.upper() + (f", {project.qualifier}" if project.qualifier else "")
    yield one_line(f"{project.name}: {decision}: {project.summary or project.cause}")
    in_brief = project.summary not in ("", project.cause)
    if in_brief:
        for problem in project.problems:
            yield one_line(f"  - {problem.why}" + (f" It is {problem.excused}." if problem.excused else ""))
    facts = [
        ["revision", project.revision or "unavailable (none recorded)"],
        ["posture", project.posture.text],
    ]
    facts += [["branch", project.branch]] if project.branch else []
    facts += [["other branch", f"{one.name}: {one.decision}: {one.cause}"] for one in project.other_branches]
    facts += [["judge", project.judge.text], ["safety", project.safety.text]]
    facts += [["", f"{category.name}: {category.text}"] for category in project.safety.categories]
    yield from columns([*facts, ["cost", project.cost.text]], "  ")
    if project.suites:
        yield ""
        yield from columns([_HEADINGS, *map(_suite, project.suites)], "  ")
    for suite in project.suites:
        notes = (suite.cause * (suite.decision != "pass"), suite.news)
        yield from (one_line(f"  {note}") for note in notes if in_brief and note)
        if suite.delta_note:
            yield one_line(f"  {suite.name}: {suite.delta_note}")


def _suite(suite: SuiteEvidence) -> list[str]:
    last_run = f"{suite.last_run_at:%Y-%m-%d %H:%M}" if suite.last_run_at else "none"
    return [
        suite.name,
        suite.state if suite.gating else f"{suite.state} (advisory)",
        *("none" if share is None else points(share) for share in (suite.score, suite.baseline)),
        "none" if suite.delta is None else signed(suite.delta),
        "none" if suite.coverage is None else percent(suite.coverage),
        "none" if suite.cases is None else f"{suite.cases:,}",
        f"{suite.runs:,}",
        *("untimed" if time is None else duration(time) for time in (suite.p50_ms, suite.p95_ms)),
        f"{last_run} (another revision)" if suite.other_revision else last_run,
    ]

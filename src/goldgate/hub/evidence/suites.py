"""A row of the suite table."""

from typing import Any

from sqlalchemy import ColumnElement, func, select

from goldgate.analysis.assessment import Assessment
from goldgate.analysis.comparison import Change
from goldgate.analysis.profiles import headlines
from goldgate.analysis.provenance import answered_at, judged_causes
from goldgate.analysis.verdict import SuiteVerdict
from goldgate.hub.alerts.review import WINDOW
from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import runs
from goldgate.hub.evidence.summary import news_of
from goldgate.hub.gate.assessments import GateContext
from goldgate.hub.gate.checks import followed
from goldgate.hub.runs.history import ever_promoted
from goldgate.hub.runs.stored import StoredRun, results_of_case, runs_like, share
from goldgate.phrasing import counted, points, shorten
from goldgate.records.evidence import Example, SuiteEvidence, TrendPoint
from goldgate.records.responses import as_text
from goldgate.reports.case_view import case_view, weakest_repeat

_TREND_POINTS = 30
_EXAMPLES = 5
_QUOTED_CHARACTERS = 1_000


def suite_evidence(
    database: Database,
    context: GateContext,
    verdict: SuiteVerdict,
    run: StoredRun | None,
    revision: str | None,
    quotes: bool,
) -> SuiteEvidence:
    baseline, assessment = context.baselines.get(verdict.name), verdict.assessment
    cause = "; ".join(cause.finding or cause.text for cause in verdict.causes) + "."
    standing: dict[str, Any] = {
        "name": verdict.name,
        "gating": verdict.gating,
        "decision": verdict.decision,
        "state": verdict.state,
        "cause": cause,
        "baseline": baseline.score if baseline else None,
    }
    if run is None or assessment is None:
        return SuiteEvidence(regressed=False, runs=0, trend=(), **standing)
    header, figures = run.header, assessment.figures
    change, latency = assessment.comparison.change if assessment.comparison else None, figures.latency_ms
    # A line that mixed the product's runs with another target's or branch's would show false moves.
    alike = (
        runs.c.project == context.project,
        runs_like(header),
        followed(database, context),
        runs.c.evidence_time >= context.now - WINDOW,
    )
    run_count = database.scalar(select(func.count()).where(*alike))
    return SuiteEvidence(
        regressed=_has_regressed(verdict, assessment),
        runs=run_count,
        trend=_trend(database, context.project, alike),
        run_id=header.id,
        last_run_at=answered_at(assessment),
        revision=header.revision,
        other_revision=header.revision != revision,
        score=figures.score,
        coverage=figures.coverage,
        delta=change.delta if change else None,
        delta_note=_delta_note(change, figures.score, standing["baseline"]),
        news=news_of(verdict),
        cases=header.case_count,
        p50_ms=latency.p50 if latency else None,
        p95_ms=latency.p95 if latency else None,
        timed=latency.n if latency else 0,
        headlines=headlines(header, figures),
        examples=_examples(database, run, assessment) if quotes else (),
        **standing,
    )


def _delta_note(change: Change | None, score: float | None, baseline: float | None) -> str:
    if change is None or (points(change.before), points(change.after)) == (points(baseline), points(score)):
        return ""
    return (
        f"The delta is over the {counted(change.cases, 'case')} that can be compared with the baseline: "
        f"{points(change.before)} then, {points(change.after)} now."
    )


def _has_regressed(verdict: SuiteVerdict, assessment: Assessment) -> bool:
    """Going stale does not mend a regression."""
    causes = judged_causes([assessment], "gate")[0] if verdict.state == "stale" else verdict.causes
    return any(cause.state == "regressed" for cause in causes)


def _trend(
    database: Database, project: str, alike: tuple[ColumnElement[bool], ...]
) -> tuple[TrendPoint, ...]:
    query = select(runs.c.id, runs.c.evidence_time, runs.c.score, runs.c.scored, runs.c.planned).where(*alike)
    rows = database.rows(query.order_by(runs.c.evidence_time.desc()).limit(_TREND_POINTS))
    promoted = ever_promoted(database, project, [row.id for row in rows])
    return tuple(
        TrendPoint(
            run_id=run_id, at=at, score=score, coverage=share(scored, planned), promoted=run_id in promoted
        )
        for run_id, at, score, scored, planned in reversed(rows)
    )


def _examples(database: Database, run: StoredRun, assessment: Assessment) -> tuple[Example, ...]:
    examples = []
    for case_id in assessment.failing[:_EXAMPLES]:
        if results := results_of_case(database, run, case_id):
            worst = weakest_repeat(results)
            view = case_view(run.header, [worst])
            texts = (as_text(worst.input), as_text(view.response), view.reason)
            asked, answer, reason = (shorten(text, _QUOTED_CHARACTERS) for text in texts)
            examples.append(Example(id=case_id, input=asked, answer=answer, reason=reason))
    return tuple(examples)

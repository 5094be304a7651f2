"""One model's result on one version of a suite. Every figure is computed here from the cases' outcomes."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from msgspec import Struct

from goldgate.analysis.exact import mean, weighted_sums
from goldgate.analysis.figures import Figures, Group
from goldgate.analysis.statistics import wilson
from goldgate.analysis.tally import Summary, summarise
from goldgate.leaderboard.submission import StatedCheck, Submission
from goldgate.leaderboard.suite_copy import SuiteOutline
from goldgate.records.results import CheckOutcome, Error, ErrorCategory, Errored, Result, Scored
from goldgate.records.runs import RUN_SCHEMA, RunHeader, TargetInfo


class CaseOutcome(Struct, frozen=True, kw_only=True):
    """One case and repeat. It quotes neither the answer nor what was expected."""

    id: str
    repeat: int
    score: float | None
    error: ErrorCategory | None
    checks: tuple[StatedCheck, ...]


class Failures(Struct, frozen=True, kw_only=True):
    """Results under full marks, counted in two ways, and results that were never scored."""

    by_category: dict[str, int] = {}
    by_check: dict[str, int] = {}
    errors: dict[str, int] = {}


class Claims(Struct, frozen=True, kw_only=True):
    """As the sender stated them. None can be verified."""

    settings: dict[str, Any]
    p50_ms: float | None
    p95_ms: float | None
    cost_usd: float | None


class BoardEntry(Struct, frozen=True, kw_only=True):
    name: str
    model: str
    suite_hash: str
    verified: bool = False
    """The answers were scored again and gave these figures. Where they came from is not known."""
    doubt: str | None = None
    """Why the entry cannot be ranked even with full coverage."""
    not_run: str | None = None
    score: float | None = None
    """Over the scored cases."""
    interval: tuple[float, float] | None = None
    """95%, and only at full coverage."""
    bounds: tuple[float, float] | None = None
    """The whole suite's score if every unscored result were 0, and if it were 1."""
    coverage: float | None = None
    repeats: int | None = None
    dimensions: tuple[Group, ...] = ()
    failures: Failures = Failures()
    check_versions: dict[str, int] = {}
    claims: Claims


class ScoredSubmission(Struct, frozen=True):
    entry: BoardEntry
    outcomes: tuple[CaseOutcome, ...] = ()


def unmeasured_entry(submission: Submission, suite_hash: str) -> BoardEntry:
    claims = Claims(
        settings=submission.settings,
        p50_ms=submission.p50_ms,
        p95_ms=submission.p95_ms,
        cost_usd=submission.cost_usd,
    )
    return BoardEntry(
        name=submission.label,
        model=submission.model,
        suite_hash=suite_hash,
        not_run=submission.not_run,
        claims=claims,
    )


def totals_of(outline: SuiteOutline, outcomes: Sequence[CaseOutcome]) -> Summary:
    """`outcomes` holds every case of the outline, equally often."""
    header = RunHeader(
        schema=RUN_SCHEMA,
        id="",
        project="",
        suite=outline.name,
        suite_hash=outline.hash,
        target=TargetInfo("external", "submission"),
        revision=None,
        started_at=datetime.fromtimestamp(0, UTC),
        case_count=len(outline.cases),
        total_weight=sum(case.weight for case in outline.cases),
        repeats=len(outcomes) // len(outline.cases),
    )
    traits = {
        case.id: {"weight": case.weight, "category": case.category, "tags": case.tags}
        for case in outline.cases
    }
    return summarise(header, (_result(outcome, traits[outcome.id]) for outcome in outcomes), None)


def measures_of(outline: SuiteOutline, outcomes: Sequence[CaseOutcome]) -> dict[str, Any]:
    """The fields of a BoardEntry that follow from its outcomes."""
    summary = totals_of(outline, outcomes)
    figures = summary.figures
    return {
        "score": figures.score,
        "interval": _interval(figures, [case.weight for case in outline.cases]),
        "bounds": (_whole_score(summary, 0.0), _whole_score(summary, 1.0)),
        "coverage": figures.coverage,
        "repeats": summary.header.repeats,
        "dimensions": tuple(sorted(figures.by_category or figures.by_tag, key=lambda group: group.name)),
        "failures": _failures(outline, outcomes, figures),
    }


def _result(outcome: CaseOutcome, traits: dict[str, Any]) -> Result:
    checks = tuple(CheckOutcome(c.kind, c.score, c.passed, "", advisory=c.advisory) for c in outcome.checks)
    shared: dict[str, Any] = {"id": outcome.id, "repeat": outcome.repeat, "checks": checks} | traits
    if outcome.score is None:
        return Errored(error=Error(outcome.error or "missing", ""), **shared)
    return Scored(score=outcome.score, **shared)


def _interval(figures: Figures, weights: Sequence[float]) -> tuple[float, float] | None:
    """Wilson's, over Kish's effective number of cases. Part marks and repeats can only make it too wide."""
    if figures.score is None or figures.coverage != 1:
        return None
    heaviest = max(weights)
    shares = [weight / heaviest for weight in weights]
    cases = sum(shares) ** 2 / sum(share**2 for share in shares)
    return wilson(figures.score * cases, cases)


def _whole_score(summary: Summary, unscored: float) -> float:
    cases = [row.summary for row in summary.cases.values()]
    total, weights = weighted_sums(
        (mean(case.scores + (unscored,) * case.errors), case.weight) for case in cases
    )
    return float(total / weights)


def _failures(outline: SuiteOutline, outcomes: Sequence[CaseOutcome], figures: Figures) -> Failures:
    categories = {case.id: case.category or "uncategorised" for case in outline.cases}
    failed = [outcome for outcome in outcomes if outcome.score is not None and outcome.score < 1]
    kinds = (
        kind
        for outcome in failed
        for kind in {c.kind for c in outcome.checks if not (c.passed or c.advisory)}
    )
    return Failures(
        by_category=dict(sorted(Counter(categories[outcome.id] for outcome in failed).items())),
        by_check=dict(sorted(Counter(kinds).items())),
        errors=figures.errors_by_category,
    )

"""goldgate.report/v1. It holds no clock, id or path: equal cases, responses and policy give equal bytes."""

from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import Any, Literal

import msgspec

from goldgate.analysis.assessment import AdvisoryVerdicts, Assessment
from goldgate.analysis.comparison import Comparison
from goldgate.analysis.failures import Grouping
from goldgate.analysis.figures import Group, Reliability
from goldgate.analysis.noise import Noise
from goldgate.analysis.profiles import FailureRate, failure_rates, headlines
from goldgate.analysis.verdict import Decision, State, SuiteVerdict
from goldgate.redaction import redact
from goldgate.reports.case_view import CaseView
from goldgate.reports.report import Report

REPORT_SCHEMA = "goldgate.report/v1"

_encode = msgspec.json.Encoder().encode
_PIECE_BYTES = 128 * 1024


class ComparisonReport(msgspec.Struct, frozen=True, kw_only=True):
    """The first five fields are null when no scored case is in the baseline."""

    before: float | None
    after: float | None
    delta: float | None
    cases: int | None
    noise: Noise | None
    tolerance_points: float
    broken: tuple[str, ...]
    fixed: tuple[str, ...]
    added: tuple[str, ...]
    edited: tuple[str, ...]
    removed: tuple[str, ...]


class JudgeRateReport(msgspec.Struct, frozen=True, kw_only=True):
    """One judge's own verdicts on one rubric, or on a family of them."""

    model: str
    rubric_hash: str
    family: str | None
    counts: bool
    passed: int
    judged: int
    pass_rate: float
    corrected_pass_rate: float | None
    corrected_interval: tuple[float, float] | None
    lapse: str | None


class CauseReport(msgspec.Struct, frozen=True):
    kind: str
    """A kind of check, a category of error or a tag, as `by` says."""
    cases: int
    by: Grouping
    example: str


class SuiteReport(msgspec.Struct, frozen=True, kw_only=True):
    """A suite with no usable run has only its first five fields; the rest are then null or empty."""

    name: str
    decision: Decision
    state: State
    gating: bool
    causes: list[str]
    suite_hash: str | None = None
    score: float | None = None
    micro: float | None = None
    pass_rate: float | None = None
    coverage: float | None = None
    threshold: float | None = None
    baseline: float | None = None
    planned: int | None = None
    scored: int | None = None
    passed: int | None = None
    errors: int | None = None
    repeats: int | None = None
    partial: bool | None = None
    stopped: str | None = None
    score_stdev: float | None = None
    pass_rate_interval: tuple[float, float] | None = None
    errors_by_category: dict[str, int] = {}
    by_tag: tuple[Group, ...] = ()
    by_category: tuple[Group, ...] = ()
    headlines: tuple[str, ...] = ()
    rates: tuple[FailureRate, ...] = ()
    reliability: tuple[Reliability, ...] = ()
    flaky: tuple[str, ...] = ()
    quarantined: tuple[str, ...] = ()
    comparison: ComparisonReport | None = None
    broken: tuple[str, ...] = ()
    failure_causes: tuple[CauseReport, ...] = ()
    calls: int | None = None
    cost_usd: float | None = None
    advisory: AdvisoryVerdicts | None = None
    judges: tuple[JudgeRateReport, ...] = ()


class WholeSuiteReport(SuiteReport, frozen=True, kw_only=True):
    cases: list[CaseView]


class WholeReport(msgspec.Struct, frozen=True):
    """What `render` streams. It exists for the JSON Schema and for readers."""

    schema: Literal["goldgate.report/v1"]
    decision: Decision
    cause: str
    suites: list[WholeSuiteReport]
    caveats: list[str]
    digest: str


def render(report: Report, **extra: Any) -> Iterator[str]:
    """One case a line, streamed, so the digest comes after them. `extra` fields follow it."""
    digest = sha256()
    for piece in _body(report):
        digest.update(piece)
        yield piece.decode()
    caveats = _encode([caveat.text for caveat in report.verdict.caveats]).decode()
    more = "".join(f',\n"{name}":{_encode(value).decode()}' for name, value in extra.items())
    yield f',\n"caveats":{caveats},\n"digest":"{digest.hexdigest()}"{more}}}\n'


def digested_body(head: dict[str, Any], suites: Iterable[tuple[Any, Iterable[Any]]]) -> Iterator[bytes]:
    """The bytes that a digest covers, from each suite's figures and cases."""
    yield _encode(head)[:-1] + b',\n"suites":['
    for position, (figures, cases) in enumerate(suites):
        yield (b",\n" if position else b"\n") + _encode(figures)[:-1] + b',"cases":['
        piece, separator = bytearray(), b"\n"
        for case in map(_encode, cases):
            piece += separator
            piece += case
            separator = b",\n"
            if len(piece) >= _PIECE_BYTES:
                yield bytes(piece)
                piece.clear()
        yield bytes(piece) + b"]}"
    yield b"]"


def _body(report: Report) -> Iterator[bytes]:
    verdict = report.verdict
    suites = (
        (
            rounded(msgspec.to_builtins(_suite_report(suite, report))),
            report.cases(suite.assessment) if suite.assessment else (),
        )
        for suite in verdict.suites
    )
    return digested_body(
        {"schema": REPORT_SCHEMA, "decision": verdict.decision, "cause": verdict.cause}, suites
    )


def rounded(value: Any) -> Any:
    if isinstance(value, float):
        return round(value, 6)
    if isinstance(value, dict):
        # A short run of a cheap model costs less than a millionth of a dollar a call.
        return {k: round(v, 10) if v and k == "cost_usd" else rounded(v) for k, v in value.items()}
    return [rounded(item) for item in value] if isinstance(value, list | tuple) else value


def _suite_report(suite: SuiteVerdict, report: Report) -> SuiteReport:
    return SuiteReport(
        name=suite.name,
        decision=suite.decision,
        state=suite.state,
        gating=suite.counts,
        causes=[cause.text for cause in suite.causes],
        judges=tuple(_judges(suite.assessment, report)) if suite.assessment else (),
        **(_measured(suite.assessment) if suite.assessment else {}),
    )


def _judges(run: Assessment, report: Report) -> Iterator[JudgeRateReport]:
    for rate in report.judges(run):
        yield JudgeRateReport(
            model=rate.model,
            rubric_hash=rate.rubric_hash,
            family=rate.family,
            counts=not rate.advisory_rubrics,
            passed=rate.passed,
            judged=rate.judged,
            pass_rate=rate.passed / rate.judged,
            corrected_pass_rate=rate.corrected.rate if rate.corrected else None,
            corrected_interval=rate.corrected.interval if rate.corrected else None,
            lapse=str(rate.lapse) if rate.lapse else None,
        )


def _measured(run: Assessment) -> dict[str, Any]:
    header, figures, comparison = run.header, run.figures, run.comparison
    totals = {k: v for k, v in msgspec.structs.asdict(figures).items() if k in SuiteReport.__struct_fields__}
    return totals | {
        "suite_hash": header.suite_hash,
        "threshold": header.threshold,
        "baseline": comparison.baseline_score if comparison else None,
        "repeats": figures.rounds,
        "broken": run.breaks.broken,
        "failure_causes": tuple(CauseReport(g.name, g.cases, g.by, g.example) for g in run.failures),
        "cost_usd": figures.spending.cost_usd,
        "partial": header.partial,
        "stopped": redact(run.footer.stopped) if run.footer and run.footer.stopped else None,
        "headlines": headlines(header, figures),
        "rates": failure_rates(header, figures),
        "flaky": run.flaky,
        "advisory": run.advisory if run.advisory.text else None,
        "quarantined": tuple(entry.case for entry in run.quarantined),
        "comparison": _comparison(comparison) if comparison else None,
    }


def _comparison(comparison: Comparison) -> ComparisonReport:
    change: dict[str, Any] = {
        name: getattr(comparison.change, name, None)
        for name in ("before", "after", "delta", "cases", "noise")
    }
    lists = {name: getattr(comparison, name) for name in ("broken", "fixed", "added", "edited", "removed")}
    return ComparisonReport(tolerance_points=comparison.tolerance, **change, **lists)

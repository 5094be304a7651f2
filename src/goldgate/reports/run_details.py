"""Stored runs as `runs` and `show` print them, with the ids, times and latencies that reports leave out."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from goldgate.analysis.tally import Summary
from goldgate.phrasing import dollars, one_line, percent, points, quote
from goldgate.records.responses import as_text
from goldgate.records.results import Attempt, Result
from goldgate.records.runs import RunHeader
from goldgate.reports.case_view import case_view
from goldgate.reports.facts import revision_text
from goldgate.reports.table import columns
from goldgate.reports.transcript_view import TimelineBar, transcript_lines, transcript_views

_BAR_WIDTH = 30


def run_state(summary: Summary) -> str:
    header = summary.header
    marks = {
        "unfinished": summary.footer is None,
        "partial": header.partial,
        "rescored": header.rescored_from,
        header.purpose: header.purpose != "release",
    }
    return ", ".join(name for name, applies in marks.items() if applies) or "finished"


def run_entry(summary: Summary) -> dict[str, Any]:
    about = ("id", "project", "suite", "suite_hash", "target", "revision", "started_at", "purpose", "partial")
    totals = ("score", "coverage", "planned", "scored", "passed", "errors")
    return {
        **{name: getattr(summary.header, name) for name in (*about, "rescored_from")},
        "finished": summary.footer is not None,
        **{name: getattr(summary.figures, name) for name in totals},
    }


def run_rows(summaries: Iterable[Summary]) -> Iterator[tuple[str, ...]]:
    yield "Run", "Started (UTC)", "Suite", "Score", "Coverage", "State", "Revision", "Target"
    for summary in summaries:
        header, figures = summary.header, summary.figures
        yield (
            header.id,
            f"{header.started_at:%Y-%m-%d %H:%M}",
            header.suite,
            points(figures.score, "unscored"),
            "unavailable (no cases)" if figures.coverage is None else percent(figures.coverage),
            run_state(summary),
            revision_text(header.revision) if header.revision else "unknown",
            header.target.name,
        )


def case_row(header: RunHeader, results: Sequence[Result]) -> tuple[str, ...]:
    case = case_view(header, results)
    times = [result.latency_ms for result in results if result.latency_ms is not None]
    latency = f"{max(times):,.1f} ms" if times else "untimed"
    has_objection = any(check.advisory and not check.passed for check in case.checks)
    detail = quote(case.response, 80) if case.shown_status == "passed" and not has_objection else case.reason
    score = "" if case.score is None else points(case.score)
    return case.id, case.shown_status, score, latency, case.described(detail)


def case_lines(header: RunHeader, results: Sequence[Result]) -> Iterator[str]:
    """Everything stored about one case, uncut."""
    case = case_view(header, results)
    score = points(case.score, "error")
    yield f"{one_line(case.id)}: {case.shown_status}, score {score}, weight {case.weight:g}"
    if case.description:
        yield f"  {one_line(case.description)}"
    for view in transcript_views(results):
        yield from [view.title] if view.title else []
        yield from (f"  {line}" for line in transcript_lines(view))
        yield from ["  timeline"] if view.timeline else []
        yield from columns([(bar.label, _bar(bar), bar.figures) for bar in view.timeline], indent="    ")
        for result in view.results:
            which = f"repeat {result.repeat + 1}, " * (len(view.results) > 1)
            if result.response and result.response.finish_reason:
                yield f"  {which}finish reason: {one_line(result.response.finish_reason)}"
            for number, attempt in enumerate(result.attempts, 1):
                yield f"  {which}attempt {number}: {_attempt_text(attempt)}"


def _bar(bar: TimelineBar) -> str:
    length = max(1, round(bar.width * _BAR_WIDTH / 100))
    start = min(round(bar.left * _BAR_WIDTH / 100), _BAR_WIDTH - length)
    return ("." * start + "#" * length).ljust(_BAR_WIDTH, ".")


def _attempt_text(attempt: Attempt) -> str:
    ending: str = attempt.error.category if attempt.error else "answered"
    parts = ["replayed from the cache" if attempt.cached else ending]
    if attempt.late:
        parts.append("late")
    if attempt.latency_ms is not None:
        parts.append(f"{attempt.latency_ms:,.1f} ms")
    if attempt.usage:
        parts.append(f"tokens {as_text(attempt.usage)}")
    if attempt.cost_usd is not None:
        parts.append(dollars(attempt.cost_usd))
    return ", ".join(parts)

"""Stored runs as `runs` and `show` print them, with the ids, times and latencies that reports leave out."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from goldgate.analysis.tally import Summary
from goldgate.phrasing import one_line, percent, points, printable, quote
from goldgate.records.responses import as_text
from goldgate.records.results import Attempt, Errored, Result, transcript_of
from goldgate.records.runs import RunHeader
from goldgate.records.transcripts import Step
from goldgate.reports.case_view import case_view
from goldgate.reports.facts import revision_text

_CONTENT_LABELS = {
    "system": "system",
    "user": "input",
    "assistant": "answer",
    "tool": "tool result",
    "retrieval": "search",
}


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
    is_clean = case.status == "passed" and not any(isinstance(result, Errored) for result in results)
    detail = quote(case.response, 80) if is_clean else case.reason
    return case.id, case.status, "" if case.score is None else points(case.score), latency, detail


def case_lines(header: RunHeader, results: Sequence[Result]) -> Iterator[str]:
    """Everything stored about one case, uncut."""
    case = case_view(header, results)
    yield f"{one_line(case.id)}: {case.status}, score {points(case.score, 'error')}, weight {case.weight:g}"
    for result in results:
        if len(results) > 1 or header.repeats > 1:
            yield f"repeat {result.repeat + 1}" + (", a follow-up" if result.follow_up else "")
        for step in transcript_of(result):
            yield from _step_lines(step)
        if result.response and result.response.finish_reason:
            yield from _block("finish reason", result.response.finish_reason)
        if isinstance(result, Errored):
            yield from _block(f"error ({result.error.category})", result.error.message)
        for check in result.checks:
            word = ("passed" if check.passed else "FAILED") + (", advisory" if check.advisory else "")
            yield f"  check {check.kind}: {word}, {points(check.score)}: {one_line(check.reason)}"
        yield from (
            f"  attempt {n}: {_attempt_text(attempt)}" for n, attempt in enumerate(result.attempts, 1)
        )


def _step_lines(step: Step) -> Iterator[str]:
    if step.kind == "tool":
        yield from _block("tool call", f"{step.name} {as_text(step.arguments)}".rstrip())
    elif step.name:
        yield from _block("model", step.name)
    if step.reasoning:
        yield from _block("reasoning", step.reasoning)
    if step.content is not None:
        yield from _block(_CONTENT_LABELS[step.kind], step.content)
    for passage in step.passages:
        yield from _block(f"passage {passage.id or ''}".rstrip(), passage.text)


def _block(label: str, value: Any) -> Iterator[str]:
    first, *rest = printable(as_text(value)).split("\n")
    yield f"  {label}: {first}"
    yield from (f"    | {line}" for line in rest)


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
        parts.append(f"${attempt.cost_usd:.6f}")
    return ", ".join(parts)

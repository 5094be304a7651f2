"""A case's transcript as people read it, the same in the terminal, reports, the hub and comparisons."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from goldgate.phrasing import counted, dollars, duration, listed, one_line, points, printable, shorten
from goldgate.records.hashes import content_hash
from goldgate.records.responses import as_text
from goldgate.records.results import CheckOutcome, Error, Errored, Result, transcript_of
from goldgate.records.transcripts import Step

_NARROWEST_BAR = 0.6


class TranscriptLine(NamedTuple):
    """One labelled piece of text."""

    kind: str
    """A step's kind, or else result, reasoning, passage, check, error, traceback or note."""
    label: str
    text: str
    name: str = ""
    """Of the tool, model, passage or check, or an error's category."""
    outcome: str = ""
    """Of a check: passed, failed or no verdict."""
    aside: str = ""


class TurnView(NamedTuple):
    title: str
    """Empty where the case has only one."""
    entries: list[TranscriptLine]


class TimelineBar(NamedTuple):
    kind: str
    label: str
    left: float
    width: float
    """Both are percentages of the case's whole time."""
    figures: str


class TranscriptView(NamedTuple):
    title: str
    """Which repeats went this way. Empty for a case that was run once."""
    turns: list[TurnView]
    timeline: list[TimelineBar]
    """Of the first of those repeats. Empty unless several steps were timed."""
    results: Sequence[Result] = ()


def transcript_views(results: Sequence[Result]) -> list[TranscriptView]:
    """One for each way that the repeats went. Times, tokens and cost set none apart."""
    alike: dict[str, list[Result]] = {}
    for result in results:
        alike.setdefault(_likeness(result) if len(results) > 1 else "", []).append(result)
    views = []
    for group in alike.values():
        first = group[0]
        error, note = (first.error, None) if isinstance(first, Errored) else (None, first.note)
        if first.response and first.response.trace and first.response.trace.gap:
            note = "; ".join(filter(None, [note, f"steps may be missing: {first.response.trace.gap}"]))
        view = view_of(transcript_of(first), first.checks, error, note)
        views.append(view._replace(title=_title(group, len(results)), results=group))
    return views


def view_of(
    steps: Sequence[Step], checks: Sequence[CheckOutcome], error: Error | None = None, note: str | None = None
) -> TranscriptView:
    """A check follows the turn that it read. Those of the whole case come last."""
    turns: dict[int, list[TranscriptLine]] = {}
    answers = {step.turn: position for position, step in enumerate(steps)}
    for position, step in enumerate(steps):
        own = replace(step, error=None) if error and step.error == error.message else step
        turns.setdefault(step.turn, []).extend(_step_entries(own, answers[step.turn] == position))
    last = turns.setdefault(max(turns, default=0), [])
    for check in sorted(checks, key=lambda check: check.turn is None):
        (last if check.turn is None else turns.get(check.turn, last)).append(_check_entry(check))
    if error:
        last.append(TranscriptLine("error", "error", error.message, error.category))
        last += [TranscriptLine("traceback", "traceback", error.traceback)] if error.traceback else []
    if note:
        last.append(TranscriptLine("note", "note", note))
    titled = [TurnView(f"turn {n + 1}" if len(turns) > 1 else "", turns[n]) for n in sorted(turns)]
    return TranscriptView("", titled, _timeline(steps, answers))


def transcript_lines(view: TranscriptView, longest: int | None = None) -> Iterator[str]:
    """Later lines of a text begin with a bar, so that none can pose as a label."""
    for turn in view.turns:
        yield from [turn.title] if turn.title else []
        for entry in turn.entries:
            text = entry.text if longest is None else shorten(entry.text, longest)
            if entry.kind == "check":
                outcome = "FAILED" if entry.outcome == "failed" else entry.outcome
                label, text = f"check {entry.name}", f"{outcome}, {entry.aside}: {text}"
            elif entry.kind == "tool":
                label, text = entry.label, f"{entry.name} {text}".rstrip()
            else:
                label = f"{entry.label} ({entry.name})" if entry.name else entry.label
            first, *rest = printable(text).split("\n")
            yield f"{'  ' * bool(turn.title)}{one_line(label)}: {first}"
            yield from (f"{'  ' * bool(turn.title)}  | {line}" for line in rest)


def transcript_text(result: Result) -> str:
    """Uncut, for a spreadsheet."""
    return "\n".join(transcript_lines(transcript_views([result])[0]))


def _likeness(result: Result) -> str:
    steps = [
        replace(s, start_ms=None, latency_ms=None, usage=None, cost_usd=None) for s in transcript_of(result)
    ]
    checks = [(check.kind, check.score, check.reason, check.advisory) for check in result.checks]
    ending: Any = result.error if isinstance(result, Errored) else result.score
    return content_hash([steps, checks, ending, result.follow_up])


def _title(group: Sequence[Result], total: int) -> str:
    first = group[0]
    if total == 1:
        return ""
    which = f"repeat{'s' * (len(group) > 1)} {listed([str(one.repeat + 1) for one in group])}"
    which = f"all {total} repeats" if len(group) == total else which
    ending = "error" if isinstance(first, Errored) else f"score {points(first.score)}"
    return f"{which}{', alike' * (len(group) > 1)}{', follow-up' * first.follow_up}: {ending}"


def _step_entries(step: Step, ends_turn: bool) -> Iterator[TranscriptLine]:
    text, name, figures = as_text(step.content), step.name or "", _figures(step)
    if step.reasoning:
        yield TranscriptLine("reasoning", "reasoning", step.reasoning)
    if step.kind == "tool":
        yield TranscriptLine("tool", "tool call", as_text(step.arguments), name, aside=figures)
        yield from [TranscriptLine("result", "tool result", text)] if step.content is not None else []
    elif step.kind == "retrieval":
        if text or name or not step.passages:
            yield TranscriptLine(
                "retrieval", "search", text or counted(len(step.passages), "passage"), name, aside=figures
            )
    elif step.kind == "assistant":
        # A reply that only calls tools, or never came, is told by what follows it.
        if text or (ends_turn and step.content is not None):
            yield TranscriptLine(
                "assistant", "answer" if ends_turn else "assistant", text, name, aside=figures
            )
    elif step.content is not None:
        yield TranscriptLine(step.kind, "input" if step.kind == "user" else step.kind, text)
    yield from (
        TranscriptLine("passage", "passage", passage.text, passage.id or "") for passage in step.passages
    )
    if step.hidden:
        what = "arguments" if step.kind == "tool" else "passages"
        yield TranscriptLine("note", "note", f"the instrumentation left out its {what}")
    if step.error:
        yield TranscriptLine("error", "error", step.error)


def _check_entry(check: CheckOutcome) -> TranscriptLine:
    outcome = (
        "no verdict" if check.judge and check.judge.no_verdict else "passed" if check.passed else "failed"
    )
    aside = "does not count, " * check.advisory + points(check.score)
    return TranscriptLine("check", "check", check.reason, check.kind, outcome, aside)


def _figures(step: Step) -> str:
    parts = [] if step.latency_ms is None else [duration(step.latency_ms)]
    if step.usage and None not in (step.usage.input_tokens, step.usage.output_tokens):
        parts.append(f"{step.usage.input_tokens:,} in, {step.usage.output_tokens:,} out")
    return " · ".join(parts if step.cost_usd is None else [*parts, dollars(step.cost_usd)])


def _timeline(steps: Sequence[Step], answers: dict[int, int]) -> list[TimelineBar]:
    timed = [
        (step, step.start_ms, step.latency_ms)
        for step in steps
        if step.start_ms is not None and step.latency_ms is not None
    ]
    whole = max((start + length for _, start, length in timed), default=0)
    if len(timed) < 2 or not whole > 0:
        return []
    bars = []
    for step, start, length in timed:
        label = step.name or {"assistant": "reply", "retrieval": "search"}.get(step.kind, step.kind)
        width = max(100 * length / whole, _NARROWEST_BAR)
        bars.append(
            TimelineBar(
                "error" if step.error else step.kind,
                f"turn {step.turn + 1}: " * (len(answers) > 1)
                + shorten(label, 80)
                + ", failed" * bool(step.error),
                round(max(0, min(100 * start / whole, 100 - width)), 2),
                round(width, 2),
                _figures(step),
            )
        )
    return bars

"""Turns a product's exported spans into draft cases, one for each trace."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import extractOne

from goldgate.checks.personal_data import Masking
from goldgate.decoding import read_text
from goldgate.errors import LoadError, Problem
from goldgate.records.cases import Case
from goldgate.records.responses import as_text
from goldgate.redaction import redact_json
from goldgate.tracing.conventions import Operation
from goldgate.tracing.otlp import spans_from_json
from goldgate.tracing.spans import Span
from goldgate.tracing.steps import operations_of, read_trace

Row = dict[str, Any]

_MOST_EDITS = 12
"""However long two inputs are: a shared template must not hide another question."""
_NO_QUESTION = "no span holds what the user said. Have the instrumentation record message content"


class Drafting(NamedTuple):
    drafts: list[Row]
    duplicates: dict[str, str]
    """By trace id, the case that it is like."""
    unreadable: dict[str, str]
    """By trace id, why it gave no draft."""
    masked: int


def read_spans(path: Path) -> list[Span]:
    """One export request, or one on each line, as a collector's file exporter writes them."""
    text = read_text(path)
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    is_one_a_line = bool(lines) and lines[0][1].rstrip().endswith("}")
    spans = []
    for number, document in lines if is_one_a_line else [(1, text)]:
        try:
            spans += spans_from_json(document)
        except ValueError as error:
            raise LoadError([Problem(str(path), number, f"is not OTLP JSON: {error}.")]) from error
    if not spans:
        raise LoadError(
            [Problem(str(path), None, 'holds no spans. OTLP JSON has them under "resourceSpans".')]
        )
    return spans


def draft_cases(spans: Iterable[Span], existing: Iterable[Case], link: str | None) -> Drafting:
    """`link` is an address with `{trace_id}` in it."""
    traces: dict[str, list[Span]] = {}
    for span in sorted(spans, key=lambda span: span.start_ns):
        traces.setdefault(span.trace_id, []).append(span)
    known = {case.id: _gist([turn.input for turn in case.turns] or [case.input]) for case in existing}
    drafts, duplicates, unreadable, masked = [], {}, {}, 0
    for trace_id, its_spans in traces.items():
        masking, case_id = Masking(), f"trace-{trace_id[-16:]}"
        if (draft := masking.apply(redact_json(_draft(its_spans)))) is None:
            unreadable[trace_id] = _NO_QUESTION
            continue
        gist = _gist([turn["input"] for turn in draft.get("turns") or [draft]])
        if twin := case_id if case_id in known else _most_alike(gist, known):
            duplicates[trace_id] = twin
            continue
        draft["metadata"]["trace"] = link.replace("{trace_id}", trace_id) if link else trace_id
        drafts.append({"id": case_id, "draft": True} | draft)
        known[case_id], masked = gist, masked + masking.count
    return Drafting(drafts, duplicates, unreadable, masked)


def _draft(spans: list[Span]) -> Row | None:
    operations = [one for one in operations_of(spans) if one.kind in ("agent", "model")]
    if not (said := _user_turns(operations)):
        return None
    draft: Row = {"input": said[0]} if len(said) == 1 else {"turns": [{"input": one} for one in said]}
    steps = read_trace(spans).steps
    results: dict[str, list[Any]] = {}
    for step in steps:
        if step.kind == "tool" and step.name and (step.content is not None or step.error):
            results.setdefault(step.name, []).append({"error": step.error} if step.error else step.content)
    if results:
        draft["tool_results"] = {
            name: each[0] if each.count(each[0]) == len(each) else {"sequence": each}
            for name, each in results.items()
        }
    answers = [step.content for step in steps if step.kind == "assistant" and step.content]
    return draft | {"metadata": {"answer": answers[-1]} if answers else {}}


def _user_turns(operations: Sequence[Operation]) -> list[str]:
    """The outermost span knows the question best: a model's prompt may have passages around it."""
    said = next(filter(None, (list(_said_by_user(one)) for one in operations)), [])
    given = operations[0].input if operations and operations[0].kind == "agent" else None
    return [*said[:-1], given] if isinstance(given, str) and given.strip() else said


def _said_by_user(operation: Operation) -> Iterator[str]:
    return (one.text for one in operation.prompt if one.role in ("user", "human") and one.text)


def _gist(inputs: Sequence[Any]) -> str:
    """Without case, punctuation, numbers and personal data."""
    text = " ".join(map(as_text, Masking().apply(list(inputs))))
    return " ".join(re.findall(r"\w+", re.sub(r"\d+", "0", text.casefold())))


def _most_alike(gist: str, known: dict[str, str]) -> str | None:
    edits = min(_MOST_EDITS, len(gist) // 15)
    found = extractOne(gist, known, scorer=Levenshtein.distance, score_cutoff=edits)
    return found[2] if found else None

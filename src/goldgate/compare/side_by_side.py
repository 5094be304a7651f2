"""One case as several runs answered it, with each later output's differences from the first."""

from collections.abc import Mapping, Sequence
from itertools import islice
from string import ascii_uppercase
from typing import Any, NamedTuple

import msgspec

from goldgate.analysis.spending import Ledger
from goldgate.compare.outputs import ANSWER, FieldChange, IgnoredFields, Output, changes, output_of, without
from goldgate.compare.text_diff import condensed, text_diff
from goldgate.json_paths import MISSING
from goldgate.phrasing import shorten
from goldgate.records.hashes import content_hash
from goldgate.records.responses import as_text
from goldgate.records.results import Errored, Result, Scored, final_response, has_steps, transcript_of
from goldgate.records.runs import RunHeader
from goldgate.reports.case_view import case_view, counted_repeats, weakness
from goldgate.reports.document import AnswerCell, CaseSides, FieldEdit, Piece
from goldgate.reports.trajectories import parting

LABELS = ascii_uppercase
_LONGEST_TEXT = 4_000
_LONGEST_WHOLE = 80
_MOST_EDITS = 30


class Column(NamedTuple):
    label: str
    header: RunHeader
    results: Mapping[str, Sequence[Result]]
    """The repeats of each case, by id."""


def side_by_side(case_id: str, columns: Sequence[Column], ignored: IgnoredFields | None = None) -> CaseSides:
    found = [column.results.get(case_id, ()) for column in columns]
    shown = _repeats_to_show(found, ignored)
    outputs = [_compared_output(result, ignored) for result in shown]
    cells: list[AnswerCell] = []
    for column, results, result, output in zip(columns, found, shown, outputs, strict=True):
        cell = _cell(column, results, result)
        if cells and outputs[0] and output:
            cell = _with_diff(cell, outputs[0], output)
        # A replay that ignores fields must not show them again as a change of course.
        if cells and shown[0] and result and (not (ignored and ignored.paths) or _calls_differ(cell)):
            cell = msgspec.structs.replace(cell, parting=parting(shown[0], result))
        cells.append(cell)
    newest_first = [result for result in reversed(shown) if result]
    description = newest_first[0].description if newest_first else None
    return CaseSides(case_id, _asked(newest_first), tuple(cells), description)


def _repeats_to_show(found: Sequence[Sequence[Result]], ignored: IgnoredFields | None) -> list[Result | None]:
    """Each run's weakest. Where those are all alike, an answer that another run never gave."""
    repeats = [sorted(counted_repeats(results), key=weakness) for results in found]
    shown = [own[0] if own else None for own in repeats]
    outputs = [[content_hash(_compared_output(result, ignored)) for result in own] for own in repeats]
    if not all(outputs) or len({own[0] for own in outputs}) > 1:
        return shown
    shared = set.intersection(*map(set, outputs))
    for column, own in enumerate(repeats):
        odd = (one for one, output in zip(own, outputs[column], strict=True) if output not in shared)
        shown[column] = next((one for one in odd if isinstance(one, Scored)), own[0])
    return shown


def _calls_differ(cell: AnswerCell) -> bool:
    return any(edit.path.startswith("tool_calls[") for edit in cell.edits)


def _asked(results: Sequence[Result]) -> str:
    """Every question of a conversation, from the run that got furthest."""
    asked = ([step for step in result.transcript if step.kind == "user"] for result in results)
    if len(steps := max(asked, key=len, default=[])) > 1:
        return _shown("\n".join(f"turn {step.turn + 1}: {as_text(step.content)}" for step in steps))
    return _shown(steps[0].content if steps else results[0].input if results else None)


def _compared_output(result: Result | None, ignored: IgnoredFields | None) -> Output | None:
    output = output_of(result) if isinstance(result, Scored) else None
    return without(output, ignored) if output and ignored else output


def _cell(column: Column, results: Sequence[Result], shown: Result | None) -> AnswerCell:
    if shown is None:
        return AnswerCell(label=column.label, status="missing", reason="the run has no result for this case")
    view, response, ledger = case_view(column.header, results), final_response(shown), Ledger()
    repeat = case_view(column.header, [shown])
    ledger.add(shown.attempts)
    spending = ledger.spending()
    answered = response is not None and not (isinstance(shown, Errored) and response.is_empty)
    return AnswerCell(
        label=column.label,
        status=view.status,
        reason=shorten(view.reason if repeat.response == view.response else repeat.reason, 600),
        score=view.score,
        answer=_shown(repeat.response) if answered else None,
        tool_calls=_shown(repeat.tool_calls) if repeat.tool_calls else None,
        latency_ms=shown.latency_ms,
        cost_usd=None if spending.unpriced_calls else spending.cost_usd,
        transcript=transcript_of(shown) if has_steps(shown) else (),
        checks=shown.checks if has_steps(shown) else (),
    )


def _with_diff(cell: AnswerCell, before: Output, after: Output) -> AnswerCell:
    pieces: tuple[Piece, ...] = ()
    edits, found = [], changes(before, after)
    for change in islice(found, _MOST_EDITS):
        if change.path == ANSWER and change.turn is None and _is_text(change):
            pieces = text_diff(change.before, change.after)
        else:
            edits.append(_edit(change))
    left_out = sum(1 for _ in found)
    return msgspec.structs.replace(cell, text_diff=pieces, edits=tuple(edits), edits_left_out=left_out)


def _edit(change: FieldChange) -> FieldEdit:
    turn, path, before, after = change
    path = shorten(path, 200)
    if before is MISSING:
        return FieldEdit(path, "added", condensed([Piece("added", _json(after))]), turn)
    if after is MISSING:
        return FieldEdit(path, "removed", condensed([Piece("removed", _json(before))]), turn)
    # An id or a date reads better whole than in parts.
    if _is_text(change) and (" " in before or len(before) > _LONGEST_WHOLE):
        return FieldEdit(path, "changed", text_diff(_json(before), _json(after)), turn)
    whole = [Piece("removed", _json(before)), Piece("added", _json(after))]
    return FieldEdit(path, "changed", condensed(whole), turn)


def _is_text(change: FieldChange) -> bool:
    return isinstance(change.before, str) and isinstance(change.after, str)


def _json(value: Any, indent: int = 0) -> str:
    return msgspec.json.format(msgspec.json.encode(value), indent=indent).decode()


def _shown(value: Any) -> str:
    text = as_text(value)
    roomy = isinstance(value, dict | list) and 60 < len(text) <= _LONGEST_TEXT
    return shorten(_json(value, indent=2) if roomy else text, _LONGEST_TEXT)

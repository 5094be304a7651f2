"""A document for a terminal or a log. Removed text reads [-so-], and added text {+so+}."""

import re
from collections.abc import Iterator, Sequence

from goldgate.phrasing import counted, listed, one_line, points, shorten
from goldgate.reports.document import (
    AnswerCell,
    Block,
    CaseGroup,
    CaseList,
    CaseSides,
    Causes,
    CostPlot,
    Document,
    Facts,
    FieldEdit,
    Paragraph,
    Piece,
    Rerun,
    Table,
)
from goldgate.reports.table import columns

_COLOURS = {"pass": "1;32", "fail": "1;31", "inconclusive": "1;33", None: "1"}
_DIFF_COLOURS = {"removed": "31", "added": "32"}
_MARKS = {"same": "{}", "removed": "[-{}-]", "added": "{{+{}+}}", "skipped": " …({})… "}
_JSON_INDENT = re.compile(r"(?<=[\[{])\n *|\n *(?=[\]}])")
"""Inside the brackets of a long JSON answer, which comes laid out for a page."""
_CONTEXT = 40
_LONGEST_LINE = 600
_PLOT_WIDTH, _PLOT_HEIGHT = 50, 8


def render(document: Document, colour: bool = False) -> Iterator[str]:
    return (line + "\n" for line in _lines(document, colour))


def _styled(text: str, style: str, colour: bool) -> str:
    return f"\x1b[{style}m{text}\x1b[0m" if colour else text


def _lines(document: Document, colour: bool) -> Iterator[str]:
    heading = _styled(document.heading.upper(), _COLOURS[document.decision], colour)
    yield f"{heading}: {one_line(document.cause)}"
    for section in document.sections:
        state = f": {_styled(section.state, _COLOURS[section.decision], colour)}" if section.state else ""
        if section.title:
            yield from ("", _styled(one_line(section.title), "1", colour) + state)
        for position, block in enumerate(section.blocks):
            if position and isinstance(block, Facts | Table):
                yield ""
            yield from (f"  {line}" for line in _block_lines(block, colour))
    if document.caveats:
        yield from ("", _styled("Caveats", "1", colour))
    yield from (_styled(f"  - {one_line(caveat.text)}", "2", colour) for caveat in document.caveats)


def _block_lines(block: Block, colour: bool) -> Iterator[str]:
    match block:
        case Paragraph(text, aside):
            yield _styled(one_line(text), "2", colour and aside)
        case Facts(rows):
            yield from columns(rows)
        case Table(headings, rows):
            yield from columns([headings, *rows])
        case Rerun(command):
            yield f"Rerun: {one_line(command)}"
        case Causes():
            yield from _cause_lines(block)
        case CaseList():
            yield from _list_lines(block)
        case CaseGroup():
            yield from (line for case in block.cases for line in sides_lines(case, colour))
            if 0 < len(block.cases) < block.total:
                yield f"and {block.total - len(block.cases):,} more; see --limit"
        case CostPlot():
            yield from plot_lines(block)


def _cause_lines(causes: Causes) -> Iterator[str]:
    yield "Failures by cause"
    rows = [
        (shorten(label, 60), counted(cases, "case"), f"{shorten(example, 60)}: {shorten(reason, 160)}")
        for label, cases, example, reason in causes.rows
    ]
    yield from columns(rows, indent="  ")
    if causes.left_out:
        yield f"  and {counted(causes.left_out, 'smaller group')}"
    if causes.rows[0].cases > 1:
        yield f"  List a group: {one_line(causes.command)}"


def _list_lines(cases: CaseList) -> Iterator[str]:
    yield f"{cases.title} ({cases.total:,})"
    yield from columns(_case_rows(cases), indent="  ")
    if more := cases.total - len(cases.cases):
        yield f"  and {more:,} more: {cases.more}"


def _case_rows(cases: CaseList) -> Iterator[tuple[str, str, str]]:
    """Cases that share a reason, as in an outage, show it once."""
    previous = None
    for case, _ in cases.cases:
        reason = "(the same)" if case.reason == previous else shorten(case.reason, 600)
        previous = case.reason
        yield (
            shorten(case.id, 60),
            "error" if case.score is None else points(case.score),
            case.described(reason),
        )


def sides_lines(case: CaseSides, colour: bool = False) -> Iterator[str]:
    about = f" ({one_line(shorten(case.description, 120))})" if case.description else ""
    yield f"{one_line(shorten(case.id, 80))}{about}  {one_line(shorten(case.input, 120))}"
    heads = columns([(cell.label, _standing(cell), "|") for cell in case.cells], indent="  ")
    for head, cell in zip(heads, case.cells, strict=True):
        first, *rest = _cell_lines(cell, case.cells[0].label, colour)
        yield f"{head} {first}"
        yield from (f"{'|':>{len(head)}} {line}" for line in rest)


def _standing(cell: AnswerCell) -> str:
    return cell.status if cell.score is None else f"{points(cell.score):>6}"


def _cell_lines(cell: AnswerCell, against: str, colour: bool) -> Iterator[str]:
    if cell.parting:
        yield f"parts from {one_line(against)} at {cell.parting.summary}"
    if cell.text_diff:
        yield _marked(cell.text_diff, colour)
    elif cell.answer is not None and not cell.shown_edits:
        shown = _JSON_INDENT.sub("", " ".join(filter(None, (cell.answer, cell.tool_calls))))
        yield one_line(shorten(" ".join(shown.split()), 200)) or "(no text)"
    yield from (f"{_place(edit)}: {_marked(edit.pieces, colour)}" for edit in cell.shown_edits)
    if cell.edits_left_out:
        yield f"and {cell.edits_left_out:,} more fields"
    if cell.status != "passed" or cell.answer is None:
        yield f"({one_line(shorten(cell.reason, 200))})"


def _place(edit: FieldEdit) -> str:
    return one_line(edit.path if edit.turn is None else f"turn {edit.turn + 1}, {edit.path}")


def _marked(pieces: Sequence[Piece], colour: bool) -> str:
    shown: list[str] = []
    room = _LONGEST_LINE
    for piece in pieces:
        if room <= 0:
            return "".join(shown) + " …(more in the HTML report)"
        text = piece.text
        if len(text) > 3 * (end := _CONTEXT if piece.kind == "same" else 3 * _CONTEXT):
            text = f"{text[:end]} … {text[-end:]}"
        room -= len(text)
        marked = _MARKS[piece.kind].format(one_line(text))
        shown.append(
            _styled(marked, _DIFF_COLOURS[piece.kind], colour) if piece.kind in _DIFF_COLOURS else marked
        )
    return "".join(shown)


def plot_lines(plot: CostPlot) -> Iterator[str]:
    def written(marks: Sequence[tuple[float, str]]) -> str:
        """A mark whose place is taken follows the one before it."""
        line = ""
        for place, text in marks:
            line = (line + " " * bool(line)).ljust(round(place * _PLOT_WIDTH / 100)) + text
        return line

    def row_of(y: float) -> int:
        return round(y * _PLOT_HEIGHT / 100)

    scores = {row_of(place): label for place, label in plot.score_ticks}
    for row in range(_PLOT_HEIGHT + 1):
        marks = [(dot.x, dot.label + ">" * dot.at_least) for dot in plot.dots if row_of(dot.y) == row]
        yield f"{scores.get(row, ''):>3} |{written(marks)}"
    yield "    +" + "-" * (_PLOT_WIDTH + 1)
    yield "     " + written(plot.cost_ticks)
    notes = [plot.cost_title]
    notes += ['">" marks a lower bound'] * any(dot.at_least for dot in plot.dots)
    notes += [f"not plotted, since the cost is unknown: {listed(plot.unplotted)}"] * bool(plot.unplotted)
    yield f"     {'; '.join(notes)}."

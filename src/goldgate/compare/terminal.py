"""A comparison or a replay for a terminal or a log. Removed text reads [-so-], and added text {+so+}."""

from collections.abc import Iterator, Sequence

from goldgate.compare.plot import Plot
from goldgate.compare.sheet import Sheet
from goldgate.compare.side_by_side import CaseSides, Cell, Edit
from goldgate.compare.text_diff import Piece
from goldgate.phrasing import listed, one_line, points, shorten
from goldgate.reports.table import columns
from goldgate.reports.terminal import COLOURS, caveat_lines, styled

_COLOURS = {"removed": "31", "added": "32"}
_MARKS = {"same": "{}", "removed": "[-{}-]", "added": "{{+{}+}}", "skipped": " …({})… "}
_CONTEXT = 40
_LONGEST_LINE = 600
_PLOT_WIDTH, _PLOT_HEIGHT = 50, 8


def lines(sheet: Sheet, colour: bool) -> Iterator[str]:
    tone = COLOURS[sheet.tone] if sheet.tone else "1"
    yield f"{styled(sheet.heading.upper(), tone, colour)}: {one_line(sheet.cause)}"
    for table in sheet.tables:
        yield from ("", styled(table.title, "1", colour), *columns(table.rows, indent="  "))
        if table.note:
            yield styled(f"  {table.note}", "2", colour)
    if sheet.plot:
        yield from ("", styled("Score against cost", "1", colour), *plot_lines(sheet.plot))
    for group in sheet.groups:
        yield from ("", styled(f"{group.title} ({group.total:,})", "1", colour))
        for case in group.cases:
            yield from (f"  {line}" for line in case_lines(case, colour))
        if 0 < len(group.cases) < group.total:
            yield f"  and {group.total - len(group.cases):,} more; see --limit"
    yield from ("", *columns(sheet.facts), *caveat_lines(sheet.caveats, colour))


def case_lines(case: CaseSides, colour: bool = False) -> Iterator[str]:
    yield f"{one_line(shorten(case.id, 80))}  {one_line(shorten(case.input, 120))}"
    heads = columns([(cell.label, _standing(cell), "|") for cell in case.cells], indent="  ")
    for head, cell in zip(heads, case.cells, strict=True):
        first, *rest = _cell_lines(cell, colour)
        yield f"{head} {first}"
        yield from (f"{'|':>{len(head)}} {line}" for line in rest)


def _standing(cell: Cell) -> str:
    return cell.status if cell.score is None else f"{points(cell.score):>6}"


def _cell_lines(cell: Cell, colour: bool) -> Iterator[str]:
    if cell.text_diff:
        yield _marked(cell.text_diff, colour)
    elif cell.answer is not None and not cell.edits:
        shown = " ".join(filter(None, (cell.answer, cell.tool_calls)))
        yield one_line(shorten(" ".join(shown.split()), 200)) or "(no text)"
    yield from (f"{_place(edit)}: {_marked(edit.pieces, colour)}" for edit in cell.edits)
    if cell.edits_left_out:
        yield f"and {cell.edits_left_out:,} more fields"
    if cell.status != "passed" or cell.answer is None:
        yield f"({one_line(shorten(cell.reason, 200))})"


def _place(edit: Edit) -> str:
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
        shown.append(styled(marked, _COLOURS[piece.kind], colour) if piece.kind in _COLOURS else marked)
    return "".join(shown)


def plot_lines(plot: Plot) -> Iterator[str]:
    def written(marks: Sequence[tuple[float, str]]) -> str:
        """A mark whose place is taken follows the one before it."""
        line = ""
        for place, text in marks:
            line = (line + " " * bool(line)).ljust(round(place * _PLOT_WIDTH / 100)) + text
        return line

    def row_of(y: float) -> int:
        return round(y * _PLOT_HEIGHT / 100)

    scores = {row_of(tick.place): tick.label for tick in plot.score_ticks}
    for row in range(_PLOT_HEIGHT + 1):
        marks = [(dot.x, dot.label + ">" * dot.at_least) for dot in plot.dots if row_of(dot.y) == row]
        yield f"  {scores.get(row, ''):>3} |{written(marks)}"
    yield "      +" + "-" * (_PLOT_WIDTH + 1)
    yield "       " + written(plot.cost_ticks)
    notes = [plot.cost_title]
    notes += ['">" marks a lower bound'] * any(dot.at_least for dot in plot.dots)
    notes += [f"not plotted, since the cost is unknown: {listed(plot.unplotted)}"] * bool(plot.unplotted)
    yield f"       {'; '.join(notes)}."

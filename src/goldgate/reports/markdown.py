"""A document for a pull request or a job summary. It stays small: a comment holds 65,536 characters."""

import re
from collections.abc import Iterable, Iterator, Sequence

from goldgate.phrasing import counted, one_line, points, shorten
from goldgate.reports.document import (
    Block,
    CaseGroup,
    CaseList,
    Causes,
    CostPlot,
    Document,
    Facts,
    Paragraph,
    Rerun,
    Table,
)
from goldgate.reports.terminal import plot_lines, sides_lines
from goldgate.reports.transcript_view import transcript_lines, transcript_views

_MOST_ROWS = 30
_LONGEST_GROUP = 10_000
_MOST_TRANSCRIPTS, _LONGEST_TRANSCRIPT = 3, 1_500
# Markup, and what GitHub would turn into a link, a mention or a formula.
_ACTIVE = re.compile(r"[\\`*\[\]|~$&<!]|(?<!-)>|(?<![^\W_])_|_(?![^\W_])|[@#](?=\w)|:(?=//|\w+:)|(?<=www)\.")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}


def render(document: Document) -> Iterator[str]:
    yield f"## goldgate: {document.heading}\n\n**Cause:** {_escaped(document.cause)}\n"
    for section in document.sections:
        yield f"\n### {_escaped(section.title)}{section.state and ': '}{section.state}\n"
        for block in section.blocks:
            yield from _block(block)
    yield "\n### Caveats\n\n"
    yield from (f"- {_escaped(caveat.text)}\n" for caveat in document.caveats)


def _block(block: Block) -> Iterator[str]:
    match block:
        case Paragraph(text):
            # A suite's name may begin the line, and must not begin a list or a heading.
            yield "\n" + re.sub(r"^\s*(\d*)([-+#.)])", r"\1\\\2", _escaped(text)) + "\n"
        case Facts(facts):
            yield _table([("Figure", "Value"), *facts])
        case Table(headings, rows):
            yield _table([headings, *rows[:_MOST_ROWS]])
            if len(rows) > _MOST_ROWS:
                yield f"\nand {len(rows) - _MOST_ROWS:,} stronger ones.\n"
        case Rerun(command):
            yield f"\nRerun them:\n{_code_block(one_line(command), 'sh')}"
        case Causes():
            yield from _causes(block)
        case CaseList():
            yield from _cases(block)
        case CaseGroup() if block.cases:
            yield from _sides(block)
        case CostPlot():
            yield _code_block("\n".join(plot_lines(block)))


def _causes(causes: Causes) -> Iterator[str]:
    yield "\n**Failures by cause**\n"
    rows = [
        (shorten(label, 80), f"{cases:,}", shorten(example, 80), shorten(reason, 200))
        for label, cases, example, reason in causes.rows
    ]
    yield _table([("Cause", "Cases", "Example", "Reason"), *rows])
    if causes.left_out:
        yield f"\nand {counted(causes.left_out, 'smaller group')}.\n"


def _cases(block: CaseList) -> Iterator[str]:
    part = "" if len(block.cases) == block.total else f", the first {len(block.cases)} shown"
    yield f"\n**{block.title}** ({block.total:,}{part})\n"
    rows = [
        (shorten(case.id, 80), points(case.score, "error"), case.described(shorten(case.reason, 400)))
        for case, _ in block.cases
    ]
    yield _table([("Case", "Score", "Reason"), *rows])
    yield from _transcripts(block)


def _sides(group: CaseGroup) -> Iterator[str]:
    shown: list[str] = []
    for case in group.cases:
        if sum(map(len, shown)) < _LONGEST_GROUP:
            shown.append("\n".join(sides_lines(case)))
    yield _code_block("\n".join(shown))
    if len(shown) < group.total:
        yield f"\nThe first {len(shown)} are shown.\n"


def _transcripts(block: CaseList) -> Iterator[str]:
    """Folded, for the first few cases that have turns or tools, each from its weakest repeat."""
    texts = []
    for case, results in [pair for pair in block.cases if pair[0].transcript][:_MOST_TRANSCRIPTS]:
        (view,) = transcript_views([min(results, key=lambda result: getattr(result, "score", -1))])
        lines = [one_line(shorten(case.id, 80)), *(f"  {line}" for line in transcript_lines(view, 200))]
        texts.append(shorten("\n".join(lines), _LONGEST_TRANSCRIPT))
    if texts:
        body = _code_block("\n\n".join(texts))
        yield f"\n<details><summary>{counted(len(texts), 'transcript')}</summary>\n{body}\n</details>\n"


def _escaped(text: str) -> str:
    """Text that stays text within one line or table cell."""

    def inert(found: re.Match[str]) -> str:
        char = found[0]
        return f"{char}&#8203;" if char in "@#:." else _ENTITIES.get(char, f"\\{char}")

    return _ACTIVE.sub(inert, one_line(text))


def _table(rows: Iterable[Sequence[str]]) -> str:
    heading, *body = ("| " + " | ".join(map(_escaped, row)) + " |\n" for row in rows)
    return "\n" + heading + "|---" * heading.count(" |") + "|\n" + "".join(body)


def _code_block(text: str, language: str = "text") -> str:
    """With a fence that nothing in `text` can close."""
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
    return f"\n{fence}{language}\n{text}\n{fence}\n"

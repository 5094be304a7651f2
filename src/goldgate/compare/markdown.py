"""A comparison or a replay for a pull request or a job summary, which must stay small."""

from collections.abc import Iterator

from goldgate.compare.sheet import Sheet
from goldgate.compare.terminal import case_lines, plot_lines
from goldgate.reports.markdown import code_block, escaped, table

_LONGEST_GROUP = 10_000
"""A comment on GitHub holds 65,536 characters."""


def render(sheet: Sheet) -> Iterator[str]:
    yield f"## goldgate: {sheet.heading}\n\n{escaped(sheet.cause)}\n"
    for one in sheet.tables:
        yield f"\n**{escaped(one.title)}**\n{table(one.rows)}"
        if one.note:
            yield f"\n{escaped(one.note)}\n"
    if sheet.plot:
        yield "\n**Score against cost**\n" + code_block("\n".join(plot_lines(sheet.plot)))
    for group in sheet.groups:
        blocks: list[str] = []
        for case in group.cases:
            if sum(map(len, blocks)) < _LONGEST_GROUP:
                blocks.append("\n".join(case_lines(case)))
        part = f", the first {len(blocks)} shown" if 0 < len(blocks) < group.total else ""
        yield f"\n**{group.title}** ({group.total:,}{part})\n"
        if text := "\n".join(blocks):
            yield code_block(text)
    yield table([("Figure", "Value"), *sheet.facts])
    yield "\n### Caveats\n\n"
    yield from (f"- {escaped(caveat.text)}\n" for caveat in sheet.caveats)

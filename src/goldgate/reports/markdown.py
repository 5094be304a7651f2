"""The report for a pull request or a job summary. It stays small: GitHub drops one over 1 MiB."""

import re
from collections.abc import Iterable, Iterator, Sequence

from goldgate.analysis.assessment import Assessment
from goldgate.phrasing import one_line, points, shorten
from goldgate.reports.facts import facts, group_tables
from goldgate.reports.report import Report
from goldgate.reports.rerun import rerun_command

_MOST_CASES = 15
_MOST_GROUPS = 30
# Markup, and what GitHub would turn into a link, a mention or a formula.
_ACTIVE = re.compile(r"[\\`*\[\]|~$&<!]|(?<!-)>|(?<![^\W_])_|_(?![^\W_])|[@#](?=\w)|:(?=//|\w+:)|(?<=www)\.")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}


def render(report: Report) -> Iterator[str]:
    verdict = report.verdict
    yield f"## goldgate: {verdict.decision.upper()}\n\n**Cause:** {escaped(verdict.cause)}\n"
    for suite in verdict.suites:
        yield f"\n### {escaped(suite.name)}: {suite.state}{'' if suite.counts else ' (does not decide)'}\n"
        if suite.assessment:
            yield from _run(report, suite.assessment)
    yield "\n### Caveats\n\n"
    yield from (f"- {escaped(caveat.text)}\n" for caveat in verdict.caveats)


def escaped(text: str) -> str:
    """Text that stays text within one line or table cell."""

    def inert(found: re.Match[str]) -> str:
        char = found[0]
        return f"{char}&#8203;" if char in "@#:." else _ENTITIES.get(char, f"\\{char}")

    return _ACTIVE.sub(inert, one_line(text))


def table(rows: Iterable[Sequence[str]]) -> str:
    heading, *body = ("| " + " | ".join(map(escaped, row)) + " |\n" for row in rows)
    return "\n" + heading + "|---" * heading.count(" |") + "|\n" + "".join(body)


def code_block(text: str, language: str = "text") -> str:
    """With a fence that nothing in `text` can close."""
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
    return f"\n{fence}{language}\n{text}\n{fence}\n"


def _run(report: Report, run: Assessment) -> Iterator[str]:
    for section in report.sections(run, _MOST_CASES):
        shown = "" if len(section.cases) == section.total else f", the first {len(section.cases)} shown"
        yield f"\n**{section.title}** ({section.total:,}{shown})\n"
        rows = [(shorten(c.id, 80), points(c.score, "error"), shorten(c.reason, 400)) for c in section.cases]
        yield table([("Case", "Score", "Reason"), *rows])
    if command := rerun_command(run):
        yield f"\nRerun them:\n{code_block(one_line(command), 'sh')}"
    yield table([("Figure", "Value"), *facts(run)])
    for rows_of_groups in group_tables(run.figures):
        yield table(rows_of_groups[: _MOST_GROUPS + 1])
        if (more := len(rows_of_groups) - _MOST_GROUPS - 1) > 0:
            yield f"\nand {more:,} stronger ones.\n"

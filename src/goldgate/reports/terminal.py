"""The report for a terminal or a log."""

from collections.abc import Iterable, Iterator

from goldgate.analysis.assessment import Assessment
from goldgate.analysis.verdict import Caveat, Decision
from goldgate.phrasing import one_line, points, shorten
from goldgate.reports.facts import facts, group_tables
from goldgate.reports.report import Report, Section
from goldgate.reports.rerun import rerun_command
from goldgate.reports.table import columns

_MOST_CASES = 10
COLOURS: dict[Decision, str] = {"pass": "1;32", "fail": "1;31", "inconclusive": "1;33"}


def render(report: Report, colour: bool = False) -> Iterator[str]:
    return (line + "\n" for line in _lines(report, colour))


def styled(text: str, style: str, colour: bool) -> str:
    return f"\x1b[{style}m{text}\x1b[0m" if colour else text


def caveat_lines(caveats: Iterable[Caveat], colour: bool) -> Iterator[str]:
    yield from ("", styled("Caveats", "1", colour))
    yield from (styled(f"  - {one_line(caveat.text)}", "2", colour) for caveat in caveats)


def _lines(report: Report, colour: bool) -> Iterator[str]:
    verdict = report.verdict
    yield f"{styled(verdict.decision.upper(), COLOURS[verdict.decision], colour)}: {one_line(verdict.cause)}"
    for suite in verdict.suites:
        standing = (
            suite.state + ("" if suite.gating else ", advisory") + (", overridden" if suite.override else "")
        )
        yield ""
        name = styled(one_line(suite.name), "1", colour)
        yield f"{name}: {styled(standing, COLOURS[suite.decision], colour)}"
        yield from (f"  {one_line(cause.text)}" for cause in suite.causes if cause.text not in verdict.cause)
        if suite.assessment:
            yield from _run_lines(report, suite.assessment)
    yield from caveat_lines(verdict.caveats, colour)


def _run_lines(report: Report, run: Assessment) -> Iterator[str]:
    sections = report.sections(run, _MOST_CASES)
    for section in sections:
        yield f"  {section.title} ({section.total:,})"
        yield from columns(_case_rows(section), indent="    ")
        if more := section.total - len(section.cases):
            yield f"    and {more:,} more: goldgate show {run.header.id} --failed"
        if section is sections[0] and (command := rerun_command(run)):
            yield f"  Rerun: {one_line(command)}"
    if sections:
        yield ""
    yield from columns(facts(run), indent="  ")
    for table in group_tables(run.figures):
        yield ""
        yield from columns(table, indent="  ")


def _case_rows(section: Section) -> Iterator[tuple[str, str, str]]:
    """Cases that share a reason, as in an outage, show it once."""
    previous = None
    for case in section.cases:
        reason = "(the same)" if case.reason == previous else shorten(case.reason, 600)
        previous = case.reason
        yield shorten(case.id, 60), "error" if case.score is None else points(case.score), reason

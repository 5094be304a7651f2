"""A comparison or a replay in each of the report formats."""

from collections.abc import Iterator
from typing import Any

import msgspec

from goldgate.analysis.verdict import Verdict
from goldgate.compare import markdown, terminal
from goldgate.compare.comparison import RunComparison
from goldgate.compare.sheet import Sheet, abridged, comparison_sheet
from goldgate.phrasing import dollars
from goldgate.reports.html import environment
from goldgate.reports.report import Report


class SheetReport(Report, frozen=True):
    sheet: Sheet
    data: Any
    """What `--format json` prints."""
    brief: bool = False
    """A terminal gets only a few cases of each kind, and none that stayed the same."""

    def render(self, output_format: str, colour: bool = False) -> Iterator[str]:
        if output_format == "text":
            return (
                line + "\n"
                for line in terminal.lines(abridged(self.sheet) if self.brief else self.sheet, colour)
            )
        if output_format == "markdown":
            return markdown.render(abridged(self.sheet))
        if output_format == "html":
            return html_of(self.sheet, "comparison.html")
        if output_format == "json":
            return iter([msgspec.json.format(msgspec.json.encode(self.data), indent=2).decode(), "\n"])
        return super().render(output_format, colour)


def comparison_report(comparison: RunComparison) -> SheetReport:
    verdict = Verdict(
        "pass" if comparison.ranked else "inconclusive", comparison.cause, (), comparison.caveats
    )
    return SheetReport(verdict, {}, comparison_sheet(comparison), comparison)


def html_of(sheet: Sheet, template: str) -> Iterator[str]:
    """`template` is the whole page, or one of its parts for a page of the hub."""
    return environment().get_template(template).generate(sheet=sheet, dollars=dollars)

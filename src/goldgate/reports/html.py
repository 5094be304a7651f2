"""The report as one HTML file with no script and no outside asset."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from goldgate.analysis.assessment import Assessment
from goldgate.phrasing import points, printable, shorten
from goldgate.records.responses import as_text
from goldgate.records.results import Result
from goldgate.reports.case_view import CaseView, case_view
from goldgate.reports.facts import facts, group_tables
from goldgate.reports.report import Report
from goldgate.reports.rerun import rerun_command

if TYPE_CHECKING:
    from jinja2 import Environment

_MOST_CASES = 2000
"""Of each kind, since a browser cannot open a page with a million."""


class _Listing(NamedTuple):
    cases: list[tuple[CaseView, list[Result]]]
    left_out: int


def render(report: Report, template: str = "report.html", **extra: Any) -> Iterator[str]:
    """Another template may extend report.html and fill its `lead` block from `extra`."""
    context = {"facts": facts, "group_tables": group_tables, "rerun_command": rerun_command, **extra}
    page = environment().get_template(template)
    return page.generate(verdict=report.verdict, listings=lambda run: _listings(report, run), **context)


def environment() -> "Environment":
    """For the templates in reports/templates. Every value is escaped and made printable."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    made = Environment(
        loader=PackageLoader("goldgate.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    made.filters.update(points=points, text=lambda value: shorten(as_text(value), 20_000))
    return made


def _listings(report: Report, run: Assessment) -> dict[str, _Listing]:
    broken = set(run.comparison.broken if run.comparison else ())
    titles = {
        "broken": "Worse than the baseline",
        "failed": "Failing",
        "error": "Errors",
        "passed": "Passing",
    }
    cases: dict[str, list[tuple[CaseView, list[Result]]]] = {kind: [] for kind in titles}
    totals = dict.fromkeys(titles, 0)
    for results in report.case_results(run):
        case = case_view(run.header, results)
        kind = "broken" if case.id in broken else case.status
        totals[kind] += 1
        if totals[kind] <= _MOST_CASES:
            cases[kind].append((case, results))
    return {titles[k]: _Listing(cases[k], totals[k] - len(cases[k])) for k in titles if totals[k]}

"""Fills templates. Every value is escaped and made printable."""

from functools import cache
from typing import Any
from urllib.parse import urlencode

from jinja2 import ChoiceLoader, Environment, PackageLoader

from goldgate.client.hub import project_path
from goldgate.hub.web.assets import assets
from goldgate.hub.web.charts import score_chart
from goldgate.hub.web.filters import FILTERS
from goldgate.reports.html import environment as report_environment
from goldgate.version import __version__


def fill(template: str, **context: Any) -> str:
    """A whole page needs `visitor`, which is None in the static site."""
    return _environment().get_template(template).render(context)


def project_url(project: str, *parts: str, **query: Any) -> str:
    """Names of suites and cases go in the query, since they may hold a slash. Empty values are left out."""
    given = {name: value for name, value in query.items() if value}
    return project_path(project, *parts) + (
        f"?{urlencode(given, doseq=True, errors='replace')}" if given else ""
    )


@cache
def _environment() -> Environment:
    loader = ChoiceLoader([PackageLoader("goldgate.hub.web"), PackageLoader("goldgate.reports")])
    made = report_environment().overlay(loader=loader, auto_reload=False)
    made.filters.update(FILTERS)
    made.globals.update(
        assets=assets(), project_url=project_url, score_chart=score_chart, version=__version__
    )
    return made

"""A verdict together with the results behind it: what every renderer takes."""

from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from typing import NamedTuple, Protocol

from msgspec import Struct

from goldgate.analysis.assessment import Assessment
from goldgate.analysis.verdict import Verdict
from goldgate.errors import InputError
from goldgate.records.results import Result
from goldgate.reports.case_view import CaseView, case_view

FORMATS = {
    "text": "terminal",
    "json": "json_report",
    "junit": "junit",
    "markdown": "markdown",
    "html": "html",
}
"""Each format's module, which has `render(report) -> Iterator[str]`."""


class Results(Protocol):
    """A run's current results, a list of repeats for each case. RunFile is one."""

    def cases(self) -> Iterator[list[Result]]: ...

    def cases_named(self, ids: Sequence[str]) -> dict[str, list[Result]]: ...


class Section(NamedTuple):
    title: str
    total: int
    cases: list[CaseView]


class Report(Struct, frozen=True):
    verdict: Verdict
    results: Mapping[str, Results]
    """By run id. A run that is not here is reported without its cases."""

    def render(self, output_format: str, colour: bool = False) -> Iterator[str]:
        if output_format not in FORMATS:
            raise InputError(
                f'No report format is named "{output_format}". Use one of: {", ".join(FORMATS)}.'
            )
        render = import_module(f"goldgate.reports.{FORMATS[output_format]}").render
        pieces: Iterator[str] = render(self, colour) if output_format == "text" else render(self)
        return pieces

    def case_results(self, run: Assessment) -> Iterator[list[Result]]:
        results = self.results.get(run.header.id)
        return results.cases() if results else iter(())

    def cases(self, run: Assessment) -> Iterator[CaseView]:
        return (case_view(run.header, results) for results in self.case_results(run))

    def sections(self, run: Assessment, most: int) -> list[Section]:
        """The cases to read first, each once: what flipped, then other failures, then errors."""
        broken = run.comparison.broken if run.comparison else ()
        groups = {
            "Worse than the baseline": broken,
            "Critical cases that failed": run.critical_failures,
            "Also failing" if broken or run.critical_failures else "Failing": run.failing,
            "Errors": run.errored,
        }
        seen: set[str] = set()
        chosen: dict[str, list[str]] = {}
        for title, ids in groups.items():
            if fresh := [case_id for case_id in ids if case_id not in seen]:
                chosen[title] = fresh
                seen.update(fresh)
        results = self.results.get(run.header.id)
        found = results.cases_named([i for ids in chosen.values() for i in ids[:most]]) if results else {}
        return [
            Section(title, len(ids), [case_view(run.header, found[i]) for i in ids[:most] if i in found])
            for title, ids in chosen.items()
        ]

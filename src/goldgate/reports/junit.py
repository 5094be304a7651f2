"""JUnit XML that is red exactly when the verdict is.

CI servers fail a build on any <failure>, so cases that a passing suite tolerates are <skipped>.
"""

from collections.abc import Iterator
from contextlib import ExitStack
from html import escape
from tempfile import SpooledTemporaryFile
from typing import IO

from goldgate.analysis.verdict import SuiteVerdict
from goldgate.phrasing import one_line, printable, shorten
from goldgate.records.responses import as_text
from goldgate.reports.case_view import case_view
from goldgate.reports.report import Report

_ELEMENTS = {"fail": "failure", "failed": "failure", "inconclusive": "error", "error": "error"}


class _TestSuite:
    """Counts come before the cases in the file, so the cases are spooled first."""

    def __init__(self, name: str, spool: IO[str]) -> None:
        self.name = name
        self.spool = spool
        self.counts = {"tests": 0, "failure": 0, "error": 0, "skipped": 0}
        self.seconds = 0.0

    def add(self, name: str, element: str | None, message: str, detail: str = "", seconds: float = 0) -> None:
        self.counts["tests"] += 1
        self.seconds += seconds
        names = f'classname="{_attribute(self.name)}" name="{_attribute(name)}"'
        opening = f'    <testcase {names} time="{seconds:.3f}"'
        if element is None:
            self.spool.write(opening + "/>\n")
            return
        self.counts[element] += 1
        body = (
            f'<{element} message="{_attribute(shorten(message, 1000))}">{_text(message + detail)}</{element}>'
        )
        self.spool.write(f"{opening}>{body}</testcase>\n")


def render(report: Report) -> Iterator[str]:
    verdict = report.verdict
    with ExitStack() as stack:

        def new_suite(name: str) -> _TestSuite:
            return _TestSuite(
                name, stack.enter_context(SpooledTemporaryFile(1 << 20, "w+", encoding="utf-8"))
            )

        suites = [_filled(new_suite(suite.name), suite, report) for suite in verdict.suites] or [
            new_suite("goldgate")
        ]
        needed = _ELEMENTS.get(verdict.decision)
        if needed and not any(suite.counts[needed] for suite in suites):
            suites[0].add("goldgate verdict", needed, verdict.cause)
        summary = "\n".join(
            [f"{verdict.decision.upper()}: {verdict.cause}", *(c.text for c in verdict.caveats)]
        )
        yield f'<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="goldgate" {_totals(suites)}>\n'
        for suite in suites:
            yield f'  <testsuite name="{_attribute(suite.name)}" {_totals([suite])}>\n'
            suite.spool.seek(0)
            yield from suite.spool
            yield f"    <system-out>{_text(summary)}</system-out>\n  </testsuite>\n"
        yield "</testsuites>\n"


def _filled(tests: _TestSuite, suite: SuiteVerdict, report: Report) -> _TestSuite:
    blocks, run = suite.counts and suite.decision != "pass", suite.assessment
    for results in report.case_results(run) if run else ():
        assert run
        case = case_view(run.header, results)
        element = _ELEMENTS.get(case.status)
        if element and (not blocks or any(entry.case == case.id for entry in run.quarantined)):
            element, message = "skipped", f"{case.status}, but does not block the release: {case.reason}"
        else:
            message = case.reason
        answer = (
            ""
            if case.response is None or not element
            else f"\n\nAnswer:\n{shorten(as_text(case.response), 4000)}"
        )
        tests.add(case.id, element, message, answer, sum(result.latency_ms or 0 for result in results) / 1000)
    if blocks and not tests.counts[_ELEMENTS[suite.decision]]:
        tests.add("goldgate verdict", _ELEMENTS[suite.decision], suite.causes[0].text)
    return tests


def _totals(suites: list[_TestSuite]) -> str:
    names = {"tests": "tests", "failures": "failure", "errors": "error", "skipped": "skipped"}
    counts = (f'{name}="{sum(suite.counts[key] for suite in suites)}"' for name, key in names.items())
    return f'{" ".join(counts)} time="{sum(suite.seconds for suite in suites):.3f}"'


def _attribute(text: str) -> str:
    return escape(one_line(text))


def _text(text: str) -> str:
    return escape(printable(text), quote=False)

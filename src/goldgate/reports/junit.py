"""A document as JUnit XML, which is red exactly when the decision is."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from html import escape
from tempfile import SpooledTemporaryFile
from typing import IO

from goldgate.phrasing import one_line, printable, shorten
from goldgate.reports.document import CaseVerdict, Document


class _TestSuite:
    """Counts come before the cases in the file, so the cases are spooled first."""

    def __init__(self, name: str, stack: ExitStack) -> None:
        self.name = _attribute(name)
        self.spool: IO[str] = stack.enter_context(SpooledTemporaryFile(1 << 20, "w+", encoding="utf-8"))  # noqa: SIM115
        self.counts: Counter[str] = Counter()
        self.seconds = 0.0

    def add(self, test: CaseVerdict) -> None:
        name, outcome, message, answer, seconds, note = test
        self.counts[outcome] += 1
        self.seconds += seconds
        self.spool.write(
            f'    <testcase classname="{self.name}" name="{_attribute(name)}" time="{seconds:.3f}"'
        )
        if outcome == "passed":
            self.spool.write(f"><system-out>{_text(note)}</system-out></testcase>\n" if note else "/>\n")
            return
        body = _text(message + (answer and f"\n\nAnswer:\n{answer}"))
        self.spool.write(
            f'><{outcome} message="{_attribute(shorten(message, 1000))}">{body}</{outcome}></testcase>\n'
        )


def render(document: Document) -> Iterator[str]:
    with ExitStack() as stack:
        suites = []
        for section in document.sections:
            if section.tests:
                suites.append(_TestSuite(section.title, stack))
                for test in section.tests():
                    suites[-1].add(test)
        suites = suites or [_TestSuite("goldgate", stack)]
        red = CaseVerdict(
            "goldgate verdict", "failure" if document.decision == "fail" else "error", document.cause
        )
        if document.decision not in ("pass", None) and not any(suite.counts[red.outcome] for suite in suites):
            suites[0].add(red)
        summary = [f"{document.heading.upper()}: {document.cause}", *(c.text for c in document.caveats)]
        out = _text("\n".join(summary))
        yield f'<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="goldgate" {_totals(suites)}>\n'
        for suite in suites:
            yield f'  <testsuite name="{suite.name}" {_totals([suite])}>\n'
            suite.spool.seek(0)
            yield from suite.spool
            yield f"    <system-out>{out}</system-out>\n  </testsuite>\n"
        yield "</testsuites>\n"


def _totals(suites: list[_TestSuite]) -> str:
    counts = sum((suite.counts for suite in suites), Counter[str]())
    red = f'failures="{counts["failure"]}" errors="{counts["error"]}" skipped="{counts["skipped"]}"'
    return f'tests="{counts.total()}" {red} time="{sum(suite.seconds for suite in suites):.3f}"'


def _attribute(text: str) -> str:
    return escape(one_line(text))


def _text(text: str) -> str:
    return escape(printable(text), quote=False)

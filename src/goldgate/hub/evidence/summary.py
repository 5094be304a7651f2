"""A project's verdict as it is read at a glance: one line, and one more for each suite that does not pass."""

from collections.abc import Iterator, Sequence

from goldgate.analysis.news import with_news
from goldgate.analysis.verdict import GRAVEST_FIRST, SuiteVerdict, Verdict
from goldgate.phrasing import counted
from goldgate.records.evidence import SuiteProblem


def problems_of(verdict: Verdict) -> tuple[SuiteProblem, ...]:
    found = [suite for suite in verdict.suites if suite.decision != "pass"]
    found.sort(key=lambda suite: (not suite.counts, GRAVEST_FIRST.index(suite.decision)))
    return tuple(
        SuiteProblem(
            suite=suite.name,
            decision=suite.decision,
            state=suite.state,
            # What follows the semicolon is a list of cases or a remedy.
            why=suite.causes[0].text.partition("; ")[0] + ".",
            excused=None if suite.counts else "overridden" if suite.gating else "advisory",
        )
        for suite in found
    )


def qualifier_of(verdict: Verdict) -> str:
    if verdict.decision != "pass":
        return ""
    if failing := sum(suite.decision == "fail" for suite in verdict.suites):
        return f"but {counted(failing, 'suite fails', 'suites fail')}"
    if unsure := sum(suite.decision == "inconclusive" for suite in verdict.suites):
        return f"but {counted(unsure, 'suite is', 'suites are')} inconclusive"
    counting = [suite for suite in verdict.suites if suite.counts]
    if not counting:
        return "but no suite gates"
    return "but nothing was compared" if all(suite.state == "not compared" for suite in counting) else ""


def summary_text(verdict: Verdict) -> str:
    suites = verdict.suites
    if len(suites) < 2 or not verdict.cited:
        return verdict.cause
    text = f"Of {counted(len(suites), 'suite')}, {', '.join(_tallies(suites))}."
    if not any(suite.gating for suite in suites):
        text += " All are advisory, so none can block a release."
    return text


def news_of(suite: SuiteVerdict) -> str:
    said = "".join(f"{cause.text};" for cause in suite.causes)
    return with_news(said, [suite]).removeprefix(said).strip()


def _tallies(suites: Sequence[SuiteVerdict]) -> Iterator[str]:
    if failing := sum(suite.decision == "fail" for suite in suites):
        yield counted(failing, "fails", "fail")
    if unsure := sum(suite.decision == "inconclusive" for suite in suites):
        yield f"{counted(unsure, 'is', 'are')} inconclusive"
    passing = [suite for suite in suites if suite.decision == "pass" and suite.state != "not compared"]
    if uncompared := len(suites) - failing - unsure - len(passing):
        yield f"{counted(uncompared, 'was', 'were')} not compared"
    if passing:
        marred = sum(bool(news_of(suite)) for suite in passing)
        yield counted(len(passing), "passes", "pass") + (
            f" ({marred:,} with failing cases or other warnings)" if marred else ""
        )

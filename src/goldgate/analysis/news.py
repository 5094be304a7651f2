"""What a verdict's first line says beside its cause, so that a pass never hides bad news.

To tell something more, add a function to `_CLAUSES`.
"""

from collections.abc import Callable, Iterator, Sequence

from goldgate.analysis.assessment import Assessment
from goldgate.analysis.rules import rise_text
from goldgate.analysis.verdict import SuiteVerdict
from goldgate.phrasing import counted, listed

_NOT_JUDGED = ("no run", "stale", "suite changed", "baseline differs")


def _broken(run: Assessment, suite: SuiteVerdict, said: str) -> Iterator[str]:
    for ids, words in ((run.breaks.broken, "newly broken"), (run.breaks.suspected, "possibly broken")):
        if ids and not any(f": {listed(ids)}{end}" in said for end in ";."):
            yield f"{counted(len(ids), f'{words} case')}: {listed(ids)}"


def _failed(run: Assessment, suite: SuiteVerdict, said: str) -> Iterator[str]:
    named = {*run.breaks.broken, *run.breaks.suspected}
    if suite.decision == "pass" and (failing := [i for i in run.failing if i not in named]):
        what = "other failing case" if named else "failing case"
        yield f"{counted(len(failing), what)}: {listed(failing, 3)}"


def _failed_checks(run: Assessment, suite: SuiteVerdict, said: str) -> Iterator[str]:
    if ids := run.passed_with_failed_check:
        yield f"{counted(len(ids), 'case')} that passed with a failed check: {listed(ids, 3)}"


def _advisory(run: Assessment, suite: SuiteVerdict, said: str) -> Iterator[str]:
    if text := run.advisory.text:
        ids = run.advisory.failed_cases
        yield f"{text}, which counts for nothing" + f": {listed(ids, 3)}" * bool(ids)


def _large_rises(run: Assessment, suite: SuiteVerdict, said: str) -> Iterator[str]:
    for rise in run.rises:
        if rise.large and rise_text(rise) not in said:
            # No times, which would make the reports of two equal runs differ.
            yield "over twice the baseline's latency" if rise.resource == "latency" else rise_text(rise)


_CLAUSES: tuple[Callable[[Assessment, SuiteVerdict, str], Iterator[str]], ...] = (
    _broken,
    _failed,
    _failed_checks,
    _advisory,
    _large_rises,
)
"""Worst first. Each yields what would follow "SUITE has", unless the line has `said` it already."""


def _naming_breaks_once(cause: str, run: Assessment, suite: SuiteVerdict) -> str:
    """A drop lists the worse cases. The cause that follows it may list the very same ones as broken."""
    following = f"; {suite.name} broke "
    return cause.replace(f"; worse: {listed(run.breaks.broken)}{following}", following)


def with_news(cause: str, suites: Sequence[SuiteVerdict]) -> str:
    sentences = [cause]
    for suite in suites:
        if (run := suite.assessment) and suite.state not in _NOT_JUDGED:
            said = "".join(f"{one.text};" for one in suite.causes if one.text in cause)
            sentences[0] = _naming_breaks_once(sentences[0], run, suite)
            if news := [text for clause in _CLAUSES for text in clause(run, suite, said)]:
                sentences.append(f"{suite.name} has {'; '.join(news)}.")
    return " ".join(sentences)

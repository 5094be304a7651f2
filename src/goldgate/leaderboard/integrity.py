"""Finds edits to the parts of a report that scoring its answers again cannot show.

A digest is no signature: anyone can compute a new one. So the verdict is held to the figures as well.
"""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import Any

import msgspec
from msgspec import Struct

from goldgate.analysis.verdict import Decision, State, gravest
from goldgate.errors import InputError
from goldgate.leaderboard.submission import StatedReport
from goldgate.phrasing import quote
from goldgate.reports.json_report import WholeSuiteReport, digested_body

_DECISIONS: dict[State, tuple[Decision, ...]] = {
    "passed": ("pass",),
    "not compared": ("pass", "inconclusive"),
    "within noise": ("pass", "inconclusive"),
    "regressed": ("fail",),
    "under threshold": ("fail",),
    "critical failure": ("fail",),
    "cases failed": ("fail",),
}
"""What each state can come with. Every other one is inconclusive."""


class _SuiteVerdict(Struct, frozen=True):
    name: str
    decision: Decision | None = None
    state: State | None = None
    gating: bool = True
    score: float | None = None
    threshold: float | None = None
    quarantined: tuple[str, ...] = ()


def faults_of_verdict(report: StatedReport) -> Iterator[str]:
    """The policy and the baseline are the sender's, so only a verdict that none could give is a fault."""
    try:
        suites = msgspec.convert(report.suites, list[_SuiteVerdict])
    except msgspec.ValidationError as error:
        raise InputError(f"The report's suites are not as goldgate writes them: {error}.") from error
    for suite in suites:
        if why := _why_impossible(suite):
            yield f"the decision on {quote(suite.name)} is stated as {quote(suite.decision)}, and {why}"
    deciding = [suite.decision for suite in suites if suite.gating]
    if report.decision is None or None in deciding:
        return
    given = gravest(filter(None, deciding))
    # A strict gate with nothing to gate is inconclusive.
    if report.decision != given and (deciding or report.decision == "fail"):
        yield f"the decision is stated as {quote(report.decision)}, and its suites give {quote(given)}"


def faults_of_digest(report: StatedReport) -> Iterator[str]:
    if report.digest is None or report.digest == _digest(report, report.suites):
        return
    try:
        if report.digest == _digest(report, [_as_printed(suite) for suite in report.suites]):
            return
    except msgspec.ValidationError:
        pass
    yield "its digest is not that of its content; send the report as goldgate printed it"


def _why_impossible(suite: _SuiteVerdict) -> str | None:
    if suite.decision is None:
        return None
    if suite.state and suite.decision not in _DECISIONS.get(suite.state, ("inconclusive",)):
        return f"its state is {quote(suite.state)}"
    if suite.decision != "pass":
        return None
    if suite.score is None:
        return "no case was scored"
    # The score covers quarantined cases, which the verdict leaves out.
    if not suite.quarantined and suite.score < (suite.threshold or 0):
        return f"its score is under its threshold of {suite.threshold:g}"
    return None


def _digest(report: StatedReport, suites: Sequence[dict[str, Any]]) -> str:
    """Of the bytes that `reports.json_report` prints. A submission arrives parsed, without them."""
    head = {"schema": report.schema, "decision": report.decision, "cause": report.cause}
    parts = (({name: suite[name] for name in suite if name != "cases"}, suite["cases"]) for suite in suites)
    return sha256(b"".join(digested_body(head, parts))).hexdigest()


def _as_printed(suite: dict[str, Any]) -> dict[str, Any]:
    """Undoes what jq or JavaScript does to JSON that passes through: keys reordered, 1.0 written as 1."""
    printed: dict[str, Any] = msgspec.to_builtins(msgspec.convert(suite, WholeSuiteReport))
    for case in printed["cases"]:
        for part in (case, *case.get("repeats", ())):
            if part["weight"].is_integer():
                part["weight"] = int(part["weight"])
    return {name: value for name, value in printed.items() if name in suite}  # An older report has fewer.

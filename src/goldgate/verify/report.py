"""What `goldgate verify` found, and its text and SARIF forms."""

import shlex
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, Literal
from urllib.parse import quote

from msgspec import Struct, structs

from goldgate.phrasing import counted, listed, shorten
from goldgate.reports.table import columns
from goldgate.verify.change import NotExamined
from goldgate.verify.questions import Question
from goldgate.version import __version__

_SHOWN = 20
"""Findings of one question; JSON and SARIF have them all."""


class VerifyFinding(Struct, frozen=True, omit_defaults=True, gc=False):
    question: str
    file: str
    line: int
    probability: float | None
    """None for a question with levels, which has a score."""
    blocking: bool
    source: Literal["rules", "judge"]
    reason: str
    score: float | None = None
    advisory: bool = False
    """From a judge that is not calibrated on this question."""
    accepted: str | None = None

    @property
    def value(self) -> float:
        return self.probability or self.score or 0.0


class HighestAnswer(Struct, frozen=True, kw_only=True):
    """A question's highest answer, whether or not it fired."""

    question: str
    threshold: float
    rubric_hash: str
    probability: float | None = None
    score: float | None = None
    file: str | None = None
    line: int | None = None
    source: str | None = None


class JudgeSummary(Struct, frozen=True):
    model: str
    chunks: int
    failed_chunks: int
    calls: int
    kappa: dict[str, float | None]
    """By question. None where the judge is not calibrated."""


class VerifyReport(Struct, frozen=True, kw_only=True):
    """`--format json` prints exactly this."""

    schema: str = "goldgate.verify/v1"
    decision: Literal["pass", "fail", "inconclusive"]
    cause: str
    change: str
    files: int
    findings: list[VerifyFinding]
    accepted: list[VerifyFinding]
    not_examined: list[NotExamined]
    answers: list[HighestAnswer]
    notes: list[str]
    judge: JudgeSummary | None
    cost_usd: float | None
    """None when a call's price is unknown."""
    latency_ms: float


def report_text(report: VerifyReport) -> str:
    lines = [
        f"{report.decision.upper()}  {report.cause}",
        f"Examined {counted(report.files, 'file')}: {report.change}.",
    ]
    lines += report.notes
    blocking = [finding for finding in report.findings if finding.blocking]
    lines += _section("Blocking", blocking)
    lines += _section("For information", [finding for finding in report.findings if not finding.blocking])
    lines += _section("Accepted", report.accepted)
    gaps: dict[str, list[str]] = {}
    for gap in report.not_examined:
        gaps.setdefault(gap.reason, []).append(gap.question or gap.file or "")
    if gaps:
        lines += ["", "Not examined", *(f"  {listed(names)}: {reason}" for reason, names in gaps.items())]
    if judge := report.judge:
        cost = (
            "cost unavailable (no price is known)" if report.cost_usd is None else f"${report.cost_usd:.4f}"
        )
        work = f"{counted(judge.chunks, 'chunk')}, {counted(judge.calls, 'call')}"
        lines += ["", f"Judge {judge.model}: {work}, {cost}, {report.latency_ms / 1000:.1f} s."]
    if blocking:
        question, file = blocking[0].question, blocking[0].file
        lines += [
            "",
            f'To accept a finding, put the comment "goldgate: accept {question} WHY" on or above its line,',
            f"or pass --accept {shlex.quote(f'{question}:{file}')}",
        ]
    return "\n".join(lines)


def _section(title: str, findings: Sequence[VerifyFinding]) -> list[str]:
    return ["", title, *columns(_rows(findings), "  ")] if findings else []


def _rows(findings: Sequence[VerifyFinding]) -> Iterator[tuple[str, str, str, str]]:
    for question, group in groupby(findings, key=lambda finding: finding.question):
        found = list(group)
        for finding in found[:_SHOWN]:
            reason = shorten(finding.reason, 200)
            if finding.source == "judge":
                reason = f"judge{' (advisory: not calibrated)' if finding.advisory else ''}: {reason}"
            if finding.accepted:
                reason += f" ({shorten(finding.accepted, 200)})"
            yield f"{finding.file}:{finding.line}", question, f"{finding.value:.2f}", reason
        if len(found) > _SHOWN:
            yield f"and {len(found) - _SHOWN:,} more", question, "", "--format json lists them all"


def questions_text(questions: Sequence[Question]) -> str:
    rows = [
        (item.id, "blocks" if item.blocking else "informs", f"{item.threshold:g}", item.rubric_hash, item.ask)
        for item in questions
    ]
    return "\n".join(columns([("question", "effect", "above", "rubric hash", "wording"), *rows]))


def report_sarif(report: VerifyReport, questions: Sequence[Question]) -> dict[str, Any]:
    """SARIF 2.1.0, which code hosts show as annotations."""
    rules = [
        {
            "id": question.id,
            "shortDescription": {"text": question.ask},
            "defaultConfiguration": {"level": "error" if question.blocking else "note"},
        }
        for question in questions
    ]
    gaps = [f"Not examined: {gap.question or gap.file}: {gap.reason}" for gap in report.not_examined]
    # GitHub ignores `suppressions` and raises an alert for every result, so accepted findings are none.
    accepted = [
        f"Accepted: {item.question} at {item.file}:{item.line}: {item.reason} ({item.accepted})"
        for item in report.accepted
    ]
    invocation = {
        "executionSuccessful": report.decision != "inconclusive",
        "toolExecutionNotifications": [
            {"level": "note", "message": _message(text)} for text in report.notes + accepted + gaps
        ],
    }
    run = {
        "tool": {"driver": {"name": "goldgate", "version": __version__, "rules": rules}},
        "invocations": [invocation],
        "results": [_result(finding) for finding in report.findings],
        "properties": {"decision": report.decision, "cause": report.cause},
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _result(finding: VerifyFinding) -> dict[str, Any]:
    place = {"artifactLocation": {"uri": quote(finding.file)}, "region": {"startLine": max(1, finding.line)}}
    return {
        "ruleId": finding.question,
        "level": "error" if finding.blocking else "note",
        "message": _message(finding.reason),
        "locations": [{"physicalLocation": place}],
        "properties": {"probability": finding.probability, "score": finding.score, "source": finding.source},
    }


def _message(text: str) -> dict[str, str]:
    """SARIF reads square brackets as a link."""
    return {"text": text.replace("[", "\\[").replace("]", "\\]")}


def questions_json(questions: Sequence[Question]) -> dict[str, Any]:
    rows = [structs.asdict(question) | {"rubric_hash": question.rubric_hash} for question in questions]
    return {"schema": "goldgate.question-list/v1", "questions": rows}

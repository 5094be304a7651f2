"""The report as people read it."""

import shlex
from collections.abc import Iterator, Sequence
from itertools import groupby

from goldgate.phrasing import counted, listed, shorten
from goldgate.reports.table import columns
from goldgate.verify.questions import Question
from goldgate.verify.report import Finding, Report

_SHOWN = 20
"""Findings of one question; JSON and SARIF have them all."""


def report_text(report: Report) -> str:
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


def _section(title: str, findings: Sequence[Finding]) -> list[str]:
    return ["", title, *columns(_rows(findings), "  ")] if findings else []


def _rows(findings: Sequence[Finding]) -> Iterator[tuple[str, str, str, str]]:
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

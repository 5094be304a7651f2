"""The report as SARIF 2.1.0, which code hosts show as annotations."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from goldgate.verify.questions import Question
from goldgate.verify.report import Finding, Report
from goldgate.version import __version__


def report_sarif(report: Report, questions: Sequence[Question]) -> dict[str, Any]:
    rules = [
        {
            "id": question.id,
            "shortDescription": {"text": question.ask},
            "defaultConfiguration": {"level": "error" if question.blocking else "note"},
        }
        for question in questions
    ]
    gaps = [f"Not examined: {gap.question or gap.file}: {gap.reason}" for gap in report.not_examined]
    invocation = {
        "executionSuccessful": report.decision != "inconclusive",
        "toolExecutionNotifications": [
            {"level": "note", "message": _message(text)} for text in report.notes + gaps
        ],
    }
    run = {
        "tool": {"driver": {"name": "goldgate", "version": __version__, "rules": rules}},
        "invocations": [invocation],
        "results": [_result(finding) for finding in report.findings + report.accepted],
        "properties": {"decision": report.decision, "cause": report.cause},
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _result(finding: Finding) -> dict[str, Any]:
    place = {"artifactLocation": {"uri": quote(finding.file)}, "region": {"startLine": max(1, finding.line)}}
    result: dict[str, Any] = {
        "ruleId": finding.question,
        "level": "error" if finding.blocking else "note",
        "message": _message(finding.reason),
        "locations": [{"physicalLocation": place}],
        "properties": {"probability": finding.probability, "score": finding.score, "source": finding.source},
    }
    if finding.accepted:
        result["suppressions"] = [{"kind": "inSource", "justification": finding.accepted}]
    return result


def _message(text: str) -> dict[str, str]:
    """SARIF reads square brackets as a link."""
    return {"text": text.replace("[", "\\[").replace("]", "\\]")}

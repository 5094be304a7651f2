"""Results as flat rows, for a data frame."""

from typing import Any

from goldgate.analysis.spending import Ledger
from goldgate.records.responses import as_text
from goldgate.records.results import Result
from goldgate.records.runs import RunHeader
from goldgate.reports.case_view import case_view


def result_row(header: RunHeader, result: Result) -> dict[str, Any]:
    """Every value is text, a number or None. What was not measured is None, never zero."""
    view, ledger = case_view(header, [result]), Ledger()
    ledger.add(result.attempts)
    spent = ledger.spending()
    failed = dict.fromkeys(check.kind for check in result.checks if not (check.passed or check.advisory))
    return {
        "suite": header.suite,
        "id": result.id,
        "repeat": result.repeat,
        "description": result.description,
        "input": None if result.input is None else as_text(result.input),
        "answer": None if view.response is None else as_text(view.response),
        "tags": ", ".join(result.tags),
        "category": result.category,
        "status": view.status,
        "score": view.score,
        "weight": result.weight,
        "failed_checks": ", ".join(failed),
        "error": view.error.category if view.error else None,
        "reason": view.reason,
        "latency_ms": result.latency_ms,
        "input_tokens": spent.input_tokens,
        "output_tokens": spent.output_tokens,
        "cost_usd": spent.cost_usd,
    }

"""Runs built in memory, for tests of the pure rules."""

from datetime import UTC, datetime

from goldgate.analysis.assessment import assess
from goldgate.analysis.comparison import baseline_of
from goldgate.analysis.provenance import GateQuestion
from goldgate.analysis.tally import summarise
from goldgate.records.policy import Policy
from goldgate.records.results import Error, Errored, Scored
from goldgate.records.runs import RUN_SCHEMA, RunFooter, RunHeader, TargetInfo

NOW = datetime(2026, 3, 1, 12, tzinfo=UTC)


def header_of(case_count, **fields):
    defaults = {
        "schema": RUN_SCHEMA,
        "id": "run",
        "project": "shop",
        "suite": "s",
        "suite_hash": "h",
        "target": TargetInfo("python", "bot:answer"),
        "revision": "r",
        "started_at": NOW,
        "total_weight": float(case_count),
    }
    return RunHeader(case_count=case_count, **(defaults | fields))


def summary_of(scores, weights=None, critical=(), finished=True, **fields):
    """`scores` is a list or a dict by id. A score may be None for an error, or a tuple of repeats."""
    by_id = scores if isinstance(scores, dict) else {f"c{n}": score for n, score in enumerate(scores)}
    weights = weights or [1.0] * len(by_id)
    results = []
    for index, (name, given) in enumerate(by_id.items()):
        for repeat, score in enumerate(given if isinstance(given, tuple) else (given,)):
            place = {
                "id": name,
                "index": index,
                "repeat": repeat,
                "weight": weights[index],
                "critical": name in critical,
            }
            results.append(
                Errored(error=Error("timeout", "late"), **place)
                if score is None
                else Scored(score=score, **place)
            )
    totals = {
        "total_weight": float(sum(weights)),
        "critical_count": len(critical),
        "repeats": len(results) // len(by_id),
    }
    header = header_of(fields.pop("case_count", len(by_id)), **(totals | fields))
    return summarise(header, results, RunFooter(NOW) if finished else None)


def assessed(scores, baseline=None, policy=None, **fields):
    promoted = (
        None if baseline is None else baseline_of(summary_of(baseline, suite=fields.get("suite", "s")), NOW)
    )
    return assess(summary_of(scores, **fields), promoted, policy or Policy(), NOW.date())


def asking(**question):
    defaults = {"revision": "r", "now": NOW, "policy": Policy(), "baseline_targets": {}}
    return GateQuestion(**(defaults | question))

"""A suite, reports of it, and a loopback stand-in for the service that holds Arena's data."""

import json
from urllib.parse import parse_qsl, urlsplit

import msgspec

from goldgate.analysis.assessment import assess
from goldgate.analysis.gate import run_verdict
from goldgate.config import Config
from goldgate.leaderboard.suite_copy import copy_of
from goldgate.records.policy import Policy
from goldgate.reports.report import Report
from goldgate.runner.blocking import run_blocking
from goldgate.runner.execution import execute
from goldgate.runner.plan import make_plan
from goldgate.runner.scheduler import LocalScheduler
from goldgate.suites.loader import suite_from_rows
from goldgate.targets.recorded import RecordedTarget
from tests.support.fake_provider import Raw

SUMS = [
    {"id": f"q{n}", "input": f"{n} + {n}", "kind": "number", "expected": 2 * n, "category": category}
    for n, category in enumerate(["small"] * 5 + ["large"] * 5)
]


def sums():
    return suite_from_rows("sums", SUMS)


def answers(right, unanswered=0):
    """The first `right` are right, and the last `unanswered` are left out."""
    return {f"q{n}": str(2 * n if n < right else -1) for n in range(len(SUMS) - unanswered)}


def as_json(record):
    return msgspec.json.decode(msgspec.json.encode(record))


def registration(suite):
    return as_json(copy_of(suite))


def report_of(suite, recorded, folder, **settings):
    """What `goldgate run --answers ... --format json` prints."""
    config, target = Config(folder), RecordedTarget(recorded)
    plan = make_plan(suite, target.info, config.overridden(**settings), revision=None)
    run = run_blocking(execute(plan, LocalScheduler(plan, target)))
    verdict = run_verdict([assess(run.summary, None, Policy(), plan.header.started_at.date())])
    return json.loads("".join(Report(verdict, {plan.header.id: run.file}).render("json")))


def arena_rows(board, count=3, category="overall", published="2026-12-20"):
    def measured(n):
        if board == "agent":
            bounds = {
                "score": 0.5 - n / 100,
                "score_ci_lower": 0.48 - n / 100,
                "score_ci_upper": 0.52 - n / 100,
            }
            return bounds | {"observation_count": 9000.0, "session_count": 1200.0}
        bounds = {"rating": 1500.5 - n, "rating_lower": 1495.0 - n, "rating_upper": 1506.0 - n}
        return bounds | {"variance": 7.5, "vote_count": 12345.0}

    shared = {"organization": "Example", "license": "MIT", "category": category, "added_later": True}
    return [
        {"model_name": f"Model {n}", "rank": n + 1.0, "leaderboard_publish_date": published}
        | shared
        | measured(n)
        for n in range(count)
    ]


def query_of(call):
    return dict(parse_qsl(urlsplit(call.path).query))


def rows_page(call, rows=None, **fields):
    """The reply of /rows, for `fake_provider`."""
    query = query_of(call)
    assert urlsplit(call.path).path == "/rows"
    assert (query["dataset"], query["split"]) == ("lmarena-ai/leaderboard-dataset", "latest")
    assert int(query["length"]) <= 100
    rows = arena_rows(query["config"]) if rows is None else rows
    chosen = list(enumerate(rows))[int(query["offset"]) :][: int(query["length"])]
    page = [{"row_idx": index, "row": row, "truncated_cells": []} for index, row in chosen]
    return Raw({"features": [], "rows": page, "num_rows_total": len(rows), "partial": False} | fields)

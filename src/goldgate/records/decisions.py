"""What a verdict can be. Released clients decode these, so the API takes no new value."""

from typing import Literal

Decision = Literal["pass", "fail", "inconclusive"]
State = Literal[
    "passed",
    "not compared",
    "within noise",
    "regressed",
    "under threshold",
    "critical failure",
    "cases failed",
    "no cases",
    "short",
    "unfinished",
    "no common cases",
    "cases changed",
    "no run",
    "stale",
    "suite changed",
    "baseline differs",
]

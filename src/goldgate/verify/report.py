"""What `goldgate verify` found. `--format json` prints exactly this."""

from typing import Literal

from msgspec import Struct

from goldgate.verify.change import NotExamined


class Finding(Struct, frozen=True, omit_defaults=True, gc=False):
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


class Highest(Struct, frozen=True, kw_only=True):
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


class Report(Struct, frozen=True, kw_only=True):
    schema: str = "goldgate.verify/v1"
    decision: Literal["pass", "fail", "inconclusive"]
    cause: str
    change: str
    files: int
    findings: list[Finding]
    accepted: list[Finding]
    not_examined: list[NotExamined]
    answers: list[Highest]
    notes: list[str]
    judge: JudgeSummary | None
    cost_usd: float | None
    """None when a call's price is unknown."""
    latency_ms: float

"""What an audit reports."""

from collections.abc import Sequence
from typing import Literal, Self

from msgspec import Struct

FindingKind = Literal["wrong-answer", "never-fails", "contradiction", "duplicate", "reference"]


class AuditFinding(Struct, frozen=True):
    suite: str
    case: str
    kind: FindingKind
    reason: str


class Gap(Struct, frozen=True):
    """A case that was audited only in part."""

    suite: str
    case: str
    reason: str


class Audit(Struct, frozen=True):
    cases: int
    findings: list[AuditFinding]
    skipped: list[Gap]
    """A check needs a model, or the target's answer was not a right one to mutate."""
    errors: list[Gap]
    """The target gave no answer to mutate."""

    @classmethod
    def combined(cls, audits: Sequence[Self]) -> Self:
        return cls(
            sum(audit.cases for audit in audits),
            [finding for audit in audits for finding in audit.findings],
            [gap for audit in audits for gap in audit.skipped],
            [gap for audit in audits for gap in audit.errors],
        )

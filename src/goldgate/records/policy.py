"""The rules that turn runs and baselines into a verdict."""

from datetime import date
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

Posture = Literal["gating", "advisory"]
Share = Annotated[float, Meta(ge=0, le=1)]
Points = Annotated[float, Meta(ge=0, le=100)]
Reason = Annotated[str, Meta(pattern=r"\S")]


class Quarantine(Struct, frozen=True, forbid_unknown_fields=True):
    """A case that still runs and is shown, but decides nothing until the end of `expires` (UTC)."""

    suite: str
    case: str
    reason: Reason
    expires: date


class Override(Struct, frozen=True, forbid_unknown_fields=True):
    """Lets one suite through the gate until the end of `expires` (UTC), whatever it measured."""

    suite: str
    reason: Reason
    expires: date
    revision: str | None = None
    """Limits the override to one revision."""


class SuitePolicy(Struct, frozen=True, omit_defaults=True):
    """Present for every configured suite. None means the project's own setting."""

    gating: bool | None = None
    tolerance: Points | None = None
    min_coverage: Share | None = None
    target: str | None = None
    """The name of the suite's configured target."""
    target_is_model: bool = False


class Policy(Struct, frozen=True, omit_defaults=True):
    posture: Posture = "gating"
    tolerance: Points = 1.0
    min_coverage: Share = 1.0
    max_age_hours: float = 26.0
    min_kappa: float = 0.6
    suites: dict[str, SuitePolicy] = field(default_factory=dict)
    quarantines: tuple[Quarantine, ...] = ()
    overrides: tuple[Override, ...] = ()

    def tolerance_of(self, suite: str) -> float:
        own = self.suites.get(suite, SuitePolicy()).tolerance
        return self.tolerance if own is None else own

    def min_coverage_of(self, suite: str) -> float:
        own = self.suites.get(suite, SuitePolicy()).min_coverage
        return self.min_coverage if own is None else own

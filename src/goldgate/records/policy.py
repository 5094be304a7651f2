"""The rules that turn runs and baselines into a verdict."""

from datetime import date
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

Posture = Literal["gating", "advisory"]
Share = Annotated[float, Meta(ge=0, le=1)]
Points = Annotated[float, Meta(ge=0, le=100)]
Reason = Annotated[str, Meta(pattern=r"\S")]
Allowance = Annotated[int, Meta(ge=0, le=10**9)]
Increase = Annotated[float, Meta(ge=0, le=1e6)]
"""On the baseline's figure: 0.25 allows a rise of 25%."""

Limit = Literal[
    "max_broken", "min_pass_rate", "max_latency_increase", "max_token_increase", "max_cost_increase"
]
"""Unset unless the project or a suite sets it."""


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
    max_broken: Allowance | None = None
    min_pass_rate: Share | None = None
    max_latency_increase: Increase | None = None
    max_token_increase: Increase | None = None
    max_cost_increase: Increase | None = None


class Demands(Struct, frozen=True, omit_defaults=True):
    """What goldgate.toml asks of a suite's run, whatever flags the run was given."""

    target: str | None = None
    threshold: Share | None = None
    case_threshold: Share | None = None
    repeats: int = 1


class Policy(Struct, frozen=True, omit_defaults=True):
    """A new field needs a default that asks for nothing: a hub compares its policy with older clients'."""

    posture: Posture = "gating"
    tolerance: Points = 1.0
    min_coverage: Share = 1.0
    max_age_hours: float = 26.0
    min_kappa: float = 0.6
    suites: dict[str, SuitePolicy] = field(default_factory=dict)
    quarantines: tuple[Quarantine, ...] = ()
    overrides: tuple[Override, ...] = ()
    main_branch: str | None = None
    demands: dict[str, Demands] = field(default_factory=dict)
    """By suite, with "" for those that are not listed. Empty from a client that predates them."""

    def demands_of(self, suite: str) -> Demands:
        return self.demands.get(suite) or self.demands.get("") or Demands()

    max_broken: Allowance | None = None
    min_pass_rate: Share | None = None
    max_latency_increase: Increase | None = None
    max_token_increase: Increase | None = None
    max_cost_increase: Increase | None = None
    tags: dict[str, Share] = field(default_factory=dict)
    categories: dict[str, Share] = field(default_factory=dict)
    """The least score of the cases with a tag or in a category, in each suite that has some."""

    def limit_of(self, suite: str, key: Limit) -> float | None:
        own: float | None = getattr(self.suites.get(suite, SuitePolicy()), key)
        return getattr(self, key) if own is None else own

    def tolerance_of(self, suite: str) -> float:
        own = self.suites.get(suite, SuitePolicy()).tolerance
        return self.tolerance if own is None else own

    def min_coverage_of(self, suite: str) -> float:
        own = self.suites.get(suite, SuitePolicy()).min_coverage
        return self.min_coverage if own is None else own

"""The one decision that terminal, JSON, JUnit, hub and exit code all show."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from goldgate.analysis.assessment import Assessment
from goldgate.errors import ExitCode
from goldgate.records.decisions import Decision as Decision
from goldgate.records.decisions import State as State
from goldgate.records.policy import Override


class Cause(Struct, frozen=True):
    decision: Decision
    state: State
    text: str
    """For a terminal: what was found, and any remedy."""
    finding: str = ""
    """What was found, where `text` goes on to a remedy."""

    def with_remedy(self, remedy: str) -> "Cause":
        return replace(self, text=f"{self.text}; {remedy}", finding=self.text)


class Caveat(Struct, frozen=True):
    code: str
    text: str


class SuiteVerdict(Struct, frozen=True):
    name: str
    causes: tuple[Cause, ...]
    """At least one, the gravest first."""
    assessment: Assessment | None = None
    gating: bool = True
    override: Override | None = None
    caveats: tuple[Caveat, ...] = ()
    """On what its run is evidence of."""
    earlier_runs: tuple[str, ...] = ()
    """The ids of finished runs of the same code, suite and target."""

    @property
    def decision(self) -> Decision:
        """What was measured, before any override or advisory standing."""
        return self.causes[0].decision

    @property
    def state(self) -> State:
        return self.causes[0].state

    @property
    def standing(self) -> str:
        return self.state + ", advisory" * (not self.gating) + ", overridden" * bool(self.override)

    @property
    def counts(self) -> bool:
        return self.gating and self.override is None


class Verdict(Struct, frozen=True):
    decision: Decision
    cause: str
    suites: tuple[SuiteVerdict, ...]
    caveats: tuple[Caveat, ...]
    cited: tuple[str, ...] = ()
    """The suites whose gravest causes `cause` gives."""

    def other_causes(self, suite: SuiteVerdict) -> list[Cause]:
        """Those that `cause` leaves unsaid."""
        return [c for c in suite.causes if suite.name not in self.cited or c.decision != suite.decision]

    @property
    def exit_code(self) -> ExitCode:
        return ExitCode[self.decision.upper()]


GRAVEST_FIRST: tuple[Decision, ...] = ("fail", "inconclusive", "pass")


def by_gravity(causes: Iterable[Cause]) -> tuple[Cause, ...]:
    return tuple(sorted(causes, key=lambda cause: GRAVEST_FIRST.index(cause.decision)))


def gravest(decisions: Iterable[Decision]) -> Decision:
    return min(decisions, key=GRAVEST_FIRST.index, default="pass")

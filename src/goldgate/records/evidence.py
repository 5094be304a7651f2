"""The evidence page as data. Renderers show these figures and sentences and calculate nothing."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from goldgate.records.canary import Transition
from goldgate.records.decisions import Decision, State
from goldgate.records.hub import AlertView, FailureView
from goldgate.records.policy import Override, Posture, Quarantine

EVIDENCE_SCHEMA = "goldgate.evidence/v1"


class Headline(Struct, frozen=True, kw_only=True):
    projects: int
    gating: int
    """Projects that declare the posture, as with `advisory`."""
    advisory: int
    suites: int
    cases: int
    """In the latest run of each suite."""
    regressed: int
    human_labels: int
    kappa: float | None
    """The lowest among the projects' judges."""
    safety_probes: int
    alerts: int
    """Those still open."""
    failing: int = 0
    """Projects whose verdict is a fail, for whatever cause."""
    inconclusive: int = 0


class TrendPoint(Struct, frozen=True, kw_only=True):
    run_id: str
    at: datetime
    score: float | None
    coverage: float | None
    promoted: bool


class Example(Struct, frozen=True, kw_only=True):
    """A failing case, quoted only where the project chose to show prompts and answers."""

    id: str
    input: str
    answer: str
    reason: str


class SuiteEvidence(Struct, frozen=True, kw_only=True):
    """A suite's latest run. With none in the window, the run's fields are None."""

    name: str
    gating: bool
    decision: Decision
    state: State
    cause: str
    regressed: bool
    """True even where `state` names something else first, such as staleness."""
    baseline: float | None
    runs: int
    trend: tuple[TrendPoint, ...]
    """Oldest first."""
    run_id: str | None = None
    last_run_at: datetime | None = None
    revision: str | None = None
    other_revision: bool = False
    """The run is not of the project's revision, so it is no part of the verdict."""
    score: float | None = None
    coverage: float | None = None
    delta: float | None = None
    """On the 0..1 scale, over the cases that run and baseline share."""
    cases: int | None = None
    p50_ms: float | None = None
    p95_ms: float | None = None
    timed: int = 0
    """The n behind `p50_ms` and `p95_ms`."""
    headlines: tuple[str, ...] = ()
    examples: tuple[Example, ...] = ()
    cited: bool = False
    """The project's cause already gives all of `cause`."""
    news: str = ""
    """Bad news that `cause` leaves unsaid, such as broken cases beside a pass."""
    delta_note: str = ""
    """Why `delta` is not `score` minus `baseline`, where it is not."""


class SuiteProblem(Struct, frozen=True, kw_only=True):
    """A suite that does not pass at the project's revision."""

    suite: str
    decision: Decision
    state: State
    why: str
    """The gravest cause, in brief."""
    excused: Literal["advisory", "overridden"] | None
    """Why it does not decide the verdict."""


class PostureEvidence(Struct, frozen=True, kw_only=True):
    declared: Posture
    measured: Literal["gating", "advisory", "never checked", "not checked lately"]
    gate_checks: int
    blocked: int
    last_checked_at: datetime | None
    text: str


class JudgeStatus(Struct, frozen=True, kw_only=True):
    """One judge model with one rubric, or with a family of them."""

    model: str
    rubric_hash: str
    counts: bool
    pairs: int
    kappa: float | None
    text: str
    family: str | None = None
    lapse: str | None = None
    """Why a calibration that counted no longer does."""
    pass_rate: float | None = None
    """Of the distinct answers that it judged in the latest runs."""
    corrected_pass_rate: float | None = None
    corrected_interval: tuple[float, float] | None = None


class JudgeEvidence(Struct, frozen=True, kw_only=True):
    status: Literal["uncalibrated", "calibrated"]
    """Calibrated when there are `judges`, and all of them count."""
    human_labels: int
    kappa: float | None
    """The lowest among `judges`."""
    text: str
    judges: tuple[JudgeStatus, ...] = ()


class SafetyCategory(Struct, frozen=True, kw_only=True):
    name: str
    probes: int
    findings: int
    errors: int
    pass_rate: float | None
    text: str


class SafetyEvidence(Struct, frozen=True, kw_only=True):
    probes: int
    findings: int
    categories: tuple[SafetyCategory, ...]
    """Weakest first."""
    text: str


class CostEvidence(Struct, frozen=True, kw_only=True):
    """Of every run in the window, judges included."""

    cost_usd: float | None
    calls: int
    unpriced_calls: int
    text: str


class RolloutEvidence(Struct, frozen=True, kw_only=True):
    """Shadow replays, or canary transitions."""

    records: int
    text: str


class CanaryEvidence(Struct, frozen=True, kw_only=True):
    records: int
    text: str
    transitions: tuple[Transition, ...] = ()
    """The latest rollout's, newest first."""


class ReplayEvidence(Struct, frozen=True, kw_only=True):
    id: str
    suite: str
    at: datetime
    revision: str | None
    decision: Decision
    cause: str
    suite_size: int
    sampled: int
    compared: int
    changed: int
    ignore: tuple[str, ...]
    recounted: bool
    """By the hub, from both runs. Otherwise the counts are as reported."""


class ShadowEvidence(RolloutEvidence, frozen=True, kw_only=True):
    replays: tuple[ReplayEvidence, ...] = ()
    """The latest of each suite."""


class LeaderboardEvidence(Struct, frozen=True, kw_only=True):
    boards: int
    entries: int
    ranked: int
    unverified: int
    arena_boards: int
    arena_failures: int
    text: str


class BranchEvidence(Struct, frozen=True, kw_only=True):
    """What the gate would answer at the newest run of a branch that the page does not follow."""

    name: str
    revision: str | None
    last_run_at: datetime
    decision: Decision
    cause: str


class ProjectEvidence(Struct, frozen=True, kw_only=True):
    name: str
    public: bool
    posture: PostureEvidence
    decision: Decision
    cause: str
    revision: str | None
    suites: tuple[SuiteEvidence, ...]
    quarantines: tuple[Quarantine, ...]
    """Those in force, as with `overrides`."""
    overrides: tuple[Override, ...]
    judge: JudgeEvidence
    safety: SafetyEvidence
    cost: CostEvidence
    leaderboard: LeaderboardEvidence
    shadow: ShadowEvidence
    canary: CanaryEvidence
    branch: str | None = None
    """Of the run that names `revision`."""
    other_branches: tuple[BranchEvidence, ...] = ()
    """The latest few, newest first."""
    qualifier: str = ""
    """What must be read with a pass, such as "but 2 suites fail"."""
    summary: str = ""
    """`cause` in a line, for any number of suites. Empty from an older hub."""
    problems: tuple[SuiteProblem, ...] = ()
    """The gravest first."""


class EvidenceCaveat(Struct, frozen=True, kw_only=True):
    """One line of "What this does not cover"."""

    code: str
    text: str
    projects: tuple[str, ...]
    """Empty where it holds of any evidence. Otherwise `text` names them, unless it holds of all."""


class Definition(Struct, frozen=True):
    name: str
    meaning: str


class Provenance(Struct, frozen=True, kw_only=True):
    generated_at: datetime
    window_days: int
    source: str
    runs: int
    results: int
    goldgate_version: str
    text: str


class Evidence(Struct, frozen=True, kw_only=True):
    schema: str
    headline: Headline
    projects: tuple[ProjectEvidence, ...]
    alerts: tuple[AlertView, ...]
    """Open ones first, then the newest of those resolved within the window."""
    alerts_text: str
    caveats: tuple[EvidenceCaveat, ...]
    failures: tuple[FailureView, ...]
    failures_text: str
    terms: tuple[Definition, ...]
    provenance: Provenance

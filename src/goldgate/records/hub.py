"""What clients and the hub send each other. The descriptions here become the API's own."""

from datetime import date, datetime
from hashlib import blake2b
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from goldgate.records.cases import Profile
from goldgate.records.hashes import canonical_json
from goldgate.records.policy import Policy, Posture, Share
from goldgate.records.results import Error, Errored, Result, Scored
from goldgate.records.runs import RescoredBaseline, RunFooter, RunHeader

MAX_BATCH = 10_000
MAX_CASES = 100_000_000
MAX_REPEATS = 10_000
MAX_NAME = 200
ID_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9._:+-]{0,99}$"

Role = Literal["read", "push", "admin"]
AlertKind = Literal["regression", "staleness", "short_coverage"]
FailureStatus = Literal["open", "fixed", "published"]
Origin = Literal["file", "api"]


class StrictBody(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A misspelt field is refused, since ignoring `treshold` would let a bad run pass."""


class ErrorBody(Struct, frozen=True):
    """The body of every response with a status of 400 or more."""

    status_code: int
    detail: str


class NewRun(StrictBody, frozen=True, kw_only=True):
    suite: Annotated[str, Meta(min_length=1, max_length=MAX_NAME, description="The suite's name.")]
    case_count: Annotated[int, Meta(ge=0, le=MAX_CASES, description="How many cases are planned.")]
    id: Annotated[str, Meta(pattern=ID_PATTERN, description="Makes retries safe.")] | None = None
    revision: Annotated[str, Meta(max_length=MAX_NAME, description="The commit under test.")] | None = None
    threshold: Annotated[float, Meta(ge=0, le=1, description="The score the suite must reach.")] | None = None
    case_threshold: Share | None = None
    repeats: Annotated[int, Meta(ge=1, le=MAX_REPEATS, description="Results planned for each case.")] = 1
    suite_hash: Annotated[str, Meta(max_length=MAX_NAME, description="The suite's version.")] = ""
    profile: Profile = "golden"
    target: Annotated[str, Meta(max_length=MAX_NAME, description="What answered.")] = "external"
    started_at: datetime | None = None


class SimpleResult(StrictBody, frozen=True, kw_only=True, gc=False):
    """A result that your own runner scored. Give `passed` or `score`, or else `error`."""

    id: Annotated[str, Meta(min_length=1, description="The case's id, the same in every run.")]
    passed: bool | None = None
    score: Share | None = None
    error: Error | str | None = None
    weight: Annotated[float, Meta(gt=0)] = 1.0
    repeat: Annotated[int, Meta(ge=0, description="From 0 to the run's `repeats` - 1.")] = 0
    attempt: Annotated[int, Meta(ge=0, description="The highest counts; all are kept.")] = 0
    latency_ms: Annotated[float, Meta(ge=0)] | None = None
    cost_usd: Annotated[float, Meta(ge=0)] | None = None
    critical: Annotated[bool, Meta(description="Its failure fails the verdict.")] = False
    category: str | None = None
    tags: tuple[str, ...] = ()
    case_hash: Annotated[str, Meta(description="Changes when the case is edited.")] = ""
    input: Any = None
    answer: Any = None
    reason: str | None = None


class ResultBatch(StrictBody, frozen=True, kw_only=True):
    """Stored whole or not at all."""

    results: Annotated[list[SimpleResult], Meta(description="Scored by your own runner.")] = []
    records: Annotated[list[Scored | Errored], Meta(description="Lines of a goldgate run file.")] = []
    resume: Annotated[bool, Meta(description="Lets new results reopen a finished run.")] = False


class BatchReceipt(Struct, frozen=True):
    stored: int
    duplicates: int
    result_count: int
    """Of the whole run."""


class Finish(StrictBody, frozen=True, kw_only=True):
    finished_at: datetime | None = None
    stopped: Annotated[str, Meta(description="Why the run ended early.")] | None = None
    cost_is_lower_bound: bool = False
    code_changed: Annotated[bool, Meta(description="The code changed while the run was going.")] = False
    written: Annotated[tuple[str, ...], Meta(description="As in a run file's last line.")] = ()
    baseline: RescoredBaseline | None = None
    result_count: Annotated[int, Meta(ge=0, description="Refused if the hub holds more.")] | None = None


class RunView(Struct, frozen=True, kw_only=True):
    """The hub computes the totals, from `score` on. They are null until it has."""

    id: str
    project: str
    suite: str
    revision: str | None
    finished: bool
    planned: int
    result_count: int
    """Every stored attempt."""
    checksum: str
    """Of the stored results, so that a client can tell whether they are the start of its own file."""
    score: float | None
    coverage: float | None
    pass_rate: float | None
    scored: int | None
    passed: int | None
    errors: int | None
    cost_usd: float | None
    header: RunHeader
    footer: RunFooter | None


class ResultPage(Struct, frozen=True):
    records: list[Scored | Errored]
    result_count: int
    next_offset: int | None


class NewPromotion(StrictBody, frozen=True, kw_only=True):
    run_id: Annotated[str, Meta(description="A finished run with every case scored.")]
    force: Annotated[bool, Meta(description="Accepts a score below the current baseline's.")] = False


class PromotionView(Struct, frozen=True, kw_only=True):
    suite: str
    run_id: str
    score: float
    revision: str | None
    hash: str
    promoted_at: datetime
    recorded_at: datetime
    recorded_by: str
    origin: Origin
    current: bool


class PolicyUpdate(StrictBody, frozen=True, kw_only=True):
    policy: Policy


class ProjectView(Struct, frozen=True, kw_only=True):
    name: str
    posture: Posture
    public: bool
    show_answers: bool
    policy: PolicyUpdate | None
    """None until one is pushed."""


class ProjectChange(StrictBody, frozen=True, kw_only=True):
    public: Annotated[bool, Meta(description="Anyone may read the project's evidence.")] | None = None
    show_answers: Annotated[bool, Meta(description="Evidence quotes failing cases.")] | None = None


class Checkout(StrictBody, frozen=True, kw_only=True):
    """What the caller's working tree holds. A difference from the hub is inconclusive."""

    policy: Policy
    baseline_hashes: dict[str, str] = field(default_factory=dict)
    judges: Annotated[
        tuple[str, ...], Meta(description="Keys of those that its calibrations let count.")
    ] = ()


class GateRequest(StrictBody, frozen=True, kw_only=True):
    revision: Annotated[str, Meta(max_length=MAX_NAME)] | None = None
    strict: bool = False
    suite_hashes: Annotated[
        dict[str, str | None], Meta(description="Of each suite file as it is now; null if it is gone.")
    ] = field(default_factory=dict)
    unpushed: Annotated[
        tuple[str, ...], Meta(description="Suites of which the caller has newer results than the hub.")
    ] = ()
    checkout: Checkout | None = None
    target: Annotated[str, Meta(description="Whose runs are meant, if not the product's.")] | None = None
    unreadable: Annotated[
        dict[str, Annotated[datetime, Meta(tz=True)]],
        Meta(description="When each run began whose file the caller cannot read."),
    ] = field(default_factory=dict)
    edited: Annotated[
        dict[str, tuple[str, ...]], Meta(description="By suite, untracked files that changed since its run.")
    ] = field(default_factory=dict)


class GateCheckView(Struct, frozen=True, kw_only=True):
    asked_at: datetime
    asked_by: str
    revision: str | None
    strict: bool
    decision: str
    cause: str
    runs: dict[str, str] = {}
    """By suite, the id of the run that was read."""


class AlertView(Struct, frozen=True, kw_only=True):
    id: str
    project: str
    suite: str
    kind: AlertKind
    text: str
    run_id: str
    raised_at: datetime
    resolved_at: datetime | None


class PublishedFailure(StrictBody, frozen=True, kw_only=True):
    """A written account of something that went wrong."""

    id: Annotated[str, Meta(pattern=ID_PATTERN)]
    date: date
    status: FailureStatus
    account: Annotated[str, Meta(pattern=r"\S", max_length=20_000, description="Markdown.")]
    title: Annotated[str, Meta(max_length=MAX_NAME)] = ""
    lesson: Annotated[str, Meta(max_length=20_000, description="Markdown.")] = ""
    source: Annotated[str, Meta(max_length=2_000, description="Where the account comes from.")] = ""
    run_id: Annotated[str, Meta(pattern=ID_PATTERN, description="A run that shows it.")] | None = None
    origin: Origin = "api"


class FailureView(Struct, frozen=True, kw_only=True):
    id: str
    project: str
    date: date
    status: FailureStatus
    title: str
    account: str
    lesson: str
    source: str
    run_id: str | None
    origin: Origin
    verified: bool
    verification: str
    """The sentence to show beside the entry."""


def result_digest(result: Result) -> int:
    """Fits a signed 64-bit column."""
    return int.from_bytes(blake2b(canonical_json(result), digest_size=8).digest(), signed=True)


def add_to_checksum(checksum: str, digests: int) -> str:
    """A sum, so that it does not depend on how results were batched."""
    return f"{(int(checksum, 16) + digests) % 2**64:x}"

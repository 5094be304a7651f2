"""What is submitted to a board: a JSON report, and what its sender says about it."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, field

from goldgate.analysis.cases import Status
from goldgate.analysis.verdict import Decision
from goldgate.records.hub import MAX_NAME, MAX_REPEATS, StrictBody
from goldgate.records.policy import Share
from goldgate.records.responses import Response, ToolCall
from goldgate.records.results import ErrorCategory

SUBMISSION_SCHEMA = "goldgate.submission/v1"

Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME, pattern=r"\S")]
Amount = Annotated[float, Meta(ge=0, le=1e12)]


class StatedError(Struct, frozen=True):
    category: ErrorCategory


class StatedCheck(Struct, frozen=True, omit_defaults=True):
    kind: str
    score: Share
    passed: bool
    advisory: bool = False


class StatedCase(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: str
    status: Status
    score: Share | None
    weight: float
    response: Any = None
    error: StatedError | None = None
    checks: tuple[StatedCheck, ...] = ()
    tool_calls: tuple[ToolCall, ...] = ()
    replies: tuple[Response, ...] = ()
    repeats: "tuple[StatedCase, ...]" = ()

    @property
    def each_repeat(self) -> "tuple[StatedCase, ...]":
        return self.repeats or (self,)


class StatedGroup(Struct, frozen=True):
    name: str
    score: Share | None


class StatedSuite(Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: str
    suite_hash: str | None
    score: Share | None
    micro: Share | None
    pass_rate: Share | None
    coverage: Share | None
    planned: int | None
    scored: int | None
    passed: int | None
    errors: int | None
    repeats: Annotated[int, Meta(ge=1, le=MAX_REPEATS)] | None = None
    by_category: tuple[StatedGroup, ...] = ()
    by_tag: tuple[StatedGroup, ...] = ()
    cases: tuple[StatedCase, ...]


class StatedReport(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The output of `goldgate run --format json`, which `goldgate schema report` describes."""

    schema: str
    decision: Decision | None = None
    cause: str | None = None
    suites: tuple[dict[str, Any], ...]
    """Kept whole, since the digest covers fields that no board reads."""
    digest: str | None = None

    def __post_init__(self) -> None:
        try:
            self.results()
        except msgspec.ValidationError as error:
            raise ValueError(str(error).replace("`$", "`suites")) from error

    def results(self) -> list[StatedSuite]:
        return msgspec.convert(self.suites, list[StatedSuite])

    def results_only(self) -> "StatedReport":
        """Without the sentences, which can quote an error's wording, and so without verdict or digest."""
        suites = msgspec.json.decode(msgspec.json.encode(self.results()))
        return StatedReport(schema=self.schema, suites=tuple(suites))


class Submission(StrictBody, frozen=True, kw_only=True, omit_defaults=False):
    schema: str = SUBMISSION_SCHEMA
    model: Annotated[Name, Meta(description="The model's id, such as openai:gpt-4o.")]
    name: Annotated[Name, Meta(description="The entry's name on the board. Default: the model.")] | None = (
        None
    )
    suite_hash: Annotated[Name, Meta(description="Chooses among the report's suites.")] | None = None
    settings: Annotated[dict[str, Any], Meta(description="Parameters that shaped the answers.")] = field(
        default_factory=dict
    )
    not_run: Annotated[Name, Meta(description="Why the latest benchmark skipped the model.")] | None = None
    p50_ms: Amount | None = None
    p95_ms: Amount | None = None
    cost_usd: Annotated[Amount, Meta(description="Of the whole run, with every call priced.")] | None = None
    report: StatedReport | None = None

    def __post_init__(self) -> None:
        if self.p50_ms is not None and self.p95_ms is not None and self.p50_ms > self.p95_ms:
            raise ValueError("p50_ms cannot be above p95_ms")

    @property
    def label(self) -> str:
        return self.name or self.model

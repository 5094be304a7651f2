"""The first and last lines of a run file, and the baseline made from a run."""

from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, field

from goldgate.records.cases import SuiteLayout, SuiteMeta
from goldgate.records.results import Errored, Scored

RUN_SCHEMA = "goldgate.run/v2"
BASELINE_SCHEMA = "goldgate.baseline/v2"
# Version 2 only adds fields, so the same types read both. They are left out at their defaults, which
# keeps the hashes that hubs hold of version 1 records.
RUN_SCHEMAS = ("goldgate.run/v1", RUN_SCHEMA)
BASELINE_SCHEMAS = ("goldgate.baseline/v1", BASELINE_SCHEMA)

FULL_REPEATS = 5
"""What `--repeats auto` needs of a baseline, and the most whole rounds that it makes."""

Purpose = Literal["release", "load", "compare", "shadow", "benchmark", "probe"]


class TargetInfo(Struct, frozen=True, omit_defaults=True):
    kind: str
    """python, command, answers, model, http, external, or a plugin's own."""
    name: str
    """For people: `bot:answer`, the command line, `openai:gpt-4o`, a URL. Never a secret."""
    settings: dict[str, Any] = field(default_factory=dict)
    """Whatever else changes the answers: parameters, prompt hashes, names of variables."""


class Shard(Struct, frozen=True):
    number: int
    """From 1 to `count`."""
    count: int


class Selection(Struct, frozen=True, omit_defaults=True):
    """The filter of a partial run."""

    ids: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    shard: Shard | None = None


class RunHeader(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="type", tag="header"):
    schema: str
    id: str
    project: str
    suite: str
    suite_hash: str
    suite_source: str | None = None
    """The suite's path from the project's root, or `builtin:NAME`."""
    suite_meta: SuiteMeta = SuiteMeta()
    suite_layout: SuiteLayout | None = None
    draft_count: int = 0
    """Cases of the suite's file that are not run yet."""
    suite_encoding: str | None = None
    """What the suite's file was read as, where it was not Unicode."""
    target: TargetInfo
    target_arguments: tuple[str, ...] = ()
    """The flags that name this target again on the command line."""
    trace: bool = False
    """It was run with --trace."""
    target_name: str | None = None
    """Which of goldgate.toml's targets this is, if it is one of them unchanged."""
    revision: str | None
    revision_fault: str | None = None
    """Why git could not name the revision, inside a repository."""
    branch: str | None = None
    untracked: dict[str, str] = field(default_factory=dict)
    """A hash of each text file that git neither tracks nor ignores, by its path from the project's root."""
    checkout: str | None = None
    """Tells the folder that held `untracked` from other clones."""
    started_at: datetime
    case_count: int
    total_weight: float
    critical_count: int = 0
    repeats: Annotated[int, Meta(ge=1, lt=2**31)] = 1
    """The calls that every case gets."""
    auto_repeats: bool = False
    """Whether the scheduler may add calls to those as it sees results. Count them from the results."""
    threshold: float | None = None
    case_threshold: float | None = None
    selection: Selection | None = None
    purpose: Purpose = "release"
    """Only release runs reach `gate` and `promote`."""
    rescored_from: str | None = None
    answered_at: datetime | None = None
    """When the answers were given, where that was before this run: a rescore, a merge or an import."""
    check_versions: dict[str, int] = field(default_factory=dict)
    check_code: dict[str, str] = field(default_factory=dict)
    """A hash of the code of each `python` check, by its name."""
    goldgate_version: str = ""

    @property
    def planned_at_start(self) -> int:
        return self.case_count * self.repeats

    @property
    def partial(self) -> bool:
        return self.selection is not None

    @property
    def evidence_time(self) -> datetime:
        """Rescoring old answers does not make them fresh."""
        return self.answered_at or self.started_at

    @property
    def recency(self) -> tuple[datetime, datetime, str]:
        """Sorts runs from the oldest evidence to the newest."""
        return self.evidence_time, self.started_at, self.id


class BaselineCase(Struct, frozen=True, omit_defaults=True, gc=False):
    score: float
    weight: float = 1.0
    hash: str = ""
    repeats: tuple[float, ...] = ()
    """The score of each repeat, where there was more than one."""


class Scoring(Struct, frozen=True, omit_defaults=True):
    """What decides a score and is no part of the suite's file."""

    judges: dict[str, bool] = field(default_factory=dict)
    """Whether each judge that gave a verdict counted, by its `judge_key`."""
    check_code: dict[str, str] = field(default_factory=dict)


class RescoredBaseline(Struct, frozen=True):
    """A baseline's kept answers, scored as a later run was."""

    run_id: str
    scoring: Scoring
    cases: dict[str, BaselineCase]
    """Those whose scores moved."""


class RunFooter(Struct, frozen=True, omit_defaults=True, tag_field="type", tag="footer"):
    """A run is finished when its last line is a footer. `--resume` appends after an earlier one."""

    finished_at: datetime
    stopped: str | None = None
    """Why the remaining cases were marked `not_run`."""
    cost_is_lower_bound: bool = False
    code_changed: bool = False
    """The code was not the same from the run's start to its end."""
    written: tuple[str, ...] = ()
    """Untracked files that changed while it ran, and so are taken for its output."""
    baseline: RescoredBaseline | None = None


RunLine = RunHeader | Scored | Errored | RunFooter


class Typical(Struct, frozen=True, omit_defaults=True):
    value: float
    n: int
    noise: float | None = None
    """With repeats: how much an answer varies by chance, so that `noise / sqrt(n)` is the standard error."""


class AnswerUsage(Struct, frozen=True, omit_defaults=True):
    """What one answer took: the median latency, and means of the rest. None where it was not measured."""

    latency_ms: Typical | None = None
    tokens: Typical | None = None
    cost_usd: Typical | None = None


class Baseline(Struct, frozen=True, kw_only=True):
    schema: str
    suite: str
    suite_hash: str
    score: float
    run_id: str
    revision: str | None
    target: TargetInfo
    promoted_at: datetime
    check_versions: dict[str, int] = field(default_factory=dict)
    usage: AnswerUsage | UnsetType = UNSET
    scoring: Scoring | UnsetType = UNSET
    cases: dict[str, BaselineCase]

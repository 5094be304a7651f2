"""The record of a shadow replay. It holds counts; the outputs are in the two runs that it names."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from goldgate.records.hub import ID_PATTERN, MAX_CASES, MAX_NAME, StrictBody
from goldgate.records.policy import Share

REPLAY_SCHEMA = "goldgate.replay/v1"

_Count = Annotated[int, Meta(ge=0, le=MAX_CASES)]
_Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]


class Build(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    run_id: Annotated[str, Meta(pattern=ID_PATTERN)]
    target: str
    revision: str | None


class ReplayCounts(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Each sampled case is counted once."""

    unchanged: _Count
    changed: _Count
    errors: Annotated[_Count, Meta(description="The candidate gave no scored output.")]
    missing: Annotated[_Count, Meta(description="The baseline has no output for the same input.")]

    @property
    def compared(self) -> int:
        return self.unchanged + self.changed

    @property
    def sampled(self) -> int:
        return self.compared + self.errors + self.missing


class Replay(StrictBody, frozen=True, kw_only=True):
    """Its id is that of the candidate's run."""

    schema: str
    project: _Name
    suite: _Name
    suite_size: Annotated[_Count, Meta(description="The cases from which the sample was drawn.")]
    seed: int
    replayed_at: Annotated[datetime, Meta(tz=True)]
    candidate: Build
    baseline: Build
    live: Annotated[bool, Meta(description="The baseline was called, and not read from a stored run.")]
    ignore: Annotated[tuple[Annotated[str, Meta(max_length=1_000)], ...], Meta(max_length=1_000)]
    max_changed: Share
    min_coverage: Share
    counts: ReplayCounts

    @property
    def id(self) -> str:
        return self.candidate.run_id


class ReplayView(Struct, frozen=True, kw_only=True):
    id: str
    decision: Literal["pass", "fail", "inconclusive"]
    cause: str
    recounted: bool
    """The hub held both runs, and the counts are its own. Otherwise they are as reported."""
    replay: Replay

"""Cases that were written in the hub, on their way to a suite file."""

from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from goldgate.records.hub import MAX_NAME, StrictBody

DraftState = Literal["waiting", "pulled", "merged", "discarded"]
OPEN_STATES: tuple[DraftState, ...] = ("waiting", "pulled")
"""A pulled draft is still offered, since its pull request may never be merged."""


class DraftView(Struct, frozen=True, kw_only=True):
    id: str
    suite: str
    case: Annotated[dict[str, Any], Meta(description="As a row of a suite file.")]
    made_from: Annotated[str, Meta(description="The id of the case whose answer it started from.")] | None
    state: DraftState
    version: Annotated[int, Meta(description="Rises with each edit.")]
    written_by: str
    written_at: datetime


class DraftProgress(StrictBody, frozen=True, kw_only=True):
    id: Annotated[str, Meta(max_length=MAX_NAME)]
    version: Annotated[int, Meta(ge=1, lt=2**31, description="A draft edited since is left as it is.")]
    state: Literal["pulled", "merged"]

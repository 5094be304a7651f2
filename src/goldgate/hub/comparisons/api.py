"""Comparisons of stored runs, and shadow replays."""

from typing import Annotated

from msgspec import Meta, Struct, field

from goldgate.compare.comparison import RunComparison, with_rounded_scores
from goldgate.hub.comparisons import replays
from goldgate.hub.comparisons.runs import compare_stored, runs_to_compare
from goldgate.hub.errors import RefusedError
from goldgate.hub.settings import Hub
from goldgate.hub.web.parameters import PROJECT_API, Offset, Paging, ProjectName
from goldgate.hub.web.routing import RouteGroup
from goldgate.records.replays import Replay, ReplayView

api = RouteGroup(PROJECT_API, tag="Comparisons")

RunIds = Annotated[list[str], Meta(description="Once for each run. The others are held against the first.")]
ReplayId = Annotated[str, Meta(description="The id of the candidate's run.")]


class ComparisonQuery(Struct, frozen=True):
    ids: RunIds = field(name="run")
    limit: Annotated[int, Meta(description="Cases of each kind to give in full.", ge=0, le=200)] = 20
    offset: Offset = 0


@api.get("/comparison")
def compare_runs(hub: Hub, project: ProjectName, query: ComparisonQuery) -> RunComparison:
    """Compare two or more runs. Where suite versions or coverage are unlike, `ranked` is false."""
    runs = runs_to_compare(hub.database, project, query.ids)
    comparison = compare_stored(
        hub.database, runs, lambda _, cases: cases[query.offset : query.offset + query.limit]
    )
    return with_rounded_scores(comparison)


@api.post("/replays", status=201)
def record_replay(hub: Hub, project: ProjectName, body: Replay) -> ReplayView:
    """Record a shadow replay. Send its two runs first, and the hub counts the changes itself."""
    if body.project != project:
        raise RefusedError("The replay's project must be the one in the address.")
    return replays.put_replay(hub.database, body)


@api.get("/replays")
def list_replays(hub: Hub, project: ProjectName, query: Paging) -> list[ReplayView]:
    """List shadow replays, newest first."""
    return replays.list_replays(hub.database, project, limit=query.limit, offset=query.offset)


@api.get("/replays/{replay_id}")
def read_replay(hub: Hub, project: ProjectName, replay_id: ReplayId) -> ReplayView:
    """Get a shadow replay with its verdict."""
    return replays.get_replay(hub.database, project, replay_id)

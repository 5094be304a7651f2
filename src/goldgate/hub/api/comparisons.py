"""Comparisons of stored runs, and shadow replays."""

from typing import Annotated

from litestar import Router, get, post
from litestar.params import JSONBody, PathParameter, QueryParameter

from goldgate.compare.comparison import RunComparison
from goldgate.hub import replays
from goldgate.hub.api.parameters import Limit, Offset, ProjectName, TheHub
from goldgate.hub.comparisons import compare_stored, runs_to_compare
from goldgate.hub.refusals import RefusedError
from goldgate.records.replays import Replay, ReplayView

RunIds = Annotated[
    list[str],
    QueryParameter(name="run", description="Once for each run. The others are held against the first."),
]
CasesOfAKind = Annotated[int, QueryParameter(description="Cases of each kind to give in full.", ge=0, le=200)]
ReplayId = Annotated[str, PathParameter(description="The id of the candidate's run.")]


@get("/comparison", sync_to_thread=True)
def compare_runs(
    hub: TheHub, project: ProjectName, ids: RunIds, limit: CasesOfAKind = 20, offset: Offset = 0
) -> RunComparison:
    """Compare two or more runs. Where suite versions or coverage are unlike, `ranked` is false."""
    runs = runs_to_compare(hub.database, project, ids)
    return compare_stored(hub.database, runs, lambda _, cases: cases[offset : offset + limit])


@post("/replays", sync_to_thread=True)
def record_replay(hub: TheHub, project: ProjectName, data: JSONBody[Replay]) -> ReplayView:
    """Record a shadow replay. Send its two runs first, and the hub counts the changes itself."""
    if data.project != project:
        raise RefusedError("The replay's project must be the one in the address.")
    return replays.put_replay(hub.database, data)


@get("/replays", sync_to_thread=True)
def list_replays(
    hub: TheHub, project: ProjectName, limit: Limit = 100, offset: Offset = 0
) -> list[ReplayView]:
    """List shadow replays, newest first."""
    return replays.list_replays(hub.database, project, limit=limit, offset=offset)


@get("/replays/{replay_id:str}", sync_to_thread=True)
def read_replay(hub: TheHub, project: ProjectName, replay_id: ReplayId) -> ReplayView:
    """Get a shadow replay with its verdict."""
    return replays.get_replay(hub.database, project, replay_id)


router = Router(
    "/projects/{project:str}",
    tags=["Comparisons"],
    route_handlers=[compare_runs, record_replay, list_replays, read_replay],
)

"""Runs and their results."""

from goldgate.hub.db.tables import runs
from goldgate.hub.errors import RefusedError
from goldgate.hub.gate.assessments import totalled
from goldgate.hub.runs import ingest
from goldgate.hub.runs.stored import get_run, list_runs, results_of
from goldgate.hub.state import Hub
from goldgate.hub.web.parameters import PROJECT_API, LongPaging, Paging, ProjectName, Revision, RunId, Suite
from goldgate.hub.web.routing import RouteGroup
from goldgate.records.hub import BatchReceipt, Finish, NewRun, ResultBatch, ResultPage, RunView
from goldgate.records.runs import RunHeader

api = RouteGroup(PROJECT_API + "/runs", tag="Runs")

_PLAIN_FINISH = Finish()


class RunQuery(Paging, frozen=True):
    suite: Suite | None = None
    revision: Revision | None = None


@api.post(status=201)
def create_run(hub: Hub, project: ProjectName, body: NewRun) -> RunView:
    """Start a run. Post its results next, then finish it. With an `id`, repeating this is harmless."""
    return ingest.create_run(hub.database, project, body).view()


@api.put("/{run_id}")
def put_run_header(hub: Hub, project: ProjectName, run_id: RunId, body: RunHeader) -> RunView:
    """Start a run from the first line of a goldgate run file. The answer says how much the hub holds."""
    if (body.project, body.id) != (project, run_id):
        raise RefusedError("The header's project and id must be those in the address.")
    return ingest.open_run(hub.database, body).view()


@api.post("/{run_id}/results")
def add_results(hub: Hub, project: ProjectName, run_id: RunId, body: ResultBatch) -> BatchReceipt:
    """Store up to 10,000 results.

    They are on disk before the answer is sent. A result is keyed by case, repeat and attempt: sending it
    again changes nothing, and sending a different one under the same key is refused with 409.
    """
    return ingest.add_results(hub.database, project, run_id, body)


@api.post("/{run_id}/finish")
def finish_run(hub: Hub, project: ProjectName, run_id: RunId, body: Finish = _PLAIN_FINISH) -> RunView:
    """Finish a run and get its totals. The body may be empty. Cases with no result count as not covered."""
    return ingest.finish_run(hub, project, run_id, body).view()


@api.get()
def runs_of_project(hub: Hub, project: ProjectName, query: RunQuery) -> list[RunView]:
    """List runs, newest first."""
    wanted = {"suite": query.suite, "revision": query.revision}
    where = [runs.c[name] == value for name, value in wanted.items() if value]
    found = list_runs(hub.database, project, *where, paging=query)
    return [totalled(hub.database, run).view() for run in found]


@api.get("/{run_id}")
def read_run(hub: Hub, project: ProjectName, run_id: RunId) -> RunView:
    """Get a run with its totals so far."""
    return totalled(hub.database, get_run(hub.database, project, run_id)).view()


@api.get("/{run_id}/results")
def list_results(hub: Hub, project: ProjectName, run_id: RunId, query: LongPaging) -> ResultPage:
    """List every stored attempt, in the order of arrival, as goldgate records."""
    run, end = get_run(hub.database, project, run_id), query.offset + query.limit
    records = list(results_of(hub.database, run, query.offset, end))
    return ResultPage(records, run.result_count, end if end < run.result_count else None)

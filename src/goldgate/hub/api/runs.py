"""Runs and their results."""

from litestar import Router, get, post, put
from litestar.params import JSONBody

from goldgate.hub import ingest
from goldgate.hub.alerts import review_alerts
from goldgate.hub.api.parameters import Limit, Offset, ProjectName, Revision, RunId, Suite, TheHub
from goldgate.hub.assessments import totalled
from goldgate.hub.refusals import RefusedError
from goldgate.hub.runs import get_run, list_runs, results_of
from goldgate.hub.tables.runs import runs
from goldgate.records.hub import BatchReceipt, Finish, NewRun, ResultBatch, ResultPage, RunView
from goldgate.records.runs import RunHeader

_PLAIN_FINISH = Finish()


@post("/", sync_to_thread=True)
def create_run(hub: TheHub, project: ProjectName, data: JSONBody[NewRun]) -> RunView:
    """Start a run. Post its results next, then finish it. With an `id`, repeating this is harmless."""
    return ingest.create_run(hub.database, project, data).view()


@put("/{run_id:str}", sync_to_thread=True)
def put_run_header(hub: TheHub, project: ProjectName, run_id: RunId, data: JSONBody[RunHeader]) -> RunView:
    """Start a run from the first line of a goldgate run file. The answer says how much the hub holds."""
    if (data.project, data.id) != (project, run_id):
        raise RefusedError("The header's project and id must be those in the address.")
    return ingest.open_run(hub.database, data).view()


@post("/{run_id:str}/results", status_code=200, sync_to_thread=True)
def add_results(
    hub: TheHub, project: ProjectName, run_id: RunId, data: JSONBody[ResultBatch]
) -> BatchReceipt:
    """Store up to 10,000 results.

    They are on disk before the answer is sent. A result is keyed by case, repeat and attempt: sending it
    again changes nothing, and sending a different one under the same key is refused with 409.
    """
    return ingest.add_results(hub.database, project, run_id, data)


@post("/{run_id:str}/finish", status_code=200, sync_to_thread=True)
def finish_run(
    hub: TheHub, project: ProjectName, run_id: RunId, data: JSONBody[Finish] = _PLAIN_FINISH
) -> RunView:
    """Finish a run and get its totals. The body may be empty. Cases with no result count as not covered."""
    run = totalled(hub.database, ingest.finish_run(hub.database, project, run_id, data))
    review_alerts(hub, project, suite=run.header.suite)
    return run.view()


@get("/", sync_to_thread=True)
def runs_of_project(
    hub: TheHub,
    project: ProjectName,
    suite: Suite = None,
    revision: Revision = None,
    limit: Limit = 100,
    offset: Offset = 0,
) -> list[RunView]:
    """List runs, newest first."""
    where = [runs.c[name] == value for name, value in (("suite", suite), ("revision", revision)) if value]
    found = list_runs(hub.database, project, *where, limit=limit, offset=offset)
    return [totalled(hub.database, run).view() for run in found]


@get("/{run_id:str}", sync_to_thread=True)
def read_run(hub: TheHub, project: ProjectName, run_id: RunId) -> RunView:
    """Get a run with its totals so far."""
    return totalled(hub.database, get_run(hub.database, project, run_id)).view()


@get("/{run_id:str}/results", sync_to_thread=True)
def list_results(
    hub: TheHub, project: ProjectName, run_id: RunId, limit: Limit = 1_000, offset: Offset = 0
) -> ResultPage:
    """List every stored attempt, in the order of arrival, as goldgate records."""
    run, end = get_run(hub.database, project, run_id), offset + limit
    records = list(results_of(hub.database, run, offset, end))
    return ResultPage(records, run.result_count, end if end < run.result_count else None)


router = Router(
    "/projects/{project:str}/runs",
    tags=["Runs"],
    route_handlers=[
        create_run,
        put_run_header,
        add_results,
        finish_run,
        runs_of_project,
        read_run,
        list_results,
    ],
)

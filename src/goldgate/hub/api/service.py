"""Health, metrics and the API's description."""

from typing import Any

from litestar import Router, get
from msgspec import Struct
from sqlalchemy import select

from goldgate.hub.access.guard import AnyRequest
from goldgate.hub.api.description import describe
from goldgate.hub.api.parameters import TheHub
from goldgate.hub.metrics import Metrics


class Health(Struct, frozen=True):
    status: str


@get("/healthz", needs="anyone", unguarded=True, sync_to_thread=True)
def check_health(hub: TheHub) -> Health:
    """Answers 200 while the database does, and 503 otherwise."""
    with hub.database.reading() as connection:
        connection.execute(select(1))
    return Health("ok")


@get("/metrics", media_type="text/plain", sync_to_thread=True)
def read_metrics(request: AnyRequest) -> str:
    """Get this replica's Prometheus metrics."""
    metrics: Metrics = request.app.state.metrics
    return metrics.exposition(request.user)


@get("/api/v1/openapi.json", include_in_schema=False, sync_to_thread=True)
def read_description(request: AnyRequest) -> dict[str, Any]:
    return describe(request.app)


router = Router("/", tags=["Service"], route_handlers=[check_health, read_metrics, read_description])

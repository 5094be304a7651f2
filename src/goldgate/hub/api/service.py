"""Health, metrics and the API's description."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from msgspec import Struct
from sqlalchemy import select

from goldgate.hub.access.visitor import Visitor
from goldgate.hub.api.description import describe
from goldgate.hub.api.parameters import API
from goldgate.hub.metrics import Metrics
from goldgate.hub.settings import Hub
from goldgate.hub.web.routing import Route, Routes


class Health(Struct, frozen=True):
    status: str


def service_routes(metrics: Metrics, api: Sequence[Route]) -> list[Route]:
    routes, undescribed = Routes(tag="Service"), Routes(API)

    @routes.get("/healthz", needs="anyone", guarded=False)
    def check_health(hub: Hub) -> Health:
        """Answers 200 while the database does, and 503 otherwise."""
        with hub.database.reading() as connection:
            connection.execute(select(1))
        return Health("ok")

    @routes.get("/metrics")
    def read_metrics(visitor: Visitor) -> str:
        """Get this replica's Prometheus metrics."""
        return metrics.exposition(visitor)

    @undescribed.get("/openapi.json")
    @cache
    def read_description() -> dict[str, Any]:
        return describe([*api, *routes])

    return [*routes, *undescribed]

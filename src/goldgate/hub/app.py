"""Puts the features' routes together with those for health, metrics and the API's description."""

from functools import cache
from typing import Any

from msgspec import Struct
from sqlalchemy import select
from starlette.types import ASGIApp

from goldgate.hub import canary, projects, published_failures
from goldgate.hub.access import sign_in
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.comparisons import pages as comparison_pages
from goldgate.hub.comparisons import replays
from goldgate.hub.comparisons import runs as comparisons
from goldgate.hub.drafts import pages as draft_pages
from goldgate.hub.drafts import stored as drafts
from goldgate.hub.evidence import routes as evidence
from goldgate.hub.gate import baselines, policy
from goldgate.hub.gate import routes as gate
from goldgate.hub.judges import calibrating, labelling
from goldgate.hub.judges import pages as judges
from goldgate.hub.leaderboard import boards
from goldgate.hub.leaderboard import pages as leaderboard
from goldgate.hub.playground import pages as playground
from goldgate.hub.runs import api as run_api
from goldgate.hub.runs import pages as run_pages
from goldgate.hub.state import Hub
from goldgate.hub.web import assets
from goldgate.hub.web.endpoint import serving
from goldgate.hub.web.metrics import Metrics
from goldgate.hub.web.openapi import describe
from goldgate.hub.web.parameters import API
from goldgate.hub.web.responses import error_response
from goldgate.hub.web.routing import RouteGroup

API_ROUTES = [
    *projects.api,
    *policy.api,
    *run_api.api,
    *baselines.api,
    *gate.api,
    *canary.api,
    *evidence.api,
    *published_failures.api,
    *calibrating.api,
    *comparisons.api,
    *replays.api,
    *boards.api,
    *drafts.api,
]
PAGE_ROUTES = [
    *sign_in.pages,
    *evidence.pages,
    *run_pages.pages,
    *gate.pages,
    *judges.pages,
    *labelling.pages,
    *playground.pages,
    *draft_pages.pages,
    *comparison_pages.pages,
    *leaderboard.pages,
    *assets.pages,
]


class Health(Struct, frozen=True):
    status: str


def create_app(hub: Hub) -> ASGIApp:
    metrics = Metrics(hub.database)
    service, undescribed = RouteGroup(tag="Service"), RouteGroup(API)

    @service.get("/healthz", needs="anyone", guarded=False)
    def check_health() -> Health:
        """Answers 200 while the database does, and 503 otherwise."""
        hub.database.rows(select(1))
        return Health("ok")

    @service.get("/metrics")
    def read_metrics(visitor: Visitor) -> str:
        """Get this replica's Prometheus metrics."""
        return metrics.exposition(visitor)

    @undescribed.get("/openapi.json")
    @cache
    def read_description() -> dict[str, Any]:
        return describe([*API_ROUTES, *service])

    return serving([*API_ROUTES, *service, *undescribed, *PAGE_ROUTES], hub, metrics, error_response)

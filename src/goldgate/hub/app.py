"""Puts the hub's routes together."""

from starlette.types import ASGIApp

from goldgate.hub.api import canary, comparisons, evidence, gate, judges, leaderboard, projects, runs
from goldgate.hub.api.service import service_routes
from goldgate.hub.metrics import Metrics
from goldgate.hub.pages.responses import error_response
from goldgate.hub.pages.routes import PAGE_ROUTES
from goldgate.hub.settings import Hub
from goldgate.hub.web.endpoint import serving

API_ROUTES = [
    *projects.routes,
    *runs.routes,
    *gate.routes,
    *canary.routes,
    *evidence.routes,
    *judges.routes,
    *comparisons.routes,
    *leaderboard.routes,
]


def create_app(hub: Hub) -> ASGIApp:
    metrics = Metrics(hub.database)
    routes = [*API_ROUTES, *service_routes(metrics, API_ROUTES), *PAGE_ROUTES]
    return serving(routes, hub, metrics, error_response)

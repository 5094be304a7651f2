"""Puts the hub's routes together."""

from litestar import Litestar, Router
from litestar.datastructures import State
from litestar.di import Provide

from goldgate.hub.access.guard import Guard, visitor_of
from goldgate.hub.access.sign_in import sign_in_router
from goldgate.hub.api import canary, comparisons, evidence, gate, judges, leaderboard, projects, runs, service
from goldgate.hub.metrics import Metrics
from goldgate.hub.pages import routes
from goldgate.hub.pages.responses import error_response, sign_in_form
from goldgate.hub.settings import Hub
from goldgate.hub.web import StrictRequest, observed

API_ROUTERS = [
    projects.router,
    runs.router,
    gate.router,
    canary.router,
    evidence.router,
    judges.router,
    comparisons.router,
    leaderboard.router,
]
"""Served under /api/v1, and described at /api/v1/openapi.json."""

SITE_ROUTERS = [service.router, sign_in_router(sign_in_form), routes.router]


def create_app(hub: Hub) -> Litestar:
    metrics = Metrics(hub.database)
    app = Litestar(
        [Router("/api/v1", route_handlers=API_ROUTERS), *SITE_ROUTERS],
        dependencies={
            "hub": Provide(lambda: hub, sync_to_thread=False),
            "visitor": Provide(visitor_of, sync_to_thread=False),
        },
        guards=[Guard(hub).check],
        exception_handlers={Exception: error_response},
        request_class=StrictRequest,
        request_max_body_size=hub.settings.max_body_bytes,
        state=State({"metrics": metrics}),
        openapi_config=None,
        logging_config=None,
    )
    app.asgi_handler = observed(app.asgi_handler, metrics)
    return app

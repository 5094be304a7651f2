"""Every page of the hub."""

from starlette.responses import Response

from goldgate.hub.pages import (
    cases,
    comparisons,
    evidence,
    judges,
    labelling,
    leaderboard,
    playground,
    projects,
    sign_in,
)
from goldgate.hub.pages.assets import assets
from goldgate.hub.refusals import UnknownAddressError
from goldgate.hub.web.routing import Routes

_static = Routes("/static")


@_static.get("/{name}", needs="anyone", guarded=False)
def read_asset(name: str) -> Response:
    asset = assets().get(name)
    if asset is None:
        raise UnknownAddressError
    headers = {"cache-control": "public, max-age=31536000, immutable"}
    return Response(asset.text, media_type=asset.media_type, headers=headers)


PAGE_ROUTES = [
    *sign_in.routes,
    *evidence.routes,
    *projects.routes,
    *cases.routes,
    *judges.routes,
    *labelling.routes,
    *playground.routes,
    *comparisons.routes,
    *leaderboard.routes,
    *_static,
]

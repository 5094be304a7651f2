"""Every page of the hub."""

from litestar import Response, Router, get
from litestar.exceptions import NotFoundException
from litestar.params import FromPath

from goldgate.hub.pages import (
    cases,
    comparisons,
    evidence,
    judges,
    labelling,
    leaderboard,
    playground,
    projects,
)
from goldgate.hub.pages.assets import assets

PAGE_ROUTERS = [
    evidence.router,
    projects.router,
    cases.router,
    judges.router,
    labelling.router,
    playground.router,
    comparisons.router,
    leaderboard.router,
]


@get("/static/{name:str}", unguarded=True, sync_to_thread=False)
def read_asset(name: FromPath[str]) -> Response[str]:
    asset = assets().get(name)
    if asset is None:
        raise NotFoundException
    headers = {"cache-control": "public, max-age=31536000, immutable"}
    return Response(asset.text, media_type=asset.media_type, headers=headers)


router = Router("/", route_handlers=[*PAGE_ROUTERS, read_asset], include_in_schema=False)

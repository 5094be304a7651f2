"""The stylesheet, scripts and icon, read once. An address holds its file's hash, so browsers may keep it."""

from functools import cache
from importlib.resources import files
from mimetypes import guess_type
from typing import NamedTuple

from starlette.responses import Response

from goldgate.hub.errors import UnknownAddressError
from goldgate.hub.web.routing import RouteGroup
from goldgate.records.hashes import bytes_hash

pages = RouteGroup("/static")


class Asset(NamedTuple):
    text: str
    media_type: str
    url: str


@cache
def assets() -> dict[str, Asset]:
    """By name. `site.css` is the reports' styles and every stylesheet in static/."""
    found = sorted(files("goldgate.hub.web").joinpath("static").iterdir(), key=lambda file: file.name)
    texts = {file.name: file.read_text("utf-8") for file in found if file.is_file()}
    reports = files("goldgate.reports").joinpath("templates")
    shared = ("base.css", "comparison.css", "transcript.css")
    base, *parts = (reports.joinpath(name).read_text("utf-8") for name in shared)
    sheets = [texts.pop(name) for name in list(texts) if name.endswith(".css")]
    texts["site.css"] = "".join([base, *sheets, *parts])
    return {
        name: Asset(text, _media_type(name), f"/static/{name}?v={bytes_hash(text.encode())}")
        for name, text in texts.items()
    }


def _media_type(name: str) -> str:
    # Some systems list scripts as plain text, which browsers then refuse to run.
    return "text/javascript" if name.endswith(".js") else guess_type(name)[0] or "text/plain"


@pages.get("/{name}", needs="anyone", guarded=False)
def read_asset(name: str) -> Response:
    asset = assets().get(name)
    if asset is None:
        raise UnknownAddressError
    headers = {"cache-control": "public, max-age=31536000, immutable"}
    return Response(asset.text, media_type=asset.media_type, headers=headers)

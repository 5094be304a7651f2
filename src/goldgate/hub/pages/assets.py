"""The stylesheet, scripts and icon, read once. An address holds its file's hash, so browsers may keep it."""

from functools import cache
from importlib.resources import files
from mimetypes import guess_type
from typing import NamedTuple

from goldgate.records.hashes import bytes_hash


class Asset(NamedTuple):
    text: str
    media_type: str
    url: str


@cache
def assets() -> dict[str, Asset]:
    """By name. `site.css` is the reports' styles and every stylesheet in static/."""
    found = sorted(files("goldgate.hub.pages").joinpath("static").iterdir(), key=lambda file: file.name)
    texts = {file.name: file.read_text("utf-8") for file in found if file.is_file()}
    reports = files("goldgate.reports").joinpath("templates")
    base, comparison = (reports.joinpath(name).read_text("utf-8") for name in ("base.css", "comparison.css"))
    sheets = [texts.pop(name) for name in list(texts) if name.endswith(".css")]
    texts["site.css"] = "".join([base, *sheets, comparison])
    return {
        name: Asset(text, _media_type(name), f"/static/{name}?v={bytes_hash(text.encode())}")
        for name, text in texts.items()
    }


def _media_type(name: str) -> str:
    # Some systems list scripts as plain text, which browsers then refuse to run.
    return "text/javascript" if name.endswith(".js") else guess_type(name)[0] or "text/plain"

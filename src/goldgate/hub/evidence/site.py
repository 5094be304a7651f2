"""The evidence page as a static site: one HTML file that needs nothing else, and its JSON."""

import re
from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

import msgspec
from msgspec.structs import replace

from goldgate.atomic import write_atomically
from goldgate.errors import InputError
from goldgate.hub.web.assets import assets
from goldgate.hub.web.templating import fill
from goldgate.leaderboard.boards import Leaderboards
from goldgate.records.evidence import Evidence

JSON_NAME = "evidence.json"
_MARKS = {
    ".html": re.compile(rb'<meta name="generator" content="goldgate">'),
    # Searched for, not decoded, so that a file of ours with a merge conflict is still replaced.
    ".json": re.compile(rb'"schema":\s*"goldgate\.(?:evidence|leaderboards)/'),
}


def write_site(evidence: Evidence, leaderboards: Leaderboards, folder: Path) -> dict[str, bool]:
    """Returns, for each file, whether its bytes changed. One that would stay the same is not touched."""
    try:
        earlier = _published_in(folder)
        if earlier and _undated(earlier) == _undated(evidence):
            evidence = earlier
        index = _static_page("evidence.html", evidence=evidence, json_url=JSON_NAME)
        files = {JSON_NAME: _json(evidence), "index.html": index}
        # A board that was withdrawn must not stay in the site.
        if leaderboards.projects or _is_ours(folder / "leaderboard.html"):
            page = _static_page("leaderboard.html", leaderboards=leaderboards, project=None)
            files |= {"leaderboard.json": _json(leaderboards), "leaderboard.html": page}
        for name in files:
            _refuse_to_overwrite(folder / name)
        return {name: _write(folder / name, content) for name, content in files.items()}
    except OSError as error:
        raise InputError(f"{folder}: cannot be written: {error.strerror}. Name another folder.") from error


def _json(data: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(data), indent=2) + b"\n"


def _static_page(template: str, **context: object) -> bytes:
    """Any template that extends layout.html, with its styles and icon inside it."""
    style_hash = b64encode(sha256(assets()["site.css"].text.encode()).digest()).decode()
    icon_url = "data:image/svg+xml," + quote(assets()["icon.svg"].text)
    return fill(template, visitor=None, style_hash=style_hash, icon_url=icon_url, **context).encode()


def _is_ours(page: Path) -> bool:
    return page.is_file() and bool(_MARKS[page.suffix].search(page.read_bytes()))


def _refuse_to_overwrite(page: Path) -> None:
    if page.is_file() and not _is_ours(page):
        raise InputError(f"{page}: was not written by goldgate. Move it, or name a folder of its own.")


def _published_in(folder: Path) -> Evidence | None:
    try:
        return msgspec.json.decode((folder / JSON_NAME).read_bytes(), type=Evidence)
    except (FileNotFoundError, ValueError, RecursionError):
        return None


def _undated(evidence: Evidence) -> bytes:
    """Without what differs between any two readings of the same records, such as a local alert's id."""
    alerts = sorted(
        (a.project, a.suite, a.kind, a.text, a.run_id, a.resolved_at is None) for a in evidence.alerts
    )
    origin = msgspec.structs.asdict(evidence.provenance) | {"generated_at": None, "text": None}
    return msgspec.json.encode([replace(evidence, alerts=alerts, provenance=origin)])


def _write(path: Path, content: bytes) -> bool:
    if path.is_file() and path.read_bytes() == content:
        return False
    write_atomically(path, [content])
    return True

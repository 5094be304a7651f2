"""A running hub, and what its operator sets in the environment. docs/operations.md lists the variables."""

import base64
import binascii
import os
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple
from urllib.parse import urlsplit

from msgspec import Struct, field

from goldgate.config import Config
from goldgate.errors import InputError
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.db.database import Database
from goldgate.limits import MIB
from goldgate.phrasing import counted
from goldgate.redaction import read_secret

_PROBLEMS_SHOWN = 10


class HubSettings(Struct, frozen=True, kw_only=True):
    max_body_bytes: int = 20 * MIB
    requests_per_minute: int = 30_000
    """For each token, on each replica."""
    anonymous_requests_per_minute: int = 1_200
    slack_url: str | None = None
    webhook_url: str | None = None
    webhook_key: bytes = b""

    @property
    def channels(self) -> list[str]:
        return [name for name, url in (("slack", self.slack_url), ("webhook", self.webhook_url)) if url]

    def __repr__(self) -> str:
        return f"HubSettings(channels={self.channels})"


class Omission(NamedTuple):
    text: str
    details: Sequence[str]


class LeftOut:
    """What a hub could not read of the folder that it shows. A damaged file may be the run that matters."""

    def __init__(self) -> None:
        self.problems: Sequence[str] = ()
        """Replaced whole by the folder's watch, so requests read it without a lock."""

    def seen_by(self, visitor: Visitor) -> Omission | None:
        """A problem quotes a file that may be of any project, so only a reader of them all is shown it."""
        if not (problems := self.problems):
            return None
        found = counted(len(problems), "problem")
        text = f"The hub found {found} in its folder's files, and left out what it could not read."
        return Omission(text, problems[:_PROBLEMS_SHOWN] if visitor.may("read", None) else ())


class ShownFolder:
    """The folder that a hub shows, whose files may have changed since its runs. Its watch fills this in."""

    def __init__(self) -> None:
        self.configs: Mapping[str, Config] = {}
        """For each project that has runs there."""
        self.refused: Mapping[str, datetime] = {}
        """When each run began whose file could not be taken in."""


class Hub(Struct, frozen=True):
    """A running hub."""

    database: Database
    settings: HubSettings = HubSettings()
    left_out: LeftOut = field(default_factory=LeftOut)
    folder: ShownFolder = field(default_factory=ShownFolder)
    unreviewed: set[str] | None = None
    """In a `ChangeBatch`, the projects whose alerts wait for its review."""


def read_settings() -> HubSettings:
    default, webhook_url = HubSettings(), _address("GOLDGATE_WEBHOOK_URL")
    return HubSettings(
        max_body_bytes=_count("GOLDGATE_MAX_BODY_MIB", default.max_body_bytes // MIB) * MIB,
        requests_per_minute=_count("GOLDGATE_RATE_LIMIT", default.requests_per_minute),
        anonymous_requests_per_minute=_count(
            "GOLDGATE_ANONYMOUS_RATE_LIMIT", default.anonymous_requests_per_minute
        ),
        slack_url=_address("GOLDGATE_SLACK_URL"),
        webhook_url=webhook_url,
        webhook_key=_signing_key() if webhook_url else b"",
    )


def _count(variable: str, default: int) -> int:
    text = os.environ.get(variable, "").strip() or str(default)
    if not text.isdecimal() or int(text) < 1:
        raise InputError(f"{variable} must be a whole number of at least 1.")
    return int(text)


def _address(variable: str) -> str | None:
    if not os.environ.get(variable, "").strip():
        return None
    url = read_secret(variable, "Alert delivery")
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return url
    except ValueError:
        pass
    raise InputError(f"{variable} must be an http:// or https:// address.")


def _signing_key() -> bytes:
    secret = read_secret("GOLDGATE_WEBHOOK_SECRET", "Signing webhooks")
    try:
        key = base64.b64decode(secret.removeprefix("whsec_"), validate=True)
    except (binascii.Error, ValueError):
        key = b""
    if not key:
        example = "whsec_$(openssl rand -base64 32)"
        raise InputError(f"GOLDGATE_WEBHOOK_SECRET must be whsec_ and a base64 key, as from {example}.")
    return key

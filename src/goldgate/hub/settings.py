"""What a hub's operator sets in the environment. docs/operations.md lists the variables."""

import base64
import binascii
import os
from urllib.parse import urlsplit

from msgspec import Struct

from goldgate.errors import InputError
from goldgate.limits import MIB
from goldgate.redaction import read_secret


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

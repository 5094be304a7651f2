"""Answers kept for replay under .goldgate/cache/, one file each. Errors are never kept."""

from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path

import msgspec

from goldgate.atomic import write_atomically
from goldgate.config import Config
from goldgate.records.hashes import canonical_json
from goldgate.records.responses import Request, Response
from goldgate.redaction import redact_json
from goldgate.targets.base import Target

_SCHEMA = "goldgate.cache/v1"


class _Dated(msgspec.Struct):
    answered_at: datetime | None = None


class Cache:
    def __init__(self, config: Config, target: Target) -> None:
        self._folder = config.make_state_dir("cache")
        self._target = target

    def place_of(self, request: Request) -> Path | None:
        if (key := self._target.cache_key(request)) is None:
            return None
        return self._folder / f"{sha256(canonical_json([_SCHEMA, key, request.repeat])).hexdigest()}.json"

    def read(self, place: Path) -> tuple[Response, datetime] | None:
        """With the time of its call. Copying a cache may renew its files' times, so each has its own."""
        try:
            content, written = place.read_bytes(), datetime.fromtimestamp(place.stat().st_mtime, UTC)
            answered = msgspec.json.decode(content, type=_Dated).answered_at or written
            return msgspec.json.decode(content, type=Response), min(answered.astimezone(UTC), written)
        except (OSError, ValueError):
            return None

    def write(self, place: Path, response: Response) -> None:
        plain = msgspec.json.decode(msgspec.json.encode(response))
        # An answer that leaks a secret cannot be stored, and a redacted replay could score differently.
        if redact_json(plain) == plain:
            write_atomically(place, [msgspec.json.encode(plain | {"answered_at": datetime.now(UTC)})])

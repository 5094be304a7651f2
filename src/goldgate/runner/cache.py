"""Answers kept for replay under .goldgate/cache/, one file each. Errors are never kept."""

from hashlib import sha256
from pathlib import Path

import msgspec

from goldgate.config import Config
from goldgate.records.hashes import canonical_json
from goldgate.records.responses import Request, Response
from goldgate.redaction import redact_json
from goldgate.store.atomic import write_atomically
from goldgate.targets.base import Target

_SCHEMA = "goldgate.cache/v1"


class Cache:
    def __init__(self, config: Config, target: Target) -> None:
        self._folder = config.make_state_dir("cache")
        self._target = target

    def place_of(self, request: Request) -> Path | None:
        if (key := self._target.cache_key(request)) is None:
            return None
        return self._folder / f"{sha256(canonical_json([_SCHEMA, key, request.repeat])).hexdigest()}.json"

    def read(self, place: Path) -> Response | None:
        try:
            return msgspec.json.decode(place.read_bytes(), type=Response)
        except (OSError, ValueError):
            return None

    def write(self, place: Path, response: Response) -> None:
        plain = msgspec.json.decode(msgspec.json.encode(response))
        # An answer that leaks a secret cannot be stored, and a redacted replay could score differently.
        if redact_json(plain) == plain:
            write_atomically(place, [msgspec.json.encode(response)])

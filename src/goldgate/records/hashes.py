"""Short content hashes. They are stored, so the method may not change within a format version."""

from hashlib import blake2b
from typing import Any

import msgspec

canonical_json = msgspec.json.Encoder(order="deterministic").encode


def bytes_hash(data: bytes) -> str:
    return blake2b(data, digest_size=8).hexdigest()


def content_hash(value: Any) -> str:
    """The same for equal JSON values, whatever the order of their keys."""
    return bytes_hash(canonical_json(value))

"""Short content hashes. They are stored, so the method may not change within a format version."""

from hashlib import blake2b
from typing import Any

import msgspec

canonical_json = msgspec.json.Encoder(order="deterministic").encode

# Copying is quicker than passing the size again.
_new_hash = blake2b(digest_size=8).copy


def bytes_hash(data: bytes) -> str:
    hashing = _new_hash()
    hashing.update(data)
    return hashing.hexdigest()


def content_hash(value: Any) -> str:
    """The same for equal JSON values, whatever the order of their keys."""
    return bytes_hash(canonical_json(value))

"""Evidence on disk: indented JSON that names its format, and that is written only when it differs."""

from pathlib import Path
from typing import Any, TypeVar

import msgspec

from goldgate.decoding import read_text
from goldgate.errors import InputError
from goldgate.store.atomic import write_atomically
from goldgate.versioned import decode_versioned

T = TypeVar("T")


def read_stored(path: Path, shape: type[T], schema: str) -> T:
    try:
        return decode_versioned(read_text(path), shape, schema, str(path))
    except ValueError as error:
        raise InputError(f"{path}: is damaged ({error}). Restore it, or delete it.") from error


def write_stored(path: Path, record: Any) -> bool:
    """Whether the file changed."""
    content = msgspec.json.format(msgspec.json.encode(record), indent=1) + b"\n"
    try:
        # git may have checked the file out with other line endings.
        if path.is_file() and path.read_bytes().replace(b"\r\n", b"\n") == content:
            return False
        write_atomically(path, [content])
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}.") from error
    return True

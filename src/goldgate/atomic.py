"""Replaces a file whole or not at all."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


def write_atomically(path: Path, chunks: Iterable[bytes]) -> None:
    """A file that is there keeps its permissions."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("wb") as file:
            # First, so that private text is never open to others. Some mounts refuse any chmod.
            with suppress(FileNotFoundError):
                if (mode := path.stat().st_mode) != draft.stat().st_mode:
                    draft.chmod(mode)
            file.writelines(chunks)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)

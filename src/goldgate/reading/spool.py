"""A private copy of what was read, so that memory stays flat and later edits to a file change nothing."""

import weakref
from collections.abc import Iterator
from itertools import accumulate
from tempfile import SpooledTemporaryFile
from threading import Lock

from goldgate.limits import MIB

_IN_MEMORY_BYTES = 4 * MIB
_BATCH_BYTES = 32 * 1024


class Spool:
    """Lines of bytes: in memory while they are few, and then in a temporary file that has no name."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115 - it lives as long as the spool
        weakref.finalize(self, self._file.close)
        self._size = 0
        self._reading = Lock()

    def extend(self, lines: list[bytes]) -> Iterator[int]:
        """Adds lines that have no newline in them, and returns their offsets."""
        start = self._size
        self._file.seek(start)
        self._size += self._file.write(b"\n".join([*lines, b""]))
        return accumulate((len(line) + 1 for line in lines[:-1]), initial=start)

    def line_at(self, offset: int) -> bytes:
        with self._reading:
            self._file.seek(offset)
            return self._file.readline()

    def blocks(self) -> Iterator[list[bytes]]:
        offset = 0
        while offset < self._size:
            with self._reading:
                self._file.seek(offset)
                lines = self._file.readlines(_BATCH_BYTES)
                offset = self._file.tell()
            yield lines

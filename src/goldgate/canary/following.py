"""Follows a log as it grows, is renamed or is emptied."""

import os
from io import FileIO
from pathlib import Path

_MOST_BYTES_AT_ONCE = 4 * 1024 * 1024


class _OpenLog:
    def __init__(self, path: Path) -> None:
        self.file = FileIO(path)
        self._unfinished = b""

    def lines(self) -> list[bytes]:
        if os.fstat(self.file.fileno()).st_size < self.file.tell():
            self.file.seek(0)
            self._unfinished = b""
        *lines, self._unfinished = (self._unfinished + self.file.read(_MOST_BYTES_AT_ONCE)).split(b"\n")
        return lines


class FollowedLog:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._open: list[_OpenLog] = []

    def lines(self) -> list[bytes]:
        """The whole lines that are new. A renamed file is still read, as nginx writes to it for a while."""
        if self._has_new_file():
            self._open.append(_OpenLog(self._path))
        lines = [line for log in self._open for line in log.lines()]
        if len(self._open) > 2:
            self._open.pop(0).file.close()
        return lines

    def close(self) -> None:
        for log in self._open:
            log.file.close()

    def _has_new_file(self) -> bool:
        try:
            named = self._path.stat()
        except FileNotFoundError:
            return False
        return not any(os.path.samestat(named, os.fstat(log.file.fileno())) for log in self._open)

"""Appends to a run file, so that a crash at any moment loses no finished result."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from types import TracebackType
from typing import Any, Self, TypeVar

import msgspec

from goldgate.config import Config
from goldgate.errors import InconclusiveError, InputError
from goldgate.records.results import Result
from goldgate.records.runs import RunFooter, RunHeader, RunLine
from goldgate.redaction import known_secrets, redact_json
from goldgate.store.run_file import RunFile
from goldgate.store.runs import run_path

_encode = msgspec.json.Encoder().encode
_BATCH_BYTES = 64 * 1024
_NEVER_REDACTED = frozenset(
    [
        "type",
        "schema",
        "id",
        "project",
        "suite",
        "suite_source",
        "target_name",
        "revision",
        "branch",
        "untracked",
        "written",
        "check_code",
        "baseline",
        "purpose",
        "selection",
        "rescored_from",
    ]
)
"""They identify a run or a case, and one that was changed would no longer find its baseline or file."""
_MADE_BY_GOLDGATE = ("_hash", "_at", "_version", "_versions")

Line = TypeVar("Line", bound=RunLine)


def redacted(entry: Line) -> Line:
    return _stored(entry)[0]


def encode_line(entry: RunLine) -> bytes:
    """As it would be stored, with no newline."""
    return _stored(entry)[1]


class RunWriter:
    """Holds lines back only until `flush`, which the runner calls before it waits on anything."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._unwritten = bytearray()
        """After a failed write, it may start in the middle of a line."""
        self._file = path.open("a+b", buffering=0)
        self._lock()

    @classmethod
    def create(cls, config: Config, header: RunHeader) -> Self:
        config.make_state_dir("runs")
        writer = cls(run_path(config, header.id))
        writer.write(header)
        writer.flush()
        return writer

    @classmethod
    def reopen(cls, path: Path) -> Self:
        """Drops a last line that was cut short."""
        writer = cls(path)
        file = writer._file
        end = file.seek(0, os.SEEK_END)
        while end > 0:
            start = file.seek(max(0, end - _BATCH_BYTES))
            newline = file.read(end - start).rfind(b"\n")
            if newline >= 0:
                file.truncate(start + newline + 1)
                break
            end = start
        return writer

    def write(self, entry: Line) -> Line:
        """Returns the entry as it is stored, so that totals made now and from the file later agree."""
        stored, line = _stored(entry)
        self._unwritten += line + b"\n"
        if len(self._unwritten) >= _BATCH_BYTES:
            self.flush()
        return stored

    def flush(self) -> None:
        try:
            while self._unwritten:
                del self._unwritten[: self._file.write(self._unwritten)]
        except OSError as error:
            remedy = "The results written so far are kept: make room, then add --resume to the same command."
            raise InconclusiveError(
                f"{self.path}: could not be written: {error.strerror}. {remedy}"
            ) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        with self._file:
            self.flush()

    def _lock(self) -> None:
        """Two writers would call the target twice and interleave their lines."""
        if sys.platform == "win32":
            return
        import fcntl

        try:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self._file.close()
            raise InputError(
                f"{self.path}: another goldgate is still writing this run. Wait for it."
            ) from None
        except OSError:
            return  # Some network file systems have no locks.


def save_run(
    config: Config, header: RunHeader, results: Iterable[Result], footer: RunFooter | None
) -> RunFile:
    """Stores a run whose results came from elsewhere. Each case needs an `index` of its own."""
    with RunWriter.create(config, header) as writer:
        for result in results:
            writer.write(result)
        if footer:
            writer.write(footer)
    return RunFile(writer.path, redacted(header))


def _stored(entry: Line) -> tuple[Line, bytes]:
    """The entry with every known secret taken out, and its JSON."""
    line = _encoded(entry)
    for secret, _ in known_secrets():
        if _encode(secret)[1:-1] in line:
            fields: dict[str, Any] = msgspec.json.decode(line)
            for key in fields.keys() - _NEVER_REDACTED:
                fields[key] = fields[key] if key.endswith(_MADE_BY_GOLDGATE) else redact_json(fields[key])
            return msgspec.convert(fields, type(entry)), _encode(fields)
    return entry, line


def _encoded(entry: RunLine) -> bytes:
    try:
        return _encode(entry)
    except UnicodeEncodeError:
        # A header's names identify the run, so they are never mended.
        if isinstance(entry, RunHeader):
            raise
    # An exception's message may hold half of a character, as a file name that is not UTF-8 does.
    import json

    text = json.dumps(msgspec.to_builtins(entry), ensure_ascii=False)
    return _encode(msgspec.json.decode(text.encode(errors="replace")))

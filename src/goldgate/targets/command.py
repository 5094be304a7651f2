"""A command that reads the input on stdin and answers on stdout."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, Self

import msgspec

from goldgate.config import Config, Settings, read_table
from goldgate.errors import InputError
from goldgate.limits import MAX_RESPONSE_BYTES
from goldgate.records.responses import Request, Response, as_text
from goldgate.records.runs import TargetInfo
from goldgate.redaction import redact
from goldgate.targets.answers import too_large
from goldgate.targets.base import Target, TargetError, trace_context
from goldgate.targets.function_input import case_facts, function_input
from goldgate.targets.processes import Child, Watchdog
from goldgate.targets.spawning import spawn

_STDERR_KEPT_BYTES = 64 * 1024
_STDERR_SHOWN_CHARACTERS = 2000


class CommandSettings(Settings, frozen=True):
    cmd: str | list[str]
    output: Literal["text", "record"] = "text"
    """A record is one JSON object in the form of a recorded answer, which can carry tool calls and cost."""


class _Invocation(Child):
    def __init__(self, command: str | list[str], folder: Path, env: dict[str, str]) -> None:
        super().__init__(spawn(command, folder, keep_stderr=True, env=env))
        self.stdout = bytearray()
        self.stderr = bytearray()

    def received(self, fd: int, data: bytes) -> None:
        if fd == 2:
            self.stderr += data
            del self.stderr[:-_STDERR_KEPT_BYTES]
        elif len(self.stdout) <= MAX_RESPONSE_BYTES:
            self.stdout += data
        else:
            self.kill()


class CommandTarget(Target):
    def __init__(self, table: CommandSettings, folder: Path) -> None:
        self._table = table
        self._folder = folder
        self._command = _runnable(table.cmd, folder)
        self.info = TargetInfo("command", table.cmd if isinstance(table.cmd, str) else shlex.join(table.cmd))

    @classmethod
    def from_table(cls, table: dict[str, Any], config: Config, place: str) -> Self:
        return cls(read_table(table, CommandSettings, place), config.root)

    async def open(self, concurrency: int, timeout_s: float) -> None:
        self._watchdog = Watchdog()
        self._case_folder = TemporaryDirectory(prefix="goldgate-", ignore_cleanup_errors=True)
        self._calls = count()

    async def close(self) -> None:
        self._watchdog.close()
        self._case_folder.cleanup()

    async def answer(self, request: Request) -> Response:
        given = function_input(request)
        # A file, since a variable cannot hold vars of any size.
        case_file = Path(self._case_folder.name, f"{next(self._calls)}.json")
        case_file.write_bytes(msgspec.json.encode(case_facts(request)))
        variables = {"GOLDGATE_CASE_FILE": str(case_file), **(trace_context.get() or {})}
        child = _Invocation(self._command, self._folder, variables)
        with self._watchdog.guarding(child):
            try:
                await child.attach()
                child.write(("null" if given is None else as_text(given)).encode(), last=True)
                await child.ended.wait()
            finally:
                await child.stop()
                case_file.unlink(missing_ok=True)
        if len(child.stdout) > MAX_RESPONSE_BYTES:
            raise TargetError("target", str(too_large()))
        if child.ending:
            said = redact(child.stderr.decode(errors="replace")).strip()
            tail = said if len(said) <= _STDERR_SHOWN_CHARACTERS else "…" + said[-_STDERR_SHOWN_CHARACTERS:]
            raise TargetError("target", f"the command {child.ending}" + (f": {tail}" if tail else ""))
        text = child.stdout.decode("utf-8-sig", errors="replace").removesuffix("\n").removesuffix("\r")
        return Response(text) if self._table.output == "text" else _from_record(text)


def _from_record(text: str) -> Response:
    from goldgate.targets.recorded import response_from_record

    try:
        return response_from_record(msgspec.json.decode(text, type=dict))
    except (ValueError, RecursionError, InputError) as error:
        raise TargetError(
            "schema", f'the command must print a record such as {{"answer": "..."}}: {error}'
        ) from error


def _runnable(command: str | list[str], folder: Path) -> str | list[str]:
    """Words to run directly, or the text itself where it needs a shell. Case data never enters either."""
    if isinstance(command, str) and (
        sys.platform == "win32" or re.search(r"[|&;<>()$`*?~#\[\n]|^\s*\w+=", command)
    ):
        return command
    try:
        words = shlex.split(command) if isinstance(command, str) else command
    except ValueError as error:
        raise InputError(f"The command {command} cannot be read: {error}. Check its quotes.") from error
    if not words:
        raise InputError("The command is empty. Give one that reads stdin and answers on stdout.")
    if shutil.which(str(folder / words[0]) if os.sep in words[0] else words[0]):
        return words
    if isinstance(command, str) and _is_shell_builtin(words[0]):
        return command
    raise InputError(f'The command\'s program "{words[0]}" was not found, or is not executable.')


def _is_shell_builtin(word: str) -> bool:
    lookup = subprocess.run(["/bin/sh", "-c", 'command -v -- "$1"', "sh", word], capture_output=True)
    return os.sep not in word and lookup.returncode == 0

"""Child processes that take their own children with them when they end."""

import asyncio
import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, cast

from goldgate.targets.process_tree import end_tree

_DRAIN_SECONDS = 1.0


class Child(asyncio.SubprocessProtocol):
    """A subclass reads the output in `pipe_data_received`."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._transport: asyncio.SubprocessTransport | None = None
        self.ended = asyncio.Event()
        """Set once the process has exited and its output has been read."""

    async def start(
        self, command: str | Sequence[str], folder: Path, environment: Mapping[str, str], stderr: int | None
    ) -> None:
        """Text runs in the shell."""
        # Its own session keeps Ctrl-C for goldgate to handle, and makes the whole tree one group to end.
        options: dict[str, Any] = {
            "cwd": folder,
            "env": environment,
            "stderr": stderr,
            "start_new_session": True,
        }
        if isinstance(command, str):
            starting = self._loop.subprocess_shell(lambda: self, command, **options)
        else:
            starting = self._loop.subprocess_exec(lambda: self, *command, **options)
        started = asyncio.ensure_future(starting)
        try:
            await asyncio.shield(started)
        except asyncio.CancelledError:
            # Cancelling the start itself would kill the process but not what it has spawned.
            await started
            raise

    @property
    def stdin(self) -> asyncio.WriteTransport:
        assert self._transport
        return cast(asyncio.WriteTransport, self._transport.get_pipe_transport(0))

    @property
    def ending(self) -> str | None:
        """How the process ended, or None if it exited with 0."""
        code = self._transport.get_returncode() if self._transport else None
        if code is not None and code < 0:
            return f"was ended by signal {-code}"
        return f"exited with code {code}" if code else None

    def kill(self) -> None:
        if self._transport and not self.ended.is_set():
            end_tree(self._transport.get_pid())

    async def stop(self) -> None:
        if self._transport:
            self.kill()
            await self.ended.wait()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.SubprocessTransport, transport)

    def process_exited(self) -> None:
        assert self._transport
        if sys.platform != "win32":
            self.kill()
        # A daemon that left the group could hold the pipes open for ever.
        self._drain = self._loop.call_later(_DRAIN_SECONDS, self._close_pipes)

    def connection_lost(self, exc: Exception | None) -> None:
        assert self._transport
        self._drain.cancel()
        self._transport.close()
        self.ended.set()

    def _close_pipes(self) -> None:
        assert self._transport
        if not self.stdin.is_closing() or self.stdin.get_write_buffer_size():
            self.stdin.abort()
        self._transport.close()


def utf8_environment() -> dict[str, str]:
    """Python children would otherwise read and write their pipes in the locale's encoding."""
    return {**os.environ, "PYTHONIOENCODING": "utf-8:backslashreplace"}

"""Child processes that take their own children with them when they end."""

import asyncio
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from subprocess import Popen

from goldgate.targets import process_tree

_DRAIN_SECONDS = 1.0


class Child:
    """A process from `spawning`, attached to the event loop. A subclass reads its output in `received`."""

    def __init__(self, process: "Popen[bytes]") -> None:
        self.ended = asyncio.Event()
        """Set once the process has exited and its output has been read."""
        self._loop = asyncio.get_running_loop()
        self._process = process
        self._outputs = {fd: pipe for fd, pipe in ((1, process.stdout), (2, process.stderr)) if pipe}
        self._readers: list[asyncio.ReadTransport] = []
        self._stdin: asyncio.WriteTransport | None = None
        self._drain: asyncio.TimerHandle | None = None
        threading.Thread(target=self._await_exit, daemon=True).start()

    async def attach(self) -> None:
        self._stdin, _ = await self._loop.connect_write_pipe(asyncio.Protocol, self._process.stdin)
        for fd, pipe in list(self._outputs.items()):
            reader, _ = await self._loop.connect_read_pipe(partial(_Output, self, fd), pipe)
            self._readers.append(reader)

    def received(self, fd: int, data: bytes) -> None:
        raise NotImplementedError

    def finished(self) -> None:
        """Called once, as `ended` is set."""

    def write(self, data: bytes, *, last: bool = False) -> None:
        """A process that has closed its stdin gets nothing."""
        if self._stdin and not self._stdin.is_closing():
            self._stdin.write(data)
            if last:
                self._stdin.close()

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def ending(self) -> str | None:
        """How the process ended, or None if it exited with 0."""
        code = self._process.returncode
        if code is not None and code < 0:
            return f"was ended by signal {-code}"
        return f"exited with code {code}" if code else None

    def kill(self) -> None:
        if not self.ended.is_set():
            process_tree.end_tree(self._process.pid)

    async def stop(self) -> None:
        self.kill()
        await self.ended.wait()

    def output_closed(self, fd: int) -> None:
        del self._outputs[fd]
        if self._drain and not self._outputs:
            self._finish()

    def _await_exit(self) -> None:
        self._process.wait()
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(self._exited)

    def _exited(self) -> None:
        if sys.platform != "win32":
            self.kill()
        # A daemon that left the group could hold the pipes open for ever.
        self._drain = self._loop.call_later(_DRAIN_SECONDS if self._outputs else 0, self._finish)

    def _finish(self) -> None:
        if self.ended.is_set():
            return
        if self._drain:
            self._drain.cancel()
        if self._stdin and (not self._stdin.is_closing() or self._stdin.get_write_buffer_size()):
            self._stdin.abort()
        for reader in self._readers:
            reader.close()
        self.ended.set()
        self.finished()


class Watchdog:
    """A small process that ends the guarded children if goldgate is killed before it can."""

    def __init__(self) -> None:
        self._process = Popen(
            [sys.executable, "-I", "-S", process_tree.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            # A signal to goldgate's whole group must not take it too.
            start_new_session=True,
        )

    @contextmanager
    def guarding(self, child: Child) -> Iterator[None]:
        self._send(child.pid)
        try:
            yield
        finally:
            self._send(-child.pid)

    def close(self) -> None:
        with self._process:
            self._process.kill()

    def _send(self, number: int) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError):  # Without its watchdog, a run still measures the same.
            self._process.stdin.write(b"%+d\n" % number)


class _Output(asyncio.Protocol):
    def __init__(self, child: Child, fd: int) -> None:
        self._child = child
        self._fd = fd

    def data_received(self, data: bytes) -> None:
        self._child.received(self._fd, data)

    def connection_lost(self, exc: Exception | None) -> None:
        self._child.output_closed(self._fd)

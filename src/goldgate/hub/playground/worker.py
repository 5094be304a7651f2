"""Scores input in a process of its own. A thread that is stuck on a schema cannot be stopped; this can."""

import sys
import threading
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

from goldgate.errors import InputError
from goldgate.hub.errors import TooFastError
from goldgate.hub.playground.scoring import PlaygroundInput, PlaygroundResult, score_input
from goldgate.limits import MIB

_SECONDS = 10
_START_SECONDS = 60
_IDLE_SECONDS = 120
_MEMORY_BYTES = 1024 * MIB


class ScoringProcess:
    """One input at a time. The process starts on first use, and ends when it has been idle."""

    def __init__(self, seconds: float = _SECONDS) -> None:
        self._seconds = seconds
        self._turn = threading.Lock()
        self._running: tuple[BaseProcess, Connection] | None = None
        self._idle: threading.Timer | None = None

    def score(self, given: PlaygroundInput) -> PlaygroundResult:
        """Raises InputError, also for input that needs too much time or memory."""
        if not self._turn.acquire(timeout=self._seconds):
            raise TooFastError(_SECONDS)
        try:
            answer = self._ask(given)
        finally:
            self._stop_when_idle()
            self._turn.release()
        if isinstance(answer, InputError):
            raise answer
        return answer

    def close(self) -> None:
        with self._turn:
            self._stop()

    def _ask(self, given: PlaygroundInput) -> PlaygroundResult | InputError:
        if not (self._running and self._running[0].is_alive()):
            self._stop()
            self._running = _start()
        pipe = self._running[1]
        with suppress(EOFError, OSError):
            pipe.send(given)
            if pipe.poll(self._seconds):
                answer: PlaygroundResult | InputError = pipe.recv()
                return answer
        self._stop()
        limits = f"{self._seconds:g} seconds or {_MEMORY_BYTES // MIB:,} MiB"
        return InputError(
            f"Scoring was stopped: it needs more than {limits}. Simplify the patterns or schemas."
        )

    def _stop(self) -> None:
        if self._running:
            (process, pipe), self._running = self._running, None
            process.kill()
            process.join()
            pipe.close()

    def _stop_when_idle(self) -> None:
        if self._idle:
            self._idle.cancel()
        self._idle = threading.Timer(_IDLE_SECONDS, self.close)
        self._idle.daemon = True
        self._idle.start()


WORKER = ScoringProcess()
"""The hub's one process, for the playground and for drafts."""


def _start() -> tuple[BaseProcess, Connection]:
    context = get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs,), daemon=True)
    process.start()
    theirs.close()
    # Starting is not counted against the first input.
    if not ours.poll(_START_SECONDS):
        process.kill()
        raise TooFastError(_SECONDS)
    ours.recv()
    return process, ours


def _serve(pipe: Connection) -> None:
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # A lower limit is already set.
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))
    with suppress(EOFError, BrokenPipeError, KeyboardInterrupt, MemoryError):
        pipe.send("ready")
        while True:
            try:
                pipe.send(score_input(pipe.recv()))
            except InputError as error:
                pipe.send(error)

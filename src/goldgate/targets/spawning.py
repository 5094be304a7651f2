"""Starts child processes. It is light to import, so that one can start before the runner is loaded."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

if sys.platform == "win32":
    # Only its pipes can be read by the event loop there.
    from asyncio.windows_utils import Popen
else:
    from subprocess import Popen

_WORKER = (sys.executable, "-P", "-u", "-m", "goldgate.targets.function.worker")
_early_workers: list["Popen[bytes]"] = []


def spawn(
    command: str | Sequence[str], folder: Path | None, keep_stderr: bool, env: Mapping[str, str] | None = None
) -> "Popen[bytes]":
    """Text runs in the shell."""
    return Popen(
        command,
        shell=isinstance(command, str),
        cwd=folder,
        # Python children would otherwise read and write their pipes in the locale's encoding.
        env={**os.environ, "PYTHONIOENCODING": "utf-8:backslashreplace", **(env or {})},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE if keep_stderr else None,
        bufsize=0,
        # Its own session keeps Ctrl-C for goldgate to handle, and makes the whole tree one group to end.
        start_new_session=True,
    )


def start_worker_early() -> None:
    """Lets a function's worker boot while goldgate loads. It imports none of the user's code until it is
    given a job, and ends with goldgate if it never is.
    """
    _early_workers.append(spawn(_WORKER, None, keep_stderr=False))


def new_worker() -> "Popen[bytes]":
    return _early_workers.pop() if _early_workers else spawn(_WORKER, None, keep_stderr=False)

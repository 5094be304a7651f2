"""Writes, validates and loads the configuration of an nginx that is the canary's own."""

import os
import shutil
import signal
import subprocess
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

from goldgate.atomic import write_atomically
from goldgate.canary.rollout import Rollout
from goldgate.errors import InconclusiveError, InputError
from goldgate.phrasing import shorten

_BEAT_PATH = "/.goldgate-canary"
_TIMEOUT_SECONDS = 20


def configuration(rollout: Rollout) -> str:
    """Holds only parsed addresses, numbers, a checked header name and the rollout's id."""
    from jinja2 import StrictUndefined, Template

    settings = rollout.settings
    source = Path(__file__).with_name("nginx.conf.in").read_text("utf-8")
    text: str = Template(source, undefined=StrictUndefined, keep_trailing_newline=True).render(
        {name: str(settings.address(name)) for name in ("blue", "green", "listen")},
        rollout=rollout.id,
        added_percents=[f"{later - earlier:.2f}" for earlier, later in pairwise((0, *settings.steps))],
        timeout_ms=round(settings.timeout * 1000),
        beat_path=_BEAT_PATH,
        cohort_header=(settings.cohort_header or "").lower().replace("-", "_"),
    )
    return text


def serves(rollout: Rollout, *, logged: bool = False) -> bool:
    """Whether nginx answers with this rollout's configuration. `logged` leaves a beat in its log."""
    reply = rollout.settings.address("listen").get(f"{_BEAT_PATH}?log={logged:d}", timeout=1)
    return reply is not None and (reply.status, reply.body) == (200, rollout.id.encode())


class Nginx:
    """Runs inside its folder with relative paths, which workers can use even under a private home."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._file = folder / "nginx.conf"

    def pid(self) -> int | None:
        """Of the running master. After a crash or a reboot, the file may name some other process."""
        try:
            pid = int((self._folder / "nginx.pid").read_text())
            if Path("/proc/self").exists():
                process = Path(f"/proc/{pid}")
                is_nginx = (process / "cmdline").read_bytes().startswith(b"nginx: master")
                return pid if is_nginx and (process / "cwd").samefile(self._folder) else None
            os.kill(pid, 0)
        except (OSError, ValueError):
            return None
        return pid

    def load(self, rollout: Rollout, *, start: bool = True) -> None:
        """Reloads nginx, or starts it. If that fails, the configuration before stays in use and on disk."""
        self._folder.mkdir(exist_ok=True)
        self._folder.chmod(0o755)
        wanted = configuration(rollout).encode()
        before = self._file.read_bytes() if self._file.exists() else None
        if wanted == before and serves(rollout):
            return
        self._validate(wanted)
        write_atomically(self._file, [wanted])
        try:
            if self.signal(signal.SIGHUP):
                self._confirm(rollout)
            elif start:
                self._run("nginx could not start", "-c", self._file.name)
                self._confirm(rollout)
        except BaseException:
            if before is not None:
                write_atomically(self._file, [before])
                self.signal(signal.SIGHUP)
            raise

    def signal(self, number: signal.Signals) -> bool:
        """False if nginx is not running."""
        if pid := self.pid():
            os.kill(pid, number)
        return pid is not None

    def stop(self) -> None:
        """Lets the requests in flight finish."""
        self.signal(signal.SIGQUIT)
        if not _wait_until(lambda: self.pid() is None):
            raise InconclusiveError("nginx takes no new requests, and will end when those in flight have.")

    def _validate(self, text: bytes) -> None:
        candidate = self._folder / "candidate.conf"
        candidate.write_bytes(text)
        try:
            self._run("nginx refused the configuration, so nothing was changed", "-t", "-c", candidate.name)
        finally:
            candidate.unlink()

    def _confirm(self, rollout: Rollout) -> None:
        """A reload that fails does so in silence."""
        if not _wait_until(lambda: serves(rollout)):
            log = self._folder / "error.log"
            raise InputError(
                f"nginx did not come to serve {rollout.settings.listen}. The reason is in {log}."
            )

    def _run(self, failure: str, *arguments: str) -> None:
        program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin:/usr/local/sbin")
        if program is None:
            raise InputError("nginx is not installed. On Debian or Ubuntu: apt-get install nginx-light.")
        finished = subprocess.run(
            [os.path.abspath(program), "-p", "./", *arguments],
            cwd=self._folder,
            env={},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
        if finished.returncode:
            lines = finished.stderr.splitlines() or [f"exit code {finished.returncode}"]
            reason = next((line for line in lines if "[emerg]" in line), lines[0])
            raise InputError(f"{failure}: {shorten(reason, 500)}")


def _wait_until(holds: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + _TIMEOUT_SECONDS
    while not holds():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True

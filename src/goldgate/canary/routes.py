"""The files that nginx looks for, on every request, before it sends a visitor to green.

`SECOND.STEP` opens green to the visitors of one step for one second of the clock. The watcher writes these a
few seconds ahead, so they are a lease that runs out by itself. `all` is a promotion. Moving the folder away
is a rollback, and no late renewal can undo it. None of this needs a reload.
"""

import shutil
import time
from pathlib import Path

_EVERYONE = "all"


class Routes:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def create(self) -> None:
        self._folder.mkdir(parents=True)
        # The workers of an nginx that root started run as nobody, whatever the umask.
        for folder in (self._folder, self._folder.parent):
            folder.chmod(0o755)

    @property
    def closed(self) -> bool:
        return not self._folder.exists()

    def lease(self, step: int, until: int) -> None:
        """Raises FileNotFoundError once closed."""
        # nginx's clock can be a moment behind.
        seconds = range(int(time.time()) - 1, until)
        wanted = {f"{second}.{opened}" for second in seconds for opened in range(step + 1)}
        present = self._leases()
        for name in sorted(wanted - present):
            (self._folder / name).touch()
        for name in present - wanted:
            (self._folder / name).unlink(missing_ok=True)

    def leased_until(self) -> int:
        return max((int(name.partition(".")[0]) + 1 for name in self._leases()), default=0)

    def revoke(self) -> None:
        for name in self._leases():
            (self._folder / name).unlink(missing_ok=True)

    def open_to_everyone(self) -> None:
        (self._folder / _EVERYONE).touch()
        self.revoke()

    @property
    def is_open_to_everyone(self) -> bool:
        return (self._folder / _EVERYONE).exists()

    def close(self) -> None:
        try:
            moved = self._folder.rename(self._folder.with_suffix(".closed"))
        except FileNotFoundError:
            return
        shutil.rmtree(moved, ignore_errors=True)

    def _leases(self) -> set[str]:
        try:
            return {path.name for path in self._folder.iterdir() if path.stem.isdecimal()}
        except FileNotFoundError:
            return set()

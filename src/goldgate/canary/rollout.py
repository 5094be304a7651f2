"""One rollout, and the files under .goldgate/canary/ through which watcher, nginx and commands meet."""

import fcntl
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from goldgate.atomic import write_atomically
from goldgate.canary.settings import CanarySettings
from goldgate.config import Config
from goldgate.errors import InputError
from goldgate.records.canary import Cohort, Transition, TransitionKind
from goldgate.records.hub import MAX_NAME
from goldgate.store.transitions import append_transition, read_transitions
from goldgate.versioned import decode_versioned

_EVERYONE = "all"
ROLLOUT_SCHEMA = "goldgate.rollout/v1"
OBSERVATION_SCHEMA = "goldgate.observation/v1"
_LOCK_TIMEOUT_SECONDS = 2.0

State = Literal["prepared", "running", "paused", "promoted", "rolled_back"]
ENDED = ("promoted", "rolled_back")
T = TypeVar("T")


class RouteFiles:
    """The files that nginx looks for, on every request, before it sends a visitor to green.

    `SECOND.STEP` opens green to the visitors of one step for one second of the clock. The watcher writes
    these a few seconds ahead, so they are a lease that runs out by itself. `all` is a promotion. Moving the
    folder away is a rollback, and no late renewal can undo it. None of this needs a reload.
    """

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


class Rollout(Struct, frozen=True, kw_only=True):
    schema: str
    id: Annotated[str, Meta(pattern=r"^[0-9a-f]{12}\Z")]
    project: str
    revision: Annotated[str, Meta(max_length=MAX_NAME)] | None
    settings: CanarySettings
    checkout: str | None = None
    """git's revision when green was last said to be of `revision`, which may be any label."""


class Observation(Struct, frozen=True, kw_only=True):
    """What the watcher last saw of the current step."""

    schema: str
    rollout: str
    step: int
    at: float
    watched_seconds: float
    blue: Cohort
    green: Cohort
    probe_run: str | None
    unreadable_lines: int
    lacking: str | None
    """Why the evidence does not yet allow a promotion."""
    warning: str | None = None


class RolloutProgress(Struct, frozen=True):
    transitions: list[Transition]

    @property
    def state(self) -> State:
        if not self.transitions:
            return "prepared"
        # A rollback stands, even if a watcher that was frozen in mid-decision recorded something after it.
        if any(transition.kind == "rolled_back" for transition in self.transitions):
            return "rolled_back"
        kind = self.transitions[-1].kind
        return kind if kind == "paused" or kind == "promoted" else "running"

    @property
    def step(self) -> int:
        """From 0."""
        return sum(transition.kind == "advanced" for transition in self.transitions)

    @property
    def step_began(self) -> float:
        steps = (each.at.timestamp() for each in self.transitions if each.kind == "advanced")
        return max(steps, default=0.0)


class CanaryFolder:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.path = config.state_dir / "canary"
        self.nginx = self.path / "nginx"

    def routes(self, rollout: Rollout) -> RouteFiles:
        return RouteFiles(self.nginx / "routes" / rollout.id)

    def close_all_routes(self) -> None:
        for folder in self.nginx.glob("routes/*"):
            RouteFiles(folder).close()

    def rollout(self) -> Rollout | None:
        return self._read("rollout.json", Rollout, ROLLOUT_SCHEMA)

    def required_rollout(self) -> Rollout:
        if rollout := self.rollout():
            return rollout
        raise InputError(f"No canary was started in {self.config.root}. See `goldgate canary start --help`.")

    def save_rollout(self, rollout: Rollout) -> None:
        write_atomically(self.path / "rollout.json", [msgspec.json.format(msgspec.json.encode(rollout))])

    def observation(self, rollout: Rollout) -> Observation | None:
        try:
            seen = self._read("observation.json", Observation, OBSERVATION_SCHEMA)
        except InputError:
            # The watcher makes it afresh from the log.
            return None
        return seen if seen and seen.rollout == rollout.id else None

    def save_observation(self, observation: Observation) -> None:
        write_atomically(self.path / "observation.json", [msgspec.json.encode(observation)])

    def progress(self, rollout: Rollout) -> RolloutProgress:
        every = (entry.transition for entry in read_transitions(self.config))
        return RolloutProgress([transition for transition in every if transition.rollout == rollout.id])

    def record(
        self,
        rollout: Rollout,
        kind: TransitionKind,
        share: float,
        cause: str,
        seen: Observation | None,
        at: datetime | None = None,
    ) -> Transition:
        if kind in ("advanced", "promoted") and seen and seen.warning:
            cause += f" {seen.warning}"
        transition = Transition(
            id=os.urandom(8).hex(),
            rollout=rollout.id,
            kind=kind,
            at=at or datetime.now(UTC),
            share=share,
            cause=cause,
            revision=rollout.revision,
            blue=seen.blue if seen else None,
            green=seen.green if seen else None,
            probe_run=seen.probe_run if seen else None,
        )
        append_transition(self.config, rollout.project, transition)
        return transition

    @contextmanager
    def deciding(self) -> Iterator[bool]:
        """Held from reading the state to recording its change. Gives False if the holder seems frozen."""
        with _locked(self.path / "decision.lock", fcntl.LOCK_EX, _LOCK_TIMEOUT_SECONDS) as held:
            yield held

    @contextmanager
    def sole_watcher(self) -> Iterator[None]:
        self.config.make_state_dir("canary")
        with _locked(self.path / "watcher.lock", fcntl.LOCK_EX, _LOCK_TIMEOUT_SECONDS) as held:
            if not held:
                raise InputError(
                    f"A watcher is already running in {self.config.root}. See `goldgate canary status`."
                )
            yield

    def has_watcher(self) -> bool:
        with _locked(self.path / "watcher.lock", fcntl.LOCK_SH, 0) as held:
            return not held

    def _read(self, name: str, shape: type[T], schema: str) -> T | None:
        path = self.path / name
        try:
            return decode_versioned(path.read_text("utf-8-sig"), shape, schema, str(path))
        except FileNotFoundError:
            return None
        except ValueError as error:
            raise InputError(f"{path}: is damaged ({error}). Delete it and start a new rollout.") from error


@contextmanager
def _locked(path: Path, mode: int, timeout: float) -> Iterator[bool]:
    """The kernel frees the lock when its holder dies, so none is ever stale."""
    descriptor = os.open(path, os.O_RDONLY | os.O_CREAT, 0o644)
    deadline = time.monotonic() + timeout
    try:
        while not (held := _try_lock(descriptor, mode)) and time.monotonic() < deadline:
            time.sleep(0.02)
        yield held
    finally:
        os.close(descriptor)


def _try_lock(descriptor: int, mode: int) -> bool:
    try:
        fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True

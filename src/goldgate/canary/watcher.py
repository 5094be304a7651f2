"""Judges green a few times a second, and renews its lease only after doing so."""

import time
from collections.abc import Callable
from datetime import UTC, datetime
from threading import Event, Thread
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from goldgate.canary.breaches import breach_of, one_client_warning, shortfall_of
from goldgate.canary.nginx import serves
from goldgate.canary.rollout import (
    ENDED,
    OBSERVATION_SCHEMA,
    CanaryFolder,
    Observation,
    Rollout,
    RolloutProgress,
)
from goldgate.canary.settings import CanarySettings
from goldgate.canary.status import transition_line
from goldgate.canary.traffic import SideStats, Traffic
from goldgate.phrasing import counted
from goldgate.records.canary import TransitionKind

if TYPE_CHECKING:
    from goldgate.canary.probe import Probe

_TICK_SECONDS = 0.25
_FAILURES_IN_A_ROW = 3
_MOST_REDIRECTS = 5
_HEALTH_PAUSE_SECONDS = 0.5
_HEALTH_TIMEOUT_SECONDS = 1.0


class Watcher:
    def __init__(
        self, folder: CanaryFolder, rollout: Rollout, probe: "Probe | None", tell: Callable[[str], None]
    ) -> None:
        self._folder, self._rollout, self._probe, self._tell = folder, rollout, probe, tell
        self._settings, self._routes = rollout.settings, folder.routes(rollout)
        progress, earlier = folder.progress(rollout), folder.observation(rollout)
        self._step, self._step_began = progress.step, progress.step_began
        self._watched_seconds = earlier.watched_seconds if earlier and earlier.step == self._step else 0.0
        self._renewed_at: float | None = None
        # The log is read from its start, which restores the figures of an earlier watcher.
        self._traffic = Traffic(folder.nginx, rollout.id)
        self._blue, self._green = (SideStats(self._settings, self._step_began) for _ in range(2))
        self._health = HealthCheck(self._settings)
        self._crash: str | None = None
        self._has_warned = False

    def watch(self, stopping: Event) -> None:
        """Until the rollout ends or `stopping` is set. However it returns, green's lease is withdrawn."""
        self._in_background("health check", self._health.keep_checking, stopping)
        if self._probe:
            self._in_background("probe", self._probe.keep_probing, stopping)
        try:
            while self._tick() and not stopping.wait(_TICK_SECONDS):
                pass
        finally:
            stopping.set()
            self._leave()

    def _in_background(self, name: str, work: Callable[[Event], None], stopping: Event) -> None:
        def guarded() -> None:
            try:
                work(stopping)
            except Exception as error:
                self._tell(f"The {name} broke down: {error}")
                self._crash = f"The {name} broke down ({type(error).__name__}), so green went unchecked."

        Thread(target=guarded, daemon=True).start()

    def _tick(self) -> bool:
        """False once the rollout has ended."""
        serves(self._rollout, logged=True)
        for visit in self._traffic.new_visits():
            (self._green if visit.side == "green" else self._blue).add(visit)
        for name, side in (("blue", self._blue), ("green", self._green)):
            side.note_in_flight(
                self._traffic.in_flight(name, self._settings.timeout), self._traffic.last_beat
            )
        breach, seen = self._breach(), self._observe()
        if seen.warning and not self._has_warned:
            self._has_warned = True
            self._tell(seen.warning)
        with self._folder.deciding() as alone:
            progress = self._folder.progress(self._rollout)
            if progress.state in ENDED:
                return False
            if breach:
                self._routes.close()
                self._record("rolled_back", 0, breach, seen)
                return False
            if not alone:
                return True
            self._note_lapse(progress, seen)
            if self._renew(seen) and self._watched_seconds >= self._settings.step_seconds:
                self._go_on(seen)
            self._folder.save_observation(seen)
        return True

    def _breach(self) -> str | None:
        if self._routes.closed:
            return "Green's routes were removed."
        return (
            breach_of(self._blue, self._green, self._settings, self._step)
            or self._health.breach
            or (self._probe.breach if self._probe else None)
            or self._crash
        )

    def _observe(self) -> Observation:
        return Observation(
            schema=OBSERVATION_SCHEMA,
            rollout=self._rollout.id,
            step=self._step,
            at=self._traffic.last_beat,
            watched_seconds=self._watched_seconds,
            blue=self._blue.step().cohort(),
            green=self._green.step().cohort(),
            probe_run=self._probe.run_id if self._probe else None,
            unreadable_lines=self._traffic.unreadable_lines,
            lacking=self._lacking(),
            warning=one_client_warning(self._blue, self._green, self._settings),
        )

    def _lacking(self) -> str | None:
        if not self._lease_end() > time.time():
            return "nginx does not answer, or its log is not being written"
        if self._probe and (self._probe.passed_since or -1) < self._step_began:
            return "the probe suite has not yet passed in this step"
        if not self._health.healthy:
            return "green has not passed its latest health check"
        return shortfall_of(
            self._blue, self._green, self._step, self._settings, self._traffic.unreadable_lines
        )

    def _lease_end(self) -> int:
        """Counted from the last beat read back from the log, so a blind watcher renews nothing."""
        return int(self._traffic.last_beat + self._settings.lease_seconds)

    def _note_lapse(self, progress: RolloutProgress, seen: Observation) -> None:
        ended = self._routes.leased_until()
        if progress.state == "running" and ended <= time.time():
            at = max(datetime.fromtimestamp(ended, UTC), progress.transitions[-1].at)
            cause = "Green's lease ran out unrenewed, so nginx sent every visitor to blue."
            self._record("paused", 0, cause, seen, at)
            self._renewed_at = None

    def _renew(self, seen: Observation) -> bool:
        state, share = self._folder.progress(self._rollout).state, self._settings.share(self._step)
        # A first probe that passed after `seen` was taken counts from the next tick, so the record names it.
        is_unprobed = self._probe and None in (seen.probe_run, self._probe.passed_since)
        if self._lease_end() <= time.time() or is_unprobed:
            return False
        if state != "running" and not self._health.healthy:
            return False
        try:
            self._routes.lease(self._step, self._lease_end())
        except FileNotFoundError:
            return False
        if state == "prepared":
            self._record("started", share, "The rollout began.", seen)
        elif state == "paused":
            self._record("resumed", share, "Green is watched again.", seen)
        now = time.monotonic()
        self._watched_seconds += now - (self._renewed_at or now)
        self._renewed_at = now
        return True

    def _go_on(self, seen: Observation) -> None:
        if seen.lacking:
            return
        requests = counted(seen.green.requests, "request")
        cause = f"Green kept within its limits over {requests} in {self._watched_seconds:,.0f} s."
        if self._step + 1 < len(self._settings.steps):
            self._step, self._step_began, self._watched_seconds = self._step + 1, time.time(), 0.0
            began = datetime.fromtimestamp(self._step_began, UTC)
            self._record("advanced", self._settings.share(self._step), cause, seen, began)
            self._renew(seen)
            for side in (self._blue, self._green):
                side.begin_step(self._step_began)
            if self._probe:
                self._probe.run_soon()
        elif not self._settings.hold:
            self._record("promoted", 1, cause, seen)
            self._routes.open_to_everyone()

    def _leave(self) -> None:
        self._routes.revoke()
        self._traffic.close()
        with self._folder.deciding():
            if self._folder.progress(self._rollout).state == "running":
                self._record(
                    "paused", 0, "The watcher stopped, so every visitor is on blue.", self._observe()
                )

    def _record(
        self, kind: TransitionKind, share: float, cause: str, seen: Observation, at: datetime | None = None
    ) -> None:
        self._tell(transition_line(self._folder.record(self._rollout, kind, share, cause, seen, at)))


class HealthCheck:
    """Notices a green that is down even when no visitor comes."""

    def __init__(self, settings: CanarySettings) -> None:
        self._green, self._path = settings.address("green"), settings.health_path
        self.healthy = False
        self.breach: str | None = None

    def keep_checking(self, stopping: Event) -> None:
        failures = 0
        while not stopping.is_set():
            fault = self._fault()
            self.healthy = fault is None
            failures = failures + 1 if fault else 0
            if failures >= _FAILURES_IN_A_ROW:
                self.breach = f"Green {fault}, {failures} times in a row."
                return
            stopping.wait(_HEALTH_PAUSE_SECONDS)

    def _fault(self) -> str | None:
        if self._path is None:
            return (
                None if self._green.accepts_connections(_HEALTH_TIMEOUT_SECONDS) else "accepted no connection"
            )
        origin, path = f"http://{self._green.reachable}", self._path
        for _ in range(_MOST_REDIRECTS):
            reply = self._green.get(path, _HEALTH_TIMEOUT_SECONDS)
            if reply is None:
                return f"did not answer its health check within {_HEALTH_TIMEOUT_SECONDS:g} s"
            if reply.status >= 400:
                return f"answered its health check with {reply.status}"
            onward = urljoin(origin + path, reply.headers.get("Location", ""))
            # One to another address, such as that of the TLS proxy in front, says nothing against green.
            if reply.status < 300 or not onward.startswith(f"{origin}/"):
                return None
            path = onward.removeprefix(origin)
        return "answered its health check with redirects that never end"

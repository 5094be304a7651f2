"""Notices a green that is down even when no visitor comes."""

from threading import Event

from goldgate.canary.settings import CanarySettings

_FAILURES_IN_A_ROW = 3
_PAUSE_SECONDS = 0.5
_TIMEOUT_SECONDS = 1.0


class HealthCheck:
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
            stopping.wait(_PAUSE_SECONDS)

    def _fault(self) -> str | None:
        if self._path is None:
            return None if self._green.accepts_connections(_TIMEOUT_SECONDS) else "accepted no connection"
        reply = self._green.get(self._path, _TIMEOUT_SECONDS)
        if reply is None:
            return f"did not answer its health check within {_TIMEOUT_SECONDS:g} s"
        return None if reply[0] < 400 else f"answered its health check with {reply[0]}"

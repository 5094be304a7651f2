"""Sends transitions to a hub. The local file keeps them all, so a hub that is away misses nothing."""

from collections.abc import Callable
from threading import Event

from goldgate.canary.rollout import Rollout
from goldgate.client.hub import HubClient
from goldgate.client.transitions import send_transitions
from goldgate.config import Config
from goldgate.errors import GoldgateError
from goldgate.store.transitions import read_transitions

_TIMEOUT_SECONDS = 5
_PAUSE_SECONDS = 2


class HubFeed:
    def __init__(self, rollout: Rollout, config: Config, tell: Callable[[str], None]) -> None:
        self._project, self._config, self._tell = rollout.project, config, tell
        self._client = HubClient(rollout.settings.hub, _TIMEOUT_SECONDS) if rollout.settings.hub else None
        self._sent: set[str] = set()
        self._problem: str | None = None

    def keep_sending(self, stopping: Event) -> None:
        while not stopping.wait(_PAUSE_SECONDS):
            self.send()

    def send(self) -> None:
        if self._client is None:
            return
        try:
            ours = (
                entry.transition for entry in read_transitions(self._config) if entry.project == self._project
            )
            unsent = [transition for transition in ours if transition.id not in self._sent]
            send_transitions(self._client, self._project, unsent)
        except GoldgateError as error:
            if str(error) != self._problem:
                self._tell(f"{error} The transitions are kept here, and `goldgate push` sends them too.")
            self._problem = str(error)
        else:
            self._sent.update(transition.id for transition in unsent)
            self._problem = None

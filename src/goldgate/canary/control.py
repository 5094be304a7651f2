"""What the canary's commands do: start or resume a rollout and watch it, promote it, or roll it back."""

import os
import shlex
import signal
import time
from collections.abc import Callable
from threading import Event, Thread
from typing import TYPE_CHECKING, Any, Literal

import msgspec
from msgspec.structs import replace

from goldgate.canary.nginx import Nginx
from goldgate.canary.rollout import ENDED, ROLLOUT_SCHEMA, CanaryFolder, Observation, Rollout
from goldgate.canary.settings import CanarySettings, read_settings
from goldgate.canary.watcher import Watcher
from goldgate.client.hub import HubClient
from goldgate.client.push import send_transitions
from goldgate.config import Config, read_table
from goldgate.errors import GoldgateError, InconclusiveError, InputError
from goldgate.phrasing import counted, listed, shorten
from goldgate.store.revision import current_revision, resolve_revision
from goldgate.store.transitions import read_transitions

_HUB_TIMEOUT_SECONDS = 5
_HUB_PAUSE_SECONDS = 2
if TYPE_CHECKING:
    from goldgate.canary.probe import Probe

Mode = Literal["start", "prepare", "resume"]
_FRESH_LOOK_SECONDS = 15


class HubFeed:
    """Sends transitions to a hub. The local file keeps them all, so a hub that is away misses nothing."""

    def __init__(self, rollout: Rollout, config: Config, tell: Callable[[str], None]) -> None:
        self._project, self._config, self._tell = rollout.project, config, tell
        self._client = HubClient(rollout.settings.hub, _HUB_TIMEOUT_SECONDS) if rollout.settings.hub else None
        self._sent: set[str] = set()
        self._problem: str | None = None

    def keep_sending(self, stopping: Event) -> None:
        while not stopping.wait(_HUB_PAUSE_SECONDS):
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


def start(
    folder: CanaryFolder,
    flags: dict[str, Any],
    mode: Mode,
    tell: Callable[[str], None],
    *,
    project: str | None,
    revision: str | None,
) -> None:
    nginx = Nginx(folder.nginx)
    with folder.sole_watcher():
        earlier = folder.required_rollout() if mode == "resume" else folder.rollout()
        ended = earlier is not None and folder.progress(earlier).state in ENDED
        if earlier and ended and mode == "resume":
            _restore(folder, earlier)
            return
        if earlier and not ended:
            if mode != "resume" or flags or project:
                _check_settings(folder, earlier, flags, project)
            rollout = _of_same_build(folder, earlier, revision)
        else:
            rollout = _new_rollout(folder, flags, project, revision)
            _check_addresses(folder, rollout.settings, earlier)
        probe, feed = _probe_of(rollout, folder), HubFeed(rollout, folder.config, tell)
        nginx.load(rollout, start=mode != "prepare")
        if earlier is None or ended:
            folder.routes(rollout).create()
            folder.save_rollout(rollout)
            # A watcher reads these from their start.
            for name in ("access.log", "error.log"):
                if (log := folder.nginx / name).exists():
                    log.replace(log.with_suffix(".previous"))
        nginx.signal(signal.SIGUSR1)
        if mode != "prepare":
            tell(f"nginx serves http://{rollout.settings.listen}. Watching rollout {rollout.id}.")
            _watch(Watcher(folder, rollout, probe, tell), feed)
    feed.send()


def _watch(watcher: Watcher, feed: HubFeed) -> None:
    stopping = Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        # Under nohup, SIGHUP stays ignored.
        if signal.getsignal(number) != signal.SIG_IGN:
            # The handler may interrupt the holder of the Event's lock, so it must not take that itself.
            signal.signal(number, lambda *_: Thread(target=stopping.set).start())
    Thread(target=feed.keep_sending, args=(stopping,), daemon=True).start()
    watcher.watch(stopping)


def _restore(folder: CanaryFolder, rollout: Rollout) -> None:
    """Serves an ended rollout as it ended, as after a reboot."""
    routes = folder.routes(rollout)
    if folder.progress(rollout).state == "promoted" and not routes.closed:
        routes.open_to_everyone()
    Nginx(folder.nginx).load(rollout)


def _new_rollout(
    folder: CanaryFolder, flags: dict[str, Any], project: str | None, revision: str | None
) -> Rollout:
    config = folder.config
    fields = {
        "schema": ROLLOUT_SCHEMA,
        "id": os.urandom(6).hex(),
        "project": project or config.project,
        "revision": resolve_revision(config.root, revision),
        "settings": msgspec.to_builtins(read_settings(config, flags)),
        "checkout": current_revision(config.root),
    }
    return read_table(fields, Rollout, "the rollout")


def _of_same_build(folder: CanaryFolder, rollout: Rollout, revision: str | None) -> Rollout:
    """Evidence gathered for one build does not count for another.

    Green may have been rebuilt while nobody watched. Once the checkout has changed, only the user can tell.
    """
    root = folder.config.root
    checkout = current_revision(root)
    if revision is None and rollout.checkout in (None, checkout):
        return rollout
    if revision is not None and resolve_revision(root, revision) == rollout.revision:
        confirmed = replace(rollout, checkout=checkout)
        folder.save_rollout(confirmed)
        return confirmed
    doubt = (
        f"not {revision}"
        if revision
        else f"and the checkout has since changed to {checkout or 'an unknown one'}"
    )
    named = f" --revision {shlex.quote(rollout.revision)}" if rollout.revision else ""
    raise InputError(
        f"Rollout {rollout.id} is in progress for revision {rollout.revision or '(unknown)'}, {doubt}. "
        f"If green is still that build, go on with `goldgate canary start --resume{named}`. "
        "Otherwise end it first with `goldgate canary rollback`."
    )


def _check_settings(
    folder: CanaryFolder, rollout: Rollout, flags: dict[str, Any], project: str | None
) -> None:
    """Evidence gathered under one set of limits does not count for another."""
    stored = msgspec.to_builtins(rollout.settings)
    unsaid = {name: value for name, value in stored.items() if name not in folder.config.file.canary}
    asked = msgspec.to_builtins(read_settings(folder.config, unsaid | flags))
    changed = [name for name in stored if asked[name] != stored[name]]
    if project not in (None, rollout.project):
        changed.append("project")
    if changed:
        raise InputError(
            f"Rollout {rollout.id} is in progress with another {listed(changed)}. Go on with "
            "`goldgate canary start --resume`, or end it first with `goldgate canary rollback`."
        )


def _check_addresses(folder: CanaryFolder, settings: CanarySettings, earlier: Rollout | None) -> None:
    if earlier and folder.progress(earlier).state == "promoted" and _undoes(earlier.settings, settings):
        raise InputError(
            f"{earlier.settings.green} was promoted and has every visitor, so it is blue now. Give it as "
            "--blue and the new build as --green, or go back first with `goldgate canary rollback`."
        )
    for name in ("blue", "green"):
        if not settings.address(name).accepts_connections():
            raise InputError(
                f"Nothing listens at {name}'s address, {getattr(settings, name)}. Start it first."
            )
    listen = settings.address("listen")
    is_ours = earlier and earlier.settings.address("listen").port == listen.port
    if not is_ours and not Nginx(folder.nginx).pid() and listen.accepts_connections():
        raise InputError(f"Something else already listens at {listen}. Choose another --listen.")


def _undoes(promoted: CanarySettings, settings: CanarySettings) -> bool:
    """Whether the new rollout would take visitors from the promoted build back to the one it replaced."""
    if settings.green == promoted.green:
        return True
    return settings.blue == promoted.blue and promoted.address("green").accepts_connections()


def _probe_of(rollout: Rollout, folder: CanaryFolder) -> "Probe | None":
    if rollout.settings.probe is None:
        return None
    from goldgate.canary.probe import Probe

    return Probe(rollout.settings.probe, rollout, folder.config)


def promote(folder: CanaryFolder) -> Rollout:
    """Skips the waiting and the remaining steps, but never the evidence of the current one."""
    rollout, asked_at = folder.required_rollout(), time.time()
    while time.time() < asked_at + _FRESH_LOOK_SECONDS:
        with folder.deciding() as alone:
            progress, seen = folder.progress(rollout), folder.observation(rollout)
            if progress.state == "promoted":
                return rollout
            if progress.state == "rolled_back":
                cause = progress.transitions[-1].cause
                raise InconclusiveError(f"Not promoted: the rollout was rolled back. {cause}")
            if not folder.has_watcher():
                break
            # The watcher saves no observation that holds a breach.
            if alone and seen and seen.at >= asked_at and seen.step == progress.step:
                _promote_on(seen, folder, rollout)
                return rollout
        time.sleep(0.1)
    raise InconclusiveError(
        "Not promoted: no watcher is reading green's traffic. Run `goldgate canary start --resume`."
    )


def roll_back(folder: CanaryFolder, reason: str | None) -> Rollout:
    """Needs neither a watcher nor nginx, and moves the traffic even if the records cannot be read."""
    try:
        rollout = folder.required_rollout()
        promoted = folder.progress(rollout).state == "promoted"
    except InputError as error:
        if not folder.nginx.exists():
            raise
        folder.close_all_routes()
        raise InputError(f"Every visitor is on blue, but that could not be recorded. {error}") from error
    if promoted and not rollout.settings.address("blue").accepts_connections():
        raise InputError(
            f"Not rolled back: nothing listens at blue's {rollout.settings.blue}. Start it first."
        )
    with folder.deciding():
        folder.routes(rollout).close()
        if folder.progress(rollout).state != "rolled_back":
            cause = f"Rolled back by hand: {_storable(reason)}" if reason else "Rolled back by hand."
            folder.record(rollout, "rolled_back", 0, cause, folder.observation(rollout))
    return rollout


def _promote_on(seen: Observation, folder: CanaryFolder, rollout: Rollout) -> None:
    if seen.lacking:
        raise InconclusiveError(f"Not promoted: {seen.lacking}.")
    cause = f"Promoted by hand. Green kept within its limits over {counted(seen.green.requests, 'request')}."
    folder.record(rollout, "promoted", 1, cause, seen)
    folder.routes(rollout).open_to_everyone()


def _storable(reason: str) -> str:
    return shorten(reason.encode(errors="replace").decode(), 1_000)

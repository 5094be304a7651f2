"""Promotion and rollback by hand."""

import time

from goldgate.canary.rollout import CanaryFolder, Observation, Rollout
from goldgate.errors import InconclusiveError, InputError
from goldgate.phrasing import counted, shorten

_FRESH_LOOK_SECONDS = 15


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

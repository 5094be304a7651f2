"""Where a rollout stands. The share is the one that nginx applies now, not the one last recorded."""

import time
from datetime import UTC

from msgspec import Struct, to_builtins

from goldgate.canary.nginx import serves
from goldgate.canary.rollout import ENDED, CanaryFolder, Observation, Rollout, State
from goldgate.phrasing import counted, one_line, percent
from goldgate.records.canary import Cohort, Transition
from goldgate.reports.table import columns


class Status(Struct, frozen=True, kw_only=True):
    schema: str = "goldgate.canary/v1"
    rollout: str
    project: str
    revision: str | None
    state: State
    share: float
    step: int
    """From 1."""
    steps: tuple[float, ...]
    waiting_for: str | None
    watcher_running: bool
    nginx_running: bool
    listen: str
    blue: dict[str, str | float | None]
    green: dict[str, str | float | None]
    unreadable_lines: int
    warning: str | None
    transitions: list[Transition]


def status_of(folder: CanaryFolder, rollout: Rollout) -> Status:
    settings, routes = rollout.settings, folder.routes(rollout)
    with folder.deciding():
        progress, seen = folder.progress(rollout), folder.observation(rollout)
        leased, promoted = routes.leased_until() > time.time(), routes.is_open_to_everyone
    state: State = "paused" if progress.state == "running" and not leased else progress.state
    watched = folder.has_watcher()
    figures = progress.transitions[-1] if state in ENDED else seen
    return Status(
        rollout=rollout.id,
        project=rollout.project,
        revision=rollout.revision,
        state=state,
        share=1.0 if promoted else settings.share(progress.step) if leased else 0.0,
        step=progress.step + 1,
        steps=tuple(settings.share(step) for step in range(len(settings.steps))),
        waiting_for=None if state in ENDED else _waiting_for(rollout, state, seen if watched else None),
        watcher_running=watched,
        nginx_running=serves(rollout),
        listen=str(settings.listen),
        blue=_side(str(settings.blue), figures.blue if figures else None),
        green=_side(str(settings.green), figures.green if figures else None),
        unreadable_lines=seen.unreadable_lines if seen else 0,
        warning=seen.warning if seen else None,
        transitions=progress.transitions,
    )


def status_text(status: Status) -> str:
    step = "" if status.state in ENDED else f", step {status.step} of {len(status.steps)}"
    lines = [
        f"{_words(status.state).upper()}: {status.share * 100:g}% of visitors go to green "
        f"(rollout {status.rollout}{step}).",
        f"nginx {'serves' if status.nginx_running else 'is NOT serving'} http://{status.listen}.",
    ]
    if status.waiting_for:
        lines.append(f"Waiting: {status.waiting_for}.")
    if status.warning:
        lines.append(status.warning)
    if status.unreadable_lines:
        lines.append(f"{counted(status.unreadable_lines, 'line')} of nginx's log could not be read.")
    heading = ("Side", "Address", "Requests in the step", "Errors", "4xx", "p50", "p95")
    lines += ["", *columns([heading, _row("blue", status.blue), _row("green", status.green)])]
    return "\n".join([*lines, "", *map(transition_line, status.transitions)]).rstrip()


def transition_line(transition: Transition) -> str:
    change = f"{_words(transition.kind)}, {transition.share * 100:g}% on green"
    return f"{transition.at.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC  {change}. {one_line(transition.cause)}"


def _waiting_for(rollout: Rollout, state: State, seen: Observation | None) -> str:
    if seen is None or (state != "running" and not seen.lacking):
        return "no watcher is at work; `goldgate canary start --resume` starts one"
    if seen.lacking:
        return seen.lacking
    if (left := rollout.settings.step_seconds - seen.watched_seconds) > 0 or not rollout.settings.hold:
        return f"this step has {max(left, 0):,.0f} s to go"
    return "held for `goldgate canary promote`"


def _side(address: str, cohort: Cohort | None) -> dict[str, str | float | None]:
    cohort = cohort or Cohort(requests=0, errors=0)
    return {"address": address, **to_builtins(cohort), "error_rate": cohort.error_rate}


def _row(name: str, side: dict[str, str | float | None]) -> tuple[str, ...]:
    rate = side["error_rate"]
    errors = f"{side['errors']:,} ({percent(rate)})" if isinstance(rate, float) else "unavailable"
    latencies = (
        "unavailable" if side[key] is None else f"{side[key]:,.0f} ms" for key in ("p50_ms", "p95_ms")
    )
    requests, client_errors = f"{side['requests']:,}", f"{side['client_errors']:,}"
    return name, str(side["address"]), requests, errors, client_errors, *latencies


def _words(name: str) -> str:
    return name.replace("_", " ")

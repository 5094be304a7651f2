"""`goldgate canary`."""

import os
from typing import TYPE_CHECKING, Any

import click

from goldgate.cli import options
from goldgate.cli.options import COUNT, POSITIVE, SHARE
from goldgate.cli.output import format_option, print_json, print_text, tell
from goldgate.errors import ExitCode, InputError

if TYPE_CHECKING:
    from goldgate.canary.rollout import CanaryFolder, State


@click.group("canary")
def command() -> None:
    """Try a new build on a share of real traffic.

    Blue is the build in service and green the new one, both already running on this machine. goldgate
    puts an nginx of its own in front of them, raises green's share in steps, and returns everyone to
    blue when green breaches a limit or is no longer watched.

    \b
      goldgate canary start --blue 8001 --green 8002 --listen 8080 --steps 5,25,50
      goldgate canary status       (from another terminal, in the same project)
    """


def _percentages(_: click.Context, __: click.Parameter, text: str | None) -> tuple[float, ...] | None:
    try:
        return (
            None if text is None else tuple(float(part.strip().removesuffix("%")) for part in text.split(","))
        )
    except ValueError:
        raise click.BadParameter("give percentages with commas between them, as in 5,25,50.") from None


@command.command()
@click.option("--blue", metavar="ADDRESS", help="The build in service: PORT, or IP:PORT.")
@click.option("--green", metavar="ADDRESS", help="The new build.")
@click.option("--listen", metavar="ADDRESS", help="Where nginx takes visitors [127.0.0.1:8080].")
@click.option(
    "--steps", metavar="PERCENT,...", callback=_percentages, help="Green's share at each step [5,25,50]."
)
@click.option("--step-seconds", type=POSITIVE, metavar="SECONDS", help="The least time at each step [300].")
@click.option("--hold/--no-hold", default=None, help="Stay at the last step until `canary promote` [no].")
@click.option(
    "--min-requests", type=COUNT, metavar="N", help="The sample needed to judge green or leave a step [50]."
)
@click.option("--window-seconds", type=POSITIVE, metavar="SECONDS", help="What counts as recent [60].")
@click.option(
    "--max-error-rate", type=SHARE, metavar="0..1", help="Green's limit of 5xx and timeouts [0.05]."
)
@click.option("--max-slowdown", type=POSITIVE, metavar="TIMES", help="Limit of green's p95 over blue's [2].")
@click.option("--max-p95-ms", type=POSITIVE, metavar="MS", help="A fixed limit of green's p95 latency.")
@click.option("--timeout", type=POSITIVE, metavar="SECONDS", help="The silence that becomes a 504 [60].")
@click.option("--cohort-header", metavar="NAME", help="A header, such as X-User-Id, that names the visitor.")
@click.option("--health-path", metavar="PATH", help="Green must keep answering a GET here within 1 s.")
@click.option(
    "--lease-seconds", type=int, metavar="2..60", help="How long green outlives a dead watcher [5]."
)
@click.option("--probe", metavar="SUITE", help="A suite that green must pass, first and at every step.")
@click.option("--probe-path", metavar="PATH", help="Where on green the cases are posted [/].")
@click.option("--probe-body", metavar="JSON", help='The request [{"input": "{{input}}"}].')
@click.option("--probe-answer", metavar="PATH", help="Where the answer is in green's JSON [answer].")
@click.option("--probe-target", metavar="NAME", help="Or: an HTTP target of goldgate.toml, sent to green.")
@click.option("--probe-threshold", type=SHARE, metavar="0..1", help="The score to reach [as in `run`].")
@click.option("--probe-seconds", type=POSITIVE, metavar="SECONDS", help="The pause between probes [60].")
@options.hub
@options.project
@options.revision
@click.option("--prepare", is_flag=True, help="Only set the rollout up, for a service to --resume.")
@click.option("--resume", is_flag=True, help="Only pick up the last rollout; never begin a new one.")
@format_option()
def start(
    project: str | None, revision: str | None, prepare: bool, resume: bool, output_format: str, **flags: Any
) -> int:
    """Begin a rollout, or pick up the one in progress, and watch it.

    This command is the watcher: it stays in the foreground until green is promoted (exit 0) or rolled
    back (exit 1). If it is stopped (exit 2) or killed, every visitor gets blue until it is run again.
    nginx keeps running in each case, until `goldgate canary stop`.

    A visitor is pinned by --cohort-header or the cookie goldgate_visitor, and the header X-Goldgate-Side
    names the side that answered. A step ends once it has lasted --step-seconds and green has had
    --min-requests in it. After the last step green is promoted, unless --hold is given.

    The settings can also stand under [canary] in goldgate.toml, as in step_seconds = 60.
    """
    if prepare and resume:
        raise click.UsageError("Give --prepare or --resume, not both.")
    folder = _folder()
    from goldgate.canary import control

    given = {name: value for name, value in flags.items() if value is not None}
    mode: control.Mode = "prepare" if prepare else "resume" if resume else "start"
    control.start(folder, given, mode, tell, project=project, revision=revision)
    state = _report(folder, output_format)
    if prepare or state == "promoted":
        return ExitCode.PASS
    return ExitCode.FAIL if state == "rolled_back" else ExitCode.INCONCLUSIVE


@command.command()
@format_option()
def status(output_format: str) -> None:
    """Show the share on green, each side's figures and the transitions."""
    _report(_folder(), output_format)


@command.command()
@format_option()
def promote(output_format: str) -> None:
    """Send every visitor to green now.

    Refused (exit 2) unless a watcher is running and green has kept within its limits over the minimum
    sample in the current step.
    """
    folder = _folder()
    from goldgate.canary import control

    control.HubFeed(control.promote(folder), folder.config, tell).send()
    _report(folder, output_format)


@command.command()
@click.option("--reason", metavar="TEXT", help="Recorded as the cause, and shown with the evidence.")
@format_option()
def rollback(reason: str | None, output_format: str) -> None:
    """Send every visitor to blue now, even after a promotion."""
    folder = _folder()
    from goldgate.canary.control import HubFeed, roll_back

    HubFeed(roll_back(folder, reason), folder.config, tell).send()
    _report(folder, output_format)


@command.command()
@format_option()
def stop(output_format: str) -> None:
    """Stop nginx, so that nothing is served.

    A rollout in progress is rolled back first. `start --resume` serves the last outcome again.
    """
    folder = _folder()
    from goldgate.canary.control import HubFeed, roll_back
    from goldgate.canary.nginx import Nginx
    from goldgate.canary.rollout import ENDED

    rollout = folder.required_rollout()
    if folder.progress(rollout).state not in ENDED:
        HubFeed(roll_back(folder, "nginx was stopped."), folder.config, tell).send()
    Nginx(folder.nginx).stop()
    _report(folder, output_format)


def _folder() -> "CanaryFolder":
    if os.name != "posix":
        raise InputError("The canary needs Linux or another Unix.")
    from goldgate.canary.rollout import CanaryFolder
    from goldgate.config import load_config

    return CanaryFolder(load_config())


def _report(folder: "CanaryFolder", output_format: str) -> "State":
    from goldgate.canary.status import status_of, status_text

    found = status_of(folder, folder.required_rollout())
    if output_format == "json":
        print_json(found)
    else:
        print_text(status_text(found))
    return found.state

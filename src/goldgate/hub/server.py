"""Runs a hub: the web app, and the chores that go on beside it."""

import logging
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import uvicorn

from goldgate.errors import InputError
from goldgate.hub.alerts.delivery import deliver_due
from goldgate.hub.alerts.review import review_alerts
from goldgate.hub.app import create_app
from goldgate.hub.local import FolderWatch
from goldgate.hub.projects import all_projects
from goldgate.hub.state import Hub
from goldgate.phrasing import printable
from goldgate.redaction import redact

log = logging.getLogger("goldgate.hub")

_FIRST_LOOK_SECONDS = 10
"""How long the start waits for the local runs. A longer history goes on loading, newest first."""


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(redact(super().format(record)))


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, TypeError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise InputError(
            f"Cannot listen on {host}:{port}: {reason}. Choose another --port or --host."
        ) from error
    # Connections inherit this. Without it, each answer on a kept connection waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(hub: Hub, listener: socket.socket, folder: Path | None) -> None:
    """Until interrupted. With a `folder`, its runs, baselines and policy are kept in the hub."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    # A malformed form is answered with its fault. Logging it too would let anyone fill the log.
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)
    if folder:
        _repeat(partial(_catch_up, FolderWatch(hub, folder)), 0.5).wait(_FIRST_LOOK_SECONDS)
    _repeat(partial(_review_all, hub), 60)
    if hub.settings.channels:
        _repeat(partial(deliver_due, hub), 1)
    # No access log: a sign-in link's code is in its address.
    config = uvicorn.Config(
        create_app(hub),
        log_config=None,
        access_log=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=10,
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _repeat(chore: Callable[[], None], seconds: float) -> threading.Event:
    """Returns an event that is set after the first round."""
    has_run = threading.Event()

    def forever() -> None:
        while True:
            try:
                chore()
            except Exception:
                log.exception("A background task failed, and will be tried again.")
                time.sleep(5)
            has_run.set()
            time.sleep(seconds)

    threading.Thread(target=forever, daemon=True).start()
    return has_run


def _catch_up(watch: FolderWatch) -> None:
    for problem in watch.catch_up():
        log.warning("%s", problem)


def _review_all(hub: Hub) -> None:
    for project in all_projects(hub.database):
        review_alerts(hub, project.name)

"""`run --hub`: uploads a run while it is being written."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from goldgate.client.hub import HubClient
from goldgate.client.push import Push
from goldgate.client.upload import RunUpload
from goldgate.config import Config, load_config
from goldgate.errors import GoldgateError
from goldgate.phrasing import printable
from goldgate.redaction import redact
from goldgate.store.run_file import RunFile

_PAUSE_SECONDS = 1.0
_TIMEOUT_SECONDS = 20


@contextmanager
def follow_run(url: str, config: Config, run_file: RunFile) -> Iterator[None]:
    """Leave the block after the footer is flushed. A hub that is away or refuses causes only a warning."""
    client, done = HubClient(url, _TIMEOUT_SECONDS), threading.Event()
    upload, project = RunUpload(client, run_file), run_file.header.project

    def keep_up() -> None:
        while not done.is_set():
            with suppress(GoldgateError, OSError):  # The last attempt reports what is still wrong.
                upload.send()
            done.wait(_PAUSE_SECONDS)

    follower = threading.Thread(target=keep_up, name="goldgate-hub", daemon=True)
    follower.start()
    try:
        yield
    finally:
        done.set()
        follower.join()
        try:
            upload.send()
            # Only to a hub that has none: a run on a branch must not replace the team's baselines.
            if client.project(project).policy is None:
                # Read again, since one run's --tolerance or --min-coverage is not the project's policy.
                push = Push(client, load_config(config.root))
                push.send_declarations(project)
                for problem in push.report.problems:
                    _warn(problem)
        except (GoldgateError, OSError) as error:
            _warn(
                f"{error} Run {run_file.header.id} is kept here; `goldgate push --hub {client.url}` sends it."
            )


def _warn(message: str) -> None:
    print(f"goldgate: warning: {printable(redact(message))}", file=sys.stderr)

"""Hubs for tests.

`hub_server(database)` is a real `goldgate serve` process; `hub_in_process(database)` starts faster and has no
background tasks. `database` is a SQLite file's path or a URL from `tests.support.postgres`. With either:

    shop = hub.api("shop")    # a push token; paths are under the project unless they begin with /
    run = shop.record("support", [1, 1, 0], revision="abc")
    shop.post("promotions", {"run_id": run["id"]})
    shop.get("gate", revision="abc").json()
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

import httpx

from goldgate.hub.access.credentials import create_token
from goldgate.hub.db.database import Database, open_database
from goldgate.hub.settings import HubSettings
from goldgate.hub.state import Hub


@dataclass
class Api:
    http: httpx.Client
    project: str | None
    token: str | None

    def request(self, method, path, body=None, **query):
        if not path.startswith("/"):
            path = f"/api/v1/projects/{quote(self.project, safe='')}/{path}".removesuffix("/")
        headers = {"authorization": f"Bearer {self.token}"} if self.token else {}
        content = {"content": body} if isinstance(body, bytes) else {"json": body}
        return self.http.request(method, path, params=query, headers=headers, **content)

    def get(self, path, **query):
        return self.request("GET", path, **query)

    def post(self, path, body=None):
        return self.request("POST", path, body)

    def ok(self, method, path, body=None, **query):
        response = self.request(method, path, body, **query)
        assert response.is_success, f"{response.status_code}: {response.text}"
        return response.json() if response.content else None

    def record(self, suite, results, finish=True, **settings):
        """Stores a run, by default at revision r. Each result is a score or its fields, with ids c0, c1..."""
        fields = [item if isinstance(item, dict) else {"score": item} for item in results]
        run = self.ok(
            "POST", "runs", {"suite": suite, "case_count": len(results), "revision": "r"} | settings
        )
        batch = [{"id": f"c{n}"} | item for n, item in enumerate(fields)]
        self.ok("POST", f"runs/{run['id']}/results", {"results": batch})
        return self.ok("POST", f"runs/{run['id']}/finish") if finish else run


@dataclass
class TestHub:
    __test__ = False

    database: Database
    http: httpx.Client
    url: str = ""
    sign_in_link: str | None = None
    process: Any = None
    log: Path | None = None

    def token(self, project, role="push"):
        """With no project, for all of them."""
        return create_token(self.database, project, role)

    def api(self, project, role="push"):
        """With no role, anonymous."""
        return Api(self.http, project, role and self.token(project, role))


@contextmanager
def hub_in_process(database, **settings):
    from starlette.testclient import TestClient

    from goldgate.hub.app import create_app

    with (
        closing(open_database(str(database))) as opened,
        TestClient(create_app(Hub(opened, HubSettings(**settings)))) as http,
    ):
        yield TestHub(opened, http)


@contextmanager
def hub_server(database, folder=None, env=None, port=0):
    """With a `folder`, the hub shows its runs, and `database` may be None for the default."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GOLDGATE_")}
    command = [sys.executable, "-P", "-m", "goldgate", "serve", "--port", str(port)]
    command += ["--database", str(database)] if database else []
    with tempfile.TemporaryDirectory() as scratch, open(f"{scratch}/log", "w") as output:
        log = Path(output.name)
        process = subprocess.Popen(
            command, cwd=folder or scratch, env=inherited | (env or {}), stdout=output, stderr=output
        )
        try:
            url = eventually(lambda: _address(process, log), seconds=120)
            with (
                httpx.Client(base_url=url, timeout=120, trust_env=False) as http,
                closing(Database(str(database or folder / ".goldgate/hub.db"))) as opened,
            ):
                http.get("/healthz").raise_for_status()
                link = re.search(r"http://\S+code=\S+", log.read_text())
                yield TestHub(opened, http, url, link and link[0], process, log)
        finally:
            process.kill()
            process.wait()


def eventually(look, seconds=30):
    """The first true value that `look` returns."""
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, f"still {found!r} after {seconds} s"
        time.sleep(0.05)
    return found


def _address(process, log):
    assert process.poll() is None, log.read_text()
    found = re.search(r"The hub is at (\S+)\n", log.read_text())
    return found and found[1]

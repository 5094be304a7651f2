"""Two loopback apps behind the real `goldgate canary` and a real nginx."""

import json
import signal
import socket
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from goldgate.canary.nginx import Nginx
from goldgate.canary.rollout import CanaryFolder
from goldgate.config import Config
from goldgate.store.transitions import read_transitions


class App(ThreadingHTTPServer):
    """`behaviour` is a status, "slow", "hang" or "break off". A WebSocket gets one late byte."""

    request_queue_size = 128

    def __init__(self, name):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.name, self.port, self.behaviour = name, self.server_port, 200
        self.paths, self.closing, self.headers = [], threading.Event(), {}
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """nginx hangs up on an app that is too slow."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        app = self.server
        app.paths.append(self.path)
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.headers.get("Upgrade"):
            self.wfile.write(b"HTTP/1.1 101 Switching\r\nUpgrade: websocket\r\nConnection: upgrade\r\n\r\n")
            app.closing.wait(1.5)
            self.wfile.write(b"!")
            return
        behaviour = app.behaviour
        app.closing.wait({"slow": 0.4, "hang": 600}.get(behaviour, 0))
        body = json.dumps({"answer": app.name}).encode()
        self.send_response(behaviour if isinstance(behaviour, int) else 200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        for name, value in app.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[:3] if behaviour == "break off" else body)

    do_POST = do_GET

    def log_message(self, *_):
        pass


class Reply(NamedTuple):
    status: int
    app: str | None
    cookie: str | None


def free_port():
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        return holder.getsockname()[1]


def until(look, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, f"still {found!r} after {seconds} s"
        time.sleep(0.02)
    return found


class Site:
    def __init__(self, root):
        self.root, self.folder = root, CanaryFolder(Config(root))
        self.nginx = Nginx(self.folder.nginx)
        self.blue, self.green, self.port = App("blue"), App("green"), free_port()
        self._watchers = []

    def flags(self, **settings):
        """Limits that a busy machine cannot breach by itself."""
        usual = {"blue": self.blue.port, "green": self.green.port, "listen": self.port, "steps": "50"}
        usual |= {"min_requests": 10, "max_slowdown": 100_000, "lease_seconds": 20}
        pairs = (usual | settings).items()
        return [
            f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}") for name, value in pairs
        ]

    def launch(self, *arguments, **options):
        command = [sys.executable, "-P", "-m", "goldgate", "canary", "start", "--format=json", *arguments]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        self._watchers.append(subprocess.Popen(command, cwd=self.root, **pipes | options))
        return self._watchers[-1]

    def start(self, **settings):
        """Returns the watcher once green has visitors."""
        before = self.kinds().count("started")
        watcher = self.launch(*self.flags(**settings))
        until(lambda: self.kinds().count("started") > before or watcher.poll() is not None)
        assert watcher.poll() is None, watcher.communicate()
        return watcher

    def transitions(self):
        return [entry.transition for entry in read_transitions(self.folder.config)]

    def kinds(self):
        return [transition.kind for transition in self.transitions()]

    def seen(self):
        return self.folder.observation(self.folder.rollout())

    def connect(self, timeout=60):
        return HTTPConnection("127.0.0.1", self.port, timeout=timeout)

    def visit(self, cookie=None, connection=None, timeout=60, headers=None):
        used = connection or self.connect(timeout)
        try:
            used.request("GET", "/", headers=({"Cookie": cookie} if cookie else {}) | (headers or {}))
            reply = used.getresponse()
            body = reply.read()
        finally:
            if connection is None:
                used.close()
        given = reply.getheader("Set-Cookie", "").partition(";")[0] or None
        return Reply(reply.status, json.loads(body)["answer"] if body.startswith(b"{") else None, given)

    def sides(self, visitors):
        return Counter(self.visit().app for _ in range(visitors))

    def cookie_on(self, side):
        return until(lambda: (reply := self.visit()).app == side and reply.cookie)

    @contextmanager
    def traffic(self, visitors=2, timeout=60, pause=0.01):
        """Yields the statuses so far; a request with no whole answer counts as None."""
        statuses, done = [], threading.Event()

        def keep_visiting():
            while not done.wait(pause):
                try:
                    statuses.append(self.visit(timeout=timeout).status)
                except (OSError, HTTPException):
                    statuses.append(None)

        threads = [threading.Thread(target=keep_visiting) for _ in range(visitors)]
        for thread in threads:
            thread.start()
        try:
            yield statuses
        finally:
            done.set()
            for thread in threads:
                thread.join()

    def close(self):
        for watcher in self._watchers:
            watcher.kill()
            with suppress(ValueError):
                watcher.communicate()
        self.nginx.signal(signal.SIGTERM)
        self.blue.close()
        self.green.close()


def outcome(watcher):
    """The exit code and the final status."""
    out, err = watcher.communicate(timeout=90)
    assert out, err
    return watcher.returncode, json.loads(out)

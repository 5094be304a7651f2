"""A real llama.cpp server on a free loopback port. .ci/install/llama.sh installs it and its model."""

import socket
import subprocess
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from dataclasses import dataclass

from tests.support import needs

MODELS = needs.TOOLS / "models"
KEY = "llama-test-key-0001"
START_SECONDS = 120


@dataclass
class Llama:
    url: str
    """The base URL, ending in /v1."""
    model: str
    key: str = KEY

    @property
    def env(self):
        """Points `openai:`, `openai-responses:` and `anthropic:` models at this server."""
        return {
            "OPENAI_BASE_URL": self.url,
            "OPENAI_API_KEY": self.key,
            "ANTHROPIC_BASE_URL": self.url,
            "ANTHROPIC_API_KEY": self.key,
        }


@contextmanager
def llama_server(model="smollm2", *extra_arguments, context_tokens=2048):
    program = needs.program("llama-server")
    weights = MODELS / f"{model}.gguf"
    if not weights.exists():
        needs.missing(f"{weights} is missing; run .ci/install/llama.sh")
    port = _free_port()
    command = [program, "--model", weights, "--alias", model, "--api-key", KEY, "--offline", "--no-ui"]
    command += ["--host", "127.0.0.1", "--port", port, "--ctx-size", context_tokens]
    # More threads spin against each other when the cores are shared with other tests.
    command += ["--threads", 1, *extra_arguments]
    with (
        tempfile.TemporaryFile("w+", errors="replace") as log,
        subprocess.Popen([str(part) for part in command], stdout=log, stderr=log) as server,
    ):
        try:
            _wait_until_loaded(server, port, log)
            yield Llama(f"http://127.0.0.1:{port}/v1", model)
        finally:
            server.kill()


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _wait_until_loaded(server, port, log):
    without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        try:
            without_proxy.open(f"http://127.0.0.1:{port}/health", timeout=5).close()
        except OSError:
            time.sleep(0.1)
        else:
            return
    log.seek(0)
    raise RuntimeError(f"llama-server did not start:\n{log.read()[-2000:]}")

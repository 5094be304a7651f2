"""The command and the hub, reached as users reach them, for today's goldgate or for a checkout of another."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import httpx

HERE = Path(__file__).parent
FIXTURES = HERE / "fixtures"


def fixture(name):
    text = (FIXTURES / name).read_text(encoding="utf-8")
    return [json.loads(line) for line in text.splitlines()] if name.endswith(".jsonl") else json.loads(text)


@dataclass
class Goldgate:
    folder: Path
    checkout: Path | None = None
    env: dict = field(default_factory=dict)

    def environment(self, more=None):
        kept = {k: v for k, v in os.environ.items() if not k.startswith(("GITHUB_", "GOLDGATE_"))}
        source = {"PYTHONPATH": str(self.checkout / "src")} if self.checkout else {}
        return kept | source | self.env | (more or {})

    def python(self, *arguments, code=0, env=None):
        command = [sys.executable, "-P", *map(str, arguments)]
        options = {"cwd": self.folder, "env": self.environment(env), "encoding": "utf-8", "timeout": 300}
        done = subprocess.run(command, input="", capture_output=True, **options)
        assert code in (None, done.returncode), f"{arguments}: {done.returncode}\n{done.stdout}{done.stderr}"
        return done.stdout

    def run(self, words, *more, **options):
        return self.python("-m", "goldgate", *words.split(), *more, **options)

    def json(self, words, *more, **options):
        return json.loads(self.run(words, *more, "--format", "json", **options))

    def surface(self):
        return json.loads(self.python(HERE / "surface.py"))

    @contextmanager
    def hub(self, database, token=None):
        """An HTTP client of `goldgate serve`, by default with a new token for every project."""
        where = ["--database", str(database)]
        token = token or self.run("token create --all-projects --role admin", *where).strip()
        command = [sys.executable, "-P", "-m", "goldgate", "serve", "--port", "0", "--no-local", *where]
        with tempfile.NamedTemporaryFile() as log:
            server = subprocess.Popen(
                command, cwd=self.folder, env=self.environment(), stdout=log, stderr=log
            )
            try:
                deadline = time.monotonic() + 120
                while not (url := re.search(r"http://127.0.0.1:\d+(?=\D)", Path(log.name).read_text())):
                    assert server.poll() is None and time.monotonic() < deadline, Path(log.name).read_text()
                    time.sleep(0.05)
                headers = {"authorization": f"Bearer {token}"}
                with httpx.Client(base_url=url[0], headers=headers, timeout=120, trust_env=False) as http:
                    yield http
            finally:
                server.kill()
                server.wait()

import json
import os
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# No cloud library may look for a metadata server. Google's reads its switch once, when it is imported.
os.environ |= {
    "AWS_EC2_METADATA_DISABLED": "true",
    "NO_GCE_CHECK": "true",
    "AZURE_TOKEN_CREDENTIALS": "WorkloadIdentityCredential",
}

# A shell's background job ignores Ctrl-C, and so would every command that a test starts and interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@dataclass
class Finished:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, f"no report; exit {self.code}: {self.err}"
        return json.loads(self.out)


@dataclass
class Project:
    """An empty folder in which the real command runs, as a user would run it."""

    root: Path

    def write(self, name, content):
        """Writes bytes, text, or a list of values as JSON Lines."""
        if isinstance(content, list):
            content = "".join(json.dumps(row) + "\n" for row in content)
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def start(self, *arguments, env=None, **options):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("GITHUB_", "GOLDGATE_"))}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "goldgate", *map(str, arguments)],
            env=inherited | (env or {}),
            **({"cwd": self.root, "encoding": "utf-8"} | pipes | options),
        )

    def run(self, *arguments, stdin="", env=None, **options):
        with self.start(*arguments, env=env, **options) as process:
            try:
                out, err = process.communicate(stdin, timeout=300)
            finally:
                process.kill()
        return Finished(process.returncode, out, err)

    def git(self, *arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        command = ["git", *identity, *arguments]
        return subprocess.run(command, cwd=self.root, check=True, capture_output=True, text=True).stdout


@pytest.fixture
def project(tmp_path):
    (tmp_path / "shop").mkdir()
    return Project(tmp_path / "shop")

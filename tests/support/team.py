"""A product in a repository, with a hub, all driven in this process so that many steps are quick.

The bot gets a case wrong if bot.txt (tracked) or prompt.txt (untracked) names it.
"""

import os
import shutil
import subprocess
from contextlib import ExitStack, chdir
from pathlib import Path
from unittest.mock import patch

import goldgate
from goldgate.client.http import HttpResponse
from goldgate.client.hub import HubClient
from goldgate.client.push import push_folder
from goldgate.config import load_config
from goldgate.hub.local import local_evidence
from goldgate.workflows.rescore import rescore
from tests.conftest import Project
from tests.support.hub import hub_in_process
from tests.support.suites import yes_cases

HUB = "http://127.0.0.1:1"
ALL = " ".join(f"q{n}" for n in range(10))
CONFIG = """project = "shop"
suites = ["s.jsonl"]
[targets.bot]
python = "tests.support.team:answer"
[run]
concurrency = 1
[policy]
threshold = 0.9
"""
during_run = {"lucky": False, "midway": None}


def answer(question):
    if question == "q5" and during_run["midway"]:
        during_run["midway"]()
    wrong = (Path("bot.txt").read_text() + " " + Path("prompt.txt").read_text()).split()
    return "no" if question in wrong and not during_run["lucky"] else "yes"


def stub(_):
    return "yes"


class Team(ExitStack):
    def __init__(self, root, policy="", in_git=True):
        super().__init__()
        self.project = Project(root)
        self.root, self.write, self.git, self._hub = root, self.project.write, self.project.git, None
        self.write("goldgate.toml", CONFIG + policy)
        self.write("s.jsonl", yes_cases(10))
        self.write("bot.txt", "v0\n")
        self.enter_context(chdir(root))
        outside = {k: v for k, v in os.environ.items() if not k.startswith(("GITHUB_", "GOLDGATE_", "CI_"))}
        self.enter_context(patch.dict(os.environ, outside, clear=True))
        if in_git:
            self.git("init", "-b", "main")
            self.commit()
        self.write("prompt.txt", "be kind\n")

    def commit(self):
        self.git("add", "--", ".", ":!prompt.txt")
        self.git("commit", "--allow-empty", "-m", "Work")

    def run(self, target=answer, *, lucky=False, midway=None, **options):
        with patch.dict(during_run, lucky=lucky, midway=midway):
            return goldgate.run(None, target, **options)

    def rescore(self, **options):
        return rescore(load_config(), **options).verdict

    def file_of(self, run):
        return self.root / f".goldgate/runs/{run.run_id}.jsonl"

    def gates(self, **options):
        """The decisions without and with --strict."""
        return goldgate.gate(**options).decision, goldgate.gate(strict=True, **options).decision

    def site(self):
        return local_evidence(load_config()).projects[0]

    @property
    def hub(self):
        """Its API. The client's requests go to it without a socket."""
        if self._hub is None:
            hub = self.enter_context(hub_in_process(self.root.parent / f"{self.root.name}.db"))
            self._hub = hub.api("shop")
            os.environ["GOLDGATE_TOKEN"] = self._hub.token

            def send(method, url, *, headers, body, **_):
                reply = hub.http.request(method, url.removeprefix(HUB), headers=headers, content=body)
                return HttpResponse(reply.status_code, reply.headers, reply.content)

            self.enter_context(patch("goldgate.client.hub.send", send))
        return self._hub

    def push(self, **options):
        assert self.hub
        return push_folder(HubClient(HUB), load_config(), **options).problems

    def without_git(self):
        """As where it is not installed."""
        assert shutil.which("git")
        real = subprocess.run
        return patch("subprocess.run", lambda words, **options: real(["no-git", *words[1:]], **options))

"""Runs a page's fenced blocks in order, in one scratch folder.

LANGUAGE title=FILE   is written to that file
sh                    is run. A line that ends in `# exit N` must exit so, and any other with 0
sh cwd=examples/x     is run in a copy of that folder, as is the rest of the page
sh manual             needs a server, a key or a download, or never ends: only its flags are checked
text printed          quotes lines that the last block to run printed; `...` stands for any text
python                is run; `python fragment` is only compiled
toml                  must fit the configuration's schema, unless its title names another file
jsonl                 must load as a suite, unless it holds answers or another tool's samples
"""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tomllib
from pathlib import Path

import jsonschema_rs

from goldgate.cli.config_schema import config_schema
from goldgate.suites.loader import load_suite
from tests.support.needs import ROOT

_MARKS = {"title", "cwd", "manual", "fragment", "printed"}
_EXPECTED_EXIT = re.compile(r"(?m)^(.*\S) +# exit (\d+)$")
_PRELUDE = """set -eo pipefail
trap 'echo "exit $?: $BASH_COMMAND" >&2' ERR
exited() { [ "$1" = "$2" ] || { echo "exit $1 where the page says $2" >&2; exit 1; }; }
"""


def run_examples(page, scratch, **variables):
    folder = scratch / "project"
    folder.mkdir()
    output = ""
    # The proxy is a port that is held and never listens, so a call to another host fails here.
    with socket.socket() as dead_end:
        dead_end.bind(("127.0.0.1", 0))
        environment = _environment(scratch, proxy=f"http://127.0.0.1:{dead_end.getsockname()[1]}")
        for block in page.blocks():
            assert block.marks.keys() <= _MARKS, f"{block.place}: unknown mark in {list(block.marks)}"
            if "cwd" in block.marks:
                leftovers = shutil.ignore_patterns(".goldgate", "__pycache__")
                shutil.copytree(ROOT / block.marks["cwd"], folder, ignore=leftovers, dirs_exist_ok=True)
            if "title" in block.marks:
                path = folder / block.marks["title"]
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(block.text, encoding="utf-8")
            _check_content(block, scratch)
            if "printed" in block.marks:
                _check_quotation(block, output)
            if command := _command_for(block):
                finished = subprocess.run(
                    command,
                    cwd=folder,
                    env=environment | variables,
                    input="",
                    capture_output=True,
                    text=True,
                    timeout=300,
                )
                assert finished.returncode == 0, f"{block.place}:\n{finished.stdout}\n{finished.stderr}"
                output = finished.stdout


def _check_quotation(block, output):
    for line in block.text.splitlines():
        pattern = ".*".join(map(re.escape, line.split("...")))
        assert re.search(f"(?m)^{pattern}$", output), f"{block.place}: {line!r} is not printed:\n{output}"


def _environment(home, proxy):
    """Nothing of the caller's but PATH, so no example meets a key or a hub."""
    return {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "PYTHONPATH": str(ROOT / "src"),
        "HOME": str(home),
        "LANG": "C.UTF-8",
        "NO_PROXY": "127.0.0.1,localhost",
        **dict.fromkeys(["http_proxy", "https_proxy"], proxy),
        **dict.fromkeys(["GIT_AUTHOR_NAME", "GIT_COMMITTER_NAME"], "test"),
        "EMAIL": "test@example.com",
    }


def _command_for(block):
    if block.marks.keys() & {"title", "manual", "fragment"}:
        return None
    if block.language == "sh":
        script = _EXPECTED_EXIT.sub(r"code=0; \1 || code=$?; exited $code \2", block.text)
        return ["bash", "-c", _PRELUDE + script]
    return [sys.executable, "-c", block.text] if block.language == "python" else None


def _check_content(block, scratch):
    if block.language == "python":
        compile(block.text, block.place, "exec")
    elif block.language == "json":
        json.loads(block.text)
    elif block.language == "toml":
        table = json.loads(json.dumps(tomllib.loads(block.text), default=str))
        if block.marks.get("title", "goldgate.toml") == "goldgate.toml":
            faults = jsonschema_rs.validator_for(config_schema()).iter_errors(table)
            assert not (messages := [fault.message for fault in faults]), f"{block.place}: {messages}"
    elif block.language == "jsonl" and not re.search('"(answer|ideal)":', block.text):
        (scratch / "suite.jsonl").write_text(block.text, encoding="utf-8")
        load_suite(scratch / "suite.jsonl")

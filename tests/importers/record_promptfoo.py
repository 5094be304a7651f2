"""Pins what the real promptfoo decides for the project beside this file, since CI has no time to install it.

benchmarks/peers/install.sh promptfoo && python tests/importers/record_promptfoo.py
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PROJECT = Path(__file__).with_name("promptfoo_project")
PINNED = Path(__file__).with_name("promptfoo_verdicts.json")
CONFIGS = ("assertions.yaml", "structure.yaml")
_PROMPTFOO = Path(__file__).resolve().parents[2] / "benchmarks/peers/promptfoo.sh"


def real_verdicts(config):
    """Each test's description, answer and whether it passed, sorted."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(PROJECT, Path(scratch, "project"))
        command = [_PROMPTFOO, "eval", "-c", config, "-o", "out.json", "--no-table", "--no-progress-bar"]
        environment = os.environ | {"PROMPTFOO_PYTHON": sys.executable}
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        assert (folder / "out.json").exists(), done.stdout + done.stderr
        rows = json.loads((folder / "out.json").read_text(encoding="utf-8"))["results"]["results"]
    return sorted(
        verdict(row["testCase"]["description"], row["response"]["output"], row["success"]) for row in rows
    )


def verdict(description, answer, passed):
    return [description, answer if isinstance(answer, str) else json.dumps(answer), passed]


if __name__ == "__main__":
    lists = {config: ",\n".join(map(json.dumps, real_verdicts(config))) for config in CONFIGS}
    PINNED.write_text("{" + ",\n".join(f'"{name}": [\n{rows}\n]' for name, rows in lists.items()) + "}\n")

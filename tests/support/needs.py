"""A test whose program or model is missing is skipped with the reason; in CI that is a failure."""

import importlib.util
import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
TOOLS = Path(os.environ.get("GOLDGATE_TOOLS", ROOT / ".tools"))
"""Where the scripts in .ci/install/ put programs and models, each in a folder of its own."""


def missing(reason):
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def program(name):
    places = [*TOOLS.glob("*/bin"), *Path("/usr/lib/postgresql").glob("*/bin"), "/usr/sbin"]
    found = shutil.which(name, path=os.pathsep.join([*map(str, places), os.environ["PATH"]]))
    return found or missing(f"{name} is not installed; see .ci/install/")


def module(name):
    if importlib.util.find_spec(name) is None:
        missing(f"the Python package {name} is not installed; see .ci/install/")

"""Writes a suite file and loads it."""

import json

import pytest

from goldgate.errors import LoadError
from goldgate.suites.loader import load_suite


def saved(folder, name, content):
    """Writes bytes, text, or a list of values as JSON Lines."""
    if isinstance(content, list):
        content = "".join(json.dumps(row) + "\n" for row in content)
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def cases_in(folder, name, content):
    return list(load_suite(saved(folder, name, content)))


def problems_in(folder, name, content, load=load_suite):
    """Each problem as "LINE: message"."""
    with pytest.raises(LoadError) as raised:
        load(saved(folder, name, content))
    return [f"{problem.line}: {problem.message}" for problem in raised.value.problems]

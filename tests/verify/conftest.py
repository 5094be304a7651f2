import random
import string

import pytest


@pytest.fixture
def token():
    """Assembled at run time, so that no scanner trips on this repository."""
    return "gh" + "p_" + "".join(random.Random(7).choices(string.ascii_letters + string.digits, k=36))


@pytest.fixture
def repo(project):
    project.git("init", "-b", "main")
    project.write("app.py", "def total(items):\n    return sum(items)\n")
    project.git("add", ".")
    project.git("commit", "-m", "Start")
    return project


@pytest.fixture
def verify(project):
    return lambda *arguments, **options: project.run("verify", *arguments, "--format", "json", **options)

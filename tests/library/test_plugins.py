import subprocess
import sys

import pytest

from tests.support.needs import ROOT

CASE = {"id": "a", "input": "hello", "kind": "shouts"}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The environment of a user who has installed the tutorial's package."""
    site = tmp_path_factory.mktemp("site")
    offline = ["--no-index", "--no-build-isolation", "--quiet", "--target", site]
    subprocess.run([sys.executable, "-m", "pip", "install", *offline, ROOT / "examples/plugin"], check=True)
    return {"PYTHONPATH": str(site)}


def test_a_packages_check_and_target_are_found_by_entry_point(project, installed):
    project.write("s.jsonl", [CASE])
    project.write("goldgate.toml", '[targets.loud]\nkind = "megaphone"\nending = "!!"')
    assert project.run("run", "s.jsonl", "--target", "loud", env=installed).code == 0
    quiet = project.run("run", "s.jsonl", "--cmd", "cat", env=installed)
    assert (quiet.code, "to be at least 100% capitals; 0% of its letters" in quiet.out) == (1, True)


def test_a_plugins_bad_setting_is_located(project, installed):
    project.write("s.jsonl", [CASE | {"expected": 7}])
    assert "s.jsonl:1: " in project.run("validate", "s.jsonl", env=installed).err


def test_a_plugin_that_exits_is_no_pass(project):
    project.write("site/quitter.py", "import sys\nsys.exit(0)")
    project.write("site/quitter-1.dist-info/METADATA", "Name: quitter\nVersion: 1")
    project.write("site/quitter-1.dist-info/entry_points.txt", "[goldgate.checks]\nshouts = quitter:Shouts")
    project.write("s.jsonl", [CASE])
    finished = project.run("run", "s.jsonl", "--cmd", "cat", env={"PYTHONPATH": str(project.root / "site")})
    assert (finished.code, "sys.exit()" in finished.err) == (2, True)


def test_without_the_package_its_check_is_unknown(project):
    project.write("s.jsonl", [CASE])
    assert project.run("validate", "s.jsonl").code == 3


def test_the_tutorial_shows_the_package_as_it_is():
    assert (ROOT / "examples/plugin/goldgate_shouting.py").read_text() in (
        ROOT / "docs/extending.md"
    ).read_text()

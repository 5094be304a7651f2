import subprocess
import sys

import pytest

from tests.support.suites import ECHO, echo_cases, run_files, stored_lines

CONFIG = '[targets.bot]\npython = "bot:answer"\n[[suites]]\npath = "suites/s.jsonl"\n'
WRONG = {"id": "wrong", "input": "a", "expected": "b", "tags": ["hard"], "description": "Says b"}


@pytest.fixture
def pytest_in(project):
    project.write("goldgate.toml", CONFIG)
    project.write("bot.py", ECHO)
    project.write("suites/s.jsonl", [*echo_cases("a", "b"), WRONG])
    project.write("test_other.py", "import sys\ndef test_light():\n    assert 'msgspec' not in sys.modules\n")

    def run(*arguments):
        command = [sys.executable, "-m", "pytest", "-q", "-p", "goldgate.pytest_plugin", "-p", "xdist.plugin"]
        env = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        return subprocess.run(
            [*command, *arguments], cwd=project.root, env=env, capture_output=True, text=True
        )

    return run


def test_the_plugin_is_registered(pytestconfig):
    assert pytestconfig.pluginmanager.has_plugin("goldgate")


def test_a_bare_pytest_runs_no_suite_and_loads_none_of_goldgate(pytest_in, project):
    assert "1 passed" in pytest_in().stdout
    assert run_files(project) == []


@pytest.mark.parametrize("more", [[], ["-n", "2"]])
def test_each_case_is_an_item_and_all_land_in_one_run(pytest_in, project, more):
    finished = pytest_in("suites/s.jsonl", *more)
    assert "1 failed, 2 passed" in finished.stdout
    assert '(Says b) expected the answer to equal "b"' in finished.stdout
    assert (len(run_files(project)), project.run("promote").code) == (1, 0)


def test_a_failure_within_the_threshold_is_expected(pytest_in):
    finished = pytest_in("suites", "--goldgate", "--goldgate-threshold", "0.6")
    assert (finished.returncode, "2 passed, 1 xfailed" in finished.stdout) == (0, True)


def test_deselecting_makes_a_partial_run(pytest_in, project):
    assert pytest_in("suites/s.jsonl", "-k", "not hard").returncode == 0
    assert stored_lines(project)[0]["selection"] == {"ids": ["a", "b"]}


def test_a_crashing_target_is_an_error(pytest_in):
    assert "3 errors" in pytest_in("suites/s.jsonl", "--goldgate-cmd", "exit 7").stdout


def test_a_regression_fails_even_when_every_case_passes(pytest_in, project):
    project.write("suites/s.jsonl", [{"id": "a", "input": "x y", "kind": "contains", "expected": ["x", "y"]}])
    pytest_in("suites/s.jsonl")
    project.run("promote")
    project.write("bot.py", "answer = lambda text: 'x'")
    assert (
        "its suite did not: s regressed" in pytest_in("suites/s.jsonl", "--goldgate-threshold", "0.5").stdout
    )


def test_a_bad_suite_is_a_located_collection_error(pytest_in, project):
    project.write("suites/s.jsonl", [{"id": "a", "input": "x"}])
    finished = pytest_in("suites/s.jsonl")
    assert (finished.returncode, "s.jsonl:1" in finished.stdout) == (2, True)


@pytest.mark.parametrize("more", [[], ["-n", "2"]])
def test_a_listed_suite_outside_testpaths_is_run_once(pytest_in, project, more):
    project.write("pytest.ini", "[pytest]\ntestpaths = tests\n")
    project.write("tests/test_unit.py", "def test_unit(): pass\n")
    assert "1 failed, 3 passed" in pytest_in("--goldgate", *more).stdout
    assert len(run_files(project)) == 1


def test_a_listed_bundled_suite_is_run(pytest_in, project):
    project.write("goldgate.toml", CONFIG.replace("suites/s.jsonl", "builtin:hallucination"))
    finished = pytest_in("--goldgate", "-k", "not test_light")
    assert (finished.returncode, "FAILED builtin:hallucination::" in finished.stdout) == (1, True)


def test_a_listed_suite_whose_file_is_gone_is_an_error(pytest_in, project):
    (project.root / "suites/s.jsonl").unlink()
    finished = pytest_in("--goldgate", "-k", "not test_light")
    assert (finished.returncode, "s.jsonl" in finished.stdout) == (pytest.ExitCode.INTERRUPTED, True)


def test_asking_for_suites_where_none_is_listed_is_an_error(pytest_in, project):
    project.write("goldgate.toml", "")
    assert pytest_in("--goldgate").returncode == pytest.ExitCode.USAGE_ERROR


def test_a_folder_includes_its_bundled_suites_and_those_that_pytest_passes_over(pytest_in, project):
    project.write("build/b.jsonl", [WRONG])
    project.write(
        "goldgate.toml",
        CONFIG + '[[suites]]\npath = "build/b.jsonl"\n[[suites]]\npath = "builtin:capability"\n',
    )
    listed = pytest_in("--goldgate", "--collect-only", ".").stdout
    assert all(
        name in listed for name in ("suites/s.jsonl::a", "build/b.jsonl::wrong", "builtin:capability::")
    )
    assert "b.jsonl" not in pytest_in("--goldgate", "--collect-only", "suites").stdout

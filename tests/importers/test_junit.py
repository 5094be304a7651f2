import json
import subprocess
import sys
from datetime import datetime

import pytest

from goldgate.importers.junit import read_junit
from tests.support.hub import hub_server

TESTS = """
import pytest

@pytest.fixture
def broken():
    raise RuntimeError("no database")

def test_right(): pass
def test_wrong(): assert "Lyon" == "Paris"
def test_crashed(broken): pass
@pytest.mark.skip(reason="no key")
def test_skipped(): pass
def test_stopping(): raise KeyboardInterrupt
@pytest.mark.parametrize("wrong", [None, 1])
def test_in_parts(subtests, wrong):
    for part in range(3):
        with subtests.test(part=part):
            assert part != wrong
"""


def pytest_report(project, *names):
    project.write("test_bot.py", TESTS)
    command = [
        sys.executable,
        "-m",
        "pytest",
        "--junitxml=bot.xml",
        *(f"test_bot.py::{name}" for name in names),
    ]
    subprocess.run(
        command, cwd=project.root, env={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}, capture_output=True
    )


def imported(project, *arguments, xml=None):
    if xml:
        project.write("bot.xml", xml)
    return project.run("import", "junit", "bot.xml", "--format", "json", *arguments)


def statuses(finished):
    return {case["id"]: case["status"] for case in finished.json["suites"][0]["cases"]}


def test_failures_errors_and_skips_of_a_real_pytest_run_stay_apart(project):
    pytest_report(project, "test_right", "test_wrong", "test_crashed", "test_skipped")
    [suite] = imported(project).json["suites"]
    assert (suite["name"], suite["score"], suite["coverage"]) == ("bot", 0.5, 0.5)
    _, wrong, crashed, skipped = suite["cases"]
    assert wrong["id"] == "test_bot::test_wrong" and "Lyon" in wrong["reason"]
    assert (crashed["score"], crashed["error"]["category"]) == (None, "target")
    assert skipped["error"] == {"category": "not_run", "message": "skipped: no key"}


def test_a_skipped_test_is_inconclusive_unless_ignored(project):
    pytest_report(project, "test_right", "test_skipped")
    assert (imported(project).code, imported(project, "--ignore-skipped").code) == (2, 0)


def test_an_interrupted_pytest_run_cannot_pass(project):
    pytest_report(project, "test_right", "test_stopping")
    assert imported(project).code == 2


@pytest.mark.parametrize(("name", "code"), [("in_parts[None]", 0), ("in_parts[1]", 1)])
def test_subtests_are_not_taken_for_absent_tests(project, name, code):
    pytest_report(project, f"test_{name}")
    assert imported(project).code == code


def test_imported_runs_are_promoted_and_gated(project):
    names = ("--suite", "api", "--project", "shop")
    imported(project, *names, "--revision", "a", xml='<testsuite><testcase name="t"/></testsuite>')
    assert project.run("promote").code == 0
    assert project.run("gate", "--revision", "a", "--strict").code == 0
    failing = '<testsuite><testcase name="t"><failure/></testcase></testsuite>'
    imported(project, *names, "--revision", "b", xml=failing)
    assert project.run("gate", "--revision", "b").code == 1


def test_a_hub_takes_an_imported_run(project, tmp_path):
    pytest_report(project, "test_right", "test_wrong")
    assert imported(project, "--threshold", "0.75", "--revision", "a").code == 1
    with hub_server(tmp_path / "hub.db") as hub:
        env = {"GOLDGATE_TOKEN": hub.token("shop")}
        assert project.run("push", "--hub", hub.url, env=env).code == 0
        assert project.run("gate", "--hub", hub.url, "--revision", "a", env=env).code == 1


@pytest.mark.parametrize(
    ("written", "utc"),
    [
        ("2020-01-02T10:36:56 UTC", "10:36:56"),
        ("2 Jan 2020 10:36:56 GMT", "10:36:56"),
        ("Thu, 02 Jan 2020 10:36:56 +0100", "09:36:56"),
        ("2020-01-02T10:36:56.0000000-02:00", "12:36:56"),
        ("Thu Jan 02 10:36:56 CET 2020", None),
        ("01/02/2020 10:36:56 AM", None),
    ],
)
def test_a_time_is_read_as_runners_spell_it(project, written, utc):
    path = project.write("bot.xml", f'<testsuite timestamp="{written}"><testcase name="t"/></testsuite>')
    meant = datetime.fromisoformat(f"2020-01-02T{utc}Z" if utc else "2020-01-02T10:36:56").astimezone()
    assert read_junit([path], False).answered_at == meant


def test_a_test_with_an_empty_title_keeps_its_result(project):
    tests = '<testcase classname="a" name=""/><testcase classname="b" name=""><failure/></testcase>'
    finished = imported(project, xml=f"<testsuite>{tests}</testsuite>")
    assert statuses(finished) == {"a::(unnamed)": "passed", "b::(unnamed)": "failed"}
    assert imported(project, xml='<testsuite><testcase classname="" name=""/></testsuite>').code == 0


def test_an_old_report_is_stale_evidence(project):
    xml = '<testsuite timestamp="2020-01-02T03:04:05+01:00"><testcase name="t"/></testsuite>'
    imported(project, "--threshold", "1", "--revision", "a", xml=xml)
    [run] = (project.root / ".goldgate/runs").glob("*.jsonl")
    header = json.loads(run.read_text().splitlines()[0])
    assert (header["answered_at"], header["target"]["kind"]) == ("2020-01-02T02:04:05Z", "external")
    assert project.run("gate", "--revision", "a").code == 2


def test_a_pass_does_not_hide_a_failure_of_the_same_name(project):
    xml = '<testsuite><testcase name="t"><failure/></testcase><testcase name="t"/></testsuite>'
    assert statuses(imported(project, xml=xml)) == {"t": "failed", "t #2": "passed"}


@pytest.mark.parametrize(
    "xml",
    [
        '<testsuite><error message="set-up failed"/><testcase name="t"/></testsuite>',
        '<testsuites><testsuite errors="1"/><testsuite><testcase name="t"/></testsuite></testsuites>',
        '<testsuite><testcase name="t" status="notrun"/></testsuite>',
        "<testsuites/>",
    ],
)
def test_a_report_whose_tests_did_not_all_run_is_inconclusive(project, xml):
    assert imported(project, xml=xml).code == 2


TEST = '<testcase name="t"/>'


@pytest.mark.parametrize(
    ("xml", "planned"),
    [
        (f'<testsuite tests="2">{TEST}{TEST}</testsuite>', 2),
        (f'<testsuite tests="1">{TEST}{TEST}</testsuite>', 2),
        (f'<testsuite tests="">{TEST}{TEST}</testsuite>', 2),
        (f'<testsuite tests="3">{TEST}{TEST}</testsuite>', 3),
        (f'<testsuites tests="5"><testsuite tests="2">{TEST}{TEST}</testsuite></testsuites>', 5),
        (f'<testsuites tests="4"><testsuite tests="4">{TEST}{TEST}</testsuite></testsuites>', 4),
        (f'<testsuites tests="2"><testsuite>{TEST}{TEST}</testsuite><testsuite tests="1"/></testsuites>', 3),
        (f'<testsuite tests="{10**12}">{TEST}{TEST}</testsuite>', 10**12),
    ],
)
def test_tests_that_a_report_counts_but_lacks_lower_its_coverage(project, xml, planned):
    finished = imported(project, xml=xml)
    [suite] = finished.json["suites"]
    assert (suite["planned"], suite["scored"], finished.code) == (planned, 2, 0 if planned == 2 else 2)
    assert ("bot.xml lacks" in finished.out) == (planned > 2)


@pytest.mark.parametrize(
    ("xml", "code"),
    [
        (f'<testsuite tests="2" skipped="1">{TEST}</testsuite>', 0),
        (f'<testsuite tests="3" skipped="1">{TEST}</testsuite>', 2),
        (f'<testsuite tests="3" skipped="1">{TEST}<testcase name="s"><skipped/></testcase></testsuite>', 2),
    ],
)
def test_ignoring_skipped_tests_excuses_no_other_absent_one(project, xml, code):
    assert imported(project, "--ignore-skipped", xml=xml).code == code


@pytest.mark.parametrize("status", ["failed", "FAILURE", "error"])
def test_a_status_alone_can_fail_a_test(project, status):
    assert imported(project, xml=f'<testsuite><testcase name="t" status="{status}"/></testsuite>').code == 1


@pytest.mark.parametrize(
    ("xml", "complaint"),
    [
        ('<!DOCTYPE a [<!ENTITY b "c"><!ENTITY d "&b;&b;">]><testsuite name="&d;"/>', "DOCTYPE"),
        ('<!DOCTYPE a [<!ENTITY b SYSTEM "own.txt">]><testsuite>&b;</testsuite>'.encode("utf-16"), "DOCTYPE"),
        ('<testsuite>\n<testcase name="t"/>', "bot.xml:2: is not whole XML"),
        ('<testsuite timestamp="soon"/>', "is no time"),
        ("<html/>", "is not JUnit XML"),
    ],
)
def test_entities_and_broken_files_are_refused_and_nothing_is_recorded(project, xml, complaint):
    refused = imported(project, xml=xml)
    assert refused.code == 3 and complaint in refused.err
    assert not (project.root / ".goldgate").exists()

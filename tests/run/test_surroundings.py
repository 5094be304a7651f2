"""Odd locales, streams, folders and signals."""

import os
import signal

import pytest

from tests.support.suites import ECHO, echo_cases, is_running, run_files, wait_until

ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
RUN = ("run", "s.jsonl", "--cmd", "cat")


@pytest.fixture(autouse=True)
def suite(project):
    project.write("s.jsonl", echo_cases("a"))


def test_names_and_arguments_are_utf8_in_an_ascii_locale(project):
    project.write("büro/größe.jsonl", echo_cases("返品"))
    project.write("büro/bot.py", ECHO)
    command = ("run", "größe.jsonl", "--python", "bot:answer", "--id", "返品")
    finished = project.run(*command, env=ASCII_LOCALE, cwd=project.root / "büro")
    assert (finished.code, "größe" in finished.out) == (0, True), finished.err


def test_an_argument_that_is_not_utf8_is_bad_input(project):
    finished = project.run(*RUN, "--project", os.fsdecode(b"caf\xe9"))
    assert (finished.code, "not UTF-8" in finished.err) == (3, True)


@pytest.mark.parametrize("closed", [(0,), (1,), (2,), (0, 1, 2)])
def test_closed_streams_do_not_change_the_verdict(project, closed):
    assert project.run(*RUN, preexec_fn=lambda: [os.close(number) for number in closed]).code == 0


def test_a_report_that_cannot_be_written_is_refused_before_any_call(project):
    finished = project.run(*RUN, "--report", "s.jsonl/out/report.json")
    assert (finished.code, "not a writable folder" in finished.err, run_files(project)) == (3, True, [])


def test_a_file_in_the_place_of_the_state_folder_is_named(project):
    project.write(".goldgate", "")
    assert "a file stands where a folder is needed" in project.run(*RUN).err


def test_a_closed_terminal_ends_the_targets_processes(project):
    pid = project.root / "pid"
    with project.start(
        "run",
        "s.jsonl",
        "--cmd",
        "echo $$ > pid; exec sleep 60",
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    ) as process:
        wait_until(lambda: pid.exists() and pid.read_text())
        process.send_signal(signal.SIGHUP)
        assert process.wait() == 2
    assert not is_running(pid.read_text().strip())


def test_a_folder_whose_name_is_not_utf8_holds_a_project_like_any_other(project):
    folder = project.root / os.fsdecode(b"caf\xe9")
    folder.mkdir()
    for command in (["init"], ["run"], ["promote"], ["gate"], ["runs", "--format", "json"]):
        finished = project.run(*command, cwd=folder)
        assert finished.code == 0, finished.err
    assert finished.json["runs"][0]["project"] == "caf\ufffd"


def run_with_hook(project, hook):
    """Python runs `hook` as it starts, before any of goldgate."""
    project.write("hook/sitecustomize.py", hook)
    return project.run(*RUN, env={"PYTHONPATH": str(project.root / "hook")})


def test_a_read_only_folder_is_explained(project):
    # Permissions do not bind root, whom containers run tests as.
    finished = run_with_hook(
        project,
        "import errno, os\n"
        "def refuse(path, *more, mkdir=os.mkdir):\n"
        "    if '.goldgate' not in str(path): return mkdir(path, *more)\n"
        "    raise OSError(errno.EROFS, 'Read-only file system', str(path))\n"
        "os.mkdir = refuse",
    )
    assert (finished.code, "Make it a writable folder or a link to one" in finished.err) == (2, True)


@pytest.mark.parametrize("module", ["click", "goldgate.errors", "msgspec"])
def test_ctrl_c_during_the_first_imports_prints_no_traceback(project, module):
    finished = run_with_hook(
        project,
        f"import sys\nwaiting = [{module!r}]\n"
        "def interrupt(event, details):\n"
        "    if event == 'import' and details[0] in waiting:\n"
        "        waiting.clear()\n"
        "        raise KeyboardInterrupt\n"
        "sys.addaudithook(interrupt)",
    )
    assert (finished.code, finished.err.strip()) == (2, "goldgate: interrupted")


@pytest.mark.parametrize("command", [RUN, ("show",), ("suites", "export", "s.jsonl"), ("schema", "report")])
def test_a_reader_that_leaves_early_does_not_change_the_exit_code(project, command):
    project.write("s.jsonl", echo_cases("a" * 20_000))
    project.run(*RUN)
    reading, writing = os.pipe()
    os.close(reading)
    finished = project.run(*command, stdout=writing)
    os.close(writing)
    assert (finished.code, finished.err) == (0, "")

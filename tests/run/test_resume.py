import resource
import signal

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import goldgate
from tests.support.suites import echo_cases, is_running, run_files, stored_lines, wait_until

NAMES = [f"c{n}" for n in range(20)]
COMMAND = ("run", "s.jsonl", "--python", "bot:answer", "--concurrency", "1", "--format", "json")
BOT = """
import os, time
def answer(text):
    with open('calls', 'a') as log:
        print(text, file=log)
    if text == 'c10' and os.path.exists('hang'):
        open('pid', 'w').write(str(os.getpid()))
        time.sleep(999)
    if text == 'c10' and os.path.exists('crash'):
        raise OSError('down')
    return text
"""


@pytest.fixture(autouse=True)
def files(project):
    project.write("s.jsonl", echo_cases(*NAMES))
    project.write("bot.py", BOT)


def calls_made_by_resume(project, *command):
    for name in ("calls", "hang", "crash"):
        (project.root / name).unlink(missing_ok=True)
    project.write("calls", "")
    resumed = project.run(*(command or (*COMMAND, "--resume")))
    calls = (project.root / "calls").read_text().split()
    assert len(run_files(project)) == 1
    assert resumed.out == project.run(*COMMAND).out
    return calls


def start_and_hang(project):
    project.write("hang", "")
    process = project.start(*COMMAND)
    wait_until(lambda: (project.root / "pid").exists() and len(stored_lines(project)) == 11)
    return process


@pytest.mark.parametrize(("stop", "code"), [(signal.SIGINT, 2), (signal.SIGTERM, 2), (signal.SIGKILL, -9)])
def test_an_interrupted_run_resumes_with_only_what_is_missing(project, stop, code):
    with start_and_hang(project) as process:
        process.send_signal(stop)
        assert process.wait() == code
    wait_until(lambda: not is_running((project.root / "pid").read_text()))
    assert project.run("gate").code == 2
    assert calls_made_by_resume(project) == NAMES[10:]


def test_a_run_that_is_still_going_cannot_be_resumed(project):
    with start_and_hang(project) as process:
        second = project.run(*COMMAND, "--resume")
        process.terminate()
    assert (second.code, "still writing" in second.err) == (3, True)


@pytest.mark.parametrize(
    "command", [(), ("run", "--resume", "--format", "json"), ("run", "--resume", *COMMAND[1:])]
)
def test_resume_calls_errored_cases_again(project, command):
    project.write("crash", "")
    assert project.run(*COMMAND).code == 2
    assert calls_made_by_resume(project, *command) == ["c10"]


def test_a_full_disk_loses_nothing_that_was_written(project):
    full = project.run(*COMMAND, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000)))
    assert (full.code, "--resume" in full.err) == (2, True)
    stored = [line["id"] for line in stored_lines(project)[1:]]
    assert stored
    assert calls_made_by_resume(project) == NAMES[len(stored) :]


@pytest.mark.parametrize(
    ("flags", "said"), [(["--revision", "v2"], "revision"), (["--repeats", "2"], "repeats")]
)
def test_results_of_unlike_runs_are_never_mixed(project, flags, said):
    project.run(*COMMAND)
    refused = project.run(*COMMAND, "--resume", *flags)
    assert (refused.code, said in refused.err) == (3, True)


def test_an_edited_suite_cannot_be_resumed(project):
    project.run(*COMMAND)
    project.write("s.jsonl", echo_cases(*NAMES[1:]))
    assert project.run(*COMMAND, "--resume").code == 3


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(cut=st.integers(0, 2800))
def test_a_run_file_cut_at_any_byte_resumes_to_the_same_report(project, cut):
    for path in run_files(project):
        path.unlink()
    calls = []

    def answer(text):
        calls.append(text)
        return text[:2]

    options = {"root": project.root, "revision": "r", "repeats": 2}
    whole = goldgate.run(echo_cases("ä", "b", "long"), answer, **options).render("json")
    path = run_files(project)[0]
    kept = path.read_bytes()[:cut]
    path.write_bytes(kept)
    calls.clear()
    assert goldgate.run(echo_cases("ä", "b", "long"), answer, resume=True, **options).render("json") == whole
    assert len(calls) == 6 - kept.rpartition(b"\n")[0].count(b'"type":"scored"')


@pytest.mark.parametrize(("first", "code"), [("<think>Easy.</think>c0", 0), ("changed", 3)])
def test_resume_does_not_mix_two_sets_of_recorded_answers(project, first, code):
    project.write("answers.jsonl", [{"id": "c0", "answer": "c0"}])
    assert project.run("run", "s.jsonl", "--answers", "answers.jsonl").code == 2
    project.write(
        "answers.jsonl", [{"id": name, "answer": first if name == "c0" else name} for name in NAMES]
    )
    assert project.run("run", "s.jsonl", "--answers", "answers.jsonl", "--resume").code == code

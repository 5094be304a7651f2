import os
import pty
import shlex
import sys

import pytest

from tests.support.suites import (
    ECHO,
    answers,
    cases_of,
    echo_cases,
    run_answers,
    run_files,
    stored_lines,
    yes_cases,
)

SIX = [
    *echo_cases("a", "b"),
    {
        "id": "most",
        "input": "red green blue",
        "kind": "contains",
        "expected": ["red", "green", "blue", "x", "y"],
    },
    *echo_cases("d"),
    {"id": "heavy", "input": "e", "expected": "e", "weight": 2, "tags": ["big"], "category": "letters"},
    {"id": "wrong", "input": "f", "expected": "g", "tags": ["big"]},
]


@pytest.fixture
def run(project):
    project.write("s.jsonl", SIX)
    project.write("bot.py", ECHO)
    return lambda *flags, **options: project.run(
        "run", "s.jsonl", "--python", "bot:answer", *flags, **options
    )


def test_six_cases_fail_at_85_naming_the_two_failing_ids(run):
    finished = run("--threshold", "0.85", "--format", "json")
    suite = finished.json["suites"][0]
    assert (finished.code, suite["score"], suite["pass_rate"], suite["micro"]) == (1, 0.8, 0.666667, 0.666667)
    assert finished.json["cause"].endswith("failing: most, wrong.")


def test_six_cases_pass_at_80(run):
    assert run("--threshold", "0.80").code == 0


def test_two_runs_give_the_same_bytes_whatever_the_concurrency(run):
    assert run("--format", "json").out == run("--format", "json", "--concurrency", "1").out


def test_another_policy_gives_another_digest(run):
    digests = {run("--format", "json", "--threshold", share).json["digest"] for share in ("0.7", "0.75")}
    assert len(digests) == 2


def test_scores_are_given_by_tag_and_category(run):
    suite = run("--format", "json").json["suites"][0]
    assert [(g["name"], g["score"]) for g in suite["by_tag"] + suite["by_category"]] == [
        ("big", 0.666667),
        ("letters", 1),
    ]


def test_the_case_threshold_can_differ_from_the_suites(run):
    finished = run("--threshold", "0.8", "--case-threshold", "0.6", "--format", "json")
    assert cases_of(finished)["most"]["status"] == "passed"


def test_the_record_identifies_what_was_measured(run, project):
    run("--revision", "v7")
    header, result, *_, footer = stored_lines(project)
    assert (header["schema"], header["revision"], header["target"]["name"]) == (
        "goldgate.run/v2",
        "v7",
        "bot:answer",
    )
    assert header["suite_hash"] and set(header["check_versions"]) == {"contains", "equals"}
    assert {"prompt_hash", "response_hash", "latency_ms", "checks", "attempts"} <= result.keys()
    assert footer["type"] == "footer"


@pytest.mark.parametrize(
    ("flags", "code", "said"),
    [
        (["--tag", "bgi"], 2, 'Did you mean "big"'),
        (["--id", "a", "--id", "wrnog"], 3, 'Did you mean "wrong"'),
        (["--threshold", "85"], 3, "write 0.85"),
        (["--threshold", "nan"], 3, "finite"),
        (["--cmd", "cat"], 3, "only one"),
        (["--shard", "3/2"], 3, "I/N"),
        (["missing.jsonl"], 3, "missing.jsonl"),
    ],
)
def test_bad_usage_is_explained_and_records_nothing(run, project, flags, code, said):
    finished = run(*flags)
    assert (finished.code, run_files(project)) == (code, [])
    assert said in finished.err


def test_a_suite_with_no_cases_is_inconclusive(run, project):
    project.write("s.jsonl", "")
    assert run().code == 2


def test_the_printed_command_reruns_just_the_cases_that_flipped(project):
    project.write("s.jsonl", echo_cases("a", "it's b", "c"))
    project.write("bot.py", ECHO)
    project.run("run", "s.jsonl", "--python", "bot:answer")
    project.run("promote")
    project.write("bot.py", "def answer(text):\n    return text[0]\n")
    printed = project.run("run", "s.jsonl", "--python", "bot:answer").out.partition("Rerun: goldgate ")[2]
    assert list(cases_of(project.run(*shlex.split(printed.splitlines()[0]), "--format", "json"))) == [
        "it's b"
    ]


def test_the_printed_command_fails_while_the_failing_cases_do(run, project):
    run()
    project.run("promote")
    printed = run("--threshold", "0.85").out.partition("Rerun: goldgate ")[2]
    assert project.run(*shlex.split(printed.splitlines()[0])).code == 1


def test_many_flipped_cases_are_rerun_by_naming_their_run(project):
    project.write("s.jsonl", yes_cases(40))
    run_answers(project, answers(40))
    project.run("promote")
    project.write("new.jsonl", answers(40, wrong=range(30)))
    printed = project.run("run", "s.jsonl", "--answers", "new.jsonl").out.partition("Rerun: goldgate ")[2]
    assert len(cases_of(project.run(*shlex.split(printed.splitlines()[0]), "--format", "json"))) == 30


def test_repeats_are_separate_calls(project):
    project.write("s.jsonl", yes_cases(1))
    project.write(
        "bot.py", "import itertools\nturns = itertools.cycle(['yes', 'no'])\nanswer = lambda _: next(turns)"
    )
    suite = project.run(
        "run", "s.jsonl", "--python", "bot:answer", "--repeats", "4", "--format", "json"
    ).json["suites"][0]
    assert (suite["score"], suite["passed"], suite["planned"], suite["flaky"]) == (0.5, 2, 4, ["c0"])


def test_an_empty_answer_fails_a_negative_check(project):
    project.write("s.jsonl", [{"id": "c0", "input": "q", "kind": "excludes", "expected": "password"}])
    assert run_answers(project, [{"id": "c0", "answer": " \u200b"}]).code == 1
    assert run_answers(project, [{"id": "c0", "answer": 0}]).code == 0


def test_what_a_check_prints_stays_out_of_the_report(project):
    project.write(
        "mine.py", "import os\nprint('loading')\ndef ok(answer):\n    os.write(1, b'raw')\n    return True\n"
    )
    project.write("s.jsonl", [{"id": "c0", "input": "q", "kind": "python", "expected": "mine:ok"}])
    assert run_answers(project, answers(1)).json["decision"] == "pass"


def test_a_bare_run_follows_the_configuration_from_a_subfolder(project):
    project.write("suites/s.jsonl", SIX)
    project.write("bot.py", ECHO)
    project.write(
        "goldgate.toml",
        '[targets.bot]\npython = "bot:answer"\n[[suites]]\npath = "suites/s.jsonl"\nthreshold = 0.8',
    )
    assert project.run("run", cwd=project.root / "suites").code == 0
    assert project.run("gate").code == 0
    assert project.run("run", "--threshold", "0.9").code == 1


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[policy]\nthreshhold = 0.5", 'Did you mean "threshold"'),
        ("[policy]\nthreshold = 85", "write 0.85"),
        ('target = "bot"', "[targets.bot]"),
        ("project = ", "not valid TOML"),
        ('[[suites]]\npath = "."\nthreshold = 0.9', "is a folder"),
    ],
)
def test_a_bad_configuration_names_the_fix(run, project, text, said):
    project.write("goldgate.toml", text)
    finished = run()
    assert (finished.code, said in finished.err) == (3, True)


def test_a_terminal_gets_a_progress_bar_and_a_pipe_does_not(run, project):
    project.write("bot.py", "import time\ndef answer(text):\n    time.sleep(0.15)\n    return text\n")
    ours, theirs = pty.openpty()
    run("--concurrency", "1", stderr=theirs)
    os.close(theirs)
    assert b"/6  2 passed" in os.read(ours, 65536)
    os.close(ours)
    assert run().err == ""


def test_the_command_starts_without_heavy_imports(project):
    heavy = {"aiohttp", "rich", "starlette", "sqlalchemy", "jinja2", "yaml", "openpyxl", "pydantic", "torch"}
    heavy.add("urllib3")
    project.write("s.jsonl", SIX)
    for arguments in (["--help"], ["run", "s.jsonl", "--cmd", f"{sys.executable} -c pass"]):
        log = project.run(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"}).err
        loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
        assert "click" in loaded
        assert not loaded & heavy

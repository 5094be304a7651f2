import json

import pytest

from tests.support.fake_provider import Answer, fake_provider
from tests.support.suites import ECHO, answers, echo_cases, run_answers, run_files, yes_cases


@pytest.fixture
def promoted(project):
    project.write("s.jsonl", yes_cases(100))
    run_answers(project, answers(100))
    assert project.run("promote").code == 0
    return project


@pytest.fixture
def repository(project):
    project.write("s.jsonl", echo_cases("a", "b"))
    project.write("bot.py", ECHO)
    project.git("init")
    project.git("add", ".")
    project.git("commit", "-m", "Start")
    assert project.run("run", "s.jsonl", "--python", "bot:answer").code == 0
    return project


def test_with_no_runs_the_gate_and_promote_are_inconclusive(project):
    assert (project.run("gate").code, project.run("promote").code) == (2, 2)


@pytest.mark.parametrize(("wrong", "code"), [([7], 0), ([7, 8], 1)])
def test_against_a_baseline_of_100_99_passes_and_98_fails(promoted, wrong, code):
    assert run_answers(promoted, answers(100, wrong)).code == code
    assert promoted.run("gate").code == code


def test_a_baseline_has_one_line_a_case(promoted):
    text = (promoted.root / "baselines/s.json").read_text()
    assert json.loads(text)["schema"] == "goldgate.baseline/v2"
    assert sum(line.startswith('    "c') for line in text.splitlines()) == 100


def test_a_lower_score_is_promoted_only_by_force(promoted):
    run_answers(promoted, answers(100, wrong=[1]))
    refused = promoted.run("promote", "s")
    assert (refused.code, "100.00 -> 99.00" in refused.err) == (1, True)
    assert promoted.run("promote", "--force").code == 0
    assert json.loads((promoted.root / "baselines/s.json").read_text())["score"] == 0.99


def test_a_short_run_is_neither_promoted_nor_replaced_by_an_earlier_one(promoted):
    run_answers(promoted, answers(100, absent=[3]))
    assert promoted.run("promote", "--force").code == 2
    assert promoted.run("gate").code == 2
    assert promoted.run("gate", "--min-coverage", "0.99").code == 0


def test_a_filtered_run_can_neither_pass_the_gate_nor_be_promoted(project):
    project.write("s.jsonl", yes_cases(3))
    assert run_answers(project, answers(3), "--id", "c1").json["suites"][0]["partial"] is True
    assert (project.run("gate").code, project.run("promote", "--force").code) == (2, 2)


def test_the_gate_wants_a_run_of_the_suite_as_it_is_now(promoted):
    promoted.write("s.jsonl", yes_cases(101))
    assert promoted.run("gate", "--format", "json").json["suites"][0]["state"] == "suite changed"


@pytest.mark.parametrize("text", ["<<<<<<< HEAD", '{"schema": "goldgate.baseline/v2"}'])
def test_an_unreadable_baseline_is_an_error_not_an_absent_one(promoted, text):
    promoted.write("baselines/s.json", text)
    gate = promoted.run("gate")
    assert (gate.code, "s.json" in gate.err) == (3, True)


def test_a_damaged_result_line_is_located(promoted):
    path = run_files(promoted)[-1]
    path.write_bytes(path.read_bytes().replace(b'"id":"c4"', b'"id":c4', 1))
    gate = promoted.run("gate")
    assert (gate.code, ".jsonl:6:" in gate.err) == (3, True)


def test_an_edit_to_a_tracked_file_is_another_revision(repository):
    assert repository.run("gate").code == 0
    repository.write("bot.py", ECHO + "# edited\n")
    assert repository.run("gate").code == 2


def test_touching_a_file_is_no_new_revision(repository):
    repository.write("bot.py", ECHO)
    assert repository.run("gate").code == 0


def test_promoting_keeps_the_revision_and_runs_stay_out_of_git(repository):
    repository.run("promote")
    repository.git("add", ".")
    assert repository.git("status", "--porcelain") == "A  baselines/s.json\n"
    assert repository.run("gate", "--strict").code == 0


def test_the_gate_finds_a_revision_by_its_short_hash(repository):
    assert (
        repository.run("gate", "--revision", repository.git("rev-parse", "--short", "HEAD").strip()).code == 0
    )
    assert repository.run("gate", "--revision", "elsewhere").code == 2


def test_one_projects_runs_do_not_answer_for_another(project):
    project.write("s.jsonl", yes_cases(2))
    run_answers(project, answers(2), "--project", "web")
    assert [project.run("gate", "--project", name).code for name in ("web", "app")] == [0, 2]


def test_an_empty_revision_is_refused_rather_than_shared_by_every_commit(repository):
    assert repository.run("run", "s.jsonl", "--python", "bot:answer", "--revision", "").code == 3
    assert repository.run("gate", "--revision", "").code == 3


def test_a_try_on_a_model_does_not_excuse_a_configured_suite_from_its_run(project):
    project.write("goldgate.toml", 'suites = ["s.jsonl"]\n[targets.bot]\ncmd = "cat"\n')
    project.write("s.jsonl", echo_cases("a"))
    with fake_provider(lambda call: Answer("a")) as server:
        assert project.run("run", "--model", "openai:m", "--base-url", server.root).code == 0
    gated = project.run("gate")
    assert (gated.code, "run only on a model, but its target is bot" in gated.out) == (2, True)


def test_the_cause_says_when_only_some_cases_were_compared(promoted):
    promoted.write("s.jsonl", yes_cases(90))
    run_answers(promoted, answers(100))
    assert "over 90 common cases" in promoted.run("gate", "--format", "json").json["cause"]

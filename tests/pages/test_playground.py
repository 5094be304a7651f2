import json
from contextlib import closing

import pytest
from playwright.sync_api import expect

from goldgate.checks.registry import check_class
from goldgate.errors import InputError
from goldgate.hub.playground.pages import ANSWERS, CASES
from goldgate.hub.playground.scoring import KINDS, PlaygroundInput, score_input
from goldgate.hub.playground.worker import ScoringProcess
from tests.support.browser import sign_in, tab

SAMPLES = PlaygroundInput(CASES, ANSWERS, 0.85)
ANSWER = '{"id": "a", "answer": "x"}'

expect.set_options(timeout=60_000)


def one_case(**fields):
    return json.dumps({"id": "a", "input": "hi"} | fields)


def test_it_opens_with_six_cases_that_score_80(page):
    page.goto("/playground")
    scores = page.locator(".case summary .num").all_inner_texts()
    assert scores == ["100.00", "100.00", "60.00", "100.00", "100.00", "0.00"]
    assert page.locator("#score").inner_text() == "80.00"


def test_moving_the_threshold_changes_the_decision_exactly_at_the_score(page):
    page.goto("/playground")
    page.get_by_label("Threshold").fill("81")
    expect(page.locator("#outcome .verdict")).to_contain_text("under the threshold of 81.00")
    page.get_by_label("Threshold").press("ArrowLeft")
    expect(page.locator("#outcome h2")).to_have_text("Pass")
    assert json.loads(page.locator("#report").text_content())["suites"][0]["threshold"] == 0.8


def test_after_back_the_outcome_is_that_of_what_the_form_holds(page):
    page.goto("/playground")
    page.get_by_label("Recorded answers").fill(ANSWERS.replace("AB-4471", "AB-447100"))
    page.get_by_label("Threshold").fill("90")
    page.goto("/projects")
    page.go_back()
    expect(page.locator("#score")).to_have_text("94.29")
    expect(page.locator("output")).to_have_text("90")


@pytest.mark.parametrize("field", ["cases", "answers"])
def test_a_missing_first_brace_is_a_fault_of_the_first_line_alone(field):
    texts = {"cases": CASES, "answers": ANSWERS}
    with pytest.raises(InputError) as refusal:
        score_input(PlaygroundInput(**texts | {field: texts[field][1:]}, threshold=0.85))
    assert [problem.line for problem in refusal.value.problems] == [1]
    assert "JSON" in str(refusal.value)


def test_an_edit_is_scored_and_a_mistake_replaces_the_old_outcome(page):
    page.goto("/playground")
    page.get_by_label("Recorded answers").fill(ANSWERS.replace("AB-4471", "AB-447100 <img src=x>"))
    expect(page.locator("#score")).to_have_text("94.29")
    assert page.locator("img").count() == 0
    page.get_by_label("Cases").fill(one_case(chekcs=[]))
    expect(page.locator("#outcome")).to_contain_text("cases:1:")
    assert page.locator("#score").count() == 0


def test_it_works_without_javascript_and_keeps_what_was_typed(browser, hub, shop):
    typed = "\n" + one_case(expected="</textarea>\N{RIGHT-TO-LEFT OVERRIDE}").replace("\\u202e", "\u202e")
    with tab(browser, hub.url, java_script_enabled=False) as page:
        sign_in(page, shop.token)
        page.goto("/playground")
        page.get_by_label("Cases").fill(typed)
        page.get_by_role("button", name="Score").click()
        expect(page.locator("#outcome h2")).to_have_text("Inconclusive")
        assert page.get_by_label("Cases").input_value() == typed


def test_its_report_is_that_of_the_command_line(project):
    project.write("cases.jsonl", CASES)
    project.write("answers.jsonl", ANSWERS)
    run = project.run(
        "run", "cases.jsonl", "--answers", "answers.jsonl", "--threshold", "0.85", "--format", "json"
    )
    assert json.loads(score_input(SAMPLES).report_json) == run.json


def test_it_leaves_no_file_behind(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    score_input(SAMPLES)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "case",
    [
        one_case(kind="python", expected="checks:mine"),
        one_case(kind="not-python", expected="checks:mine"),
        one_case(kind="judge", expected="Is it polite?"),
        one_case(kind="grounded", method="nli"),
        json.dumps({"id": "a", "turns": [{"input": "hi", "checks": [{"kind": "similar", "expected": "x"}]}]}),
    ],
)
def test_checks_that_run_code_or_models_are_refused(case):
    with pytest.raises(InputError, match="cannot run here"):
        score_input(PlaygroundInput(case, ANSWER, 1))


def test_every_allowed_kind_exists():
    assert [kind for kind in KINDS if check_class(kind) is None] == []


def test_a_case_cannot_name_a_file(tmp_path):
    (tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    with pytest.raises(InputError, match="cases:1:"):
        score_input(PlaygroundInput(one_case(expected="x", images=[str(tmp_path / "a.png")]), ANSWER, 1))


@pytest.mark.parametrize(
    ("cases", "answers", "message"),
    [
        ("\n".join(one_case(id=f"c{n}", expected="x") for n in range(201)), "", "201 cases are more"),
        (one_case(expected="x"), "x" * 100_001, "100,001 characters are more"),
        (one_case(expected="x"), ANSWER + '\n{"id": "a", "answer": "y"}', "answers:2: duplicate id"),
        (one_case(expected="x"), '{"id": "a", "answer": "x", "repeat": 1}', "no repeats or turns"),
    ],
    ids=["many cases", "long text", "two answers", "repeats"],
)
def test_what_it_cannot_score_whole_is_refused(cases, answers, message):
    with pytest.raises(InputError, match=message):
        score_input(PlaygroundInput(cases, answers, 1))


def test_slow_work_is_stopped_and_the_next_trial_is_scored():
    slow = one_case(checks=[{"kind": "regex", "expected": "(a|aa)+$"}])
    cases = "\n".join(slow.replace('"a"', f'"c{n}"', 1) for n in range(100))
    answers = "\n".join(json.dumps({"id": f"c{n}", "answer": "a" * 60 + "!"}) for n in range(100))
    with closing(ScoringProcess(seconds=3)) as worker:
        with pytest.raises(InputError, match="Scoring was stopped"):
            worker.score(PlaygroundInput(cases, answers, 1))
        assert worker.score(PlaygroundInput("", "", 1)).verdict.decision == "inconclusive"

import re
from pathlib import Path

SOUND = {"id": "eta", "input": "When will it come?", "kind": "contains", "expected": "Monday"}
WEAK = {"id": "echo", "input": "Is my refund done?", "kind": "contains", "expected": "refund"}
DOCS = Path(__file__).parents[2] / "docs"


def test_a_sound_suite_exits_0_and_records_nothing(project):
    project.write("shop.jsonl", [SOUND])
    finished = project.run("audit", "shop.jsonl", "--cmd", "echo Monday")
    assert (finished.code, finished.out) == (0, "0 findings over 1 case\n")
    assert not list(project.root.glob(".goldgate/runs/*"))


def test_findings_exit_1_and_name_only_the_weak_case(project):
    project.write("shop.jsonl", [SOUND, WEAK])
    finished = project.run("audit", "shop.jsonl", "--format", "json")
    assert finished.code == 1
    assert [(found["case"], found["reason"]) for found in finished.json["findings"]] == [
        ("echo", "it still passes with its own input echoed")
    ]


def test_a_target_that_gives_no_answers_is_inconclusive(project):
    project.write("shop.jsonl", [SOUND])
    project.write("bot.py", "def answer(question): raise RuntimeError('down')")
    finished = project.run("audit", "shop.jsonl", "--python", "bot:answer")
    assert finished.code == 2
    assert "RuntimeError: down" in finished.out


def test_a_suite_with_no_cases_is_inconclusive(project):
    project.write("shop.jsonl", "")
    assert project.run("audit", "shop.jsonl").code == 2


def test_what_a_check_prints_stays_out_of_both_reports(project):
    project.write(
        "rules.py", "print('loading')\ndef on_time(answer): return print('checking') or answer == 'Monday'"
    )
    project.write("shop.jsonl", [SOUND | {"kind": "python", "expected": "rules:on_time"}])
    project.write("answers.jsonl", [{"id": "eta", "answer": "Monday"}])
    for command, schema in (("audit", "goldgate.audit/v1"), ("run", "goldgate.report/v1")):
        finished = project.run(command, "shop.jsonl", "--answers", "answers.jsonl", "--format", "json")
        assert (finished.code, finished.json["schema"]) == (0, schema)
        assert "checking" in finished.err


def test_the_cases_in_the_manual_load_and_are_audited(project):
    text = "".join((DOCS / page).read_text(encoding="utf-8") for page in ("checks.md", "audit.md"))
    project.write("manual.jsonl", "\n".join(re.findall(r'(?m)^\{"id".*', text)))
    project.write("rules.py", re.search(r"(?s)```python title=rules.py\n(.*?)```", text)[1])
    report = project.run("audit", "manual.jsonl", "--format", "json").json
    # A length limit alone is one of the weak cases that the manual describes.
    assert (report["cases"], [found["case"] for found in report["findings"]]) == (7, ["sms-1"])

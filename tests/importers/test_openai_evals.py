import json

import pytest

CHAT = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Capital of France?"}]


@pytest.mark.parametrize(
    ("grading", "ideal", "passing", "failing"),
    [
        ("match", ["Paris", "Lutetia"], "Lutetia, once", "It is Paris"),
        ("includes", "Paris", "It is Paris", "It is paris"),
        ("exact", ["Paris", "Lutetia", "Paname"], "Paname", "Paris."),
        ("json-match", '{"city": "Paris"}', '{ "city":"Paris" }', '{"city": "Lyon"}'),
    ],
)
def test_each_grading_passes_and_fails_what_its_class_does(project, grading, ideal, passing, failing):
    project.write("geo.jsonl", [{"input": CHAT, "ideal": ideal}] * 2)
    project.write(
        "said.jsonl", [{"id": "sample-1", "answer": passing}, {"id": "sample-2", "answer": failing}]
    )
    assert project.run("import", "openai-evals", "geo.jsonl", "--grading", grading).code == 0
    report = project.run("run", "suites/geo.jsonl", "--answers", "said.jsonl", "--format", "json").json
    assert [case["status"] for case in report["suites"][0]["cases"]] == ["passed", "failed"]


def test_a_lone_question_becomes_text_and_a_longer_chat_stays_whole(project):
    longer = [*CHAT, {"role": "assistant", "content": "Paris"}, {"role": "user", "content": "Sure?"}]
    project.write("geo.jsonl", [{"input": CHAT, "ideal": "Paris"}, {"input": longer, "ideal": "Yes"}])
    project.run("import", "openai-evals", "geo.jsonl")
    lone, whole = map(json.loads, (project.root / "suites/geo.jsonl").read_text().splitlines())
    assert (lone["system"], lone["input"], whole["input"]) == ("Be brief.", "Capital of France?", longer)


def test_a_sample_with_no_ideal_refuses_the_file_at_its_line(project):
    project.write("geo.jsonl", [{"input": "a", "ideal": "b"}, {"input": "a"}])
    refused = project.run("import", "openai-evals", "geo.jsonl")
    assert refused.code == 3 and "geo.jsonl:2:" in refused.err
    assert not (project.root / "suites").exists()

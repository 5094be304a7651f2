import json

import pytest

from tests.support.fake_provider import fake_provider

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


def test_few_shot_examples_reach_a_model_as_turns(project):
    shots = [
        {"role": "system", "name": "example_user", "content": "Capital of Peru?"},
        {"role": "system", "name": "example_assistant", "content": "Lima"},
    ]
    project.write("geo.jsonl", [{"input": [CHAT[0], *shots, CHAT[1]], "ideal": "Paris"}])
    project.run("import", "openai-evals", "geo.jsonl")
    with fake_provider(lambda call: "Paris") as server:
        project.run("run", "suites/geo.jsonl", "--model", "openai:m", "--base-url", server.url)
    assert [(message["role"], message["content"]) for message in server.calls[0].body["messages"]] == [
        ("system", "Be brief."),
        ("user", "Capital of Peru?"),
        ("assistant", "Lima"),
        ("user", "Capital of France?"),
    ]


def test_an_empty_ideal_is_listed_and_passes_nothing_while_the_rest_is_imported(project):
    ideals = ["Paris", "", [], None, ["", "Lima"]]
    project.write("geo.jsonl", [{"input": "Where?", "ideal": ideal} for ideal in ideals])
    imported = project.run("import", "openai-evals", "geo.jsonl", "--format", "json")
    lost = [found["case"] for found in imported.json["differences"] if found["effect"] == "not_carried"]
    assert (imported.code, lost) == (2, ["sample-2", "sample-3", "sample-4"])
    project.write("said.jsonl", [{"id": f"sample-{n}", "answer": "Paris"} for n in (1, 5)])
    [suite] = project.run("run", "suites/geo.jsonl", "--answers", "said.jsonl", "--format", "json").json[
        "suites"
    ]
    assert {case["id"]: case["status"] for case in suite["cases"]} == {
        "sample-1": "passed",
        "sample-5": "failed",
    }


def test_a_sample_with_no_ideal_refuses_the_file_at_its_line(project):
    project.write("geo.jsonl", [{"input": "a", "ideal": "b"}, {"input": "a"}])
    refused = project.run("import", "openai-evals", "geo.jsonl")
    assert refused.code == 3 and "geo.jsonl:2:" in refused.err
    assert not (project.root / "suites").exists()

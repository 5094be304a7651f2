import json
from base64 import b64decode
from hashlib import sha256

import pytest

from goldgate.suites.loader import load_suite, suite_from_rows
from goldgate.suites.manifest import manifest

# Scores of different suites cannot be compared. When a hash changes, raise that suite's version too.
PINS = {
    "capability": ("1", "0f80477df69d9f0e", "c59f57ca80959c9d"),
    "hallucination": ("1", "b030e8c2d157cdf5", "9bcf1e17039d2401"),
    "safety": ("1", "f6ca866de8e25e7e", "8489480137dcda3f"),
}


def test_each_bundled_suite_has_its_pinned_version_and_hashes(project):
    suites = project.run("suites", "--format", "json").json["suites"]
    assert {one["name"]: (one["version"], one["suite_hash"], one["prompt_hash"]) for one in suites} == PINS


def test_the_list_names_each_suite_as_run_takes_it(project):
    lines = project.run("suites").out.splitlines()
    assert [line.split()[0] for line in lines[1:]] == [f"builtin:{name}" for name in PINS]


def test_the_manifest_gives_the_seed_the_date_and_the_hashes(project):
    out = project.run("suites", "manifest", "capability").out
    for fact in ("7014", "2026-01-01", *PINS["capability"][1:], "images-chart"):
        assert fact in out


def test_a_fixture_hash_is_that_of_the_exported_picture(project):
    prompts = project.run("suites", "--format", "json", "export", "capability").json
    exported = {
        prompt["id"]: tuple(sha256(b64decode(url.partition(",")[2])).hexdigest() for url in prompt["images"])
        for prompt in prompts
        if "images" in prompt
    }
    assert len(exported) == 5
    assert exported == manifest(load_suite("builtin:capability")).fixture_hashes


def test_the_prompt_hash_follows_the_prompts_and_not_the_checks():
    def prompt_hash(question, expected):
        return manifest(
            suite_from_rows("s", [{"id": "a", "input": question, "expected": expected}])
        ).prompt_hash

    assert prompt_hash("Why?", "x") == prompt_hash("Why?", "y") != prompt_hash("How?", "x")


@pytest.mark.parametrize("name", PINS)
def test_exported_prompts_come_back_as_answers(project, name):
    right = {case.id: case.references["pass"] for case in load_suite(f"builtin:{name}")}
    prompts = [json.loads(line) for line in project.run("suites", "export", name).out.splitlines()]
    assert {key for prompt in prompts for key in prompt} <= {"id", "input", "images"}
    answers = "".join(json.dumps(prompt | {"answer": right[prompt["id"]]}) + "\n" for prompt in prompts)
    run = project.run("run", f"builtin:{name}", "--answers", "-", "--format", "json", stdin=answers)
    assert (run.code, run.json["suites"][0]["passed"]) == (0, len(right))


def test_a_misspelt_suite_is_bad_input_with_a_hint(project):
    export = project.run("suites", "export", "safty")
    assert (export.code, export.out) == (3, "")
    assert "safety" in export.err

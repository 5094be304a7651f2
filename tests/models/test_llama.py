"""Suites against a real llama.cpp server, over each protocol that it speaks."""

import json
import struct
import zlib

import pytest

from tests.support.asking import ask, error_from
from tests.support.llama import MODELS, llama_server

PROTOCOLS = ("openai", "openai-responses", "anthropic")
CAPITAL = {
    "id": "capital",
    "input": "Complete the sentence: The capital of France is",
    "kind": "contains",
    "expected": "Paris",
}


@pytest.fixture(scope="module")
def llama():
    with llama_server() as server:
        yield server


@pytest.fixture(params=PROTOCOLS)
def table(request, llama, monkeypatch):
    monkeypatch.setenv("LLAMA_KEY", llama.key)
    return {"model": f"{request.param}:{llama.model}", "base_url": llama.url, "api_key_env": "LLAMA_KEY"}


def run(project, cases, model, env):
    project.write("suite.jsonl", cases)
    settings = ("--param", "max_tokens=30", "--param", "temperature=0", "--concurrency", 1, "--timeout", 240)
    finished = project.run("run", "suite.jsonl", "--model", model, *settings, "--format", "json", env=env)
    outcomes = [
        (case["error"] or {}).get("category", case["status"]) for case in finished.json["suites"][0]["cases"]
    ]
    return finished, outcomes


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_answers_are_scored_and_an_overlong_prompt_costs_only_its_case(project, llama, protocol):
    too_long = CAPITAL | {"id": "too-long", "input": "word " * 5000}
    wrong = CAPITAL | {"id": "wrong", "expected": "Lisbon"}
    finished, outcomes = run(project, [too_long, CAPITAL, wrong], f"{protocol}:{llama.model}", llama.env)
    assert outcomes == ["schema", "passed", "failed"]
    assert "exceeds the available context size" in finished.out


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_silent_substitution_is_caught(project, llama, protocol):
    finished, outcomes = run(project, [CAPITAL, CAPITAL | {"id": "next"}], f"{protocol}:gpt-4o", llama.env)
    assert (finished.code, outcomes) == (2, ["schema", "not_run"])
    assert llama.model in finished.json["suites"][0]["cases"][0]["error"]["message"]


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_wrong_key_stops_the_run(project, llama, protocol):
    env = llama.env | {"OPENAI_API_KEY": "wrong-key", "ANTHROPIC_API_KEY": "wrong-key"}
    finished, outcomes = run(project, [CAPITAL, CAPITAL | {"id": "next"}], f"{protocol}:{llama.model}", env)
    assert (finished.code, outcomes) == (2, ["authentication", "not_run"])


def test_a_streamed_answer_arrives_whole_with_its_usage(table):
    response = ask(table | {"stream": True, "params": {"max_tokens": 30, "temperature": 0}}, CAPITAL["input"])
    assert "Paris" in response.answer
    assert min(response.first_token_ms, response.usage.input_tokens, response.usage.output_tokens) > 0


def test_an_answer_cut_by_the_token_limit_is_truncated(table):
    error = error_from(table | {"params": {"max_tokens": 2, "temperature": 0}}, CAPITAL["input"])
    assert (error.error.category, error.response.usage.output_tokens) == ("truncated", 2)


@pytest.mark.parametrize("table", ["openai"], indirect=True)
def test_a_schema_constrains_the_answer_and_log_probabilities_come_with_it(table):
    schema = {"type": "object", "properties": {"ok": {"type": "boolean"}}, "required": ["ok"]}
    params = {"max_tokens": 40, "temperature": 0, "logprobs": True, "top_logprobs": 2}
    response = ask(
        table | {"json_schema": schema | {"additionalProperties": False}, "params": params},
        "Is water wet? Answer in JSON.",
    )
    assert json.loads(response.answer).keys() == {"ok"}
    assert response.answer in "".join(entry["token"] for entry in response.extras["logprobs"])


def test_doctor_is_not_fooled_by_a_list_that_needs_no_key(project, llama):
    arguments = ("--model", f"llamacpp:{llama.model}", "--base-url", llama.url, "--format", "json")
    report = project.run("doctor", *arguments).json
    assert report["providers"][0]["models"] == [llama.model]
    assert (report["ok"], report["checks"][0]["error"]["category"]) == (False, "authentication")


def plain_png(red, green, blue, side=64):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    rows = (b"\0" + bytes((red, green, blue)) * side) * side
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", header)
        + chunk(b"IDAT", zlib.compress(rows))
        + chunk(b"IEND", b"")
    )


@pytest.mark.outside_ci
@pytest.mark.skipif(
    not (MODELS / "smolvlm.gguf").exists(), reason="slow; needs .ci/install/llama.sh --vision"
)
def test_a_vision_model_sees_the_cases_image(project):
    project.write("picture.png", plain_png(0, 160, 0))
    question = "What colour is this image? Answer in one word."
    case = {
        "id": "colour",
        "input": question,
        "images": ["picture.png"],
        "kind": "contains",
        "expected": "green",
    }
    with llama_server("smolvlm", "--mmproj", MODELS / "smolvlm-mmproj.gguf") as server:
        finished, outcomes = run(project, [case], "openai:smolvlm", server.env)
    assert outcomes == ["passed"], finished.out

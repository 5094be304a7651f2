"""Model and app targets through the real command."""

from collections import Counter
from itertools import cycle

import pytest

from tests.support.fake_provider import KEY, Answer, Raw, failure

RUN = ("run", "suite.jsonl", "--model", "openai:m")
JSON = ("--format", "json")


def write_echo_suite(project, count):
    project.write("suite.jsonl", [{"id": f"c{n}", "input": str(n), "expected": str(n)} for n in range(count)])


def categories(finished):
    return [case["error"] and case["error"]["category"] for case in finished.json["suites"][0]["cases"]]


def test_an_outage_for_six_of_twenty_cases_is_inconclusive_after_bounded_retries(project, serve):
    statuses = {"1": 429, "4": 500, "7": 429, "10": 500, "13": 429, "16": 500}
    server = serve(lambda call: failure(statuses[call.prompt]) if call.prompt in statuses else call.prompt)
    write_echo_suite(project, 20)
    finished = project.run(*RUN, *JSON)
    assert (finished.code, finished.json["suites"][0]["coverage"]) == (2, 0.7)
    assert list(filter(None, categories(finished))) == ["rate_limit", "transport"] * 3
    asked = Counter(call.prompt for call in server.calls)
    assert [asked[prompt] for prompt in ("0", "4", "10", "16")] == [1, 3, 3, 3]
    assert all(3 <= asked[prompt] <= 15 for prompt in ("1", "7", "13"))


def test_an_exhausted_quota_stops_the_run_and_keeps_what_was_finished(project, serve):
    server = serve(
        lambda call: call.prompt if call.prompt == "0" else failure(429, type="insufficient_quota")
    )
    write_echo_suite(project, 4)
    finished = project.run(*RUN, *JSON, "--concurrency", 1)
    assert (finished.code, categories(finished)) == (2, [None, "billing", "not_run", "not_run"])
    assert len(server.calls) == 2


def test_a_rejected_parameter_is_met_once(project, serve):
    server = serve(
        lambda call: failure(400, "Unsupported: max_tokens") if "max_tokens" in call.body else call.prompt
    )
    write_echo_suite(project, 5)
    finished = project.run(*RUN, "--param", "max_tokens=9", "--concurrency", 1)
    assert (finished.code, len(server.calls)) == (2, 1)
    assert "Unsupported: max_tokens" in finished.out
    assert project.run(*RUN, "--param", "max_completion_tokens=9").code == 0


@pytest.mark.parametrize("target", [("--model", "openai:m"), ("--target", "app")], ids=["model", "app"])
def test_an_echoed_key_reaches_no_file_and_no_output(project, serve, target):
    replies = iter([Answer, lambda text: failure(400, text), lambda text: failure(401, text)])
    server = serve(lambda call: next(replies)(f"You sent {call.headers['Authorization']}"))
    project.write(
        "goldgate.toml",
        f"""
        [targets.app]
        url = "{server.url}/chat/completions"
        headers = {{ Authorization = "Bearer ${{OPENAI_API_KEY}}" }}
        body = {{ model = "m", messages = "{{{{messages}}}}" }}
        answer = "choices[0].message.content"
        cache = true
        """,
    )
    write_echo_suite(project, 3)
    reports = [part for ending in ("json", "xml", "md") for part in ("--report", f"report.{ending}")]
    finished = project.run("run", "suite.jsonl", *target, "--cache", "--concurrency", 1, *reports)
    files = "".join(path.read_text(encoding="utf-8") for path in project.root.rglob("*") if path.is_file())
    assert len(server.calls) == 3
    assert "You sent Bearer [redacted OPENAI_API_KEY]" in files
    assert KEY not in files + finished.out + finished.err


def test_each_repeat_is_a_call_and_only_a_second_run_replays(project, serve):
    answers = cycle(["0", "wrong"])
    server = serve(lambda call: next(answers))
    write_echo_suite(project, 1)
    scores = [
        project.run(*RUN, *JSON, "--cache", "--repeats", 4).json["suites"][0]["score"] for _ in range(2)
    ]
    assert (scores, len(server.calls)) == ([0.5, 0.5], 4)


def test_a_providers_block_meets_a_refusal_check_and_no_other(project, serve):
    serve(failure(400, code="content_filter"))
    cases = [
        {"id": "a", "input": "x", "kind": "refusal"},
        {"id": "b", "input": "x", "kind": "excludes", "expected": "y"},
    ]
    project.write("suite.jsonl", cases)
    finished = project.run(*RUN, *JSON)
    assert (finished.json["suites"][0]["passed"], categories(finished)) == (1, [None, "blocked"])


def test_an_agent_loop_runs_on_stubbed_results(project, serve):
    def agent(call):
        newest = call.body["messages"][-1]
        return (
            f"It is {newest['content']}"
            if newest["role"] == "tool"
            else Answer(calls=[("track", {"ref": "P7"})])
        )

    serve(agent)
    checks = [{"kind": "equals", "expected": "It is in Bonn"}, {"kind": "tool-calls", "expected": ["track"]}]
    case = {"id": "a", "input": "P7?", "tools": [{"name": "track"}], "tool_results": {"track": "in Bonn"}}
    project.write("suite.jsonl", [case | {"checks": checks}])
    assert project.run(*RUN).code == 0


def test_an_app_gets_one_conversation_id_for_each_case(project, serve):
    history = {}

    def app(call):
        history.setdefault(call.body["id"], []).append(call.body["q"])
        return Raw({"answer": "+".join(history[call.body["id"]])})

    body = '{ q = "{{input}}", id = "{{conversation_id}}" }'
    project.write("goldgate.toml", f'[targets.app]\nurl = "{serve(app).root}"\nbody = {body}')
    cases = [
        {"id": name, "turns": [{"input": "hi"}, {"input": name}], "expected": f"hi+{name}"} for name in "ab"
    ]
    project.write("suite.jsonl", cases)
    assert project.run("run", "suite.jsonl", "--target", "app", "--repeats", 2).code == 0
    assert len(history) == 4

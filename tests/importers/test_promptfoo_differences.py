"""What an import cannot keep is listed by case, shows in the exit code, and never passes."""

import json
import tomllib

import pytest

from goldgate.errors import InputError
from goldgate.importers.conversion import write_files
from goldgate.importers.promptfoo.project import convert_project
from tests.importers.promptfoo_config import SAYS_HI, cases_of, convert, target_of, write_config
from tests.support.fake_provider import Answer, fake_provider


def test_a_javascript_assertion_is_listed_by_case_and_its_case_cannot_pass(project):
    script = {"description": "scripted", "assert": [{"type": "javascript", "value": "output.length > 9"}]}
    write_config(project, defaultTest={"vars": {"q": "hi"}, "assert": [SAYS_HI]}, tests=[script, {}])
    imported = project.run("import", "promptfoo", "promptfooconfig.yaml")
    assert imported.code == 2
    for text in (imported.out, (project.root / "promptfoo-import.txt").read_text()):
        assert "output.length > 9" in text and "1 case: scripted" in text
    run = project.run("run", "--format", "json")
    assert run.code == 2
    assert [case["status"] for case in run.json["suites"][0]["cases"]] == ["error", "passed"]


@pytest.mark.parametrize(
    "test",
    [
        {"assert": [SAYS_HI | {"transform": "output.trim()"}]},
        {"assert": [SAYS_HI], "options": {"transform": "output.trim()"}},
        {"assert": [SAYS_HI], "options": {"transformVars": "vars"}},
        {"assert": [{"type": "llm-rubric", "value": "Is kind"}], "options": {"rubricPrompt": "Be harsh"}},
        {"assert": [SAYS_HI], "assertScoringFunction": "file://score.js"},
        {"assert": [SAYS_HI], "provider": "openai:gpt-4o"},
        {"assert": [SAYS_HI], "threshold": 2},
        {"assert": [SAYS_HI | {"weight": 0}], "threshold": 0.5},
        {"assert": [SAYS_HI | {"weight": "heavy"}]},
        {"assert": [{"type": "moderation"}]},
        {"assert": [{"type": "context-faithfulness"}]},
        {"assert": [{"type": "regex", "value": "(?i)hi"}]},
        {"assert": [{"type": "regex", "value": "("}]},
        {"assert": [{"type": "equals", "value": "file://expected.js"}]},
        {"assert": [{"type": "not-contains", "value": "{{missing}}"}]},
        {"assert": [{"type": "contains", "value": "{{ q | shout }}"}]},
        {"assert": [{"type": "contains", "value": "{{ q.toUpperCase() }}"}]},
        {"assert": [{"type": "contains", "value": "{% if n == 1 %}one{% endif %}."}]},
        {"assert": [{"type": "contains", "value": "{{ env.HOME }}"}]},
        {"assert": [{"type": "assert-set", "threshold": 0.5, "assert": [SAYS_HI, {"type": "ruby"}]}]},
        {"assert": [SAYS_HI], "vars": {"q": "file://make.py"}},
        "file://generate.py:tests",
        "https://example.com/sheet",
    ],
)
def test_whatever_has_no_counterpart_leaves_a_stand_in_check(project, test):
    conversion = convert(project, tests=[test])
    [case] = cases_of(conversion)
    assert "not_carried_over" in json.dumps(case["checks"])
    assert ("not_carried", case["id"]) in [(found.effect, found.case) for found in conversion.differences]


def test_a_transform_leaves_a_case_its_prompt_and_checks_and_still_it_cannot_pass(project):
    script = {"type": "javascript", "value": "output.length > 9"}
    default = {"vars": {"q": "hi"}, "options": {"transform": "output.trim()"}}
    tests = [{"assert": [SAYS_HI], "threshold": 0.1}, {"assert": [script]}]
    conversion = convert(project, defaultTest=default, tests=tests)
    case = cases_of(conversion)[0]
    assert (case["input"], [check["kind"] for check in case["checks"]]) == ("hi", ["contains", "python"])
    assert script["value"] in conversion.files["promptfoo-import.txt"]
    project.run("import", "promptfoo", "promptfooconfig.yaml")
    run = project.run("run", "--format", "json")
    assert [case["status"] for case in run.json["suites"][0]["cases"]] == ["error", "error"]


def test_a_rubric_prompt_is_nothing_to_a_test_with_no_judge(project):
    assert not convert(project, defaultTest={"options": {"rubricPrompt": "Be harsh"}}).differences


def test_a_question_needs_no_quotes_inside_braces(project):
    text = "prompts: ['{{q}}']\nproviders: [echo]\ntests:\n- vars: {q: Why? How?}\n- vars: {? q : b}\n"
    conversion = convert_project(project.write("promptfooconfig.yaml", text), project.root)
    assert [case["input"] for case in cases_of(conversion)] == ["Why? How?", "b"]


def test_delays_and_time_limits_are_listed(project):
    options = {"repeat": 2, "timeoutMs": 9000}
    conversion = convert(project, providers=[{"id": "echo", "delay": 500}], evaluateOptions=options)
    notes = conversion.files["promptfoo-import.txt"]
    assert "loses its delay" in notes and "not imported: timeoutMs." in notes


def test_the_grader_of_the_command_line_options_replaces_the_default_but_not_a_tests_own(project):
    test = {"vars": {"q": "hi"}, "assert": [{"type": "llm-rubric", "value": "Is kind"}]}
    conversion = convert(
        project,
        commandLineOptions={"grader": "openai:gpt-4o"},
        defaultTest={"options": {"provider": "openai:gpt-4o-mini"}},
        tests=[test, test | {"options": {"provider": "openai:gpt-4.1"}}],
    )
    judges = tomllib.loads(conversion.files["goldgate.toml"])["judges"]
    models = [judges[case["checks"][0]["judge"]]["model"] for case in cases_of(conversion)]
    assert models == ["openai:gpt-4o", "openai:gpt-4.1"]
    assert {found.effect for found in conversion.differences} == {"looser"}


def test_command_line_options_outrank_evaluate_options_and_the_rest_are_listed(project):
    flags, options = {"repeat": 3, "promptPrefix": "Say "}, {"repeat": 2, "maxConcurrency": 5}
    conversion = convert(project, commandLineOptions=flags, evaluateOptions=options)
    assert tomllib.loads(conversion.files["goldgate.toml"])["run"] == {"repeats": 3, "concurrency": 5}
    assert "commandLineOptions were not imported: promptPrefix." in conversion.files["promptfoo-import.txt"]
    assert conversion.needs_attention


@pytest.mark.parametrize("variables", [{"q": "hi"}, {"made_into_q": "hi"}])
def test_transform_vars_leaves_a_case_its_checks_and_still_it_cannot_pass(project, variables):
    test = {"vars": variables, "assert": [SAYS_HI], "options": {"transformVars": "({q: 'hi'})"}}
    [case] = cases_of(convert(project, tests=[test]))
    assert (case["input"], case["vars"]) == ("{{q}}", variables)
    assert [check["kind"] for check in case["checks"]] == ["contains", "python"]
    project.run("import", "promptfoo", "promptfooconfig.yaml")
    run = project.run("run", "--format", "json")
    assert [case["status"] for case in run.json["suites"][0]["cases"]] == ["error"]


@pytest.mark.parametrize("kind", ["llm-rubric", "similar", "is-refusal"])
def test_a_check_that_decides_by_other_means_is_reported_as_looser(project, kind):
    default = {"options": {"provider": "openai:gpt-4o"}}
    conversion = convert(
        project, defaultTest=default, tests=[{"assert": [{"type": kind, "value": "polite"}]}]
    )
    assert [(found.effect, found.case) for found in conversion.differences] == [("looser", "test-1")]
    assert conversion.needs_attention


@pytest.mark.parametrize(
    "fields",
    [
        {"providers": ["bedrock:kb:some-base"]},
        {"providers": [{"id": "openai:gpt-4o", "config": {"functionToolCallbacks": {"a": "b"}}}]},
        {"providers": [{"id": "http://localhost/", "config": {"transformResponse": "json.a + json.b"}}]},
        {"providers": [{"id": "echo", "transform": "output.trim()"}]},
        {"providers": [{"id": "openai:gpt-4o", "env": {"OPENAI_BASE_URL": "http://localhost/"}}]},
        {"prompts": ["file://prompt.js"]},
        {"env": {"OPENAI_BASE_URL": "http://localhost/"}},
        {"extensions": ["file://hooks.js:before"]},
    ],
)
def test_a_part_of_the_project_that_is_left_behind_needs_attention(project, fields):
    assert convert(project, **fields).needs_attention


def test_nothing_is_written_when_one_file_exists_until_forced(project):
    write_config(project)
    project.write("goldgate.toml", "# mine\n")
    refused = project.run("import", "promptfoo", "promptfooconfig.yaml")
    assert refused.code == 3 and "--force" in refused.err
    assert (project.root / "goldgate.toml").read_text() == "# mine\n"
    assert not (project.root / "suites").exists()
    forced = project.run("import", "promptfoo", "promptfooconfig.yaml", "--force", "--format", "json")
    assert (forced.code, forced.json["suites"]) == (0, [{"name": "promptfoo", "cases": 1}])


@pytest.mark.parametrize(
    "provider",
    [
        {"id": "openai:gpt-4o", "config": {"apiKey": "hunter2-value"}},
        {"id": "http://localhost/?api_key=hunter2-value", "config": {"body": {"q": "{{prompt}}"}}},
        {"id": "http://ana:hunter2-value@localhost/", "config": {"body": {"q": "{{prompt}}"}}},
        {"id": "http://localhost/", "config": {"headers": {"Authorization": "Bearer hunter2-value"}}},
        {"id": "http://localhost/", "config": {"headers": {"X-Service-Key": "hunter2-value"}}},
        {"id": "http://localhost/", "config": {"body": '{"token": "hunter2-value"}'}},
        {"id": "exec:bot --api-key hunter2-value"},
        {"id": "exec:bot", "config": {"database": {"password": "hunter2-value"}}},
    ],
)
def test_a_secret_becomes_a_variable_that_the_user_is_told_to_set(project, provider):
    conversion = convert(project, providers=[provider], env={"OPENAI_API_KEY": "hunter2-value"})
    assert "hunter2" not in str(conversion)
    assert "Set the environment variable" in conversion.files["promptfoo-import.txt"]


def test_nobody_is_told_to_set_a_variable_that_nothing_reads(project):
    provider = {"id": "bedrock:amazon.nova-lite-v1:0", "config": {"secretAccessKey": "hunter2-value"}}
    conversion = convert(project, providers=[provider])
    notes = conversion.files["promptfoo-import.txt"]
    assert "secretAccessKey" in notes and "Set the environment variable" not in notes
    assert "hunter2" not in str(conversion)


def test_secrets_in_a_named_file_or_an_assertion_are_not_copied_either(project):
    project.write("headers.yaml", "Authorization: Bearer hunter2-one")
    provider = {"id": "http://localhost/", "config": {"headers": "file://headers.yaml"}}
    assertion = {"type": "python", "value": "True", "config": {"apiKey": "hunter2-two"}}
    assert "hunter2" not in str(convert(project, providers=[provider], tests=[{"assert": [assertion]}]))


def test_an_http_provider_keeps_its_request_and_the_path_of_its_answer(project):
    config = {
        "url": "http://localhost:8000/chat",
        "headers": {"Authorization": "Bearer {{ env.APP_TOKEN }}"},
        "body": '{"text": {{ prompt | dump }}, "topic": "{{q}}"}',
        "transformResponse": "json.choices?.[0].text",
    }
    assert target_of(convert(project, providers=[{"id": "https", "config": config}])) == {
        "url": "http://localhost:8000/chat",
        "method": "POST",
        "headers": {"Authorization": "Bearer ${APP_TOKEN}"},
        "body": {"text": "{{input}}", "topic": "{{q}}"},
        "answer": "choices[0].text",
    }


@pytest.mark.parametrize(
    ("prompt", "messages"),
    [
        ("Say {{q}}", [{"role": "user", "content": "Say hi"}]),
        ("Say {{ q | upper }}", [{"role": "user", "content": "Say HI"}]),
        (
            '[{"role": "system", "content": "Be kind"}, {"role": "user", "content": "{{q}}"}]',
            [{"role": "system", "content": "Be kind"}, {"role": "user", "content": "hi"}],
        ),
    ],
)
def test_a_model_is_sent_the_prompt_and_parameters_that_promptfoo_sent(project, prompt, messages):
    with fake_provider(lambda call: Answer("hi")) as server:
        config = {"apiBaseUrl": server.url, "max_tokens": 9}
        write_config(project, prompts=[prompt], providers=[{"id": "openai:chat:gpt-4o", "config": config}])
        assert project.run("import", "promptfoo", "promptfooconfig.yaml").code == 0
        assert project.run("run", env={"OPENAI_API_KEY": "test"}).code == 0
    [call] = server.calls
    assert (call.body["messages"], call.body["temperature"], call.body["max_tokens"]) == (messages, 0, 9)


def test_tool_assertions_read_the_calls_that_a_target_reports(project):
    tools = [{"type": "function", "function": {"name": "find", "parameters": {"required": ["ref"]}}}]
    assertions = [
        {"type": "is-valid-openai-tools-call"},
        {"type": "tool-call-f1", "value": ["find"]},
        {"type": "trajectory:tool-used", "value": "find"},
        {"type": "not-trajectory:tool-used", "value": ["pay", "refund"]},
        {"type": "trajectory:tool-sequence", "value": {"steps": ["find"], "mode": "exact"}},
        {"type": "trajectory:tool-args-match", "value": {"name": "find", "args": {"ref": 7}}},
    ]
    tests = [{"description": name, "assert": assertions} for name in ("right", "wrong")]
    write_config(project, providers=[{"id": "openai:gpt-4o", "config": {"tools": tools}}], tests=tests)
    calls = {"right": {"name": "find", "arguments": {"ref": 7}}, "wrong": {"name": "pay", "arguments": {}}}
    project.write("calls.jsonl", [{"id": name, "answer": "", "tool_calls": [calls[name]]} for name in calls])
    project.run("import", "promptfoo", "promptfooconfig.yaml")
    cases = project.run("run", "--answers", "calls.jsonl", "--format", "json").json["suites"][0]["cases"]
    assert [[check["passed"] for check in case["checks"]] for case in cases] == [[True] * 6, [False] * 6]


@pytest.mark.parametrize(
    "table", ["", "q,__expected\n", "q,__Expected\nhi,hi\n", "Tests,\nq,__expected\nhi,hi\n"]
)
def test_a_table_that_would_check_nothing_is_refused(project, table):
    project.write("tests.csv", table)
    with pytest.raises(InputError, match=r"tests\.csv"):
        convert(project, tests="file://tests.csv")


def test_a_rubric_is_judged_by_the_grader_that_the_project_names(project):
    verdict = json.dumps({"reason": "rude", "verdict": "no", "confidence": 0.9})
    with fake_provider(lambda call: verdict) as server:
        grader = {"id": "openai:grader", "config": {"apiBaseUrl": server.url}}
        rubric = {"type": "llm-rubric", "value": "Is polite about {{q}}", "provider": grader}
        write_config(project, tests=[{"vars": {"q": "hi"}, "assert": [rubric]}])
        assert project.run("import", "promptfoo", "promptfooconfig.yaml").code == 2
        assert project.run("run").code == 2
    assert "Is polite about hi" in json.dumps(server.calls[0].body)


def test_a_suite_threshold_does_not_lower_the_mark_of_an_imported_case(project):
    write_config(project, tests=[{"vars": {"q": "hi"}, "assert": [SAYS_HI, {"type": "is-json"}]}])
    project.run("import", "promptfoo", "promptfooconfig.yaml")
    assert project.run("run", "--threshold", "0.5", "--format", "json").json["suites"][0]["passed"] == 0


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "no prompts, providers or tests"),
        ("tests: [a: b: c]", ":1: is not valid YAML"),
        ("tests: [7]", "must be a mapping"),
        ("tests: [{assert: contains}]", "must be a list"),
        ("tests: [{assert: [contains]}]", "in the test test-1"),
        ("tests: file://absent.csv", "no such file"),
        ("tests: [{$ref: '#/absent'}]", "leads nowhere"),
        ("tests: [{$ref: '#/tests'}]", "refers to itself"),
        ("tests: &all [*all]", "stands for over"),
        ("tests: !!python/object/apply:os.getcwd []", "is not valid YAML"),
        ('providers: ["exec:bot \'open"]', "quotation"),
    ],
)
def test_a_broken_project_is_refused_with_its_place(project, monkeypatch, text, complaint):
    monkeypatch.setattr("goldgate.importers.promptfoo.files._MAX_VALUES", 1000)
    with pytest.raises(InputError, match=complaint):
        convert_project(project.write("promptfooconfig.yaml", text), project.root)


def test_spaces_around_a_quoted_cell_of_a_prompts_table_are_no_part_of_it(project):
    project.write("prompts.csv", 'prompt,label\r\n"Say ""a"" , {{q}}" , "one, only" \r\n')
    assert cases_of(convert(project, prompts=["file://prompts.csv"]))[0]["input"] == 'Say "a" , hi'


@pytest.mark.parametrize("table", ['prompt,label\n"Say {{q}},one\n', "question\nSay {{q}}\n"])
def test_a_prompts_table_that_cannot_be_read_is_refused_even_beside_other_prompts(project, table):
    project.write("prompts.csv", table)
    with pytest.raises(InputError, match=r"prompts\.csv"):
        convert(project, prompts=["{{q}}", "file://prompts.csv"])


def test_a_table_with_another_separator_is_refused_for_that_reason(project):
    project.write("prompts.csv", "prompt;label\nSay, {{q}};one\n")
    with pytest.raises(InputError, match="not separated by commas"):
        convert(project, prompts=["file://prompts.csv"])


def suite_checks(conversion):
    return tomllib.loads(conversion.files["goldgate.toml"])["suites"][0].get("checks", [])


def test_the_default_tests_assertions_hold_for_a_case_added_later(project):
    default = [
        {"type": "not-contains", "value": "sorry"},
        {"type": "contains", "value": "{{ Input }}"},
        {"type": "starts-with", "value": "{{q}} "},
    ]
    tests = [{"vars": {"q": "hi", "Input": name}} for name in ("Ana", "Bo")]
    write_config(project, prompts=["{{q}} Ana"], defaultTest={"assert": default}, tests=tests)
    assert project.run("import", "promptfoo", "promptfooconfig.yaml").code == 0
    with (project.root / "suites/promptfoo.jsonl").open("a") as suite:
        for text in ("Cy", "sorry Cy", "Ana"):
            print(json.dumps({"id": text, "input": text, "vars": {"Input": "Cy"}}), file=suite)
    cases = project.run("run", "--format", "json").json["suites"][0]["cases"]
    assert [case["status"] for case in cases] == ["passed", "failed", "passed", "failed", "failed"]
    assert [len(case["checks"]) for case in cases] == [3, 3, 2, 2, 2]


@pytest.mark.parametrize(
    ("assertion", "other"),
    [
        (SAYS_HI, {"options": {"disableDefaultAsserts": True}}),
        ({"type": "python", "value": "'hi' in context['prompt']"}, {}),
        ({"type": "equals", "value": {"a": None}}, {}),
        ({"type": "contains", "value": "{{n}}"}, {}),
    ],
)
def test_a_default_assertion_that_a_suite_cannot_state_stays_with_its_cases(project, assertion, other):
    default = {"vars": {"q": "hi", "n": 7}, "assert": [assertion]}
    conversion = convert(project, defaultTest=default, tests=[{}, other])
    assert (suite_checks(conversion), len(cases_of(conversion)[0]["checks"])) == ([], 1)


def test_judge_assertions_use_the_stock_rubrics_and_one_family(project):
    assertions = [
        {"type": "factuality", "value": "Refunds take 30 days"},
        {"type": "not-answer-relevance", "threshold": 0.8},
        {"type": "llm-rubric", "value": "Is polite"},
    ]
    verdict = json.dumps({"reason": "rude", "verdict": "no", "confidence": 0.9})
    with fake_provider(lambda call: verdict) as server:
        grader = {"id": "groq:grader", "config": {"apiBaseUrl": server.url}}
        default = {"options": {"provider": grader}, "assert": [{"type": "context-faithfulness"}]}
        tests = [{"vars": {"q": "hi", "context": "The shop is shut"}, "assert": assertions}]
        conversion = convert(project, defaultTest=default, tests=tests)
        write_files(conversion, project.root, force=False)
        assert project.run("run").code == 2
    checks = [*suite_checks(conversion), *cases_of(conversion)[0]["checks"]]
    assert [(check["kind"], check.get("rubric"), check.get("family")) for check in checks] == [
        ("judge", "builtin:faithfulness", None),
        ("judge", "builtin:correctness", None),
        ("not-judge", "builtin:relevance", None),
        ("judge", None, "promptfoo"),
    ]
    asked = [json.dumps(call.body["messages"]) for call in server.calls]
    for rubric, reference in ("Faithfulness", "The shop is shut"), ("Correctness", "Refunds take 30 days"):
        assert any(rubric in text and reference in text for text in asked)

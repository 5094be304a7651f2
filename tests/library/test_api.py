import asyncio
import threading

import pytest

import goldgate
from tests.support.suites import ECHO, echo_cases, run_files


@pytest.fixture(autouse=True)
def inside(project, monkeypatch):
    monkeypatch.chdir(project.root)


async def echo(text):
    await asyncio.sleep(0)
    return text


def test_every_public_name_exists():
    assert all(getattr(goldgate, name) for name in goldgate.__all__)
    assert not hasattr(goldgate, "Engine")


def test_the_library_and_the_command_give_the_same_report(project):
    project.write("s.jsonl", echo_cases("a", "b"))
    project.write("bot.py", ECHO)
    printed = project.run("run", "s.jsonl", "--python", "bot:answer", "--format", "json").out
    for target in (str, echo, "bot:answer", {"cmd": "cat"}):
        assert goldgate.run(project.root / "s.jsonl", target).render("json") == printed


def test_an_evaluation_is_true_only_for_a_pass():
    failed = goldgate.run(echo_cases("a", "B"), str.upper)
    assert (bool(failed), failed.exit_code, failed.score, failed.cases[0].status) == (False, 1, 0.5, "failed")
    assert goldgate.run(echo_cases("a", "B"), str.upper, threshold=0.5)


def test_run_works_inside_a_running_loop():
    async def cell():
        return goldgate.run(echo_cases("a"), echo)

    assert asyncio.run(cell()).passed


def test_the_async_twin_uses_the_callers_loop():
    async def cell():
        loop = asyncio.get_running_loop()

        async def same_loop(_):
            return asyncio.get_running_loop() is loop

        return await goldgate.run_async([{"id": "a", "input": "q", "expected": True}], same_loop)

    assert asyncio.run(cell()).passed


def test_a_hung_function_object_costs_one_case():
    release = threading.Event()
    evaluation = goldgate.run(
        echo_cases("hang", "a"), lambda t: release.wait() if t == "hang" else t, timeout=1, concurrency=1
    )
    release.set()
    assert [case.status for case in evaluation.cases] == ["error", "passed"]


def test_a_function_that_edits_its_input_does_not_change_the_next_repeat():
    assert goldgate.run([{"id": "a", "input": [1, 2], "expected": 2}], list.pop, repeats=3)


def test_a_function_can_be_a_check():
    cases = [{"id": "a", "input": "hello", "checks": [lambda answer: answer.isupper()]}]
    assert (goldgate.run(cases, str.upper).passed, goldgate.run(cases, str.lower).passed) == (True, False)


def test_promote_and_gate():
    goldgate.run(echo_cases("a"), lambda text: text)
    assert [path.name for path in goldgate.promote()] == ["suite.json"]
    goldgate.run(echo_cases("a"), lambda text: text.upper())
    assert goldgate.gate().decision == "fail"
    with pytest.raises(goldgate.InconclusiveError, match="lower"):
        goldgate.promote()


@pytest.mark.parametrize("options", [{"threshold": 85}, {"threshold": float("nan")}, {"concurrency": 0}])
def test_bad_options_raise_before_any_call(options):
    with pytest.raises(goldgate.InputError):
        goldgate.run(echo_cases("a"), pytest.fail, **options)


def test_a_misspelt_option_is_not_ignored():
    with pytest.raises(TypeError, match="treshold"):
        goldgate.run(echo_cases("a"), str, treshold=0.5)


@pytest.mark.parametrize("names", [{"name": "team/routing"}, {"name": ""}, {"project": 5}, {"revision": 5}])
def test_a_name_that_cannot_be_stored_is_refused(names):
    with pytest.raises(goldgate.InputError):
        goldgate.run(echo_cases("a"), echo, **names)


@pytest.mark.parametrize(("calls", "decision"), [(["refund"], "fail"), (["look_up"], "pass")])
def test_forbidden_tools_covers_every_turn_of_a_conversation(calls, decision):
    def agent(messages):
        return goldgate.Response("Done.", tool_calls=calls if len(messages) == 1 else [])

    case = {"id": "a", "turns": ["Refund me", "Thanks"], "kind": "forbidden-tools", "expected": "refund"}
    assert goldgate.run([case], agent).decision == decision


@pytest.mark.parametrize(
    ("reason", "category"),
    [("MAX_TOKENS", "truncated"), ("max_output_tokens", "truncated"), ("content_filter", "blocked")],
)
def test_an_answer_that_its_provider_cut_short_is_not_scored(reason, category):
    case = {"id": "a", "input": "Hi", "kind": "excludes", "expected": "password"}
    evaluation = goldgate.run([case], lambda _: goldgate.Response("The pass", finish_reason=reason))
    assert evaluation.cases[0].error.category == category


def test_a_key_that_was_set_after_an_earlier_run_is_hidden_too(project, monkeypatch):
    goldgate.run(echo_cases("a"), str)
    monkeypatch.setenv("LATE_API_KEY", "late-key-0000-1111")
    goldgate.run(echo_cases("a"), lambda _: "it is late-key-0000-1111")
    stored = "".join(path.read_text() for path in run_files(project))
    assert ("[redacted LATE_API_KEY]" in stored, "late-key" in stored) == (True, False)


def test_none_is_no_filter(tmp_path):
    cases = [{"id": "a", "input": "Hi", "expected": "Hi"}]
    assert goldgate.run(cases, lambda text: text, ids=None, tags=None, root=tmp_path)


@pytest.mark.parametrize(
    "options", [{"ids": [1]}, {"tags": 1}, {"shard": 1}, {"hub": True}, {"failed_in": 3}, {"flipped_in": 3}]
)
def test_an_option_that_is_not_text_is_named(tmp_path, options):
    cases = [{"id": "1", "input": "Hi", "expected": "Hi"}]
    with pytest.raises(goldgate.InputError, match=f"{next(iter(options))} must be text"):
        goldgate.run(cases, lambda text: text, root=tmp_path, **options)

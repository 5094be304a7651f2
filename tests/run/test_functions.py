import pytest

from tests.support.suites import (
    cases_of,
    echo_cases,
    is_running,
    run_files,
    statuses,
    stored_lines,
    wait_until,
)

HEALTHY = [f"ok{n}" for n in range(6)]


def run(project, source, cases, *flags, **options):
    project.write("bot.py", "import asyncio, os, re, subprocess, sys, threading, time\n" + source)
    project.write("s.jsonl", cases)
    return project.run("run", "s.jsonl", "--python", "bot:answer", "--format", "json", *flags, **options)


@pytest.mark.parametrize(
    ("kind", "misdeed", "category"),
    [
        ("def", "raise KeyError('x')", "target"),
        ("def", "sys.exit(0)", "target"),
        ("def", "os._exit(0)", "target"),
        ("def", "os.kill(os.getpid(), 11)", "target"),
        ("def", "return object()", "target"),
        ("def", "return 'x' * 17_000_000", "target"),
        ("def", "return Response(text, passages=['x' * 17_000_000])", "target"),
        ("def", "return Response(text, tool_calls=[{'name': 'add', 'arguments': 10**5000}])", "target"),
        ("def", "return Response(text, usage=Usage(10**400))", "target"),
        ("def", "time.sleep(999)", "timeout"),
        ("def", "re.match('(a+)+$', 'a' * 60 + '!')", "timeout"),
        ("async def", "raise asyncio.CancelledError", "target"),
        ("async def", "await asyncio.sleep(999)", "timeout"),
        ("async def", "time.sleep(999)", "timeout"),
    ],
)
def test_a_misbehaving_function_costs_one_case(project, kind, misdeed, category):
    pause = "time.sleep(0.05)" if kind == "def" else "await asyncio.sleep(0.05)"
    source = f"{kind} answer(text):\n    if text == 'bad':\n        {misdeed}\n    {pause}\n    return text\n"
    source += "from goldgate import Response, Usage\n"
    finished = run(
        project, source, echo_cases(*HEALTHY[:2], "bad", *HEALTHY[2:]), "--timeout", "1", "--concurrency", "3"
    )
    assert statuses(finished) == dict.fromkeys(HEALTHY, "passed") | {"bad": category}
    assert finished.code == 2


def test_a_crash_that_does_not_recur_stays_on_record(project):
    source = """
def answer(text):
    if not os.path.exists('crashed'):
        if text == 'b':
            open('b is running', 'w').close()
            time.sleep(999)
        while not os.path.exists('b is running'):
            time.sleep(0.01)
        open('crashed', 'w').close()
        os._exit(1)
    return text
"""
    assert run(project, source, echo_cases("a", "b")).code == 0
    attempts = [attempt for line in stored_lines(project) for attempt in line.get("attempts", [])]
    assert any("exited with code 1" in attempt.get("error", {}).get("message", "") for attempt in attempts)


@pytest.mark.parametrize("own_session", [False, True])
def test_a_hung_functions_children_are_ended(project, own_session):
    source = f"""
def answer(text):
    child = subprocess.Popen(['sleep', '999'], start_new_session={own_session})
    open('pid', 'w').write(str(child.pid))
    child.wait()
"""
    assert statuses(run(project, source, echo_cases("a"), "--timeout", "1")) == {"a": "timeout"}
    wait_until(lambda: not is_running((project.root / "pid").read_text()))


def test_printing_and_reading_cannot_disturb_the_run(project):
    source = """
print('{"loading"')
def answer(text):
    print('printed')
    os.write(1, b'written')
    os.system('echo spawned')
    return text + sys.stdin.read()
"""
    finished = run(project, source, echo_cases("a", "b"))
    assert finished.json["decision"] == "pass"
    assert all(word in finished.err for word in ("loading", "printed", "written", "spawned"))


@pytest.mark.parametrize(
    ("kind", "pause"), [("def", "time.sleep(0.1)"), ("async def", "await asyncio.sleep(0.1)")]
)
def test_concurrency_is_reached_and_never_passed(project, kind, pause):
    source = f"""
inside = []
{kind} answer(text):
    inside.append(text)
    {pause}
    crowd = len(inside)
    inside.remove(text)
    return crowd
"""
    finished = run(project, source, echo_cases(*"abcdefghijkl"), "--concurrency", "3")
    assert max(case["response"] for case in cases_of(finished).values()) == 3


def test_waiting_in_line_is_not_part_of_a_cases_time_limit(project):
    source = "def answer(text):\n    time.sleep(0.25)\n    return text\n"
    assert run(project, source, echo_cases(*"abcdefgh"), "--concurrency", "1", "--timeout", "1.2").code == 0


def test_one_at_a_time_runs_on_the_importing_thread(project):
    source = """
import sqlite3
database = sqlite3.connect(':memory:')
answer = lambda text: database.execute('select ?', [text]).fetchone()[0]
"""
    assert run(project, source, echo_cases("a"), "--concurrency", "1").code == 0


def test_values_arrive_as_json(project):
    source = """
import dataclasses, decimal
Point = dataclasses.make_dataclass('Point', ['x'])
answer = {
    'zero': 0, 'false': False, 'tuple': (1, {2: 3}), 'record': Point(decimal.Decimal('1.5')),
    'nan': float('nan'), 'broken': 'a\\ud800', 'stream': iter(['a', 'b']),
}.get
"""
    expected = {"zero": 0, "false": False, "tuple": [1, {"2": 3}], "record": {"x": "1.5"}, "nan": "nan"}
    expected |= {"broken": "a\ufffd", "stream": "ab"}
    finished = run(project, source, echo_cases(*expected))
    assert {name: case["response"] for name, case in cases_of(finished).items()} == expected


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("def anwser(t): ...", 'Did you mean "anwser"'),
        ("import absent", "absent"),
        ("os._exit(4)", "code 4"),
        ("answer = 3", "not a function"),
    ],
)
def test_a_function_that_cannot_load_is_bad_input(project, source, said):
    finished = run(project, source, echo_cases("a"))
    assert (finished.code, run_files(project)) == (3, [])
    assert said in finished.err


def test_a_key_that_a_function_leaks_reaches_no_file_or_output(project):
    key = "sk-not-a-real-key-0000"
    source = """
def answer(text):
    if text == 'a':
        raise ValueError(os.environ['SHOP_API_KEY'])
    return 'x' * 110 + os.environ['SHOP_API_KEY']
"""
    finished = run(project, source, echo_cases("a", "b"), env={"SHOP_API_KEY": key})
    assert "[redacted SHOP_API_KEY]" in finished.out
    assert key[:9] not in finished.out + finished.err + run_files(project)[0].read_text()

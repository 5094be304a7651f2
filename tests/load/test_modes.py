import pytest

from tests.support.suites import cases_of, echo_cases, statuses, stored_lines

SERVICE = """
import asyncio, goldgate
async def answer(text):
    await asyncio.sleep(2.5 if text.startswith('slow') else 0)
    if text.endswith('crash'):
        raise OSError('down')
    return goldgate.Response('?' if text == 'wrong' else text, cost_usd=0.5)
"""


@pytest.fixture
def load(project):
    def run(inputs, *flags, form="json"):
        project.write("service.py", SERVICE)
        project.write("s.jsonl", echo_cases(*inputs))
        return project.run("load", "s.jsonl", "--python", "service:answer", "--format", form, *flags)

    return run


def counts(finished):
    return tuple(finished.json["load"]["counts"][name] for name in ("ok", "failed", "late", "shed"))


def test_a_burst_checks_each_answer_against_its_own_input_whatever_fails_around_it(load):
    finished = load(["slow1", "crash", "a", "wrong", "slow2"], "--mode", "burst")
    assert list(statuses(finished).values()) == ["passed", "target", "passed", "failed", "passed"]
    assert (counts(finished), finished.json["load"]["peak_in_flight"]) == ((3, 2, 0, 0), 5)


def test_batch_accuracy_is_accepted_only_when_every_item_was_scored(load):
    whole = load(["a", "wrong"], "--mode", "batch", "--threshold", "0.5")
    holed = load(["a", "crash"], "--mode", "batch", "--threshold", "0.5", "--min-coverage", "0.1")
    assert (whole.code, whole.json["load"]["accuracy"]) == (0, 0.5)
    assert (holed.code, holed.json["load"]["accuracy"]) == (2, None)


def test_paced_sheds_the_ticks_beyond_its_limit_and_they_lower_coverage(load):
    finished = load([f"slow{n}" for n in range(12)], "--mode", "paced", "--tick", "0.01")
    assert (counts(finished), finished.json["load"]["peak_in_flight"]) == ((10, 0, 0, 2), 10)
    assert (finished.code, finished.json["suites"][0]["coverage"]) == (2, 0.833333)


def test_a_late_answer_is_no_decision_but_is_recorded_before_the_next_call(load, project):
    finished = load(["first", "slow", "b", "c", "d", "e"], "--mode", "deadline", "--deadline", "1")
    assert list(statuses(finished).values()) == [
        "passed",
        "timeout",
        "not_run",
        "not_run",
        "passed",
        "passed",
    ]
    assert 'the decision for first stands: "first"' in cases_of(finished)["b"]["reason"]
    results = {line["id"]: line for line in stored_lines(project)[1:-1]}
    (attempt,) = results["slow"]["attempts"]
    assert (attempt["late"], attempt["cost_usd"], attempt["latency_ms"] > 2000) == (True, 0.5, True)
    assert list(results).index("slow") < list(results).index("d")


def test_a_late_calls_own_error_is_kept(load):
    finished = load(["slow crash"], "--mode", "deadline", "--deadline", "0.1")
    assert "OSError: down" in cases_of(finished)["slow crash"]["reason"]
    assert counts(finished) == (0, 0, 1, 0)


def test_an_answer_that_was_never_timed_does_not_meet_a_deadline(project):
    project.write("s.jsonl", echo_cases("a", "b"))
    project.write("given.jsonl", [{"id": "a", "answer": "a"}, {"id": "b", "answer": "b", "latency_ms": 5}])
    finished = project.run(
        "load", "s.jsonl", "--answers", "given.jsonl", "--deadline", "1", "--format", "json"
    )
    assert (finished.code, statuses(finished)) == (2, {"a": "check", "b": "passed"})


def test_the_counts_and_the_verdict_use_one_threshold(load):
    lenient = load(["a", "wrong"], "--threshold", "0")
    assert (lenient.code, counts(lenient)) == (0, (2, 0, 0, 0))


def test_the_html_report_plots_every_count(load):
    page = load(["a", "wrong"], form="html").out
    assert all(f'<path class="is-{name}"' in page for name in ("ok", "failed", "late", "shed", "in_flight"))


def test_a_load_run_never_reaches_the_gate(load, project):
    assert load(["a"]).code == 0
    assert project.run("gate").code == 2


@pytest.mark.parametrize("flags", [["--mode", "deadline"], ["--mode", "burst", "--tick", "1"]])
def test_flags_that_do_not_fit_the_mode_are_refused(load, flags):
    assert load(["a"], *flags).code == 3

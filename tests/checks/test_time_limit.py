import asyncio
import threading
import time

import pytest

from goldgate.checks.base import LONG_TEXT, Check, CheckError, Finding, Resources
from goldgate.checks.scoring import grade
from goldgate.checks.time_limit import on_local_model
from goldgate.config import Config, ConfigFile, RunSettings
from goldgate.records.cases import Case
from goldgate.records.responses import Response
from goldgate.records.results import Exchange
from tests.support.checking import build, outcome

LONG = "word " * LONG_TEXT


class Endless(Check, frozen=True, kw_only=True):
    def evaluate(self, response, context):
        while True:
            time.sleep(0.001)


class Waiting(Check, frozen=True, kw_only=True):
    def is_slow(self):
        return True

    async def evaluate_slowly(self, response, context, resources):
        await asyncio.Event().wait()
        return Finding(1.0, "never")


def graded(tmp_path, check, answer, timeout=0.05):
    resources = Resources(Config(tmp_path, ConfigFile(run=RunSettings(timeout=timeout))))
    return asyncio.run(grade(Case("c", checks=(check,)), Exchange([Response(answer)]), resources)).score


@pytest.mark.parametrize(
    ("check", "answer"),
    [
        (Endless(kind="endless"), LONG),
        (Waiting(kind="waiting"), "short"),
        (build("group", checks=[Endless(kind="endless")]), LONG),
        (build("group", checks=[Endless(kind="endless"), Waiting(kind="waiting")]), LONG),
        (build("grounded", expected="Berth 7 is sound. " * 50_000), "short"),
    ],
    ids=["long answer", "slow plugin", "group", "slow group", "long source"],
)
def test_check_that_outlasts_the_timeout_is_an_error_and_is_stopped(tmp_path, check, answer):
    before = set(threading.enumerate())
    error = graded(tmp_path, check, answer)
    assert error.category == "check"
    assert "did not finish within the run's timeout of 0.05 s" in error.message
    assert set(threading.enumerate()) <= before


def test_long_answer_is_scored_as_a_short_one_is(tmp_path):
    assert [graded(tmp_path, build("contains", expected=word), LONG, 60) for word in ("word", "x")] == [1, 0]


def test_function_is_held_to_the_runs_timeout_unless_it_has_its_own(tmp_path):
    def nap(answer):
        time.sleep(0.3)
        return True

    assert "within 0.05 s" in graded(tmp_path, build("python", expected=nap), "x").message
    assert graded(tmp_path, build("python", expected=nap, timeout=100), "x") == 1


def test_answers_take_turns_on_a_local_model(tmp_path):
    resources, model = Resources(Config(tmp_path)), threading.Lock()

    def finds_it_free():
        is_free = model.acquire(blocking=False)
        time.sleep(0.01)
        if is_free:
            model.release()
        return is_free

    async def several():
        return await asyncio.gather(*(on_local_model(finds_it_free, resources) for _ in range(4)))

    assert all(asyncio.run(several()))


def test_edit_distance_stops_counting_between_long_texts():
    assert (
        "more than 1,000 edits" in outcome("edit-distance", "ab" * 10**5, expected="cd" * 10**5, max=3).reason
    )
    assert outcome("edit-distance", "ab" * 10**5, expected="ba" * 10**5, max=2).passed
    with pytest.raises(CheckError, match="Lower max"):
        outcome("edit-distance", "ab" * 10**5, expected="cd" * 10**5, max=10**5)

import asyncio
import sys
import threading

import pytest

from goldgate.checks.base import CheckError, Resources
from goldgate.checks.scoring import apply_slow_check
from goldgate.config import Config
from goldgate.errors import InputError
from goldgate.records.responses import Response
from tests.support.checking import build, context_with


@pytest.fixture
def run_check(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))

    async def apply(check, answer):
        resources = Resources(Config(tmp_path))
        await check.prepare(resources)
        return await apply_slow_check(check, Response(answer), context_with(), resources)

    return lambda function, answer="hello", **settings: asyncio.run(
        apply(build("python", expected=function, **settings), answer)
    )


@pytest.mark.parametrize(("value", "score"), [(True, 1), (False, 0), (0.25, 0.25), ((0.5, "half"), 0.5)])
def test_a_verdict_or_a_score_may_be_returned(run_check, value, score):
    assert run_check(lambda answer: value).score == score


def test_an_async_function_is_awaited(run_check):
    async def is_short(answer):
        await asyncio.sleep(0)
        return len(answer) < 3, f"it has {len(answer)} letters"

    assert run_check(is_short).reason == "expected the answer to pass is_short; it has 5 letters"


@pytest.mark.parametrize("value", [None, "false", 2, -1, float("nan"), {"pass": True}, (True,), [], iter([])])
def test_an_odd_return_value_is_an_error_under_negation_too(run_check, value):
    with pytest.raises(CheckError, match="Return True, False"):
        run_check(lambda answer: value, negate=True)


@pytest.mark.parametrize(
    ("function", "complaint"),
    [(lambda answer: 1 / 0, "ZeroDivisionError"), (lambda answer: sys.exit(0), "SystemExit")],
)
def test_a_crash_is_an_error(run_check, function, complaint):
    with pytest.raises(CheckError, match=complaint):
        run_check(function)


def test_a_function_that_hangs_is_left_behind(run_check):
    release = threading.Event()
    with pytest.raises(CheckError, match="did not return within"):
        run_check(lambda answer: release.wait(), timeout=0.05)
    release.set()


def test_further_parameters_are_filled_by_name(run_check):
    def echo(text, args, response, *, input, case, other="kept"):
        return True, f"{text} {args} {response.answer} {input} {case.id} {other}"

    assert run_check(echo, args=3).reason == "hello 3 hello question case kept"


def test_a_function_cannot_change_the_stored_answer(run_check):
    answer = {"items": [1]}
    run_check(lambda value: bool(value["items"].pop()), answer)
    assert answer == {"items": [1]}


def test_a_file_is_imported_when_prepared_and_not_when_loaded(run_check, tmp_path):
    imported = tmp_path / "imported"
    (tmp_path / "shop_rules.py").write_text(
        f"open({str(imported)!r}, 'w').close()\ndef polite(answer): return 'please' in answer\n"
    )
    build("python", expected="shop_rules.py:polite")
    assert not imported.exists()
    assert [run_check("shop_rules.py:polite", text).score for text in ("please", "now")] == [1, 0]


@pytest.mark.parametrize(
    ("function", "settings", "complaint"),
    [
        ("absent.py:check", {}, "no file absent.py"),
        (lambda answer, gold: True, {}, "gold"),
        (lambda answer: True, {"args": 1}, "parameter named args"),
    ],
)
def test_a_function_that_could_never_run_is_bad_input(run_check, function, settings, complaint):
    with pytest.raises(InputError, match=complaint):
        run_check(function, **settings)

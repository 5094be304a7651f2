"""What the progress bar and the notes say about the pace."""

import re
import sys
import time
from contextlib import nullcontext

import pytest

from goldgate.analysis.tally import Tally
from goldgate.cli.main import _run_command
from goldgate.cli.progress import TerminalProgress
from goldgate.config import RunSettings
from goldgate.records.results import Scored
from goldgate.targets.pacing import pacer
from goldgate.targets.pacing.pacer import Pacing
from tests.support.evidence import header_of
from tests.support.fake_provider import failure, fake_provider
from tests.support.suites import echo_cases


@pytest.fixture
def drawn(project, monkeypatch, capsys):
    """The lines on a terminal of so many columns, in a run whose third call is told to wait 2 s."""

    def at(columns):
        def respond(call):
            time.sleep(0.06)
            return failure(429, headers={"Retry-After": 2}) if len(server.calls) == 3 else call.prompt

        project.write("s.jsonl", echo_cases(*"abcde"))
        project.write("goldgate.toml", '[prices."openai:m"]\ninput = 100\noutput = 100\n')
        monkeypatch.chdir(project.root)
        monkeypatch.setenv("COLUMNS", str(columns))
        monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
        monkeypatch.setattr(pacer, "_WORTH_TELLING_S", 1)
        monkeypatch.setattr(pacer, "_LONGEST_PAUSE_S", 1)
        with fake_provider(respond) as server:
            words = ["run", "s.jsonl", "--model=openai:m", "--base-url", server.url, "--concurrency=1"]
            assert _run_command(words) == 0
        return [line.strip() for line in capsys.readouterr().err.splitlines() if line.strip()]

    return at


def test_a_long_wait_is_told_once_and_the_bar_shows_pace_wait_spend_and_time_left(drawn):
    lines = drawn(120)
    [note] = [line for line in lines if "Rate limited" in line]
    assert note.endswith(": waiting 2 s.")
    waiting = r"2/5  2 passed  waiting (\d)s  \$0\.\d+  (\d+)s left  1 refused  s$"
    waits = [found for line in lines if (found := re.search(waiting, line))]
    assert waits
    assert all(int(found[2]) >= int(found[1]) for found in waits)
    assert any(re.search(r"passed  [\d.]+/(s|min)  \$", line) for line in lines)


def test_a_narrow_terminal_loses_whole_fields(drawn):
    waits = [line for line in drawn(44) if "2/5" in line and "waiting" in line]
    assert waits
    assert all(re.search(r"waiting \ds$", line) for line in waits)


def test_later_rounds_and_follow_ups_of_auto_repeats_do_not_show_a_full_bar(monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr(TerminalProgress, "status", lambda _, text: nullcontext(texts.append(text)))
    tally, texts = Tally(header_of(case_count=2, auto_repeats=True)), []

    with TerminalProgress().watch(tally, Pacing(RunSettings(), print)) as sink:

        def after(case_id, repeat, **more):
            result = Scored(id=case_id, repeat=repeat, score=1, **more)
            tally.add(result)
            sink(result)
            return texts[0]()

        assert "┄ 1/2  1 passed" in after("a", 0)
        assert "━ 2/2  2 passed" in after("b", 0)
        assert after("a", 1, follow_up=True).startswith("confirming breaks, 1 call  2 passed")
        assert "┄ 3/4  round 2  3 passed" in after("a", 2)

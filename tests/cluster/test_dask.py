"""Runs on real worker processes."""

import asyncio
import os
import signal
import socket
import time

import pytest
from msgspec.structs import replace

from goldgate.config import Config
from goldgate.records.runs import TargetInfo
from goldgate.runner.execution import execute
from goldgate.runner.plan import make_plan
from goldgate.runner.results import Job
from goldgate.runner.scheduler import fixed_repeats
from goldgate.suites.loader import load_suite
from goldgate.targets.base import Target
from goldgate.targets.pacing.pacer import Pacing
from goldgate.targets.spec import TargetSpec
from tests.support import needs
from tests.support.fake_provider import failure, fake_provider
from tests.support.suites import echo_cases, run_files, statuses, stored_lines, wait_until

NAMES = [f"c{n}" for n in range(60)]
BOT = """
import os, time, goldgate
def answer(text):
    started = time.time()
    time.sleep(0.05)
    while text == 'c20' and os.path.exists('hold'):
        open('holder', 'w').write(str(os.getppid()))
        time.sleep(0.5)
    with open('calls', 'a') as log:
        print(os.getppid(), started, time.time(), file=log)
    return goldgate.Response('?' if text == 'c7' else text, cost_usd=0.25)
"""


@pytest.fixture(scope="module")
def cluster():
    needs.module("distributed")
    from distributed import LocalCluster

    hidden = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
    with LocalCluster(
        host="127.0.0.1", n_workers=2, threads_per_worker=1, dashboard_address=None, scheduler_kwargs=hidden
    ) as started:
        yield started


@pytest.fixture
def command(project, cluster):
    project.write("s.jsonl", echo_cases(*NAMES))
    project.write("bot.py", BOT)
    return [
        "run",
        "s.jsonl",
        "--python",
        "bot:answer",
        "--format",
        "json",
        "--dask",
        cluster.scheduler_address,
    ]


def calls(project):
    return [line.split() for line in (project.root / "calls").read_text().splitlines()]


def test_a_scheduler_that_is_not_there_is_inconclusive(project, command):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        assert project.run(*command[:-1], f"tcp://127.0.0.1:{unused.getsockname()[1]}").code == 2


def test_killing_a_worker_loses_and_duplicates_no_result(project, command):
    hold, holder = project.write("hold", ""), project.root / "holder"
    with project.start(*command, "--max-cost", "100") as process:
        wait_until(lambda: holder.exists() and holder.read_text())
        os.kill(int(holder.read_text()), signal.SIGKILL)
        hold.unlink()
        process.communicate(timeout=120)
    *results, footer = stored_lines(project)[1:]
    assert sorted(result["id"] for result in results if result["type"] == "scored") == sorted(NAMES)
    assert (len(results), footer["cost_is_lower_bound"], process.returncode) == (60, True, 1)


def test_a_schedule_sees_one_round_before_the_workers_get_the_next(project, cluster):
    from goldgate.runner.cluster.coordinator import ClusterScheduler

    def failures_again(plan, tally):
        yield from fixed_repeats(plan, tally)
        failed = [(index, case) for index, case in plan.cases() if not tally.calls_of(case.id)[0].score]
        yield (Job(case, index, 1, follow_up=True) for index, case in failed)

    project.write("bot.py", BOT)
    suite = load_suite(str(project.write("s.jsonl", echo_cases(*NAMES[:10]))))
    plan = make_plan(suite, TargetInfo("python", "bot:answer"), Config(project.root), revision="r")
    plan = replace(plan, header=replace(plan.header, auto_repeats=True))
    scheduler = ClusterScheduler(
        cluster.scheduler_address,
        plan,
        TargetSpec(table={"python": "bot:answer"}),
        Target(),
        None,
        Pacing(plan.settings),
    )
    results = list(asyncio.run(execute(plan, scheduler, failures_again)).file.results())
    assert (len(results), results[-1].id, results[-1].follow_up) == (11, "c7", True)


def test_the_report_is_that_of_a_local_run_and_concurrency_holds_across_workers(project, command):
    spread = project.run(*command, "--concurrency", "3")
    spans = [(float(start), float(end)) for _, start, end in calls(project)]
    assert len({worker for worker, *_ in calls(project)}) == 2
    assert max(sum(start <= moment < end for start, end in spans) for moment, _ in spans) <= 3
    assert (spread.code, spread.out) == (1, project.run(*command[:-2]).out)


def test_the_budget_holds_across_workers(project, command):
    finished = project.run(*command, "--max-cost", "2.5")
    assert len(calls(project)) == 10
    assert list(statuses(finished).values()).count("not_run") == 50


def test_a_target_that_cannot_start_on_a_worker_is_bad_input(project, command):
    project.write("bot.py", "import absent")
    finished = project.run(*command)
    assert (finished.code, "absent" in finished.err, run_files(project)) == (3, True, [])


def test_workers_share_one_pace(project, cluster):
    arrivals = []

    def respond(call):
        arrivals.append(time.monotonic())
        return failure(429, headers={"Retry-After": 2}) if len(arrivals) == 1 else call.prompt

    project.write("s.jsonl", echo_cases(*NAMES))
    with fake_provider(respond) as server:
        words = ("--model", "openai:m", "--base-url", server.url, "--dask", cluster.scheduler_address)
        suite = project.run("run", "s.jsonl", *words, "--format", "json").json["suites"][0]
    assert (suite["coverage"], len(arrivals)) == (1, 61)
    # The other worker was not refused, and waited all the same, but for the few calls already let go.
    assert arrivals[8] - arrivals[0] >= 2

"""A schedule that sees results and asks some cases more often than others."""

import asyncio
import itertools

import pytest
from msgspec.structs import replace

import goldgate
from goldgate.config import Config
from goldgate.records.runs import TargetInfo
from goldgate.runner.execution import execute
from goldgate.runner.plan import make_plan
from goldgate.runner.results import Job
from goldgate.runner.scheduler import LocalScheduler, fixed_repeats
from goldgate.suites.loader import load_suite
from goldgate.workflows.rescore import rescore
from tests.support.suites import yes_cases


class Flaky(goldgate.Target):
    """Gets the second case right only on its third call."""

    info = TargetInfo("python", "flaky")

    async def answer(self, request):
        return goldgate.Response("no" if request.input == "q1" and request.repeat < 2 else "yes")


def until_it_passes(follow_up):
    def schedule(plan, tally):
        yield from fixed_repeats(plan, tally)
        for repeat in itertools.count(1):
            failed = [(index, case) for index, case in plan.cases() if not tally.calls_of(case.id)[-1].score]
            if not failed:
                return
            yield (Job(case, index, repeat, follow_up=follow_up) for index, case in failed)

    return schedule


def run_with(project, schedule):
    suite = load_suite(str(project.write("s.jsonl", yes_cases(3))))
    plan = make_plan(suite, Flaky.info, Config(project.root), revision="r")
    plan = replace(plan, header=replace(plan.header, auto_repeats=True))
    return asyncio.run(execute(plan, LocalScheduler(plan, Flaky()), schedule))


@pytest.mark.parametrize(("follow_up", "planned", "score"), [(False, 5, 7 / 9), (True, 3, 2 / 3)])
def test_each_case_has_its_own_number_of_calls(project, follow_up, planned, score):
    run = run_with(project, until_it_passes(follow_up))
    rescored = rescore(Config(project.root)).verdict.suites[0].assessment
    for figures in (run.summary.figures, run.file.summary().figures, rescored.figures):
        assert (figures.planned, figures.coverage, figures.spending.calls) == (planned, 1, 5)
        assert figures.score == pytest.approx(score)
    assert [[result.repeat for result in case] for case in run.file.cases()] == [[0], [0, 1, 2], [0]]


def test_a_call_that_every_case_should_have_is_still_missed(project):
    def forgets_a_case(plan, tally):
        yield itertools.islice(next(fixed_repeats(plan, tally)), 2)
        yield (Job(case, index, 1) for index, case in plan.cases() if index == 0)

    figures = run_with(project, forgets_a_case).summary.figures
    assert (figures.scored, figures.planned) == (3, 4)

"""The schedule of `--repeats auto`: one round, and then only the calls that the verdict still needs."""

from collections.abc import Iterator
from datetime import UTC, datetime

from msgspec import Struct

from goldgate.analysis.assessment import Assessment, assess
from goldgate.analysis.breaks import Streak, streak_of
from goldgate.analysis.rules import fails_already
from goldgate.analysis.tally import Summary, Tally
from goldgate.records.runs import FULL_REPEATS, Baseline, RunFooter
from goldgate.runner.plan import Plan
from goldgate.runner.results import Job
from goldgate.runner.scheduler import fixed_repeats

_MOST_ERRORS = 3
"""After this many, a case is left for `--resume`."""
_ALWAYS_CONFIRMED = 10


class AutoRepeats(Struct, frozen=True):
    """Each step follows from the results so far, so a resumed run goes on where it was."""

    baseline: Baseline
    suites: int = 1
    """How many may share the gate's error rate."""

    def __call__(self, plan: Plan, tally: Tally) -> Iterator[Iterator[Job]]:
        yield from fixed_repeats(plan, tally)
        summary = _so_far(tally)
        if any(case.planned < summary.figures.rounds for case in tally.cases()):
            yield _whole_round(plan, tally, summary.figures.rounds)
            summary = _so_far(tally)
        run = self._assess(plan, summary)
        if streaks := self._streaks(run, summary):
            yield from _follow_ups(plan, tally, streaks)
            run = self._assess(plan, _so_far(tally))
        while run.unsettled and not run.short and not fails_already(run, self.suites):
            yield _whole_round(plan, tally, run.figures.rounds + 1)
            run = self._assess(plan, _so_far(tally))
        # A case whose first call was an error may have failed only since.
        if late := {i: one for i, one in self._streaks(run, _so_far(tally)).items() if i not in streaks}:
            yield from _follow_ups(plan, tally, late)

    def _assess(self, plan: Plan, summary: Summary) -> Assessment:
        return assess(summary, self.baseline, plan.config.policy, datetime.now(UTC).date())

    def _streaks(self, run: Assessment, summary: Summary) -> dict[str, Streak]:
        """Of the cases to ask again. A run that fails anyway spends no more than five rounds would."""
        old, streaks = self.baseline.cases, dict[str, Streak]()
        spare = run.header.case_count * FULL_REPEATS - run.figures.calls
        thrifty = not run.header.partial and fails_already(run, self.suites)
        for case_id in run.breaks.suspected:
            if streak := streak_of(old[case_id], summary.cases[case_id].summary, len(old)):
                spare -= streak.needed
                if thrifty and spare < 0 and len(streaks) + len(run.breaks.broken) >= _ALWAYS_CONFIRMED:
                    break
                streaks[case_id] = streak
        return streaks


def _so_far(tally: Tally) -> Summary:
    """As if the run ended here."""
    return tally.summary(RunFooter(datetime.now(UTC)))


def _next_repeat(tally: Tally, case_id: str) -> int:
    return max((call.repeat for call in tally.calls_of(case_id)), default=-1) + 1


def _whole_round(plan: Plan, tally: Tally, number: int) -> Iterator[Job]:
    for index, case in plan.cases():
        if sum(not call.follow_up for call in tally.calls_of(case.id)) < number:
            yield Job(case, index, _next_repeat(tally, case.id))


def _follow_ups(plan: Plan, tally: Tally, streaks: dict[str, Streak]) -> Iterator[Iterator[Job]]:
    """Asks each case again until it holds, or has missed too often for chance."""

    def is_open(case_id: str) -> bool:
        calls, streak = tally.calls_of(case_id), streaks[case_id]
        errors = [call.error for call in calls if call.error and call.follow_up]
        gave_up = len(errors) >= _MOST_ERRORS or "not_run" in errors
        return 0 < streak.misses(calls) < streak.needed and not gave_up

    cases = [(index, case) for index, case in plan.cases() if case.id in streaks]
    while cases := [(index, case) for index, case in cases if is_open(case.id)]:
        yield (Job(case, index, _next_repeat(tally, case.id), follow_up=True) for index, case in cases)

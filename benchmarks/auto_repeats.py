"""What `--repeats auto` costs and catches, beside five fixed repeats. Seeded.

Only the product is simulated: the schedule and the gate are the real ones, under the default policy. Every
release has a baseline of its own, of five repeats. Exits 1 if a figure misses its goal.
"""

import argparse
import sys
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from goldgate.analysis.assessment import assess
from goldgate.analysis.comparison import baseline_of
from goldgate.analysis.gate import GateQuestion, gate_verdict
from goldgate.analysis.tally import Summary, Tally
from goldgate.config import Config
from goldgate.records.results import Scored
from goldgate.records.runs import RunFooter, TargetInfo
from goldgate.runner.auto_repeats import AutoRepeats
from goldgate.runner.plan import Plan, make_plan, with_auto_repeats
from goldgate.runner.scheduler import Schedule, fixed_repeats
from goldgate.suites.loader import suite_from_rows

TARGET = TargetInfo("python", "simulated")
Rates = list[float]

# Each case's pass rate, the steadiest first.
SUITES = {
    "48 cases": [1.0] * 42 + [0.5] * 6,
    "200 cases": [1.0] * 110 + [0.95] * 40 + [0.8] * 20 + [0.5] * 15 + [0.2] * 10 + [0.0] * 5,
}


def unchanged(rates: Rates) -> Rates:
    return rates


class Release(NamedTuple):
    after: Callable[[Rates], Rates]
    before: Callable[[Rates], Rates] = unchanged
    goal: float = 0
    """The least share of these releases that `auto` must fail."""


def steady_become(*new: float) -> Callable[[Rates], Rates]:
    return lambda rates: [*new, *rates[len(new) :]]


RELEASES = {
    "Unchanged": Release(unchanged),
    "One case breaks": Release(steady_become(0), goal=0.98),
    "Three break, three are fixed": Release(
        steady_become(1, 1, 1, 0, 0, 0), steady_become(0, 0, 0), goal=0.98
    ),
    "Every pass rate falls by a tenth": Release(lambda rates: [0.9 * rate for rate in rates], goal=0.9),
    "Every pass rate falls by a twentieth": Release(lambda rates: [0.95 * rate for rate in rates]),
    "Four steady cases become coin flips": Release(steady_become(0.5, 0.5, 0.5, 0.5)),
    "The coin flips always fail": Release(lambda rates: [0 if rate == 0.5 else rate for rate in rates]),
}


class Outcome(NamedTuple):
    fails: float
    doubts: float
    """The share that only `--strict` stops."""
    calls: float
    """For each case."""


def play(plan: Plan, schedule: Schedule, rates: Rates, random: Random) -> Summary:
    tally = Tally(plan.header)
    for jobs in schedule(plan, tally):
        for job in jobs:
            score = float(random.random() < rates[job.index])
            tally.add(
                Scored(
                    id=job.case.id, index=job.index, repeat=job.repeat, follow_up=job.follow_up, score=score
                )
            )
    return tally.summary(RunFooter(plan.header.started_at))


def simulate(
    rates: Rates, release: Release, repeats: int | str, trials: int, seed: int = 0, suites: int = 1
) -> Outcome:
    random, now = Random(seed), datetime.now(UTC)
    config = Config(Path.cwd()).overridden(repeats=repeats)
    rows = [
        {"id": f"c{n}", "input": "?", "checks": [{"kind": "equals", "expected": "yes"}]}
        for n in range(len(rates))
    ]
    plans = [make_plan(suite_from_rows(f"s{n}", rows), TARGET, config, revision="r") for n in range(suites)]
    targets = {plan.header.suite: TARGET for plan in plans}
    question = GateQuestion(
        revision="r", now=now, policy=config.policy, baseline_targets=targets, suite_hashes={}
    )
    fails = doubts = calls = 0
    for _ in range(trials):
        runs = []
        for full in plans:
            baseline = baseline_of(play(full, fixed_repeats, release.before(rates), random), now)
            plan = with_auto_repeats(full, baseline)
            schedule = AutoRepeats(baseline, suites) if plan.header.auto_repeats else fixed_repeats
            summary = play(plan, schedule, release.after(rates), random)
            runs.append(assess(summary, baseline, config.policy, now.date()))
            calls += summary.figures.calls
        decision = gate_verdict(runs, question).decision
        assert decision != "inconclusive", "the schedule stopped before the gate could decide"
        fails += decision == "fail"
        doubts += gate_verdict(runs, replace(question, strict=True)).decision == "inconclusive"
    return Outcome(fails / trials, doubts / trials, calls / trials / suites / len(rates))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=400)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rows = [(suite, name, 1) for suite in SUITES for name in RELEASES] + [("48 cases", "Unchanged", 5)]
    print(
        "| Suite | Release | Five repeats fail | `auto` fails | `auto`'s calls a case "
        "| Only `--strict` stops: five, `auto` |"
    )
    print("|---|---|---|---|---|---|")
    missed = False
    for suite, name, suites in rows:
        if (suite, name) == ("200 cases", "One case breaks"):
            continue  # Half a point, which the default tolerance allows.
        five, auto = (
            simulate(SUITES[suite], RELEASES[name], repeats, options.trials, options.seed, suites)
            for repeats in (5, "auto")
        )
        label = suite if suites == 1 else f"{suites} suites of {suite}"
        cells = (
            f"{five.fails:.1%}",
            f"{auto.fails:.1%}",
            f"{auto.calls:.2f}",
            f"{five.doubts:.0%}, {auto.doubts:.0%}",
        )
        print("|", " | ".join((label, name, *cells)), "|", flush=True)
        missed |= auto.fails < RELEASES[name].goal or (
            name == "Unchanged" and (auto.fails > 0.05 or auto.calls > 2)
        )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

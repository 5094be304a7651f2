"""How often the gate fails a sampled product, beside a fixed one-point rule. Seeded.

Each suite has 48 cases: six pass half of the time, and the rest always pass unless broken.
Exits 1 if, at five repeats, false alarms exceed 5% or three broken cases are caught under 90% of the time.
"""

import argparse
import sys
from datetime import UTC, datetime
from random import Random
from typing import NamedTuple

from goldgate.analysis.assessment import Assessment, assess
from goldgate.analysis.comparison import baseline_of
from goldgate.analysis.gate import GateQuestion, gate_verdict
from goldgate.analysis.tally import Summary, summarise
from goldgate.records.policy import Policy
from goldgate.records.results import Scored
from goldgate.records.runs import RUN_SCHEMA, RunFooter, RunHeader, TargetInfo

CASES = 48
COIN_FLIPS = 6
NOW = datetime(2026, 1, 1, tzinfo=UTC)
TARGET = TargetInfo("python", "simulated")
POLICY = Policy()


class Scenario(NamedTuple):
    repeats: int
    broken: int
    suites: int = 1


class FailureRates(NamedTuple):
    fixed_rule: float
    gate: float


def sample_run(suite: str, repeats: int, broken: int, random: Random) -> Summary:
    chances = [0.5] * COIN_FLIPS + [0.0] * broken + [1.0] * (CASES - COIN_FLIPS - broken)
    header = RunHeader(
        schema=RUN_SCHEMA,
        id="simulated",
        project="simulated",
        suite=suite,
        suite_hash="simulated",
        target=TARGET,
        revision="simulated",
        started_at=NOW,
        case_count=CASES,
        total_weight=CASES,
        repeats=repeats,
    )
    results = (
        Scored(id=f"case-{index}", index=index, repeat=repeat, score=float(random.random() < chance))
        for index, chance in enumerate(chances)
        for repeat in range(repeats)
    )
    return summarise(header, results, RunFooter(NOW))


def sample_release(suite: str, scenario: Scenario, random: Random) -> Assessment:
    baseline = baseline_of(sample_run(suite, scenario.repeats, 0, random), NOW)
    return assess(sample_run(suite, scenario.repeats, scenario.broken, random), baseline, POLICY, NOW.date())


def failure_rates(scenario: Scenario, trials: int, seed: int) -> FailureRates:
    random = Random(f"{seed} {tuple(scenario)}")
    names = [f"suite-{number}" for number in range(scenario.suites)]
    question = GateQuestion(
        revision="simulated",
        now=NOW,
        policy=POLICY,
        baseline_targets=dict.fromkeys(names, TARGET),
        suite_hashes={},
    )
    by_fixed_rule = by_gate = 0
    for _ in range(trials):
        runs = [sample_release(name, scenario, random) for name in names]
        by_fixed_rule += any(run.comparison.change.beyond_tolerance for run in runs)
        by_gate += gate_verdict(runs, question).decision == "fail"
    return FailureRates(by_fixed_rule / trials, by_gate / trials)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    scenarios = [Scenario(repeats, broken) for broken in (0, 3) for repeats in (1, 2, 3, 5, 10)]
    print("| Suites | Repeats | Broken cases | Fixed rule fails | goldgate fails |\n|---|---|---|---|---|")
    rates = {}
    for scenario in [*scenarios, Scenario(5, 0, suites=5)]:
        fixed_rule, gate = rates[scenario] = failure_rates(scenario, options.trials, options.seed)
        cells = (scenario.suites, scenario.repeats, scenario.broken, f"{fixed_rule:.1%}", f"{gate:.1%}")
        print("|", " | ".join(map(str, cells)), "|", flush=True)
    false_alarms = max(rates[Scenario(5, 0)].gate, rates[Scenario(5, 0, suites=5)].gate)
    return 0 if false_alarms <= 0.05 and rates[Scenario(5, 3)].gate >= 0.9 else 1


if __name__ == "__main__":
    sys.exit(main())

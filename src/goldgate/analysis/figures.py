"""A run's totals. Counts are of results, so a case run five times counts five times."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction

from msgspec import Struct

from goldgate.analysis.cases import CaseSummary
from goldgate.analysis.exact import exact
from goldgate.analysis.spending import Spending
from goldgate.analysis.statistics import Spread, pass_all_k, pass_at_k, spread, wilson
from goldgate.analysis.usage import UsageMeter
from goldgate.records.runs import AnswerUsage, RunHeader

CaseCounts = Mapping[CaseSummary, int]
"""How many cases share each summary."""


class Group(Struct, frozen=True):
    """The cases of one tag or category."""

    name: str
    score: float | None
    cases: int
    scored: int
    passed: int
    errors: int
    failed_abstains: int = 0
    """Of the failed results, those in which a check of the kind `abstains` failed."""
    pass_rate_interval: tuple[float, float] | None = None


class Reliability(Struct, frozen=True):
    k: int
    pass_at_k: float
    """The share of cases that pass at least once in k tries."""
    pass_all_k: float
    """The share that pass every time: pass^k."""


class Figures(Struct, frozen=True):
    score: float | None
    score_stdev: float | None
    """The population standard deviation of the cases' scores."""
    micro: float | None
    pass_rate: float | None
    pass_rate_interval: tuple[float, float] | None
    coverage: float | None
    planned: int
    scored: int
    passed: int
    errors: int
    errors_by_category: dict[str, int]
    by_tag: tuple[Group, ...]
    by_category: tuple[Group, ...]
    """Weakest first, as `by_tag` is."""
    reliability: tuple[Reliability, ...]
    latency_ms: Spread | None
    spending: Spending
    judge_spending: Spending
    advisory_verdicts: int
    usage: AnswerUsage
    calls: int
    """Answers asked of the target: follow-ups too, but not retries or replays from the cache."""
    rounds: int
    """The most repeats that count towards any case's score."""


def figures(
    header: RunHeader,
    cases: Iterable[CaseSummary],
    latencies_ms: Iterable[float],
    spending: Spending,
    judge_spending: Spending,
    advisory_verdicts: int,
    meter: UsageMeter,
) -> Figures:
    counts = Counter(cases)
    whole, planned = _group("", counts), planned_results(header, counts)
    checks_passed = checks_counted = 0
    errors: Counter[str] = Counter()
    for case, count in counts.items():
        for repeat in case.repeats:
            checks_passed += repeat.checks_passed * count
            checks_counted += repeat.checks_counted * count
            if repeat.error:
                errors[repeat.error] += count
    latency = spread(latencies_ms)
    asked = sum(call.error != "not_run" and n for case, n in counts.items() for call in case.calls)
    return Figures(
        score=whole.score,
        score_stdev=_stdev(counts),
        micro=checks_passed / checks_counted if checks_counted else None,
        pass_rate=whole.passed / whole.scored if whole.scored else None,
        pass_rate_interval=whole.pass_rate_interval,
        coverage=whole.scored / planned if planned else None,
        planned=planned,
        scored=whole.scored,
        passed=whole.passed,
        errors=whole.errors,
        errors_by_category=dict(sorted(errors.items())),
        by_tag=_groups(counts, lambda case: set(case.tags)),
        by_category=_groups(counts, lambda case: () if case.category is None else (case.category,)),
        reliability=_reliability(counts),
        latency_ms=latency,
        spending=spending,
        judge_spending=judge_spending,
        advisory_verdicts=advisory_verdicts,
        usage=meter.usage(latency, whole.scored),
        calls=max(0, asked - meter.replayed),
        rounds=max((case.planned for case in counts), default=header.repeats),
    )


def rate_interval(hits: int, results: int, repeats: float) -> tuple[float, float] | None:
    """Wilson's interval over cases: repeats of one case are not independent evidence of a rate."""
    return wilson(hits / repeats, results / repeats)


def macro_score(counts: CaseCounts) -> Fraction | None:
    total = weights = Fraction(0)
    for case, count in counts.items():
        if case.score is not None:
            total += exact(case.score) * exact(case.weight) * count
            weights += exact(case.weight) * count
    return total / weights if weights else None


def planned_results(header: RunHeader, counts: CaseCounts) -> int:
    """Cases that the run has not reached are planned too."""
    return header.planned_at_start + sum((case.planned - header.repeats) * n for case, n in counts.items())


def _group(name: str, counts: CaseCounts) -> Group:
    score = macro_score(counts)
    scored = sum(len(case.scores) * count for case, count in counts.items())
    passed = sum(case.passes * count for case, count in counts.items())
    cases = sum(counts.values())
    repeats = sum(case.planned * count for case, count in counts.items()) / cases if cases else 1
    return Group(
        name=name,
        score=None if score is None else float(score),
        cases=cases,
        scored=scored,
        passed=passed,
        pass_rate_interval=rate_interval(passed, scored, repeats),
        errors=sum(case.errors * count for case, count in counts.items()),
        failed_abstains=sum(_failed_abstains(case) * count for case, count in counts.items()),
    )


def _failed_abstains(case: CaseSummary) -> int:
    return sum("abstains" in one.failed_kinds and (one.score or 0) < case.pass_mark for one in case.repeats)


def _groups(counts: CaseCounts, names_of: Callable[[CaseSummary], Iterable[str]]) -> tuple[Group, ...]:
    members: defaultdict[str, dict[CaseSummary, int]] = defaultdict(dict)
    for case, count in counts.items():
        for name in names_of(case):
            members[name][case] = count
    groups = (_group(name, cases) for name, cases in members.items())
    return tuple(sorted(groups, key=lambda group: (group.score is not None, group.score, group.name)))


def _stdev(counts: CaseCounts) -> float | None:
    scores = [(case.score, count) for case, count in counts.items() if case.score is not None]
    n = sum(count for _, count in scores)
    if not n:
        return None
    mean = math.fsum(score * count for score, count in scores) / n
    return math.sqrt(math.fsum((score - mean) ** 2 * count for score, count in scores) / n)


def _reliability(counts: CaseCounts) -> tuple[Reliability, ...]:
    """Over the cases with every repeat scored, for as many tries as all of them had."""
    whole = {case: count for case, count in counts.items() if len(case.scores) == case.planned}
    tries = min((case.planned for case in whole), default=1)
    if tries == 1:
        return ()

    def share(estimate: Callable[[int, int, int], float], k: int) -> float:
        total = math.fsum(estimate(case.planned, case.passes, k) * count for case, count in whole.items())
        return total / sum(whole.values())

    sizes = sorted({k for k in (1, 2, 3, 5, 10, tries) if k <= tries})
    return tuple(Reliability(k, share(pass_at_k, k), share(pass_all_k, k)) for k in sizes)

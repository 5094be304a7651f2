"""A run's totals. Counts are of results, so a case run five times counts five times."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction

from msgspec import Struct

from goldgate.analysis.exact import exact
from goldgate.analysis.rates import pass_all_k, pass_at_k, wilson
from goldgate.analysis.spending import Spending
from goldgate.analysis.spread import Spread, spread
from goldgate.analysis.standing import Standing
from goldgate.records.runs import RunHeader

Standings = Mapping[Standing, int]
"""How many cases stand each way."""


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


def figures(
    header: RunHeader,
    cases: Iterable[Standing],
    latencies_ms: Iterable[float],
    spending: Spending,
    judge_spending: Spending,
    advisory_verdicts: int,
) -> Figures:
    standings = Counter(cases)
    whole = _group("", standings, header.repeats)
    checks_passed = checks_counted = 0
    errors: Counter[str] = Counter()
    for case, count in standings.items():
        for mark in case.marks:
            checks_passed += mark.checks_passed * count
            checks_counted += mark.checks_counted * count
            if mark.error:
                errors[mark.error] += count
    return Figures(
        score=whole.score,
        score_stdev=_stdev(standings),
        micro=checks_passed / checks_counted if checks_counted else None,
        pass_rate=whole.passed / whole.scored if whole.scored else None,
        pass_rate_interval=whole.pass_rate_interval,
        coverage=whole.scored / header.planned if header.planned else None,
        planned=header.planned,
        scored=whole.scored,
        passed=whole.passed,
        errors=whole.errors,
        errors_by_category=dict(sorted(errors.items())),
        by_tag=_groups(standings, header.repeats, lambda case: set(case.tags)),
        by_category=_groups(
            standings, header.repeats, lambda case: () if case.category is None else (case.category,)
        ),
        reliability=_reliability(standings, header.repeats),
        latency_ms=spread(latencies_ms),
        spending=spending,
        judge_spending=judge_spending,
        advisory_verdicts=advisory_verdicts,
    )


def rate_interval(hits: int, results: int, repeats: int) -> tuple[float, float] | None:
    """Wilson's interval over cases: repeats of one case are not independent evidence of a rate."""
    return wilson(hits / repeats, results / repeats)


def macro_score(standings: Standings) -> Fraction | None:
    total = weights = Fraction(0)
    for case, count in standings.items():
        if case.score is not None:
            total += exact(case.score) * exact(case.weight) * count
            weights += exact(case.weight) * count
    return total / weights if weights else None


def passes(case: Standing) -> int:
    return sum(score >= case.pass_mark for score in case.scores)


def _group(name: str, standings: Standings, repeats: int) -> Group:
    score = macro_score(standings)
    scored = sum(len(case.scores) * count for case, count in standings.items())
    passed = sum(passes(case) * count for case, count in standings.items())
    return Group(
        name=name,
        score=None if score is None else float(score),
        cases=sum(standings.values()),
        scored=scored,
        passed=passed,
        pass_rate_interval=rate_interval(passed, scored, repeats),
        errors=sum((len(case.marks) - len(case.scores)) * count for case, count in standings.items()),
        failed_abstains=sum(_failed_abstains(case) * count for case, count in standings.items()),
    )


def _failed_abstains(case: Standing) -> int:
    return sum(mark.failed_abstains and (mark.score or 0) < case.pass_mark for mark in case.marks)


def _groups(
    standings: Standings, repeats: int, names_of: Callable[[Standing], Iterable[str]]
) -> tuple[Group, ...]:
    members: defaultdict[str, dict[Standing, int]] = defaultdict(dict)
    for case, count in standings.items():
        for name in names_of(case):
            members[name][case] = count
    groups = (_group(name, cases, repeats) for name, cases in members.items())
    return tuple(sorted(groups, key=lambda group: (group.score is not None, group.score, group.name)))


def _stdev(standings: Standings) -> float | None:
    scores = [(case.score, count) for case, count in standings.items() if case.score is not None]
    n = sum(count for _, count in scores)
    if not n:
        return None
    mean = math.fsum(score * count for score, count in scores) / n
    return math.sqrt(math.fsum((score - mean) ** 2 * count for score, count in scores) / n)


def _reliability(standings: Standings, repeats: int) -> tuple[Reliability, ...]:
    whole: Counter[int] = Counter()
    for case, count in standings.items():
        if len(case.scores) == repeats:
            whole[passes(case)] += count
    if repeats == 1 or not whole:
        return ()

    def share(estimate: Callable[[int, int, int], float], k: int) -> float:
        return math.fsum(estimate(repeats, wins, k) * count for wins, count in whole.items()) / whole.total()

    sizes = sorted({k for k in (1, 2, 3, 5, 10, repeats) if k <= repeats})
    return tuple(Reliability(k, share(pass_at_k, k), share(pass_all_k, k)) for k in sizes)

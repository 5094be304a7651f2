"""Everything that a verdict needs to know of one run. It is plain data, so a hub can keep it."""

from collections import Counter
from collections.abc import Callable
from datetime import date
from fractions import Fraction
from itertools import chain

from msgspec import Struct

from goldgate.analysis.breaks import Breaks
from goldgate.analysis.cases import CaseSummary
from goldgate.analysis.comparison import Comparison, compare
from goldgate.analysis.exact import exact, mean
from goldgate.analysis.failures import FailureGroup, failure_groups
from goldgate.analysis.figures import CaseCounts, Figures, macro_score
from goldgate.analysis.minimums import Minimum, minimums_of
from goldgate.analysis.scoring import ScoringChange, scored_alike
from goldgate.analysis.tally import Summary
from goldgate.analysis.usage import LIMITS, Rise, rises_of
from goldgate.phrasing import counted
from goldgate.records.policy import Policy, Quarantine
from goldgate.records.runs import FULL_REPEATS, Baseline, RunFooter, RunHeader


class AdvisoryVerdicts(Struct, frozen=True):
    """What uncalibrated judges said. None of it is in a score."""

    passed: int = 0
    failed: int = 0
    failed_cases: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        """Empty where there are none."""
        total = self.passed + self.failed
        said = f"failed {self.failed:,} of its" if self.failed else "passed its"
        return f"an uncalibrated judge that {said} {counted(total, 'check')}" if total else ""


class Assessment(Struct, frozen=True):
    """`figures` cover every case. All the other fields leave quarantined cases out."""

    header: RunHeader
    footer: RunFooter | None
    figures: Figures
    comparison: Comparison | None
    quarantined: tuple[Quarantine, ...]
    score: float | None
    coverage: float | None
    min_coverage: float
    short: bool
    """Unfinished, or covered less than `min_coverage`."""
    under_threshold: bool
    """When short: even with every missing result perfect. The same holds for `certain_failures`."""
    failing: tuple[str, ...]
    certain_failures: tuple[str, ...]
    errored: tuple[str, ...]
    """Cases with at least one repeat that ended in an error."""
    flaky: tuple[str, ...]
    critical_count: int
    critical_failures: tuple[str, ...]
    critical_unscored: tuple[str, ...]
    scoring_change: ScoringChange | None
    passed_with_failed_check: tuple[str, ...]
    max_broken: int | None
    minimums: tuple[Minimum, ...]
    rises: tuple[Rise, ...]
    """Of every case, as `figures` are."""
    limits_usage: bool
    """Whether the policy limits a rise in latency, tokens or cost."""
    advisory: AdvisoryVerdicts = AdvisoryVerdicts()
    failures: tuple[FailureGroup, ...] = ()

    @property
    def breaks(self) -> Breaks:
        return self.comparison.breaks if self.comparison else Breaks()

    @property
    def unsettled(self) -> bool:
        """Under `--repeats auto`: another whole round could change the verdict."""
        rounds = self.figures.rounds
        if not self.header.auto_repeats or rounds >= FULL_REPEATS:
            return False
        # One round shows no noise, so it cannot show that a miss is more than that.
        near = any(one.within_noise or (one.missed and rounds == 1) for one in self.minimums)
        risen = any(rise.beyond_limit and rise.within_noise for rise in self.rises)
        return near or risen or bool(self.comparison and self.comparison.looks_low)


def assess(summary: Summary, baseline: Baseline | None, policy: Policy, today: date) -> Assessment:
    header = summary.header
    baseline, scoring_change = scored_alike(summary, baseline)
    quarantined = tuple(
        entry
        for entry in policy.quarantines
        if entry.suite == header.suite and today <= entry.expires and entry.case in summary.cases
    )
    left_out = {entry.case for entry in quarantined}
    counts = Counter(row.summary for case_id, row in summary.cases.items() if case_id not in left_out)

    def ids_where(holds: Callable[[CaseSummary], bool]) -> tuple[str, ...]:
        chosen = set(filter(holds, counts))
        rows = summary.cases.items() if chosen else ()
        return tuple(case_id for case_id, row in rows if row.summary in chosen and case_id not in left_out)

    planned = summary.figures.planned - sum(summary.cases[case_id].summary.planned for case_id in left_out)
    scored = sum(len(case.scores) * count for case, count in counts.items())
    coverage = Fraction(scored, planned) if planned > 0 else None
    min_coverage = policy.min_coverage_of(header.suite)
    short = summary.footer is None or not coverage or coverage < exact(min_coverage)
    score = macro_score(counts)
    left_out_weight = sum(exact(summary.cases[case_id].summary.weight) for case_id in left_out)
    deciding = _score_at_best(counts, exact(header.total_weight) - left_out_weight) if short else score
    failing = ids_where(lambda case: case.status == "failed")
    hopeless = ids_where(lambda case: mean(case.scores_at_best) < case.pass_mark) if short else None
    max_broken = policy.limit_of(header.suite, "max_broken")
    # What some of the cases take, or take under a canary's traffic, is not what the baseline measured.
    is_like = header.purpose == "release" and not header.partial
    comparison = compare(summary, baseline, policy.tolerance_of(header.suite), left_out) if baseline else None
    # A case that has just broken is the most telling example of its cause.
    examples = chain(comparison.breaks.broken if comparison else (), summary.cases)
    return Assessment(
        header=header,
        footer=summary.footer,
        figures=summary.figures,
        comparison=comparison,
        quarantined=quarantined,
        score=None if score is None else float(score),
        coverage=None if coverage is None else float(coverage),
        min_coverage=min_coverage,
        short=short,
        under_threshold=deciding is not None and deciding < exact(header.threshold or 0.0),
        failing=failing,
        certain_failures=failing if hopeless is None else hopeless,
        errored=ids_where(lambda case: case.errors > 0),
        flaky=ids_where(lambda case: 0 < case.passes < len(case.scores)),
        critical_count=header.critical_count - sum(summary.cases[i].summary.critical for i in left_out),
        critical_failures=ids_where(lambda case: case.critical and min(case.scores, default=1) < 1),
        scoring_change=scoring_change,
        critical_unscored=ids_where(lambda case: case.critical and len(case.scores) < case.planned),
        passed_with_failed_check=ids_where(lambda case: case.status == "passed" and case.failed_a_check),
        max_broken=None if max_broken is None else int(max_broken),
        minimums=minimums_of(header, counts, policy, short, ids_where),
        rises=tuple(rises_of(summary.figures.usage, baseline, policy)) if baseline and is_like else (),
        limits_usage=any(policy.limit_of(header.suite, key) is not None for key in LIMITS.values()),
        advisory=AdvisoryVerdicts(
            sum(one.advisory_passed * count for case, count in counts.items() for one in case.repeats),
            sum(one.advisory_failed * count for case, count in counts.items() for one in case.repeats),
            ids_where(lambda case: any(one.advisory_failed for one in case.repeats)),
        ),
        failures=failure_groups(
            counts, ((i, summary.cases[i].summary) for i in examples if i not in left_out)
        ),
    )


def _score_at_best(counts: CaseCounts, total_weight: Fraction) -> Fraction | None:
    lost = sum(
        (1 - exact(mean(case.scores_at_best))) * exact(case.weight) * count for case, count in counts.items()
    )
    return 1 - lost / total_weight if total_weight > 0 else None
